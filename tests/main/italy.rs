//! The 1809 campaign: its worked examples, the odds of its dice tables, and what the commands say of it.

use std::sync::LazyLock;

use itertools::Itertools;
use musterroll::parts::Reach;
use musterroll::simulate::play_examples;
use musterroll::{Options, Presentation, Results, Scenario, run, tune};

use crate::binary::{Desk, assert_says};

static AS_WRITTEN: LazyLock<Scenario> = LazyLock::new(|| Scenario::open("italy-1809").unwrap());

static MEASURED: LazyLock<Results> = LazyLock::new(|| {
    let scenario = Scenario::from_text("measured.toml", include_str!("italy.toml")).unwrap();
    run(&scenario, &Options::with_runs(20_000)).unwrap()
});

pub fn assert_examples_hold(scenario: &Scenario) {
    let examples = play_examples(scenario).unwrap_or_else(|error| panic!("{error}"));
    let failures = examples.iter().flat_map(|example| &example.failures).join("\n");
    assert!(!examples.is_empty() && failures.is_empty(), "{failures}");
}

/// Within twice the 95% interval, which is about four standard errors.
#[track_caller]
pub fn assert_near(results: &Results, name: &str, exact: f64) {
    let found = results.get(name).unwrap_or_else(|| panic!("there is no measure {name}"));
    assert!((found.value - exact).abs() <= found.high - found.low, "{name} is {found:?}, not {exact}");
}

#[track_caller]
fn assert_odds(odds: &[(&str, f64)]) {
    odds.iter().for_each(|(name, exact)| assert_near(&MEASURED, &format!("austria.{name}"), *exact));
}

fn played(scenario: &Scenario) -> Results {
    run(scenario, &Options::with_runs(2000)).unwrap()
}

#[test]
fn every_worked_example_holds() {
    assert_examples_hold(&AS_WRITTEN);
}

#[test]
fn absent_bases_late_arrivals_and_recruits_follow_the_published_rules() {
    assert_examples_hold(&Scenario::from_text("rulings.toml", include_str!("italy_rulings.toml")).unwrap());
}

#[test]
fn the_other_readings_of_lost_bases_and_recruits_are_variants() {
    let all = play_examples(&AS_WRITTEN).unwrap().into_iter();
    let on_these_rules = all.map(|example| (format!("examples.{}.enabled", example.name), "true")).collect_vec();
    let failing = |variant: &str| {
        let varied = AS_WRITTEN.with_variant(variant).unwrap().with_settings(&on_these_rules).unwrap();
        let examples = play_examples(&varied).unwrap();
        examples.into_iter().filter(|example| !example.failures.is_empty()).map(|example| example.name).collect_vec()
    };
    assert_eq!(failing("only_bases_present_count"), ["pickets_miss_the_battle"]);
    assert_eq!(failing("free_recruits"), ["no_promotion_no_recruit", "recruit_in_stage_1"]);
}

#[test]
fn no_general_recruits_without_a_promotion_unless_recruits_are_free() {
    let recruits = |scenario: &Scenario, policy: &str| {
        let unpromoted = [("sides.austria.policy", policy), ("sides.austria.promotion.earns", "false")];
        let scenario = scenario.with_settings(&unpromoted).unwrap().with_settings(&[("turns", "2")]).unwrap();
        played(&scenario).value(Some("austria"), "units_recruited").unwrap_or(0.0)
    };
    for policy in ["obedient", "recruiter"] {
        assert_eq!(recruits(&AS_WRITTEN, policy), 0.0, "{policy}");
        assert!(recruits(&AS_WRITTEN.with_variant("free_recruits").unwrap(), policy) > 1.0, "{policy}");
    }
}

#[test]
fn a_trace_tells_of_absent_foragers_and_of_what_recruits_cost() {
    let eager = "extends = 'italy-1809'\nvalues.horse_charges_from = 1\nsides.austria.promotion.earns = false\n\
        policies.obedient = { recruit = 'insurrectio', picket_from = '-unit.recruit' }";
    let story = Desk::with(&[("eager.toml", eager)]).run("trace eager.toml");
    assert_says(&story, "Hussars 1 is still without its foragers: 2 hits");
    assert_says(&story, "Austria owes its next promotion for the recruit");
    assert_says(&story, "Austria has no promotion to give up for a recruit");
    assert_eq!(story.matches("has fought its first melee").count(), 1);
}

