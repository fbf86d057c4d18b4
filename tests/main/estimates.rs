//! Estimates and their intervals against exact answers.

use musterroll::parts::Verdict;
use musterroll::{Comparison, Estimate, Options, Runs, Scenario, compare, run};
use rayon::prelude::*;

use crate::binary::EVEN_ARMIES;
use crate::duel;

fn kind_against_base(options: &Options) -> Comparison {
    let base = duel::scenario(&[]);
    compare(&base, &[base.with_variant("kind").unwrap()], options).unwrap()
}

fn exact_differences() -> Vec<(&'static str, f64)> {
    duel::exact(1).into_iter().zip(duel::exact(3)).map(|((name, base), (_, kind))| (name, kind - base)).collect()
}

/// Within twice the interval, which is about four standard errors.
#[track_caller]
fn assert_near(name: &str, estimate: Option<Estimate>, truth: f64) {
    let estimate = estimate.unwrap_or_else(|| panic!("no {name}"));
    let reach = 2.0 * estimate.half_width();
    assert!((estimate.value - truth).abs() <= reach && reach < 0.03, "{name}: {estimate:?}, not {truth}");
}

#[test]
fn measures_and_their_differences_match_the_exact_odds() {
    let comparison = kind_against_base(&Options::with_runs(1_000_000));
    duel::exact(1).into_iter().for_each(|(name, truth)| assert_near(name, comparison.base.get(name), truth));
    for (name, truth) in exact_differences() {
        assert_near(name, comparison.variants[0].difference(name), truth);
    }
}

#[test]
fn every_kind_of_interval_covers_the_truth_95_times_in_100() {
    let compared = |seed| kind_against_base(&Options { seed, ..Options::with_runs(2000) });
    let comparisons: Vec<Comparison> = (0..600).into_par_iter().map(compared).collect();
    let assert_covered = |name: &str, truth: f64, estimate: &dyn Fn(&Comparison) -> Option<Estimate>| {
        let covered = comparisons.iter().filter_map(estimate).filter(|seen| (seen.low..=seen.high).contains(&truth));
        // 570 of 600, with a standard deviation of 5.3.
        let covered = covered.count();
        assert!((552..=588).contains(&covered), "{name}: {covered} of 600");
    };
    for (name, truth) in duel::exact(1) {
        assert_covered(name, truth, &|comparison| comparison.base.get(name));
    }
    for (name, truth) in exact_differences() {
        assert_covered(&format!("change in {name}"), truth, &|comparison| comparison.variants[0].difference(name));
    }
}

#[test]
fn the_first_winner_takes_11_in_16_campaigns_of_five_coin_flips() {
    // With dice this large a battle is next to never drawn.
    let flips = duel::scenario(&[("turns", "5"), ("battle.roll", "1000 * d1000 + d1000")]);
    let results = run(&flips, &Options::default()).unwrap();
    assert_near("as played", results.get("blue.win_after_first_win"), 11.0 / 16.0);
    // After four flips the side behind is two or four down, and one flip cannot mend that. After three it is 3 in 16.
    assert_near("comeback", results.get("comeback.3"), 3.0 / 16.0);
    assert_eq!(results.get("point_of_no_return").unwrap().value, 4.0);
}

#[test]
fn pairing_needs_five_times_fewer_runs_than_independent_dice() {
    let base = Scenario::from_text("even.toml", EVEN_ARMIES).unwrap();
    let comparison = compare(&base, &[base.with_variant("generous").unwrap()], &Options::default()).unwrap();
    let variant = &comparison.variants[0];
    let [before, after, paired] = [
        comparison.base.get("blue.final_hits"),
        variant.results.get("blue.final_hits"),
        variant.difference("blue.final_hits"),
    ]
    .map(|estimate| estimate.unwrap().half_width().powi(2));
    assert!((before + after) / paired >= 5.0, "{} times", (before + after) / paired);
}

#[test]
fn a_variant_that_changes_nothing_shows_no_difference_without_claiming_certainty() {
    let base = duel::scenario(&[]);
    let comparison = compare(&base, &[duel::scenario(&[("recovery.loser", "30%")])], &Options::default()).unwrap();
    let variant = &comparison.variants[0];
    assert!(variant.plays_identically());
    for name in ["blue.win", "blue.win_share", "blue.snowball", "evenness"] {
        let difference = variant.difference(name).unwrap();
        assert!(difference.value == 0.0 && difference.low < 0.0 && difference.high < 2e-4, "{name}: {difference:?}");
    }
    let mut of_play = variant.changes.iter().filter(|change| !change.contrast.metric.is_printed());
    assert!(of_play.all(|change| change.verdict != Some(Verdict::Matters)));
}

#[test]
fn a_precision_is_met_without_waste_and_applies_to_differences() {
    let options = Options { runs: Runs::Precision(0.002), ..Options::default() };
    let results = run(&duel::scenario(&[]), &options).unwrap();
    assert!((0.0017..=0.002).contains(&results.get("blue.win").unwrap().half_width()));
    let comparison = kind_against_base(&options);
    assert!(comparison.variants[0].difference("blue.win").unwrap().half_width() <= 0.002);
    assert!(comparison.base.runs < results.runs, "{} and {}", comparison.base.runs, results.runs);
}

#[test]
fn recovery_is_blank_where_nothing_is_lost() {
    let bloodless = duel::scenario(&[("battle.losses", "{ winner = 0, draw = 0, loser = 0 }")]);
    let results = run(&bloodless, &Options::with_runs(100)).unwrap();
    assert_eq!(results.figure(Some("blue"), "effective_recovery").unwrap().estimate, None);
}
