//! What came of playing one scenario many times.

use rustc_hash::FxHashMap;

use super::interval::Estimate;
use super::metric::{Figure, Metric};
use crate::army::{MeasureId, Scale};
use crate::campaign::Scenario;
use crate::simulate::Distribution;

/// The percentiles that a [`Course`] keeps.
pub const PERCENTILES: [u64; 5] = [5, 25, 50, 75, 95];

/// Everything measured of one scenario.
#[derive(Clone)]
pub struct Results {
    /// The rules as played.
    pub scenario: Scenario,
    /// How many campaigns were played.
    pub runs: u64,
    /// The seed of their dice.
    pub seed: u64,
    /// The last turn by which at most half of the battles have been fought, if any has by then.
    pub halfway: Option<u32>,
    /// The measures of whole campaigns.
    pub figures: Vec<Figure>,
    /// The measures that are taken every turn.
    pub courses: Vec<Course>,
    /// The measures whose every value was counted.
    pub distributions: Vec<(Metric, Distribution)>,
}

/// A measure at the start and after each turn. A finished campaign keeps its last value.
#[derive(Clone, Debug)]
pub struct Course {
    /// What was measured.
    pub metric: Metric,
    /// The start, then each turn.
    pub points: Vec<CoursePoint>,
}

/// A measure at the end of one turn.
#[derive(Clone, Copy, Debug)]
pub struct CoursePoint {
    /// The start is the turn before the first.
    pub turn: u32,
    /// The mean over all campaigns.
    pub mean: Estimate,
    /// The 5th, 25th, 50th, 75th and 95th, where they are kept.
    pub percentiles: Option<[i64; 5]>,
}

impl Course {
    /// The mean at the start and at the end.
    pub fn ends(&self) -> Option<(f64, f64)> {
        Some((self.points.first()?.mean.value, self.points.last()?.mean.value))
    }
}

impl Results {
    /// A measure by its full name: `blue.win_share`, or `lead_changes` for one of the whole campaign.
    pub fn get(&self, full_name: &str) -> Option<Estimate> {
        self.figures.iter().find(|figure| figure.metric.full_name() == full_name)?.estimate
    }

    /// A measure of one side, or with `None` of the whole campaign.
    pub fn figure(&self, side: Option<&str>, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.metric.is(side, name))
    }

    /// A measure by what it is, whatever it is called.
    pub fn of(&self, side: Option<&str>, id: &MeasureId) -> Option<Estimate> {
        self.figures.iter().find(|Figure { metric, .. }| metric.id == *id && metric.side.as_deref() == side)?.estimate
    }

    /// A measure that is taken every turn, by what it is.
    pub fn course_of(&self, side: Option<&str>, id: &MeasureId) -> Option<&Course> {
        self.courses.iter().find(|course| course.metric.key() == (side, id))
    }

    /// Whether every measure of every side came out exactly as under other rules on the same dice. One that only
    /// one of them has must have nothing to show.
    pub fn plays_like(&self, other: &Results) -> bool {
        fn figures(results: &Results) -> FxHashMap<(Option<&str>, &MeasureId), f64> {
            let is_of_play = |metric: &Metric| !metric.is_printed() && !matches!(metric.id, MeasureId::Used(_));
            let of_play = results.figures.iter().filter(|figure| is_of_play(&figure.metric));
            let values = of_play.filter_map(|figure| Some((figure.metric.key(), figure.estimate?.value)));
            values.filter(|(_, value)| *value != 0.0).collect()
        }
        let means = |course: &Course| course.points.iter().map(|point| point.mean.value).collect::<Vec<_>>();
        let runs_alike = |course: &Course| {
            let (side, id) = course.metric.key();
            other.course_of(side, id).is_none_or(|theirs| means(course) == means(theirs))
        };
        figures(self) == figures(other) && self.courses.iter().all(runs_alike)
    }

    /// The best estimate of a measure, if it has one.
    pub fn value(&self, side: Option<&str>, name: &str) -> Option<f64> {
        Some(self.figure(side, name)?.estimate?.value)
    }

    /// A measure that is taken every turn, such as a side's `hits`.
    pub fn course(&self, side: Option<&str>, name: &str) -> Option<&Course> {
        self.courses.iter().find(|course| course.metric.is(side, name))
    }

    /// How often each value of a measure came up, for `final_hits` and `battles_won`.
    pub fn distribution(&self, side: Option<&str>, name: &str) -> Option<&Distribution> {
        self.distributions.iter().find(|(metric, _)| metric.is(side, name)).map(|(_, distribution)| distribution)
    }

    /// The least change in a measure that a player would notice, given that for a share.
    ///
    /// For strength it is that share of the army at the start. For a count it is that share of the count, or of ten if
    /// the count is less.
    pub fn margin(&self, metric: &Metric, share: f64) -> f64 {
        let side = metric.side.as_deref();
        let size = || self.of(side, &metric.id).map_or(0.0, |seen| seen.value.abs()).max(10.0);
        let army =
            || Some(self.of(side, &MeasureId::FinalHits)?.value / self.of(side, &MeasureId::FinalStrength)?.value);
        match metric.scale {
            Scale::Chance | Scale::Share => share,
            Scale::Strength => share * army().filter(|army| army.is_normal()).unwrap_or_else(size),
            Scale::Count => share * size(),
        }
    }

    /// The half-width of the widest interval that a precision holds to.
    pub(super) fn widest(&self) -> f64 {
        let held = self.figures.iter().filter(|figure| figure.metric.sets_precision());
        held.filter_map(|figure| figure.estimate).map(|estimate| estimate.half_width()).fold(0.0, f64::max)
    }
}