#[test]
fn pickets_the_convoy_powder_and_raids_come_at_their_odds() {
    let third = 1.0 / 3.0;
    assert_odds(&[("one_picket", third), ("three_pickets", third), ("small_convoy", third), ("large_convoy", third)]);
    assert_odds(&[("stages_short_of_powder", 3.0 * 4.0 / 6.0), ("raid_succeeds", 0.5)]);
}

#[test]
fn two_patrols_find_the_enemy_at_their_odds() {
    // One of two dice is a 5 or a 6 in 20 rolls of 36. Then 2d6 is lowered by 2, so 7 or less is a weaker enemy.
    let (well, badly) = (20.0 / 36.0, 16.0 / 36.0);
    assert_odds(&[
        ("not_found", 1.0 / 36.0),
        ("unprepared", 11.0 / 36.0),
        ("scouted_and_weaker", well * 21.0 / 36.0 + badly * 10.0 / 36.0),
        ("scouted_breakout", badly * 4.0 / 6.0 / 6.0),
    ]);
}

#[test]
fn the_enemy_is_rolled_at_his_odds() {
    let sixth = 1.0 / 6.0;
    assert_odds(&[
        ("command_4_and_1", 0.5),
        ("command_4_and_2", sixth),
        ("command_5_and_1", sixth),
        ("command_5_and_2", sixth),
        ("odds_less", 10.0 / 36.0),
        ("odds_even", 16.0 / 36.0),
        ("odds_more", 7.0 / 36.0),
        ("odds_overwhelming", 3.0 / 36.0),
        ("with_heavies", 3.0 / 36.0),
        ("no_dragoons", sixth),
        ("two_dragoons", 2.0 * sixth),
        ("two_batteries", 0.5),
    ]);
}

#[test]
fn the_ground_is_rolled_at_its_odds() {
    let open = 4.0 / 6.0;
    assert_odds(&[
        ("set_piece", 1.0 - open),
        ("pitched_battle", open * 4.0 / 6.0),
        ("running_battle", open / 6.0),
        ("breakout_battle", open / 6.0),
    ]);
}

#[test]
fn help_is_rolled_at_its_odds() {
    let rolls = (0..4).map(|_| 1..=6).multi_cartesian_product().collect_vec();
    let mean = |figure: &dyn Fn(&[i32]) -> usize| rolls.iter().map(|dice| figure(dice) as f64).sum::<f64>() / 1296.0;
    let grenadiers = |dice: &[i32]| dice.iter().filter(|&&die| die == 6).count().min(2);
    let small_units = |dice: &[i32]| grenadiers(dice) + dice.iter().filter(|&&die| die <= 2).count();
    assert_odds(&[
        ("no_grenadiers", mean(&|dice| (grenadiers(dice) == 0).into())),
        ("two_grenadiers", mean(&|dice| (grenadiers(dice) == 2).into())),
        ("bases_of_help", mean(&|dice| 24 - 2 * small_units(dice))),
        ("with_cuirassiers", 1.0 - 16.0 / 36.0),
        ("first_help", 1.0),
        ("no_second_help", 1.0 / 3.0),
        ("late_second_help", 1.0 / 3.0),
    ]);
}

#[test]
fn what_the_rules_forbid_never_happens() {
    for name in ["heavies_out_of_turn", "uneven_match", "markers_kept", "units_from_nowhere", "promoted_twice"] {
        assert_eq!(MEASURED.value(Some("austria"), name), Some(0.0), "{name}");
    }
}

#[test]
fn the_losses_of_help_are_not_counted_against_recovery() {
    let scenario = AS_WRITTEN.with_settings(&[("sides.austria.promotion.loses_stand", "false")]).unwrap();
    assert_eq!(played(&scenario).value(Some("austria"), "effective_recovery"), Some(1.0));
}

