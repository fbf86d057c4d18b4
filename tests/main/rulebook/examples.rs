//! Worked examples: whose rules they are played on, the dice that they need, and what is said when they fail.

use itertools::Itertools;
use musterroll::simulate::{Story, StoryEntry, play_examples};
use musterroll::{Error, Scenario};

use super::{refusal, skirmish, told};
use crate::binary::{Desk, assert_says};

#[track_caller]
fn failures(scenario: Result<Scenario, Error>) -> Vec<String> {
    let outcomes = scenario.and_then(|scenario| play_examples(&scenario)).unwrap_or_else(|error| panic!("{error}"));
    assert!(!outcomes.is_empty());
    outcomes.into_iter().flat_map(|outcome| outcome.failures).collect()
}

#[track_caller]
fn assert_holds(layer: &str) {
    assert_eq!(failures(skirmish(layer)).join("\n"), "", "{layer}");
}

#[track_caller]
fn only_failure(layer: &str) -> String {
    failures(skirmish(layer)).into_iter().exactly_one().unwrap_or_else(|all| panic!("{}", { all }.join("\n")))
}

const CLUB: &str = r#"
extends = "starter"
recovery.loser = "25%"
[examples.quarter]
play = ["recovery"]
result.blue = "loser"
losses.blue = [8, 0, 0, 0, 0, 0, 0]
expect.blue.side.hits = 108
"#;

const MINE: &str = r#"
extends = "club.toml"
recovery.loser = "75%"
[examples.three_quarters]
play = ["recovery"]
result.blue = "loser"
losses.blue = [8, 0, 0, 0, 0, 0, 0]
expect.blue.side.hits = 112
"#;

/// What `check` prints, on one line.
fn checked(desk: &Desk, arguments: &str) -> String {
    desk.run(&format!("check {arguments} --runs 10")).split_whitespace().join(" ")
}

#[test]
fn an_example_is_played_on_the_rules_of_the_file_that_holds_it() {
    let desk = Desk::with(&[("club.toml", CLUB), ("mine.toml", MINE)]);
    assert!(!checked(&desk, "club.toml").contains("played on"));
    let said = checked(&desk, "mine.toml");
    assert_says(&said, "All 2 of its worked examples hold.");
    assert_says(&said, "1 worked example is played on the rules of `club.toml` as written");
    assert!(!said.contains("`mine.toml`"));
    for flags in ["--set recovery.loser=0%", "--variant kind_to_losers"] {
        let said = checked(&desk, &format!("mine.toml {flags}"));
        assert_says(&said, "All 2 of its worked examples hold.");
        assert_says(&said, "1 worked example is played on the rules of `mine.toml` as written");
    }
}

#[test]
fn a_saved_run_keeps_the_rules_of_each_example() {
    let club = format!("{CLUB}\n[examples.second]\nplay = []\nexpect.blue.side.hits = 114");
    let desk = Desk::with(&[("club.toml", &club), ("mine.toml", MINE)]);
    let said = checked(&desk, "mine.toml --set recovery.loser=0% --set sides.blue.units.1.count=2 --out first");
    ["club.toml", "mine.toml"].iter().for_each(|file| std::fs::remove_file(desk.path(file)).unwrap());
    assert_says(&said, "2 worked examples are played on the rules of `club.toml`");
    assert_eq!(checked(&desk, "first/run.json --out second"), said);
    assert_eq!(desk.read("second/run.json"), desk.read("first/run.json"));
    assert_says(&checked(&desk, "first/run.json --set recovery.loser=100%"), "All 3 of its worked examples hold.");
}

#[test]
fn an_inherited_example_still_fails_if_it_is_wrong_and_belongs_to_whoever_changes_it() {
    let adopted = "extends = 'club.toml'\nrecovery.loser = '75%'\nexamples.quarter.enabled = true";
    let wrong = CLUB.replace("108", "112");
    let child = MINE.replace("club", "wrong");
    let desk =
        Desk::with(&[("club.toml", CLUB), ("adopted.toml", adopted), ("wrong.toml", &wrong), ("child.toml", &child)]);
    for (arguments, expected) in [
        ("adopted.toml", "expected 108, but it is 112"),
        ("child.toml", "expected 112, but it is 108"),
        ("club.toml --set recovery.loser=50% --set examples.quarter.enabled=true", "expected 108, but it is 110"),
    ] {
        let finished = desk.attempt(&format!("check {arguments} --runs 10"));
        assert_eq!(finished.code, 1, "{arguments}");
        assert_says(&finished.out, expected);
    }
}

#[test]
fn examples_in_a_part_are_played_on_the_scenario_that_it_is_part_of() {
    let own_army =
        "extends = 'italy-1809'\nsides.austria.units = [{ troops = 'grenzer', count = 4 }, { troops = 'hussars' }]";
    let outcomes = play_examples(&Scenario::from_text("mine.toml", own_army).unwrap()).unwrap();
    assert_eq!(outcomes.len(), play_examples(&Scenario::open("italy-1809").unwrap()).unwrap().len());
    for outcome in outcomes {
        assert_eq!((outcome.played_on.as_deref(), outcome.failures), (Some("italy-1809"), Vec::new()));
    }
}

