//! Numbers, sides and measures as a reader meets them, the same in every sentence, table and chart.

use itertools::Itertools;

use super::chart::{Axis, AxisUnit};
pub use super::sides::SideLabels;
use super::table::TableCell;
use crate::analysis::{Estimate, Metric, Verdict};
use crate::army::{Scale, Topic};
use crate::campaign::{Scenario, Variant};
use crate::prose::{capital, count, in_100, thousands};

/// Said once under every result.
pub const LUCK_ONLY: &str =
    "Each ± is a 95% interval. It covers the luck of the dice only, not whether the scenario's assumptions are right.";

/// The parts of one whole as times in 100, rounded so that they add up to it.
pub fn parts_of_100(shares: &[f64]) -> Vec<String> {
    let mut times = shares.iter().map(|share| (share * 100.0).floor()).collect_vec();
    let left_over = (shares.iter().sum::<f64>() * 100.0).round() - times.iter().sum::<f64>();
    let remainder = |place: &usize| (shares[*place] * 100.0).fract();
    let largest_first = (0..shares.len()).sorted_by(|a, b| remainder(b).total_cmp(&remainder(a)));
    largest_first.take(left_over as usize).for_each(|place| times[place] += 1.0);
    let told = |(share, times): (&f64, f64)| match times {
        0.0 | 100.0 => in_100(share.clamp(times / 100.0 - 0.001, times / 100.0 + 0.001)),
        _ => times.to_string(),
    };
    shares.iter().zip(times).map(told).collect()
}

/// A gap between shares: `12 points`.
pub fn whole_points(gap: f64) -> String {
    match (gap * 100.0).round() + 0.0 {
        0.0 if gap > 0.0 => "under 1 point".into(),
        points => format!("{points} point{}", if points.abs() == 1.0 { "" } else { "s" }).replace('-', "−"),
    }
}

/// What was played: the scenario, how often, and on which dice. `each` follows the number of campaigns.
pub fn played(scenario: &Scenario, runs: u64, each: &str, seed: u64) -> String {
    format!("{}: {}{each}, seed {seed}.", named(scenario), count(runs, "campaign"))
}

/// The scenario's name, with its variant's if it has one.
pub fn named(scenario: &Scenario) -> String {
    match Variant::from(scenario.variant()) {
        Variant::AsWritten => scenario.name().to_owned(),
        Variant::Named(variant) => format!("{} ({variant})", scenario.name()),
    }
}

pub fn verdict(verdict: Verdict) -> String {
    match verdict {
        Verdict::Matters => "matters".to_owned(),
        Verdict::TooSmall => "too small to notice".to_owned(),
        Verdict::Undecided { runs_needed } => format!("undecided, needs about {} runs", thousands(runs_needed)),
    }
}

/// Letters and digits with a dash for anything else, for a file's name.
pub fn slug(text: &str) -> String {
    text.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' }).collect()
}

/// What a row of a table or an axis calls a measure.
pub fn label(metric: &Metric) -> String {
    capital(&metric.words)
}

/// What a measure is called after "the" or "Blue's".
pub fn noun(metric: &Metric) -> String {
    match (metric.id.noun(), metric.topic) {
        (Some(noun), _) => noun.to_owned(),
        (None, Topic::Ending) => format!("chance of the ending \"{}\"", metric.words),
        (None, Topic::Rule(_)) if metric.is_share() && !metric.words.starts_with("share") => {
            format!("share of {}", metric.words)
        }
        _ => metric.words.clone(),
    }
}

fn unit(metric: &Metric) -> AxisUnit {
    if metric.is_share() { AxisUnit::Percent } else { AxisUnit::Thousands }
}

/// The smallest change that is worth showing in a figure of this size.
fn step(metric: &Metric, size: f64) -> f64 {
    match metric.scale {
        Scale::Chance | Scale::Share => 0.001,
        _ if size.abs() >= 1000.0 => 1.0,
        Scale::Count if size.abs() < 100.0 => 0.01,
        _ => 0.1,
    }
}

/// `41.2%`, `3.25` or `12,400`.
pub fn amount(metric: &Metric, value: f64) -> String {
    let is_whole = !metric.is_share() && value.fract() == 0.0;
    unit(metric).format(value, if is_whole { 1.0 } else { step(metric, value) })
}

/// The size of a difference: `2.5 points` for a share.
pub fn gap(metric: &Metric, size: f64) -> String {
    if metric.is_share() { format!("{:.1} points", size.abs() * 100.0) } else { amount(metric, size.abs()) }
}

fn give_or_take(metric: &Metric, estimate: Estimate) -> String {
    if estimate.half_width() > 0.0 {
        let step = step(metric, estimate.value);
        let scale = if metric.is_share() { 100.0 } else { 1.0 };
        format!(" ± {}", AxisUnit::Thousands.format(estimate.half_width().max(step) * scale, step * scale))
    } else {
        String::new()
    }
}

/// `41.2% ± 0.3`.
pub fn measured(metric: &Metric, estimate: Estimate) -> String {
    amount(metric, estimate.value) + &give_or_take(metric, estimate)
}

/// `+2.5 pts ± 0.3`.
pub fn changed(metric: &Metric, difference: Estimate) -> String {
    if difference.value == 0.0 {
        return "no difference seen".to_owned();
    }
    signed(metric, difference.value) + &give_or_take(metric, difference)
}

/// `+2.5 pts`.
pub fn signed(metric: &Metric, change: f64) -> String {
    let sign = if change == 0.0 {
        ""
    } else if change > 0.0 {
        "+"
    } else {
        "−"
    };
    format!("{sign}{}", change_axis(metric).unit.format(change.abs(), step(metric, change)))
}

/// A figure with its interval, or a dash.
pub fn cell(metric: &Metric, estimate: Option<Estimate>) -> TableCell {
    estimate.map_or("–".to_owned(), |estimate| measured(metric, estimate)).into()
}

pub fn axis(metric: &Metric) -> Axis {
    Axis::new(label(metric), unit(metric))
}

pub fn change_axis(metric: &Metric) -> Axis {
    Axis::new("Change", if metric.is_share() { AxisUnit::Points } else { AxisUnit::Thousands })
}
