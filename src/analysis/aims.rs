//! Matching a scenario's aims to its measures.

use itertools::Itertools;

use super::metric::Metric;
use super::trial::MeasuredGame;
use crate::army::MeasureId;
use crate::campaign::Aim;
use crate::source::{Diagnostic, Error};

impl Metric {
    /// Whether an aim names it, alone or with its side.
    pub fn is_aimed_at(&self, aim: &Aim) -> bool {
        self.name == *aim.measure || self.full_name() == *aim.measure
    }

    /// Whether words judge an aim by it: the aim names it in full, or names it alone and no other measure speaks for it.
    pub fn speaks_for(&self, aim: &Aim) -> bool {
        self.full_name() == *aim.measure || (self.name == *aim.measure && !self.is_detail)
    }
}

/// Refuses an aim that names no measure, or no variant. `game` has the scenario's twins.
pub(super) fn check_aims(game: &MeasuredGame) -> Result<(), Error> {
    let scenario = &game.game().scenario;
    let aims = scenario.aims();
    if aims.is_empty() {
        return Ok(());
    }
    let mut metrics = game.metrics();
    metrics.retain(|metric| !matches!(metric.id, MeasureId::Used(_)));
    let measures = || metrics.iter().map(|metric| metric.name.clone()).chain(metrics.iter().map(Metric::full_name));
    let unmeasured = aims.iter().filter(|aim| !metrics.iter().any(|metric| metric.is_aimed_at(aim)));
    let unmeasured =
        unmeasured.map(|aim| Diagnostic::unknown("measure", &aim.measure, measures().unique()).at(aim.measure.span));

    let variants = scenario.variants().into_iter().map(|(name, _)| name).collect_vec();
    let unvaried = aims.iter().flat_map(|aim| &aim.wish.without).filter(|name| !variants.contains(name));
    let unvaried = unvaried.map(|name| Diagnostic::unknown("variant", name, &variants).at(name.span));
    Error::join(unmeasured.chain(unvaried).map(|problem| scenario.document().sources.error(&problem)))
}