const DICED: &str = r#"
turns = 3
battle.losses.winner = "d6 + 2"
recovery = { winner = "49%", draw = 0, loser = 0, rounding = "dice" }
"#;

#[test]
fn a_fraction_is_diced_for_on_the_die_of_the_trace_or_in_its_lowest_terms() {
    // 49% of 8, 4 and 2 is 3.92, 1.96 and 0.98; or 3 23/25, 1 24/25 and 49/50.
    let example = |faces: &str, hits: &str| {
        let script = "result.blue = 'winner', losses.blue = [8, 4, 2]";
        format!(
            "{DICED}examples.x = {{ {script}, dice.recovery.rounding = [{faces}], expect.blue.unit.hits = [{hits}] }}"
        )
    };
    assert_holds(&example("24, 74, 49", "14, 16, 11"));
    assert_holds(&example("92, 97, 99", "14, 15, 10"));
    assert_holds(&example("24, 24, 50", "13, 16, 10"));
    assert_says(&only_failure(&example("24, 74, 49", "14, 16, 10")), "expected 10, but it is 11");
    assert_says(&only_failure(&example("24, 101, 49", "14, 16, 11")), "rolls a d100, which has no 101");
}

#[test]
fn the_dice_of_any_trace_give_its_numbers_in_an_example() {
    let odds = "min(unit.missing, unit.hits) / max(1, unit.hits) / 2 / (turn + 1)";
    let rules = format!(
        "{DICED}house_rules.x = {{ at = 'turn_end', each = 'unit', when = 'chance({odds})', do = ['lose(1)'] }}"
    );
    for run in 1..=8 {
        let story = Story::tell(&skirmish(&rules).unwrap(), 1, run).unwrap().entries;
        let (mut steps, mut blue) = (Vec::<Vec<i64>>::new(), Vec::new());
        for entry in
            story.iter().take_while(|entry| !matches!(entry, StoryEntry::Heading { text, .. } if text == "Turn 2"))
        {
            match entry {
                StoryEntry::Heading { .. } => steps.push(Vec::new()),
                StoryEntry::Line { text, dice } => {
                    steps.last_mut().unwrap().extend(dice.iter().map(|die| die.face));
                    blue.extend(
                        text.split_once("Blue ")
                            .and_then(|(_, rest)| rest.split(' ').find_map(|word| word.parse::<i64>().ok())),
                    );
                }
                StoryEntry::Mark(_) => {}
            }
        }
        steps.retain(|faces| !faces.is_empty());
        let [losses, rounding, rule] = &steps[..] else { panic!("{steps:?}") };
        let dice = format!("battle.losses = {losses:?}, recovery.rounding = {rounding:?}, house_rules.x = {rule:?}");
        assert_holds(&format!(
            "{rules}\nexamples.x = {{ dice = {{ {dice} }}, expect.blue.side.hits = {} }}",
            blue.last().unwrap()
        ));
    }
}

const ROUND: &str = r#"
battle = { model = "rounds", rounds = 1, attack = 1, can_fire = "side.name == blue" }
cohesion = { levels = ["steady", "broken"], morale_test = "d10 > 5", drops = "d3", flees_for = "d4" }
"#;

#[test]
fn a_die_that_can_make_no_difference_is_not_shown_or_asked_for_but_may_be_listed() {
    let by_share = "recovery = { winner = 'd4 * 25%', draw = 0, loser = 0 }";
    let by_dice = "recovery = { winner = { back_on = ['1+', '4+', '7+'] }, draw = 0, loser = 0 }";
    let one_loses = "result.blue = 'winner', losses.blue = [0, 4, 0]";
    let shared = "battle.losses = { per = 'army', winner = 0 }";
    let pick = "house_rules.x = { at = 'turn_end', each = 'unit', when = 'unit.arm == infantry', pick = 1, prefer = 'd6', do = ['lose(1)'] }";
    for (rules, script, needed, all, expected) in [
        (by_share, one_loses, "recovery = [2]", "recovery = [1, 2, 3]", "blue.unit.hits = [18, 16, 12]"),
        (by_dice, one_loses, "recovery = [4]", "recovery = [1, 4, 6, 6]", "blue.unit.hits = [18, 16, 12]"),
        (shared, "play = ['battle']", "", "battle.losses.sharing = [7, 9]", "red.side.hits = 86"),
        (
            pick,
            "play = ['house_rules.x']",
            "house_rules.x = [2, 5, 1]",
            "house_rules.x = [2, 5, 6, 1]",
            "blue.unit.hits = [18, 17, 12]",
        ),
        (
            ROUND,
            "play = ['battle']",
            "cohesion = [9]",
            "cohesion = [9], battle.target = [2], 'cohesion.flees_for' = [1, 1, 1, 1]",
            "red.side.hits = 87",
        ),
        (
            ROUND,
            "play = ['battle']",
            "cohesion = [1], 'cohesion.flees_for' = [3]",
            "cohesion = [1], battle.target = [2], 'cohesion.drops' = [3], 'cohesion.flees_for' = [1, 1, 1, 3]",
            "red.unit.routed = [false]",
        ),
    ] {
        for dice in [needed, all] {
            assert_holds(&format!("{rules}\nexamples.x = {{ {script}, dice = {{ {dice} }}, expect.{expected} }}"));
        }
    }
    assert!(
        told(&skirmish(ROUND).unwrap(), 1)
            .iter()
            .any(|line| line.starts_with("Red") && line.ends_with(" cannot attack") && !line.contains("faces"))
    );
    let story =
        Story::tell(&skirmish(&format!("{by_share}\nbattle.losses.winner = 'unit.arm == cavalry'")).unwrap(), 1, 1)
            .unwrap();
    assert_eq!(
        story
            .entries
            .iter()
            .map(|entry| if let StoryEntry::Line { dice, .. } = entry { dice.len() } else { 0 })
            .sum::<usize>(),
        1
    );

    let choosy = ROUND.replace("side.name == blue", "target.arm == cavalry");
    let example =
        "examples.x = { play = ['battle'], dice.battle.target = [3], dice.cohesion = [9], expect.blue.side.hits = 47 }";
    assert_holds(&format!("{choosy}{example}"));
}