#[test]
fn as_written_the_division_starves_from_the_first_stage() {
    let answer = played(&AS_WRITTEN).answer().join(" ");
    assert_says(&answer, "Austria is starved of food in every campaign, from stage 1.");
    assert_says(&answer, "is out of it for 3 stages");
}

#[test]
fn a_division_that_eats_as_one_is_never_short() {
    // Five stages take 5 of its 6 food, and 5 of its 4 oats and a convoy of at least 1.
    let results = played(&AS_WRITTEN.with_variant("division_eats_one").unwrap());
    assert_near(&results, "austria.turns_short.food", 0.0);
    assert_near(&results, "austria.turns_short.oats", 0.0);
    assert!(!results.answer().join(" ").contains("food"));
}

#[test]
fn without_its_small_units_the_division_is_fed_for_one_stage() {
    // Five units leave 1 of the 6, and no convoy is over 3.
    let scenario = AS_WRITTEN.with_variant("small_units_eat_nothing").unwrap();
    let unchanging = [("policies.obedient.forage", "0"), ("sides.austria.promotion.loses_stand", "false")];
    let results = played(&scenario.with_settings(&unchanging).unwrap());
    assert_near(&results, "austria.first_turn_short.food", 2.0);
}

#[test]
fn eight_units_need_39_food_to_be_sure_of_eating() {
    // They eat 40 in five stages, and the least convoy brings 1.
    let unchanging = [("policies.obedient.recruit", "none"), ("sides.austria.promotion.loses_stand", "false")];
    let (dial, target) =
        ("values.starting_food=37..40".parse().unwrap(), "austria.turns_short.food=0".parse().unwrap());
    let scenario = AS_WRITTEN.with_settings(&unchanging).unwrap();
    let tuning = tune(&scenario, &dial, &target, &Options::with_runs(1000)).unwrap();
    assert_eq!(tuning.reach, Reach::Met);
    assert_eq!(tuning.candidates.iter().map(|candidate| &candidate.value).collect_vec(), ["39", "40"]);
}

#[test]
fn each_of_five_policies_answers_every_decision() {
    let decisions = "feed extra_ration convoy_as_food forage forager forage_for send_pickets send_extra_picket \
        picket_from deploy_picket patrols recruit light_gun promote promote_in combine honour lead raid hold_back \
        call_help help_round charge withdraw";
    assert_eq!(AS_WRITTEN.policies().len(), 5);
    for ((policy, _), decision) in AS_WRITTEN.policies().iter().cartesian_product(decisions.split(' ')) {
        let answers = AS_WRITTEN.document().get("policies").and_then(|policies| policies.get(policy)).unwrap();
        assert!(answers.get(decision).is_some(), "{policy} leaves out {decision}");
    }
}

#[test]
fn a_trace_tells_the_phases_of_all_five_stages_in_order() {
    let story = Desk::with(&[]).run("trace italy-1809").to_lowercase();
    let stages = story.split("\nstage ").skip(1).collect_vec();
    assert_eq!(stages.len(), 5);
    for stage in stages {
        let phases = ["supply", "pickets", "enemy strength", "ground", "enemy command", "the battle\n", "end of the"];
        let places = phases.map(|phase| stage.find(phase).unwrap_or_else(|| panic!("no {phase} in {stage}")));
        assert!(places.is_sorted(), "{stage}");
    }
}

#[test]
fn a_copy_comes_with_its_parts_and_plays_them() {
    let desk = Desk::with(&[]);
    assert_says(&desk.run("new mine.toml --from italy-1809"), "mine-parts");
    let part = "mine-parts/supply.toml";
    std::fs::write(desk.path(part), desk.read(part).replace("starting_food = 6", "starting_food = 77")).unwrap();
    assert_says(&desk.run("trace mine.toml"), "Austria needs 8 food and has 77");
}

#[test]
fn a_copy_whose_folder_is_taken_writes_nothing() {
    let desk = Desk::with(&[("mine-parts", "notes")]);
    assert_eq!(desk.attempt("new mine.toml --from italy-1809").code, 2);
    assert!(!desk.path("mine.toml").exists());
    assert_eq!(desk.read("mine-parts"), "notes");
}
