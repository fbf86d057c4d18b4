//! The casualties and officers of the built-in `sudan`.

use itertools::Itertools;
use musterroll::{Options, Presentation, Scenario, policies, run};

use crate::battlefield::{Battlefield, assert_odds};
use crate::binary::assert_says;

/// One company takes 29 casualties from fire, once, and always risks its officer.
const VOLLEY: &str = r#"
extends = "sudan"
turns = 1
cohesion.morale_test = true
terms.luck = 0
battle = { rounds = 1, can_fire = "side.name == mahdists", attack = 29, melee.when = false }
sides.mahdists.units = [{ troops = "spearmen", stands = 100 }]

[sides.column]
policy = "always"
units = [{ troops = "company" }]
cohesion.morale_test = true
officers = { wounds = 3, heals = 1, replaced = false }
recovery = { winner = "100%", draw = "100%", loser = "100%" }
"#;

const LOST: &str = "side.lost_this_battle";
const WOUNDS: &str = "column.sum(unit.wounds)";
const LEADERLESS: &str = "column.count(unit.leaderless)";
const SURE_SAVE: (&str, &str) = ("sides.column.officers.saves_on", "10");
const NEVER: (&str, &str) = ("sides.column.policy", "never");
const IN_MELEE: (&str, &str) =
    ("battle.melee", r#"{ when = true, attack = "if side.name == column then 20 else 29" }"#);

fn volley(settings: &[(&str, &str)]) -> Battlefield {
    Battlefield::new(VOLLEY).with(settings)
}

#[test]
fn twenty_nine_casualties_cost_a_third_figure_nine_times_in_ten() {
    assert_odds(volley(&[NEVER]).mean("side.lost_this_battle == 3"), 0.9);
    assert_odds(volley(&[NEVER]).mean("side.lost_this_battle == 2"), 0.1);
    assert_odds(volley(&[NEVER, ("battle.attack", "1")]).mean(LOST), 0.1);
}

#[test]
fn with_the_option_it_is_the_third_figure_or_a_wound_at_even_odds() {
    assert_odds(volley(&[]).mean(&format!("{LOST} == 3 and {WOUNDS} == 0")), 0.5);
    assert_odds(volley(&[]).mean(&format!("{LOST} == 2 and {WOUNDS} == 1")), 0.5);
}

#[test]
fn a_remainder_of_nothing_risks_neither_figure_nor_officer() {
    assert_eq!(volley(&[SURE_SAVE, ("battle.attack", "30")]).sees([LOST, WOUNDS]), [3.0, 0.0]);
    assert_eq!(volley(&[NEVER, ("battle.attack", "30")]).mean(LOST), 3.0);
}

#[test]
fn an_officer_is_not_risked_for_a_unit_that_whole_tens_wipe_out() {
    assert_eq!(volley(&[SURE_SAVE, ("battle.attack", "129")]).sees([LOST, WOUNDS]), [12.0, 0.0]);
    assert_eq!(volley(&[SURE_SAVE, ("battle.attack", "119")]).sees([LOST, WOUNDS]), [11.0, 1.0]);
}

#[test]
fn the_mahdists_have_no_option() {
    assert_odds(volley(&[("battle.can_fire", "true")]).mean("enemy.lost_this_battle"), 2.9);
}

#[test]
fn the_last_wound_saves_its_figure_and_loses_the_officer() {
    let after = |rounds| volley(&[SURE_SAVE, ("battle.rounds", rounds)]);
    assert_eq!(after("2").sees([LOST, LEADERLESS]), [4.0, 0.0]);
    assert_eq!(after("3").sees([LOST, LEADERLESS]), [6.0, 1.0]);
    assert_odds(after("4").mean(LOST), 6.0 + 2.9);
    assert_eq!(after("4").measure("column.officers_lost"), 1.0);
}

#[test]
fn a_negative_number_of_wound_markers_is_refused() {
    let played = volley(&[]).scenario().with_settings(&[("sides.column.officers.wounds", "turn - 2")]);
    let refusal = played.and_then(|rules| run(&rules, &Options::with_runs(1))).err().unwrap();
    assert_says(&refusal.to_string(), "an officer has from 0 to 100 wound markers");
}

#[test]
fn wounds_heal_between_battles_unless_the_variant_says_not() {
    let two_battles = volley(&[SURE_SAVE, ("turns", "2"), ("battle.rounds", "3 - turn")]);
    let second = format!("(turn == 2) * {WOUNDS}");
    assert_eq!(two_battles.sees([&second]), [2.0]);
    assert_eq!(two_battles.under("no_healing").sees([&second]), [3.0]);
}

#[test]
fn a_lost_officer_stays_lost_until_he_is_replaced() {
    let field = volley(&[SURE_SAVE, ("turns", "2"), ("battle.attack", "9 * (turn == 1)")]).under("one_wound");
    assert_eq!(field.sees([LEADERLESS]), [2.0]);
    assert_odds(field.with(&[("sides.column.officers.replaced", "d6 >= 5")]).mean(LEADERLESS), 1.0 + 4.0 / 6.0);
}

#[test]
fn without_an_officer_there_is_no_rapid_fire_and_a_factor_less() {
    // Ten figures at a man a factor, so that the figures lost are the fire factor.
    let firing = Battlefield::new(&VOLLEY.replace(r#"can_fire = "side.name == mahdists", attack = 29, "#, "")).with(&[
        ("sides.column.units", r#"[{ troops = "company", stands = 10 }]"#),
        ("values", "{ men_per_factor = 1, rifle_factor = 4, rapid_fire_bonus = 2 }"),
    ]);
    let factor = |distance, is_lost: bool| {
        let loss = format!(r#"{{ at = "before_battle", each = "unit", do = ["set(unit.leaderless, {is_lost})"] }}"#);
        let field = firing.with(&[("terms.starting_distance", distance), ("sides.column.house_rules.loss", &loss)]);
        field.sees(["enemy.lost_this_battle"])[0]
    };
    assert_eq!([factor("1", false), factor("5", false)], [6.0, 4.0]);
    assert_eq!([factor("1", true), factor("5", true)], [3.0, 3.0]);
}

#[test]
fn melee_goes_by_whole_figures_so_the_option_turns_it() {
    // 29 against 20 is a draw at two figures each if the third is saved.
    assert_odds(volley(&[IN_MELEE, NEVER]).measure("column.melees_lost"), 0.9);
    assert_odds(volley(&[IN_MELEE]).measure("column.melees_lost"), 0.5);
    assert_odds(volley(&[IN_MELEE]).measure("column.melees_turned"), 0.5);
    for inflicted in ["10", "40"] {
        let lopsided = volley(&[IN_MELEE, ("sides.column.battle.melee.attack", inflicted)]);
        assert_eq!(lopsided.measure("column.melees_turned"), 0.0, "no figure is the margin against {inflicted}");
    }
}

#[test]
fn fire_and_melee_in_one_round_roll_their_remainders_apart() {
    let both = volley(&[
        ("sides.mahdists.units", r#"[{ troops = "spearmen" }, { troops = "riflemen" }]"#),
        ("battle", r#"{ attack = 5, melee = { when = "unit.troops == spearmen", attack = 5 } }"#),
    ]);
    assert_odds(both.with(&[NEVER]).mean("side.lost_this_battle == 1"), 0.5);
    assert_odds(both.mean("side.lost_this_battle == 1"), 0.5);
}

#[test]
fn a_wound_saves_figures_only_on_a_remainder_over_five() {
    // The option saves (remainder − 5) tenths of a figure, for half a wound.
    for (casualties, exact) in [("29", 0.8), ("25", 0.0), ("22", -0.6)] {
        let seen = volley(&[("battle.attack", casualties)]).play(20_000).get("column.figures_saved_per_wound").unwrap();
        assert!((seen.value - exact).abs() < 2.0 * seen.half_width(), "{casualties}: {seen:?}");
    }
}

#[test]
fn each_policy_takes_the_option_when_it_says() {
    let wounds =
        |policy, settings: &[_]| volley(&[SURE_SAVE, ("sides.column.policy", policy)]).with(settings).sees([WOUNDS])[0];
    assert_eq!(wounds("never", &[]), 0.0);
    assert_eq!(wounds("always", &[("battle.attack", "21")]), 1.0);
    assert_eq!(["25", "26"].map(|men| wounds("over_five", &[("battle.attack", men)])), [0.0, 1.0]);
    assert_eq!([wounds("in_melee", &[]), wounds("in_melee", &[IN_MELEE])], [0.0, 1.0]);
    assert_eq!(wounds("not_last_wound", &[("battle.rounds", "3")]), 2.0);
}

#[test]
fn the_variants_change_the_odds_of_the_third_figure() {
    assert_odds(volley(&[]).under("saved_on_7").mean(LOST), 2.3);
    assert_odds(volley(&[]).under("no_option").mean(LOST), 2.9);
}

#[test]
fn policies_says_that_the_option_pays_best_on_a_large_remainder() {
    let played = policies(&Scenario::open("sudan").unwrap(), "win_share", &Options::with_runs(4000)).unwrap();
    let answer = played.answer().iter().join("\n");
    assert_says(&answer, "`over_five` pays");
    assert_says(&answer, "only on a remainder over 5");
    let place = |name| played.policies.iter().position(|policy| policy == name).unwrap();
    assert!(played.seats[0].fields[0].beats(place("over_five"), place("always")), "{answer}");
    assert_says(&played.to_text(None), "melees_turned");
}