#[test]
fn the_dice_of_values_are_given_with_the_first_turn_if_anything_reads_them() {
    let rules = "turns = 2\nvalues = { mud = 'd6 + 4', unread = 'd8' }\nmeasures.late = 'unread'\nbattle.losses.winner = 'mud'\n[examples.x]\n";
    assert_holds(&format!(
        "{rules}dice.'values.mud' = [3]\nexpect.blue.side.hits = 27\nthen = [{{ expect.blue.side.hits = 8 }}]"
    ));
    assert_holds(&format!("{rules}dice.values = {{ mud = 1, unread = 8 }}\nexpect.blue.side.hits = 33"));
    assert_holds(&format!("{rules}result.blue = 'draw'\nexpect.blue.side.draws = 1"));
    assert_says(&only_failure(&format!("{rules}expect.blue.side.hits = 27")), "`dice.\"values.mud\" = [...]`");
}

#[test]
fn one_slip_in_an_example_gives_one_error() {
    let example = |script: &str| {
        let then = "then = [{ dice.battle.losses = [1, 1, 1], expect.blue.unit.hits = [16, 15, 8] }]";
        format!(
            "turns = 2\nbattle.losses.winner = 'd6'\n[examples.x]\n{script}\nexpect.blue.unit.hits = [17, 16, 9]\n{then}"
        )
    };
    assert_holds(&example("dice.battle.losses = [1, 2, 3]"));
    for (script, expected) in [
        ("", "Blue a rolls a d6 for `battle.losses`, and the example gives no face"),
        ("dice.battle.losses = [1]", "Blue b rolls a d6"),
        ("dice.battle.losses = [7, 2, 3]", "which has no 7"),
        ("dice.battle.losses = [1, 1, 2, 3]", "left over: 3"),
        ("dice.battle.losses = [1, 2, 4]", "expected 9, but it is 8"),
        ("dice.battle.loses = [1, 2, 3]", "nothing rolls for `battle.loses`; did you mean `battle.losses`?"),
        ("dice.losses = [1, 2, 3]", "did you mean `battle.losses`?"),
        ("dice.battle.losses = [1, 2, 3]\nstart.blue.unit.hits = [19, 18, 12]", "cannot have these hits"),
    ] {
        assert_says(&only_failure(&example(script)), expected);
    }
    for script in ["result.bleu = 'loser'\nlosses.blue = [1, 2, 3]", "result.blue = 'loser'\nlosses.bleu = [1, 2, 3]"] {
        let error = play_examples(&skirmish(&example(script)).unwrap()).unwrap_err().to_string();
        assert!(error.contains("unknown side `bleu`") && error.matches("error:").count() == 1, "{error}");
    }
}

#[test]
fn one_slip_in_a_starting_number_gives_one_true_error() {
    for layer in [
        "turns = 'lots'\nfirst_turn = 3",
        "troops.line.stands = 'lots'\nsides.red.units = [{ troops = 'line', hits = 12 }]",
        "supply.stores.food = { start = 20, max = 'lots', unit_uses = 1 }",
    ] {
        assert_eq!(refusal(layer).matches("error:").count(), 1, "{layer}");
    }
    for (track, action, expected) in [
        ("start = 'side.starting_hits', min = 0", "change(side.depot, -1)", "`side.starting_hits` cannot be used here"),
        ("start = 'ture'", "set(side.depot, not side.depot)", "unknown name `ture`"),
        ("start = 'lots'", "set(side.depot, floor(60 / side.depot))", "unknown name `lots`"),
        ("start = 30, max = 'lots'", "change(side.depot, -1)", "unknown name `lots`"),
        ("start = 0, min = 'few'", "change(side.depot, -1)", "unknown name `few`"),
    ] {
        let error = refusal(&format!(
            "tracks.side.depot = {{ {track} }}\nhouse_rules.x = {{ at = 'turn_end', do = ['{action}'] }}"
        ));
        assert!(error.contains(expected) && error.matches("error:").count() == 1, "{error}");
    }
}
