//! Battles by rounds: how they are fought, won and told.

use musterroll::{Options, Pick, Scenario, trace};

use crate::battlefield::{Battlefield, STANDOFF, assert_odds};
use crate::binary::assert_says;

const WINS: &str = "side.result == winner";
const DRAWS: &str = "side.result == draw";
const FOUR_WEAK_UNITS: &str = r#"[{ troops = "line", stands = 1, count = 4 }]"#;
const LADDER: (&str, &str) = ("cohesion", r#"{ levels = ["steady", "shaken", "broken"], morale_test = true }"#);

fn standoff(settings: &[(&str, &str)]) -> Battlefield {
    Battlefield::new(STANDOFF).with(settings)
}

#[test]
fn the_benchmark_agrees_with_its_independent_peer() {
    let results = Battlefield::new(include_str!("../../benches/rounds.toml")).play(20_000);
    for (measure, peers) in [("win", 0.4997), ("draw", 0.00055), ("eliminated", 0.400), ("final_hits", 29.25)] {
        let seen = results.get(&format!("blue.{measure}")).unwrap();
        assert!((seen.value - peers).abs() < 2.0 * seen.half_width(), "{measure}: {seen:?}");
    }
}

#[test]
fn hits_land_together_so_both_sides_can_fall() {
    let seen = standoff(&[("battle.attack", "10")]).sees([DRAWS, "side.hits", "enemy.hits", "battle.round"]);
    assert_eq!(seen, [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_duel_goes_by_its_exact_odds() {
    let duel =
        standoff(&[("sides.blue.battle.attack", "10 * (d6 >= 4)"), ("sides.red.battle.attack", "10 * (d6 >= 5)")]);
    // Each round blue alone hits 1 time in 3, and both miss 1 time in 3.
    assert_odds(duel.mean(WINS), 1.0 / 3.0 + 1.0 / 9.0 + 1.0 / 27.0);
}

#[test]
fn an_army_breaks_when_exactly_its_share_is_out() {
    let volleys = standoff(&[("sides.red.units", FOUR_WEAK_UNITS), ("sides.blue.battle.attack", "1")]);
    let ends = |share| volleys.with(&[("battle.breaks_at", share)]).sees([WINS, "battle.round"]);
    assert_eq!([ends("50%"), ends("51%"), ends("100%")], [[1.0, 2.0], [1.0, 3.0], [0.0, 3.0]]);
}

#[test]
fn the_last_round_brings_a_draw_unless_there_is_a_decider() {
    assert_eq!(standoff(&[]).sees([DRAWS, "battle.round"]), [1.0, 3.0]);
    let on_hits = standoff(&[("sides.blue.battle.attack", "1"), ("battle.decider", "side.hits")]);
    assert_eq!(on_hits.sees([WINS, "battle.round"]), [1.0, 3.0]);
}

#[test]
fn an_objective_wins_at_once_unless_both_sides_gain_it() {
    let gained_by = |key| standoff(&[(key, "battle.round == 2")]).sees([WINS, DRAWS, "battle.round"]);
    assert_eq!(gained_by("sides.blue.battle.wins_when"), [1.0, 0.0, 2.0]);
    assert_eq!(gained_by("battle.wins_when"), [0.0, 1.0, 2.0]);
}

#[test]
fn a_policy_withdraws_only_where_the_rules_allow() {
    let wary = standoff(&[("sides.red.battle.attack", "2"), ("policies.plan.withdraw", "side.hits <= 6")]);
    let seen = ["side.result == loser", "side.hits"];
    assert_eq!(wary.sees(seen), [1.0, 6.0]);
    assert_eq!(wary.with(&[("battle.can_withdraw", "false")]).sees(seen), [0.0, 4.0]);
}

#[test]
fn a_late_unit_neither_fires_nor_suffers_until_it_comes() {
    let late = standoff(&[("battle.attack", "1"), ("sides.blue.battle.arrives", "3")]);
    assert_eq!(late.sees(["side.hits", "enemy.hits", DRAWS]), [9.0, 9.0, 1.0]);
}

#[test]
fn a_round_without_fire_spends_no_volley() {
    let short = standoff(&[("battle.attack", "battle.round"), ("battle.rounds", "4"), ("battle.volleys", "2")]);
    assert_eq!(short.sees(["enemy.lost_this_battle"]), [1.0 + 2.0]);
    let patient = short.with(&[("battle.can_fire", "battle.round > 1")]);
    assert_eq!(patient.sees(["enemy.lost_this_battle"]), [2.0 + 3.0]);
}

#[test]
fn a_unit_may_start_shaken_and_fight_the_worse_for_it() {
    let shaken = [LADDER, ("sides.blue.cohesion.starts", "shaken"), ("battle.attack", "2 - unit.cohesion_lost")];
    assert_eq!(standoff(&shaken).sees(["side.lost_this_battle", "enemy.lost_this_battle"]), [6.0, 3.0]);
}

#[test]
fn a_failed_test_drops_levels_but_never_past_broken() {
    let failing = standoff(&[LADDER, ("cohesion.morale_test", "false"), ("sides.red.battle.attack", "3")]);
    let seen = |drops| failing.with(&[("cohesion.drops", drops)]).sees(["battle.round", "sum(unit.cohesion_lost)"]);
    assert_eq!([seen("1"), seen("unit.lost_this_round")], [[2.0, 2.0], [1.0, 2.0]]);
}

#[test]
fn targets_are_even_by_default_and_otherwise_the_policys() {
    let units = r#"[{ troops = "line", count = 3 }, { troops = "line", name = "Guard", attributes.worth = 5 }]"#;
    let field = standoff(&[("sides.red.units", units), ("sides.blue.battle.attack", "1"), ("battle.rounds", "1")]);
    let field = field.with(&[("troops.line.attributes.worth", "1")]);
    let guard_is_hit = "red.sum(unit.missing * (unit.name == Guard))";
    assert_odds(field.mean(guard_is_hit), 0.25);
    assert_eq!(field.with(&[("policies.plan.target", "target.worth")]).sees([guard_is_hit]), [1.0]);
}

#[test]
fn a_broken_unit_is_no_target_even_when_it_is_the_only_one() {
    let routed = [LADDER, ("sides.red.cohesion.starts", "broken"), ("battle.attack", "1")];
    let field = standoff(&routed).with(&[("policies.plan.target", "target.hits")]);
    assert_eq!(field.sees([WINS, "enemy.hits", "side.hits"]), [1.0, 10.0, 10.0]);
}

#[test]
fn a_charger_holds_its_fire_and_the_defender_strikes_back_once() {
    let melee = standoff(&[
        ("sides.red.units", r#"[{ troops = "line", count = 2 }]"#),
        ("battle", r#"{ rounds = 1, attack = 1, melee = { when = "side.name == red", attack = 3 } }"#),
    ]);
    assert_eq!(melee.sees(["side.lost_this_battle", "enemy.lost_this_battle"]), [3.0 + 3.0, 1.0 + 3.0]);
}

#[test]
fn an_enemy_raised_afresh_comes_back_whole() {
    let solo = standoff(&[("turns", "3"), ("sides.red.afresh", "true"), ("sides.blue.battle.attack", "5")]);
    assert_eq!(solo.sees([WINS, "enemy.lost_this_battle"]), [3.0, 30.0]);
}

#[test]
fn the_dice_for_whether_and_how_to_fight_are_rolled_once_for_the_pair() {
    assert_odds(standoff(&[("battle.when", "d6 >= 3")]).measure("battles"), 4.0 / 6.0);
    for side in ["blue", "red"] {
        let ambush = format!(r#"{{ when = "side.name == {side} and d6 >= 5", rounds = 1 }}"#);
        assert_odds(standoff(&[("battles.ambush", &ambush)]).mean("battle.round == 1"), 2.0 / 6.0);
    }
    assert_odds(standoff(&[("battles.fog.when", "d6 >= 5")]).mean("battle.kind == fog"), 2.0 / 6.0);
}

#[test]
fn swapping_the_sides_in_the_file_changes_nothing() {
    const RULES: &str = r#"
        turns = 3
        troops.line = { arm = "infantry", stands = 8 }
        policies.plan = { target = "-target.hits", officer_option = true, withdraw = "side.hits < 6" }
        battle = { model = "rounds", rounds = 5, attack = "3d6", breaks_at = "50%", decider = "d6" }
        battles.storm = { when = "side.hits < 20 and d6 >= 4", melee = { when = "d2 == 1", attack = "5d6" } }
        cohesion = { levels = ["steady", "shaken", "broken"], morale_test = "d6 >= 3", rally_test = "d6 >= 4" }
        casualties.men_per_figure = 10
        officers.wounds = 2
        recovery = { winner = "70%", draw = "60%", loser = "50%" }
    "#;
    let blue = r#"sides.blue = { policy = "plan", units = [{ troops = "line", count = 3 }] }"#;
    let red = r#"sides.red.units = [{ troops = "line", stands = 6, count = 4 }]"#;
    let [listed, swapped] = [[blue, red], [red, blue]]
        .map(|[first, second]| Battlefield::new(&format!("{RULES}\n{first}\n{second}")).play(2000));
    assert!((0.02..0.98).contains(&listed.get("blue.win").unwrap().value));
    // Dice are keyed by name, so not even the luck changes.
    for figure in &listed.figures {
        assert_eq!(swapped.get(&figure.metric.full_name()), figure.estimate, "{}", figure.metric.full_name());
    }
}

#[test]
fn officers_and_rally_limits_mix_into_rank_and_file() {
    let mixed = Battlefield::new(include_str!("mixed.toml"));
    assert_eq!(mixed.scenario().warnings(), [] as [String; 0]);
    let [both, no_officers, no_limit] =
        [&[][..], &[("officers.enabled", "false")], &[("cohesion.too_small.infantry", "false")]]
            .map(|settings| mixed.with(settings).play(2000));
    let of = |results: &musterroll::Results, measure: &str| results.get(&format!("austria.{measure}")).unwrap();
    assert!(of(&both, "units_disbanded").low > 0.0 && of(&both, "effective_recovery").low > 0.4);
    assert!(of(&both, "officers_lost").low > 0.0);
    assert_eq!(of(&no_officers, "officers_lost").value, 0.0);
    assert!(of(&both, "small_rallies").value == 0.0 && of(&no_limit, "small_rallies").low > 0.0);
}

#[test]
fn a_key_of_the_other_model_is_pointed_out() {
    let scenario = Scenario::from_text("slip.toml", &STANDOFF.replace("attack = 0", "attack = 0, roll = 1")).unwrap();
    assert_says(&scenario.warnings().concat(), "this has no effect");
}

#[test]
fn the_trace_tells_a_battle_round_by_round() {
    let field = standoff(&[LADDER, ("cohesion.morale_test", "false"), ("sides.blue.battle.attack", "2")]);
    let told = trace(&field.scenario(), &Pick::Run(1), None, &Options::with_runs(1)).unwrap().to_string();
    let second_round = "
    Round 2
      Attacks
        Blue line fires on Red line and scores 2
        Red line fires on Blue line and scores 0
      Losses to fire
        Red line loses 2 hits: 6 left
      Morale
        Red line fails its morale test: now broken
        Red line routs off the table
      End of the round
        Blue has 1 of its 1 unit left to fight
        Red breaks, with 1 of its 1 unit out of action
        Blue beats Red
";
    assert!(told.contains(second_round), "{told}");
}
