//! Measures that count only the campaigns in which a condition holds.

use musterroll::{Options, Presentation, compare, run, sweep, tune};

use super::{loaded, played, refusal};
use crate::binary::{assert_near, assert_says};

/// One blue in ten has a windfall, which adds `edge` to a d6 that wins on 4 or more.
const WINDFALL: &str = r#"
values = { windfall = "d10 == 1", edge = 2, haul = "d6" }
sides.blue.battle.roll = "2 * (d6 + edge * windfall) - 7"
sides.red.battle.roll = 0
[measures]
lucky_wins = { value = "side.won", given = "windfall" }
lucky_winners = { value = "windfall", given = "side.won" }
half_haul = { value = "haul / 2 / windfall", given = "windfall" }
lucky_battles = { value = "side.result == winner", at = "after_battle", given = "windfall" }
never = { value = "side.won", given = "side.drew" }
"#;

#[test]
fn it_is_a_mean_over_the_runs_in_which_the_condition_holds() {
    let results = played(WINDFALL, 100_000);
    let truths =
        [("lucky_wins", 5.0 / 6.0), ("lucky_battles", 5.0 / 6.0), ("lucky_winners", 5.0 / 32.0), ("half_haul", 1.75)];
    for (name, truth) in truths {
        let seen = results.get(&format!("blue.{name}")).unwrap();
        assert_near(seen.value, truth, 2.0 * seen.half_width());
        assert!(seen.half_width() < 0.02, "{name}");
    }
    assert_eq!(results.get("blue.never"), None);
    assert!(!results.to_text(None).contains("NaN"));
}

#[test]
fn its_intervals_cover_even_when_few_runs_count() {
    let (scenario, mut covered) = (loaded(WINDFALL), [0; 2]);
    for seed in 0..400 {
        let results = run(&scenario, &Options { seed, ..Options::with_runs(100) }).unwrap();
        for (covered, (name, truth)) in
            covered.iter_mut().zip([("blue.lucky_wins", 5.0 / 6.0), ("blue.half_haul", 1.75)])
        {
            *covered += i32::from(results.get(name).is_none_or(|seen| !(truth < seen.low || truth > seen.high)));
        }
    }
    assert!(covered.iter().all(|covered| (368..=396).contains(covered)), "{covered:?} of 400");
}

#[test]
fn it_can_be_compared_swept_and_tuned_for() {
    let (scenario, options) = (loaded(WINDFALL), Options::with_runs(20_000));
    let compared = compare(&scenario, &[scenario.with_settings(&[("values.edge", "0")]).unwrap()], &options).unwrap();
    let change = compared.variants[0].difference("blue.lucky_wins").unwrap();
    assert_near(change.value, -1.0 / 3.0, 2.0 * change.half_width());
    assert_eq!(compared.variants[0].difference("blue.never"), None);
    let dial = || "values.edge=0..3".parse().unwrap();
    let swept = sweep(&scenario, &[dial()], &["blue.lucky_wins".into(), "blue.never".into()], &options).unwrap();
    for (seen, sixths) in swept.get("blue.lucky_wins").unwrap().estimates.iter().zip(3..) {
        assert_near(seen.unwrap().value, f64::from(sixths) / 6.0, 0.05);
    }
    assert!(!(compared.to_text(None) + &swept.to_text(None)).contains("NaN"));
    let tuning = tune(&scenario, &dial(), &"blue.lucky_wins=66%".parse().unwrap(), &options).unwrap();
    assert_eq!(tuning.nearest().unwrap().value, "1");
}

#[test]
fn only_a_measure_at_the_end_knows_who_won() {
    let early = "measures.early = { value = 'side.won', at = 'turn_end' }";
    assert_says(&refusal(early), "only a measure that is taken at the end");
}
