//! No name of the designer's can corrupt a figure, and saved files that name old measures still open.

use musterroll::{Options, Scenario};

use super::{coins, coins_as_toml, figure, run};
use crate::binary::{Desk, assert_says};

/// Each of four battles costs each side 2 hits, and a house rule costs it 3 a turn.
fn fevered(rule: &str, more: &str) -> String {
    format!(
        "turns = 4
        battle.losses = {{ winner = 2, draw = 2, loser = 2 }}
        house_rules.'{rule}' = {{ at = 'turn_end', each = 'unit', do = ['lose(3)'] }}\n{more}"
    )
}

#[test]
fn a_house_rule_is_kept_apart_from_a_cause_of_the_same_name() {
    for (rule, name) in
        [("battle", "lost_to_house_rules.battle"), ("a.battle", "lost_to_a.battle"), ("hunger", "lost_to_hunger")]
    {
        let results = run(&fevered(rule, ""));
        assert_eq!([figure(&results, "blue.lost_to_battle"), figure(&results, &format!("blue.{name}"))], [8.0, 12.0]);
    }
    let starved =
        run(&fevered("hunger", "supply.stores.bread = { start = 0, unit_uses = 1, unit_short = ['lose(1)'] }"));
    assert_eq!(
        [figure(&starved, "blue.lost_to_hunger"), figure(&starved, "blue.lost_to_house_rules.hunger")],
        [4.0, 12.0]
    );
}

#[test]
fn a_measure_with_the_name_of_another_is_refused() {
    for name in ["snowball", "lost_to_fever", "win_share", "lead_changes", "first_battle_edge", "'comeback.2'"] {
        let game = coins_as_toml(&fevered("fever", &format!("measures.{name} = 'side.hits'")));
        let refusal = Scenario::from_text("game.toml", &game).unwrap_err().to_string();
        assert_says(&refusal, &format!("`{}` is already a measure", name.trim_matches('\'')));
        assert_says(&refusal, "game.toml:");
    }
}

#[test]
fn a_measure_whose_name_only_looks_like_a_stock_one_is_its_own() {
    let names =
        ["comeback_kid", "baseline_hits", "printed_recovery_rate", "effective_recovery_x", "hits", "still_fighting"];
    let results = run(&names.map(|name| format!("measures.{name} = 7\n")).concat());
    names.iter().for_each(|name| assert_eq!(figure(&results, &format!("blue.{name}")), 7.0));
    assert_eq!(results.verdicts(), run("").verdicts());
}

#[test]
fn a_name_that_was_free_in_the_first_release_still_opens_and_corrupts_nothing() {
    let scenario = coins(
        "measures.worn_out = 7
        aims.'blue.worn_out'.want = 'less'
        report.measures = ['worn_out']
        variants.other.measures.worn_out = 8",
    );
    assert_says(&scenario.warnings().concat(), "yours is called `own_worn_out`");
    assert_eq!(*scenario.aims()[0].measure, "blue.own_worn_out");
    let report = musterroll::report(&scenario, &Options::with_runs(1000)).unwrap();
    assert_eq!([figure(&report.results, "blue.own_worn_out"), figure(&report.results, "blue.worn_out")], [7.0, 0.0]);
    assert_eq!(report.comparison.unwrap().variants[0].difference("blue.own_worn_out").unwrap().value, 1.0);
}

/// The game as 0.1.0 would have saved it.
fn saved(game: &str) -> String {
    let scenario: toml::Table = coins_as_toml(game).parse().unwrap();
    let run = serde_json::json!({ "format": 1, "version": "0.1.0", "seed": 1, "runs": 1000, "variant": "base", "scenario": scenario });
    run.to_string()
}

#[test]
fn a_saved_run_with_a_measure_that_is_now_refused_still_opens() {
    let desk = Desk::with(&[("run.json", &saved("measures.snowball = 'side.hits'"))]);
    let finished = desk.attempt("run run.json --out out");
    assert_says(&finished.err, "yours is called `own_snowball`");
    assert_says(&desk.read("out/summary.csv"), "base,blue,own_snowball,100,");
    assert_says(&desk.read("out/verdicts.csv"), "base,snowballs,no,blue,snowball,0,");
}

#[test]
fn a_saved_file_that_names_a_baseline_measure_opens_without_that_line_and_says_so() {
    let game = "aims.baseline_comeback_from_halfway.want = 'more'
        aims.final_hits.want = 'more'
        report.measures = ['blue.baseline_first_battle_edge', 'blue.win_share']
        variants.other = { turns = 3, aims.'baseline_comeback.2'.want = 'more', report.measures = ['baseline_point_of_no_return'] }";
    let desk = Desk::with(&[("game.toml", &coins_as_toml(game)), ("run.json", &saved(game))]);
    for file in ["game.toml", "run.json"] {
        let finished = desk.attempt(&format!("report {file} --runs 1k --out out-{file}"));
        assert_eq!(
            (finished.code, finished.err.matches("is no longer measured, so this is left out").count()),
            (0, 4),
            "{}",
            finished.err
        );
        assert_says(&finished.err, &format!("{file}:"));
        let again = desk.read(&format!("out-{file}/run.json"));
        assert!(again.contains("final_hits") && again.contains("blue.win_share") && !again.contains("baseline"));
    }
    assert!(
        coins("measures.baseline_first_battle_edge = 1\naims.baseline_first_battle_edge.want = 'more'")
            .warnings()
            .is_empty()
    );
}
