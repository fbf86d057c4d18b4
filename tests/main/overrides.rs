//! Settings that could be passed over in silence, and verdicts on unusual casts.

use crate::binary::{Desk, assert_says};
use crate::duel::DUEL;

fn desk(more: &str) -> Desk {
    Desk::with(&[("duel.toml", DUEL), ("more.toml", &format!("extends = \"duel.toml\"\n{more}"))])
}

#[test]
fn a_setting_inside_the_chosen_variant_takes_effect() {
    let desk = desk("variants.long.turns = 4");
    desk.run("run more.toml --variant long --set variants.long.turns=2 --runs 10 --out out");
    assert_eq!(desk.rows("out/attrition.csv").last().unwrap()["turn"], "2");
}

#[test]
fn a_setting_that_hides_a_compared_variant_is_pointed_out() {
    let compared = desk("variants.long.turns = 4").attempt("compare more.toml long --set turns=2 --runs 10");
    assert_says(&compared.err, "`--set turns` overrides what the variant `long` gives");
}

#[test]
fn what_could_have_no_effect_is_refused() {
    let never = "house_rules.x = { at = \"turn_end\", times = \"turn - 2\", do = [] }";
    for (more, flags, reason) in [
        ("variants.base.turns = 2", "", "give this variant another name"),
        ("", "--set extends=starter", "`extends` cannot be set"),
        ("assumptions.battle.draw_within = { why = \"?\", range = \"0..1\" }", "", "write `\"battle.draw_within\" = {"),
        (never, "", "`times` is below 0"),
        ("battle.losses.loser = \"30%\"", "", "`round(30% * unit.hits)`"),
        ("battle.losses = { loser = \"30%\", rounding = \"down\" }", "", "\"30% * unit.hits\""),
        ("supply.stores.grain.unit_uses = 1", "--set supply.stores.grian.start=4", "did you mean `grain`?"),
        ("values.edge = 1\nbattle.roll = \"d6 + edge\"", "--set edge=2", "did you mean `values.edge`?"),
    ] {
        let refused = desk(more).attempt(&format!("run more.toml --runs 10 {flags}"));
        assert_eq!(refused.code, 2);
        assert_says(&refused.err, reason);
    }
}

#[test]
fn neither_of_two_level_leaders_is_named_as_the_favourite() {
    let idle_third = "sides.green.units = [{ troops = \"line\" }]\nschedule = [[\"blue\", \"red\"]]";
    assert_says(
        &desk(idle_third).run("run more.toml --runs 20k"),
        "over five wins for the best placed to every four for Green.",
    );
}

#[test]
fn sides_that_are_all_raised_afresh_still_get_a_verdict() {
    let desk = desk("sides.blue.afresh = true\nsides.red.afresh = true");
    assert_says(&desk.run("run more.toml"), "Is it fair? Yes.");
}

#[test]
fn an_army_that_only_waits_for_its_hits_gives_up_the_battle() {
    let away = r#"house_rules.away = { at = "turn_start", each = "unit", when = "turn == 1 and side.name == blue", do = ["lose(20)", "restore_after(5, 4)"] }"#;
    let desk = desk(&format!("{away}\nbattle.roll = \"d6\""));
    desk.run("run more.toml --runs 1000 --out out");
    let rows = desk.rows("out/summary.csv");
    let won = rows.iter().find(|row| row["side"] == "red" && row["metric"] == "battles_won").unwrap();
    assert_eq!(won["estimate"].parse::<f64>().unwrap(), 3.0);
}

/// Blue loses one hit in the only battle and regains it never, always, or 3 times in 10.
#[test]
fn the_nearest_of_some_words_need_not_be_next_to_the_others() {
    let desk = desk(
        "turns = 1\nbattle.losses = { winner = 1, draw = 1, loser = 1 }\nrecovery = { winner = \"30%\", draw = \"30%\", loser = \"30%\" }",
    );
    let tuned = desk.run("tune more.toml recovery.rounding=dice,down,up --target blue.final_hits=19.4 --runs 20k");
    assert_says(&tuned, "The nearer is dice.");
}

#[test]
fn numbers_that_countries_read_differently_are_refused() {
    for flags in ["run duel.toml --runs 10.000", "run duel.toml --runs 1,5M", "sweep duel.toml recovery.loser=70%-30%"]
    {
        assert_eq!(desk("").attempt(flags).code, 2, "{flags}");
    }
    assert_says(&desk("").run("run duel.toml --runs 1,500"), "1,500 campaigns");
}

#[test]
fn reading_a_result_before_the_battle_is_pointed_out() {
    let early = r#"house_rules.x = { at = "turn_start", when = "side.result == winner", do = [] }"#;
    assert_says(&desk(early).attempt("check more.toml").err, "is always `none` before the battle");
}

#[test]
fn a_diary_ends_with_each_sides_score() {
    let diary = desk("victory.points = \"side.battles + 10\"").run("trace more.toml");
    assert_says(&diary, "Blue ends on a score of 13");
}
