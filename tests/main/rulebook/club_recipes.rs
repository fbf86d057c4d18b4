//! The recipes for clubs, against what follows from their rules alone.

use musterroll::{Options, Results, Scenario, check};

use super::{assert_about, mean, played};
use crate::tree::root;

fn recipe(name: &str, settings: &[(&str, &str)]) -> Results {
    played(Scenario::open(&format!("cookbook/{name}")).and_then(|recipe| recipe.with_settings(settings)), 4_000)
}

fn of_all(results: &Results, measure: &str) -> f64 {
    results.scenario.sides().iter().map(|side| mean(results, &format!("{}.{measure}", side.name))).sum()
}

#[test]
fn the_gangs_end_with_all_that_they_earned_whoever_paid_ransom() {
    let results = recipe("gang-league", &[]);
    let earned = 10.0 * of_all(&results, "battles_fought") + 5.0 * of_all(&results, "battles_won");
    let held = of_all(&results, "track.credits") + 20.0 * of_all(&results, "track.weapons");
    assert!((earned - held).abs() < 1e-6, "{earned} earned and {held} held");
}

#[test]
fn gangs_of_equal_skill_win_alike_and_a_great_gap_leaves_it_to_the_veterans() {
    assert_about(&recipe("gang-league", &[("values.skill_gap", "0")]), "novice_2.win_share", 1.0 / 12.0);
    let one_week = recipe("gang-league", &[("values.skill_gap", "20"), ("turns", "1")]);
    // Of its 11 possible opponents a veteran surely beats 9, and is even with 2. Two rolls of 2d6 tie 146 times in 1,296.
    assert_about(&one_week, "veteran_1.battles_won", (9.0 + 2.0 * 575.0 / 1296.0) / 11.0);
}

#[test]
fn the_sports_league_has_five_full_rounds_two_semi_finals_and_a_final() {
    let even = [("values.edge", "0"), ("battle.losses", "{ winner = 0, draw = 0, loser = 0 }")];
    let results = recipe("sports-league", &even);
    assert_eq!([mean(&results, "turns_played"), mean(&results, "battles")], [7.0, 5.0 * 5.0 + 3.0]);
    assert!(of_all(&results, "track.difference").abs() < 1e-9);
    assert_about(&results, "club_3.win", 0.1);
}

#[test]
fn two_teams_share_the_wins_and_each_member_gets_a_third_of_the_income() {
    let results = recipe("two-teams", &[]);
    assert_about(&results, "rebels.win_share", 0.5);
    assert_eq!(mean(&results, "rebel_2.win_share"), mean(&results, "rebels.win_share"));
    let one_winner = [
        ("turns", "1"),
        ("battle.roll", "side.name == rebel_1"),
        ("battle.losses", "{ winner = 2, draw = 2, loser = 2 }"),
    ];
    let results = recipe("two-teams", &one_winner);
    assert_eq!(
        ["rebel_3", "loyalist_1"].map(|side| mean(&results, &format!("{side}.final_hits"))),
        [24.0 + 4.0, 24.0 + 3.0]
    );
}

#[test]
fn the_manuals_league_loads_with_each_of_its_examples() {
    let page = std::fs::read_to_string(root().join("docs/leagues.md")).unwrap().replace('\r', "");
    let blocks: Vec<_> = page.split("```").filter_map(|block| block.strip_prefix("toml\n")).collect();
    let [league, challenges, example] = blocks[..] else { panic!("the page has {} examples", blocks.len()) };
    let bullying =
        league.replace("schedule = \"swiss\"\n", challenges).replace("players = 14", "policy = 'bully'\nplayers = 14");
    for text in [format!("{league}{example}"), bullying] {
        let checkup =
            Scenario::from_text("leagues.md", &text).and_then(|scenario| check(&scenario, &Options::with_runs(200)));
        let checkup = checkup.unwrap_or_else(|error| panic!("{error}"));
        assert!(checkup.passed(), "{:?}", checkup.examples);
        assert_eq!(checkup.scenario.warnings(), [""; 0]);
    }
}
