//! The four verdicts.

use itertools::Itertools;
use musterroll::Options;
use musterroll::parts::Answer::{Borderline, No, NotApplicable, Yes};
use musterroll::parts::{Concern, Finding};

use super::{answers, assert_never_says, coins, coins_as_toml, figure, report, run, words};
use crate::binary::{Desk, assert_near, assert_says};

const BONUS_FOR_WINS: &str = r#"battle.roll = "d6 + side.wins""#;

/// The first loser wins every later battle.
const LOSING_PAYS: &str = r#"tracks.side.fury = 0
    house_rules.fury = { at = "after_battle", when = "turn == 1 and side.result == loser", do = ["set(side.fury, 6)"] }
    battle.roll = "d6 + side.fury""#;

fn eight_sides(more: &str) -> String {
    let others = ["c", "d", "e", "f", "g", "h"].map(|side| format!(r#"sides.{side}.units = [{{ troops = "line" }}]"#));
    format!("turns = 7\nbattle.roll = 'd100'\n{}\n{more}", others.join("\n"))
}

#[test]
fn a_bonus_for_wins_snowballs_however_it_is_spelled() {
    for game in [BONUS_FOR_WINS, r#"battle.roll = "d6 - side.defeats""#] {
        let results = run(game);
        assert_eq!(answers(&results), [Yes, Yes, No, Yes]);
        assert_near(figure(&results, "blue.snowball"), 0.43, 0.01);
        assert_says(
            &words(&results),
            "After winning its first battle Blue takes 72% of the later ones, and after losing it 28%",
        );
    }
}

#[test]
fn land_that_both_helps_and_scores_snowballs() {
    let results = run(r#"turns = 6
        tracks.side.land = 6
        battle.roll = "2d6 + side.land"
        house_rules.take = { at = "after_battle", do = ["change(side.land, (side.result == winner) - (side.result == loser))"] }
        victory.points = "side.land""#);
    assert_eq!(answers(&results)[1], Yes);
}

#[test]
fn a_snowball_under_the_limit_is_graded() {
    for (roll, grade) in [
        ("d1000", "No. The first battle gives no lasting edge."),
        ("d1000 + 20 * side.wins", "No, only a little."),
        ("d1000 - 36 * side.defeats", "No, only a little."),
        ("d6 + side.defeats", "The loser catches up."),
    ] {
        let results = run(&format!("battle.roll = '{roll}'"));
        assert_eq!(answers(&results)[1], No);
        assert_says(&words(&results), grade);
    }
}

#[test]
fn a_borderline_verdict_is_neither_a_fault_nor_a_clean_bill() {
    let game = r#"tracks.side.heart = 0
        house_rules.heart = { at = "after_battle", when = "turn == 1 and side.result == winner", do = ["set(side.heart, 51)"] }
        battle.roll = "d1000 + side.heart""#;
    // A lead of 51 on two d1000 is worth (2 × 51 × 1000 − 51²) / 1000², which is 9.9 points.
    let report = report(game);
    assert_eq!(answers(&report.results)[1], Borderline);
    let page = report.to_markdown();
    assert_says(&page, "Does it snowball? Borderline.");
    assert_says(&page, "No fault is sure, but one verdict is borderline");
    ["Nothing was found wrong", "campaign snowballs", "does not snowball"]
        .into_iter()
        .for_each(|claim| assert_never_says(&page, claim));
}

#[test]
fn four_coins_are_not_decided_early() {
    let results = run("turns = 4");
    assert_eq!(answers(&results), [Yes, No, No, Yes]);
    // A share of 1, ½ or 0 varies by 10/64 in all. After two coins 3/64 is left if they agree, and 8/64 if not.
    assert_near(figure(&results, "to_play_for_at_halfway"), 0.55, 0.02);
}

#[test]
fn a_plague_on_turn_one_decides_it_early_with_no_snowball() {
    let results = run(r#"turns = 6
        house_rules.plague = { at = "turn_start", each = "unit", when = "turn == 1", do = ["lose(d50)"] }
        endings.stronger = { at = "campaign_end", when = "side.hits > enemy.hits", winner = "side" }"#);
    assert_eq!(answers(&results), [Yes, No, Yes, Yes]);
    assert_says(&words(&results), "something else may settle it");
}

#[test]
fn feedback_that_spares_the_first_battle_is_pointed_out() {
    let results = run(r#"turns = 8
        tracks.side.heart = 0
        house_rules.heart = { at = "after_battle", when = "turn > 1 and side.result == winner", do = ["change(side.heart, 9)"] }
        battle.roll = "d6 + side.heart""#);
    assert_eq!(answers(&results)[1..3], [No, Yes]);
    assert_says(&words(&results), "later battles may feed back");
    assert_never_says(&words(&run("")), "feed back");
    assert_never_says(&words(&run(LOSING_PAYS)), "feed back");
}

#[test]
fn how_soon_it_is_decided_is_not_asked_of_a_foregone_campaign_or_a_single_battle() {
    let foregone = run(r#"sides.blue.battle.roll = "d1000000 + 500000""#);
    assert_eq!(answers(&foregone)[2], NotApplicable);
    assert_says(&words(&foregone), "One side wins over 85 campaigns in 100");
    for one_battle in ["turns = 1", "battle.when = 'turn == 4'"] {
        assert_eq!(answers(&run(one_battle)), [Yes, NotApplicable, NotApplicable, Yes]);
        assert_says(&words(&run(one_battle)), "No battle comes before halfway.");
    }
}

#[test]
fn armies_do_not_last_when_one_of_them_is_always_gutted() {
    let results = run(r#"troops.line.stands = 1000
        battle = { roll = "d100 + side.hits", losses.loser = 199 }"#);
    assert_eq!(answers(&results)[3], No);
    assert_near(figure(&results, "blue.worn_out"), 0.5, 0.02);
}

#[test]
fn an_army_at_exactly_a_quarter_is_not_worn_out() {
    let worn =
        |loss: u32| run(&format!("turns = 1\nbattle.losses = {{ winner = {loss}, draw = {loss}, loser = {loss} }}"));
    assert_eq!([75, 76].map(|loss| answers(&worn(loss))[3]), [Yes, No]);
}

#[test]
fn fairness_is_five_wins_to_four_however_many_play() {
    // One battle, which Blue wins 55 or 57 times in 100: five to four is 55.6.
    let blue_wins = |times| {
        let game = format!("turns = 1\nsides.blue.battle.roll = 'd100'\nsides.red.battle.roll = '{}.5'", 100 - times);
        answers(&musterroll::run(&coins(&game), &Options::with_runs(200_000)).unwrap())[0]
    };
    assert_eq!([55, 56].map(blue_wins), [Yes, No]);
    let uneven = run(&eight_sides("sides.blue.battle.roll = 'd100 + 3'\nsides.h.battle.roll = 'd100 - 5'"));
    assert_eq!(answers(&uneven)[0], No);
    assert_says(&words(&uneven), "over five wins for Blue to every four for H");
}

#[test]
fn luck_alone_makes_none_of_eight_equal_sides_unfair() {
    let scenario = coins(&eight_sides(""));
    let evenness =
        |seed| musterroll::run(&scenario, &Options { seed, ..Options::with_runs(1000) }).unwrap().get("evenness");
    // The interval holds for all 28 pairs at once, so at least 95 of these should reach the truth.
    let covered = (0..100).filter(|&seed| evenness(seed).unwrap().high == 1.0).count();
    assert!(covered >= 92, "{covered}");
}

#[test]
fn a_few_runs_settle_nothing() {
    for (game, seed) in ["", "sides.red.afresh = true"].into_iter().cartesian_product(0..20) {
        for runs in [1, 2, 3] {
            let results = musterroll::run(&coins(game), &Options { seed, ..Options::with_runs(runs) }).unwrap();
            assert_eq!(answers(&results)[0], Borderline, "{runs} runs of seed {seed}");
        }
    }
}

#[test]
fn players_against_an_umpire_are_judged_together_too() {
    let against = |horde: &str| {
        run(&format!(
            r#"turns = 6
            battle.roll = "d6"
            sides.horde = {{ afresh = true, units = [{{ troops = "line" }}], battle.roll = "{horde}" }}
            schedule = [["blue", "horde"], ["red", "horde"]]"#
        ))
    };
    assert_says(&words(&against("d6 + 10")), "Is it fair? No, too hard.");
    assert_says(&words(&against("d6 - 10")), "Is it fair? No, too easy.");
    assert_eq!(answers(&against("d6 - 1"))[0], Yes);
}

#[test]
fn losing_that_pays_is_a_finding() {
    let report = report(LOSING_PAYS);
    assert_eq!(figure(&report.results, "blue.first_battle_worth"), -1.0);
    let pays = |finding: &Finding| matches!(finding, Finding::Breach { reading, .. } if reading.standard.concern == Concern::LosingPays);
    assert!(report.findings.iter().any(pays));
    assert_says(&words(&report.results), "Losing pays: Blue takes 100 points more of the wins after losing");
    // A handicap that does not make up for the defeat is no such thing.
    assert_never_says(&words(&run("battle.roll = 'd6 + side.defeats'")), "Losing pays");
}

#[test]
fn run_compare_and_report_write_the_same_verdicts_as_they_print() {
    let game = format!("{BONUS_FOR_WINS}\nvariants.level.battle.roll = 'd6'\nvariants.one.turns = 1");
    let desk = Desk::with(&[("game.toml", &coins_as_toml(&game))]);
    let printed = ["run", "compare", "report"]
        .map(|command| desk.run(&format!("{command} game.toml --runs 10k --out {command}")));
    let [alone, compared, reported] =
        ["run", "compare", "report"].map(|folder| desk.read(&format!("{folder}/verdicts.csv")));
    assert!(compared.starts_with(&alone) && compared == reported, "{alone}\n{compared}\n{reported}");
    let rows = desk.rows("compare/verdicts.csv");
    let told = rows
        .iter()
        .map(|row| ["variant", "question", "answer", "side", "metric"].map(|column| &row[column]).iter().join(" "));
    let told = told.collect_vec();
    assert_eq!(
        told[..4],
        [
            "base fair yes all evenness",
            "base snowballs yes blue snowball",
            "base decided_early no all to_play_for_at_halfway",
            "base armies_last yes blue worn_out"
        ]
    );
    assert_eq!([&told[5], &told[9]], ["level snowballs no blue snowball", "one snowballs not_applicable  "]);
    assert_says(&printed[1], "The answer to “Does it snowball?” goes from yes to no.");
    for verdict in printed[0].split("\n\n").take(4) {
        assert_says(&printed[2], verdict);
    }
    // The greater of two figures needs a wider interval than either.
    let own = desk.rows("run/summary.csv").into_iter().find(|row| row["metric"] == "snowball").unwrap();
    assert!(own["estimate"] == rows[1]["estimate"] && rows[1]["low"] < own["low"] && own["high"] < rows[1]["high"]);
}
