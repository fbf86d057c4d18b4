//! Whether the rules do what their designer hoped.

use itertools::Itertools;

use super::moves;
use crate::analysis::{Change, Comparison, Verdict};
use crate::campaign::Aim;
use crate::prose::listed;
use crate::report::sides::MOST_ABREAST;
use crate::report::wording::SideLabels;

/// A rule that moves a measure by less than this share of it has only dented it.
const SLIGHT: f64 = 0.2;

/// A paragraph for each aim whose `without` variant has been played.
pub fn answers(comparison: &Comparison) -> Vec<String> {
    comparison.base.scenario.aims().iter().filter_map(|aim| answer(comparison, aim)).collect()
}

/// Whether the rules serve one aim, if its `without` variant has been played.
pub fn answer(comparison: &Comparison, aim: &Aim) -> Option<String> {
    let (cast, name) = (SideLabels::of(&comparison.base.scenario), aim.wish.without.as_ref()?);
    let without = comparison.variants.iter().find(|variant| variant.results.scenario.variant() == name.value)?;
    let is_judged = |change: &&Change| {
        let metric = &change.contrast.metric;
        metric.is_aimed_at(aim) && cast.leads_with(metric) && change.verdict.is_some()
    };
    let changes = without.changes.iter().filter(is_judged).collect_vec();
    let metric = &changes.first()?.contrast.metric;

    // The rules as written are the step from that variant to the base, so each change is read backwards.
    let steps = changes.iter().filter(|change| change.verdict == Some(Verdict::Matters));
    let steps = steps
        .filter_map(|Change { contrast, .. }| Some((&contrast.metric, contrast.after?.value, contrast.before?.value)));
    let steps = steps.collect_vec();
    let served = steps.iter().filter(|(_, from, to)| aim.is_served_by(to - from)).count();
    let is_undecided = changes.iter().any(|change| matches!(change.verdict, Some(Verdict::Undecided { .. })));
    let is_slight = steps.iter().all(|(_, from, to)| (to - from).abs() < SLIGHT * from.abs());
    let verdict = match served {
        0 if !steps.is_empty() => "The rule works against that",
        0 if is_undecided => "These runs are too few to say whether the rule serves that",
        0 => "The rule does not do that",
        all if all == changes.len() && is_slight => "The rule helps, but only a little",
        all if all == changes.len() => "The rule does what was hoped",
        _ if is_undecided => "The rule helps some sides, and these runs are too few to say of the rest",
        _ => "The rule helps some sides only",
    };
    let evidence = if steps.is_empty() {
        format!("makes no change to {} that a player is sure to notice", cast.describe(metric))
    } else {
        let more = (steps.len() > MOST_ABREAST).then(|| format!("moves it for {} more", steps.len() - MOST_ABREAST));
        listed(steps.iter().take(MOST_ABREAST).map(|&(metric, from, to)| moves(&cast, metric, from, to)).chain(more))
    };
    let hope = match &aim.wish.hope {
        Some(hope) => format!("that {}", hope.trim_end_matches('.')),
        None => format!("{} of {}", aim.wish.want, aim.measure),
    };
    Some(format!("The aim is {hope}. {verdict}: set against `{name}`, it {evidence}."))
}
