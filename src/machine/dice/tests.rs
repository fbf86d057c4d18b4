use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::*;

const BATCHES: u64 = 400;

/// Fails if the counts of `cells` equally likely outcomes are too uneven, or too even, for chance.
fn assert_uniform(cells: usize, outcome: impl Fn(&Luck, u64, usize) -> i64) {
    let mut counts = vec![0.0; cells];
    for batch in 0..BATCHES {
        let luck = Luck::new(1, batch);
        (0..LANES - 1).for_each(|lane| counts[outcome(&luck, batch, lane) as usize] += 1.0);
    }
    let expected = counts.iter().sum::<f64>() / cells as f64;
    let statistic: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    let tail = ChiSquared::new(cells as f64 - 1.0).unwrap().sf(statistic);
    assert!((0.0005..0.9995).contains(&tail), "{cells} cells: chi-squared {statistic}, tail {tail}");
}

#[test]
fn every_face_is_as_likely_as_the_next() {
    for sides in [2, 3, 6, 10, 20, 100, 127, 128, 1000] {
        assert_uniform(sides as usize, |luck, _, lane| luck.face(7, lane, sides) - 1);
    }
}

#[test]
fn rolls_with_neighbouring_keys_are_independent() {
    assert_uniform(216, |luck, _, lane| (0..3).fold(0, |cell, key| cell * 6 + luck.face(key, lane, 6) - 1));
}

#[test]
fn neighbouring_runs_are_independent() {
    assert_uniform(36, |luck, _, lane| luck.face(5, lane, 6) * 6 + luck.face(5, lane + 1, 6) - 7);
}

#[test]
fn neighbouring_seeds_share_nothing() {
    let others: Vec<_> = (0..BATCHES).map(|batch| Luck::new(2, batch)).collect();
    assert_uniform(36, |luck, batch, lane| luck.face(5, lane, 6) * 6 + others[batch as usize].face(5, lane, 6) - 7);
}

/// Intervals assume this. It would fail if the runs of a batch shared any luck.
#[test]
fn a_batch_varies_as_much_as_independent_runs_would() {
    let batches = 2000;
    let rare = |luck: &Luck, lane| (0..3).all(|key| luck.face(key, lane, 6) >= 5);
    let (mean, variance) = (LANES as f64 / 27.0, LANES as f64 / 27.0 * 26.0 / 27.0);
    let squares =
        (0..batches).map(|batch| Luck::new(1, batch)).map(|luck| (0..LANES).filter(|&lane| rare(&luck, lane)).count());
    let ratio = squares.map(|count| (count as f64 - mean).powi(2)).sum::<f64>() / batches as f64 / variance;
    assert!((0.9..1.1).contains(&ratio), "{ratio}");
}

#[test]
fn a_run_that_rolls_high_on_one_die_rolls_high_on_any() {
    let luck = Luck::new(1, 0);
    assert!((0..LANES).all(|lane| (luck.face(9, lane, 6) + 1) / 2 == luck.face(9, lane, 3)));
}

/// The faces come from a separate implementation of the description at the top of `dice.rs`.
#[test]
fn the_faces_of_a_seed_never_change() {
    let luck = Luck::new(1, 0);
    assert_eq!([0, 1, 2, 3, 64, 255].map(|lane| luck.face(42, lane, 100)), [46, 4, 77, 52, 63, 1]);
}
