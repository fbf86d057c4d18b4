//! One figure for players that are alike. Their luck is tied together, as one's win is another's defeat, so they are
//! added up within each campaign, and each campaign is one observation.

use std::sync::Arc;

use itertools::Itertools;

use super::interval::Estimate;
use super::metric::Metric;
use super::results::{Course, CoursePoint, PERCENTILES};
use super::statistic::Statistic;
use crate::army::{Measure, MeasureId, Outputs, SideId};
use crate::campaign::{Likeness, PlayerPool, Scenario, SideSummary};
use crate::simulate::{Distribution, TallySheet};

/// Whom a measure can be of.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Side(SideId),
    Pool(&'a Arc<PlayerPool>),
}

impl Owner<'_> {
    pub fn members(self) -> Vec<SideId> {
        match self {
            Owner::Side(side) => vec![side],
            Owner::Pool(pool) => pool.members.clone(),
        }
    }

    /// Its measure in the game that has this number in `sheet`, if every member has it.
    pub fn statistic(
        self,
        id: &MeasureId,
        outputs: &Outputs,
        sheet: &mut TallySheet,
        game: usize,
    ) -> Option<Statistic> {
        let measure = |side| outputs.measure(Some(side), id);
        let measures: Vec<&Measure> = self.members().into_iter().map(measure).collect::<Option<_>>()?;
        match measures[..] {
            [only] => Some(Statistic::of(only, sheet, game)),
            _ => Statistic::pooled(&measures, sheet, game),
        }
    }
}

/// A scenario's sides, teams and pools, for telling which of their measures speaks for which.
pub(super) struct Speakers {
    pub sides: Vec<SideSummary>,
    pub pools: Vec<Arc<PlayerPool>>,
}

impl Speakers {
    pub fn of(scenario: &Scenario) -> Speakers {
        Speakers { sides: scenario.sides_and_teams(), pools: scenario.pools() }
    }

    /// Marks the measure of one side as a detail if its pool or its team speaks for it.
    pub fn own(&self, metric: Metric) -> Metric {
        let Some(name) = &metric.side else { return metric };
        let is_pooled = self.pools.iter().any(|pool| pool.likeness > Likeness::Apart && pool.has(name));
        let is_a_member =
            |side: &SideSummary| side.name == *name && side.team.as_ref().is_some_and(|team| team != name);
        Metric { is_detail: is_pooled || (metric.is_of_winning() && self.sides.iter().any(is_a_member)), ..metric }
    }

    /// A pool's measure, given its first member's. `None` if that is the measure of a team with the pool's name.
    pub fn pooled(&self, pool: &Arc<PlayerPool>, first: &Metric) -> Option<Metric> {
        let team = self.sides[pool.members[0].0].team.as_ref().filter(|_| first.is_of_winning());
        (team != Some(&pool.name)).then(|| Metric {
            side: Some(pool.name.clone()),
            pool: Some(pool.clone()),
            is_detail: pool.likeness == Likeness::Apart || team.is_some(),
            ..first.clone()
        })
    }

    /// For each measure that all of a pool have: the pool's measure, and what its members gave.
    pub fn gather<'a, T>(&self, all: &'a [T], metric: impl Fn(&T) -> &Metric) -> Vec<(Metric, Vec<&'a T>)> {
        let mut gathered = Vec::new();
        for pool in &self.pools {
            let own =
                all.iter().filter(|own| metric(own).side.as_ref().is_some_and(|side| pool.has(side))).collect_vec();
            for first in own.iter().map(|own| metric(own)).unique_by(|first| &first.id) {
                let alike = own.iter().copied().filter(|other| metric(other).id == first.id).collect_vec();
                let is_whole = alike.len() == pool.members.len();
                gathered.extend(self.pooled(pool, first).filter(|_| is_whole).map(|metric| (metric, alike)));
            }
        }
        gathered
    }
}

/// A pool's course, from each member's with its distribution at each turn, where those were kept. Its interval is
/// the mean of theirs, which holds however their luck goes together.
pub(super) fn pooled_course(metric: Metric, members: &[&(Course, Vec<Distribution>)]) -> Course {
    let point = |(place, first): (usize, &CoursePoint)| {
        let mean = |part: fn(Estimate) -> f64| {
            members.iter().map(|(course, _)| part(course.points[place].mean)).sum::<f64>() / members.len() as f64
        };
        let spread = Distribution::joined(members.iter().filter_map(|(_, spreads)| spreads.get(place)));
        CoursePoint {
            turn: first.turn,
            mean: Estimate { value: mean(|own| own.value), low: mean(|own| own.low), high: mean(|own| own.high) },
            percentiles: first.percentiles.map(|_| PERCENTILES.map(|percent| spread.percentile(percent))),
        }
    };
    Course { metric, points: members[0].0.points.iter().enumerate().map(point).collect() }
}
