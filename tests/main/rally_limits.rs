//! The rally limits of the built-in `tricorne-wars`.

use musterroll::{Options, Presentation, Scenario, check, compare};

use crate::battlefield::Battlefield;
use crate::binary::assert_says;

/// Nobody attacks, every rally succeeds and every morale test fails. Blue's units start shaken, three levels down.
const LULL: &str = r#"
extends = "tricorne-wars"
turns = 1
sides.red.units = [{ troops = "foot" }]
sides.blue.cohesion.starts = "shaken"
battle = { rounds = 1, attack = 0, melee.when = false, breaks_at = "100%" }
cohesion = { morale_test = false, rally_test = true, drops = 1 }
values = { gunners = 6, rounds_to_the_edge = 2, support_leaves = "0%" }
"#;

const LEVELS_LOST: &str = "sum(unit.cohesion_lost)";

fn lull(units: &str) -> Battlefield {
    Battlefield::new(LULL).with(&[("sides.blue.units", &format!("[{units}]"))])
}

fn unit(troops: &str, figures: u32) -> String {
    format!(r#"{{ troops = "{troops}", hits = {figures} }}"#)
}

fn rallies(field: &Battlefield) -> bool {
    field.sees([LEVELS_LOST]) == [2.0]
}

#[test]
fn exactly_two_companies_or_one_squadron_can_rally_and_a_figure_fewer_cannot() {
    for (troops, least) in [("foot", 8), ("skirmishers", 8), ("horse", 3)] {
        assert!(rallies(&lull(&unit(troops, least))), "{troops}");
        assert!(!rallies(&lull(&unit(troops, least - 1))), "{troops}");
    }
}

#[test]
fn a_gun_that_has_lost_exactly_half_its_crew_cannot_rally() {
    for (crew, left, can) in [("6", 4, true), ("6", 3, false), ("5", 3, true), ("5", 2, false)] {
        assert_eq!(rallies(&lull(&unit("gun", left)).with(&[("values.gunners", crew)])), can, "{left} of {crew}");
    }
}

#[test]
fn being_small_routs_nobody_and_its_effect_ends_with_the_battle() {
    let hit_once = lull(&unit("foot", 3)).with(&[
        ("turns", "2"),
        ("battle.rounds", "9"),
        ("recovery.enabled", "false"),
        ("sides.blue.cohesion.starts", "good_order"),
        ("sides.red.battle.attack", "turn == 1 and battle.round == 1"),
    ]);
    let seen = hit_once.sees(["(turn == 1) * sum(unit.cohesion_lost)", LEVELS_LOST, "count(unit.in_action)"]);
    assert_eq!(seen, [1.0, 1.0, 2.0]);
}

/// Blue's first unit is hit once, and breaks in round 1. A second, which never comes, keeps the battle going.
fn broken_by_a_hit(troops: &str, figures: u32) -> Battlefield {
    lull(&format!(r#"{}, {{ troops = "foot", name = "Rearguard" }}"#, unit(troops, figures))).with(&[
        ("battle.arrives", "if unit.name == Rearguard then 99 else 1"),
        ("sides.red.battle.attack", "battle.round == 1"),
        ("battle.rounds", "2"),
    ])
}

#[test]
fn a_broken_unit_comes_back_unless_it_is_too_small() {
    let seen = |figures| broken_by_a_hit("foot", figures).sees(["count(unit.in_action)", "count(unit.routed)"]);
    assert_eq!([seen(9), seen(8)], [[1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn a_broken_unit_has_only_its_rounds_of_flight_to_rally_in() {
    let field = broken_by_a_hit("foot", 20).with(&[("battle.rounds", "4")]);
    let routs = |rally| field.with(&[("cohesion.rally_test", rally)]).sees(["count(unit.routed)"]);
    assert_eq!([routs("battle.round == 3"), routs("battle.round == 4")], [[0.0], [1.0]]);
}

#[test]
fn a_broken_crew_at_half_strength_goes_at_once_and_the_gun_stays_to_be_taken() {
    let routs = |gunners| broken_by_a_hit("gun", gunners).with(&[("battle.rounds", "1")]).sees(["count(unit.routed)"]);
    assert_eq!([routs(5), routs(4)], [[0.0], [1.0]]);
    let survives = |taken| {
        let lost = lull(&unit("gun", 4)).with(&[("sides.red.battle.attack", "1"), ("values.guns_taken", taken)]);
        lost.play(16).get("blue.eliminated").unwrap().value == 0.0
    };
    assert!(survives("0%") && !survives("100%"));
}

#[test]
fn under_the_variant_a_gun_rallies_only_while_it_is_supported() {
    let gun_rallies = |field: Battlefield| field.sees(["count(unit.arm == artillery and unit.cohesion_lost < 3)"]);
    let beside = |friend: String, roll| {
        lull(&format!("{}, {friend}", unit("gun", 3))).with(&[("tables.gun_support.roll", roll)])
    };
    let (foot, variant) = (|| unit("foot", 20), "supported_guns");
    assert_eq!(gun_rallies(beside(foot(), "3")), [0.0], "as written, support is no help");
    assert_eq!(gun_rallies(beside(foot(), "3").under(variant)), [1.0]);
    assert_eq!(gun_rallies(beside(foot(), "1").under(variant)), [0.0], "it stands alone");
    assert_eq!(gun_rallies(beside(unit("horse", 6), "6").under(variant)), [1.0]);
    assert_eq!(gun_rallies(beside(unit("horse", 3), "6").under(variant)), [0.0], "one squadron is no mass");

    let deserted =
        beside(foot(), "3").under(variant).with(&[("battle.rounds", "3"), ("values.support_leaves", "100%")]);
    assert_eq!(deserted.sees(["sum(unit.cohesion_lost * (unit.arm == artillery))"]), [2.0]);
}

#[test]
fn without_the_limit_even_one_figure_may_rally() {
    for troops in ["foot", "horse", "gun"] {
        assert!(rallies(&lull(&unit(troops, 1)).under("no_limit")), "{troops}");
    }
}

#[test]
fn a_remnant_is_a_unit_of_one_or_two_figures_that_is_in_action() {
    let units = [1, 2, 3].map(|figures| unit("foot", figures)).join(", ");
    let seen = |starts| {
        let results = lull(&units).with(&[("battle.rounds", "4"), ("sides.blue.cohesion.starts", starts)]).play(16);
        ["remnant_rounds", "remnant_battles"].map(|name| results.value(Some("blue"), name).unwrap())
    };
    assert_eq!(seen("shaken"), [8.0, 1.0]);
    assert_eq!(seen("if unit.hits < 3 then broken else shaken"), [0.0, 0.0]);
}

#[test]
fn the_worked_examples_of_both_rule_sets_hold() {
    for name in ["tricorne-wars", "sudan"] {
        let checkup = check(&Scenario::open(name).unwrap(), &Options::with_runs(100)).unwrap();
        assert!(checkup.passed() && checkup.examples.len() >= 4, "{:?}", checkup.examples);
        assert_eq!(checkup.scenario.warnings(), [] as [String; 0]);
    }
}

#[test]
fn compare_leads_with_whether_the_limit_thins_out_the_remnants() {
    let rules = Scenario::open("tricorne-wars").unwrap();
    let compared = compare(&rules, &[rules.with_variant("no_limit").unwrap()], &Options::with_runs(2000)).unwrap();
    assert_says(&compared.answer()[0], "The aim is that units of only one or two figures stop fighting on.");
    assert_says(&compared.answer()[0], "it lowers Blue's share of battles in which a remnant fights");
}
