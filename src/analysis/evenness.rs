//! How evenly the players share the wins: the worst placed one's share over the best placed one's.

use itertools::Itertools;

use super::interval::{Estimate, Z_95, z_for_all};

/// From each player's or pool's share of the wins in this many runs. The interval holds for every two of them at once. `None`
/// when no player ever wins.
pub(super) fn evenness(shares: &[Estimate], runs: u64) -> Option<Estimate> {
    let (least, most) = shares.iter().map(|share| share.value).minmax().into_option().filter(|ends| ends.1 > 0.0)?;
    if shares.len() == 1 {
        return Some(Estimate::normal(1.0, 0.0));
    }
    let z = z_for_all(shares.len() * (shares.len() - 1) / 2);
    let ratios = shares.iter().permutations(2).map(|two| ratio(*two[0], *two[1], z, runs as f64));
    let (low, high) = ratios.fold((1.0_f64, 1.0_f64), |(low, high), ratio| (low.min(ratio.0), high.min(ratio.1)));
    let value = least / most;
    Some(Estimate { value, low: low.clamp(0.0, value), high: high.max(value) })
}

/// Fieller's interval for one share over another.
fn ratio(top: Estimate, bottom: Estimate, z: f64, runs: f64) -> (f64, f64) {
    // The second term is Wilson's, which keeps a share that never varied in a few runs from seeming certain.
    let variance = |share: Estimate| (share.half_width() / Z_95).powi(2) + (z / runs / 2.0).powi(2);
    let (a, b, of_a, of_b) = (top.value, bottom.value, variance(top), variance(bottom));
    // Shares of one whole move against each other. This is the most that they can, and is exact with two sides.
    let covariance = -(a * b / runs).min((of_a * of_b).sqrt());
    let (squared, linear, constant) = (b * b - z * z * of_b, a * b - z * z * covariance, a * a - z * z * of_a);
    if squared > 0.0 {
        let reach = (linear * linear - squared * constant).max(0.0).sqrt();
        ((linear - reach) / squared, (linear + reach) / squared)
    } else if a > b {
        // The same two are also taken the other way up, which says how far apart they may be.
        (1.0, f64::INFINITY)
    } else {
        (0.0, f64::INFINITY)
    }
}
