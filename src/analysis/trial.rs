//! Playing several scenarios on the same dice, and measuring each and the differences between them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::catalogue::{Catalogue, Depth, Recipe, catalogue};
use super::interval::Estimate;
use super::metric::{Figure, Metric};
use super::pooling::{Speakers, pooled_course};
use super::results::{Course, CoursePoint, PERCENTILES, Results};
use super::statistic::Statistic;
use super::twin_measures::TwinMeasure;
use crate::army::{Curve, Scale};
use crate::campaign::{Plan, Scenario};
use crate::program::ColumnId;
use crate::simulate::{Distribution, Game, Points, Sample, Tally, TallySheet};
use crate::source::Error;

/// A scenario compiled to some depth.
pub(super) struct MeasuredGame {
    game: Game,
    depth: Depth,
}

impl MeasuredGame {
    pub fn new(scenario: &Scenario, depth: Depth) -> Result<MeasuredGame, Error> {
        Ok(MeasuredGame { game: Game::compile(scenario, depth.plan())?, depth })
    }

    pub fn at(points: &Points, point: usize, depth: Depth) -> Result<MeasuredGame, Error> {
        Ok(MeasuredGame { game: points.game(point, depth.plan())?, depth })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What playing it would measure.
    pub fn metrics(&self) -> Vec<Metric> {
        let mut sheet = TallySheet::new(Sample { runs: 0, seed: 0, progress: &|_| {} });
        self.enter(&mut sheet).measures.into_iter().map(|(metric, _)| metric).collect()
    }

    pub fn play(&self, sample: Sample) -> Result<Results, Error> {
        Ok(play_together(std::slice::from_ref(self), &[], |_| false, sample)?.results.remove(0))
    }

    fn enter<'a>(&'a self, sheet: &mut TallySheet<'a>) -> EnteredGame<'a> {
        let number = sheet.enter(&self.game);
        let measures = catalogue(sheet, number, &self.game);
        measures.iter().for_each(|(_, recipe)| recipe.enter(sheet));
        let mut entered = EnteredGame { game: &self.game, number, measures, curves: Vec::new(), spreads: Vec::new() };
        if self.depth >= Depth::Courses {
            entered.enter_courses(sheet);
        }
        entered
    }
}

/// A game whose totals a sheet has been asked for.
struct EnteredGame<'a> {
    game: &'a Game,
    number: usize,
    measures: Catalogue,
    curves: Vec<(&'a Curve, Vec<Statistic>)>,
    spreads: Vec<(Metric, ColumnId)>,
}

impl EnteredGame<'_> {
    fn enter_courses(&mut self, sheet: &mut TallySheet) {
        let (outputs, sides) = (&self.game.playable.outputs, self.game.scenario.sides());
        for measure in outputs.measures.iter().filter(|measure| measure.spread) {
            sheet.want_distribution(self.number, measure.top);
            self.spreads.push((Metric::of(&measure.label, &sides, self.game.scenario.turn_noun()), measure.top));
        }
        for curve in &outputs.curves {
            let means = curve.columns.iter().map(|&column| {
                if curve.spread {
                    sheet.want_distribution(self.number, column);
                }
                let mean =
                    Statistic::ratio(sheet.column(self.number, column), None, 1, curve.label.scale == Scale::Chance);
                mean.enter(sheet);
                mean
            });
            self.curves.push((curve, means.collect()));
        }
    }

    fn results(&self, tally: &Tally, sample: Sample) -> Results {
        let (scenario, speakers) = (&self.game.scenario, Speakers::of(&self.game.scenario));
        let distribution = |column| tally.distribution(self.number, column);
        let course = |(curve, means): &(&Curve, Vec<Statistic>)| {
            let spreads =
                curve.columns.iter().filter(|_| curve.spread).map(|&column| distribution(column)).collect_vec();
            let points = (scenario.first_turn() - 1..).zip(means).enumerate().filter_map(|(place, (turn, mean))| {
                let percentiles =
                    spreads.get(place).map(|spread| PERCENTILES.map(|percent| spread.percentile(percent)));
                Some(CoursePoint { turn, mean: mean.estimate(tally)?, percentiles })
            });
            let metric = speakers.own(Metric::of(&curve.label, &speakers.sides, scenario.turn_noun()));
            let course = Course { metric, points: points.collect() };
            // Only pools have any more use for them.
            (course, if speakers.pools.is_empty() { Vec::new() } else { spreads })
        };
        let courses = self.curves.iter().map(course).collect_vec();
        let pooled = speakers.gather(&courses, |(course, _)| &course.metric).into_iter();
        let pooled = pooled.map(|(metric, members)| pooled_course(metric, &members)).collect_vec();
        let spread = |(metric, column): &(Metric, ColumnId)| (speakers.own(metric.clone()), distribution(*column));
        let spreads = self.spreads.iter().map(spread).collect_vec();
        let joined = speakers.gather(&spreads, |(metric, _)| metric).into_iter();
        let joined = joined.map(|(metric, members)| (metric, Distribution::joined(members.iter().map(|own| &own.1))));
        let joined = joined.collect_vec();
        let figure =
            |(metric, recipe): &(Metric, Recipe)| Figure { metric: metric.clone(), estimate: recipe.estimate(tally) };
        Results {
            scenario: scenario.clone(),
            runs: sample.runs,
            seed: sample.seed,
            halfway: tally
                .twins(self.number)
                .and_then(|twins| Some(scenario.first_turn() + twins.future.halfway? as u32)),
            figures: self.measures.iter().map(figure).collect(),
            courses: courses.into_iter().map(|(course, _)| course).chain(pooled).collect(),
            distributions: spreads.into_iter().chain(joined).collect(),
        }
    }
}

/// One measure under two sets of rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    /// What was measured.
    pub metric: Metric,
    /// Under the first rules.
    pub before: Option<Estimate>,
    /// Under the second.
    pub after: Option<Estimate>,
    /// The second less the first, paired run by run. `None` when either has no figure.
    pub difference: Option<Estimate>,
}

pub(super) struct Trial {
    /// One for each entry.
    pub results: Vec<Results>,
    /// For each pair, the wanted measures that both entries have.
    pub contrasts: Vec<Vec<Contrast>>,
}

/// Compiles and plays one set of rules.
pub(super) fn play_alone(scenario: &Scenario, depth: Depth, sample: Sample) -> Result<Results, Error> {
    sample.proceed()?;
    MeasuredGame::new(scenario, depth)?.play(sample)
}

/// Has `play` play the same point of each of some ranges.
pub(super) fn play_point<T>(
    ranges: &[Points],
    point: usize,
    depth: Depth,
    sample: Sample,
    play: impl Fn(&[MeasuredGame]) -> Result<T, Error>,
) -> Result<T, Error> {
    let entries = |game: fn(&Points, usize, Plan) -> Result<Game, Error>| {
        let entry = |points: &Points| {
            sample.proceed().and_then(|()| Ok(MeasuredGame { game: game(points, point, depth.plan())?, depth }))
        };
        ranges.iter().map(entry).collect::<Result<Vec<_>, _>>()
    };
    match play(&entries(Points::game)?) {
        // Only the point's own program can quote its own text in a fault.
        Err(_) if ranges.iter().any(|points| points.is_shared(point, depth.plan())) => {
            play(&entries(Points::game_alone)?)
        }
        played => played,
    }
}

/// Plays every entry on each batch of dice. Each of `pairs` names two entries to set against each other.
pub(super) fn play_together(
    entries: &[MeasuredGame],
    pairs: &[(usize, usize)],
    wanted: impl Fn(&Metric) -> bool,
    sample: Sample,
) -> Result<Trial, Error> {
    let mut sheet = TallySheet::new(sample);
    let entered: Vec<EnteredGame> = entries.iter().map(|entry| entry.enter(&mut sheet)).collect();
    let pairings: Vec<Vec<Pairing>> = pairs
        .iter()
        .map(|&(first, second)| Pairing::all(&entered[first].measures, &entered[second].measures, &wanted))
        .collect();
    pairings.iter().flatten().flat_map(|pairing| &pairing.difference).for_each(|paired| paired.enter(&mut sheet));
    let tally = sheet.play()?;
    let contrasts =
        |pairings: &Vec<Pairing>| pairings.iter().map(|pairing| pairing.contrast(&tally, sample.runs)).collect();
    Ok(Trial {
        results: entered.iter().map(|entered| entered.results(&tally, sample)).collect(),
        contrasts: pairings.iter().map(contrasts).collect(),
    })
}

struct Pairing<'a> {
    metric: Metric,
    recipes: [&'a Recipe; 2],
    difference: Option<Statistic>,
}

impl<'a> Pairing<'a> {
    fn all(first: &'a Catalogue, second: &'a Catalogue, wanted: impl Fn(&Metric) -> bool) -> Vec<Self> {
        let others: FxHashMap<_, _> = second.iter().map(|(metric, recipe)| (metric.key(), (metric, recipe))).collect();
        let pair = |(metric, before): &'a (Metric, Recipe)| {
            let (other, after) = *others.get(&metric.key()).filter(|_| wanted(metric))?;
            let difference = match (before, after) {
                (Recipe::Statistic(before), Recipe::Statistic(after)) => Some(after.less(before)),
                _ => None,
            };
            Some(Pairing { metric: metric.beside(other), recipes: [before, after], difference })
        };
        first.iter().filter_map(pair).collect()
    }

    fn contrast(&self, tally: &Tally, runs: u64) -> Contrast {
        let [before, after] = self.recipes.map(|recipe| recipe.estimate(tally));
        let difference = match (&self.difference, self.recipes) {
            (Some(paired), _) => paired.estimate(tally),
            (None, [Recipe::Twins(first, before), Recipe::Twins(second, after)]) => {
                let observe = |game: &usize, own: &[TwinMeasure]| TwinMeasure::observe_all(own, tally.twins(*game)?);
                observe(first, before).zip(observe(second, after)).map(|(before, after)| after.less(&before))
            }
            // Two figures that are alike in value and interval come from runs that ended alike.
            (None, [Recipe::Evenness(_), _]) if before == after => before.map(|_| Estimate::normal(0.0, 0.0)),
            (None, _) => before.zip(after).map(|(before, after)| after.less(before)),
        };
        // Shares that never differed in these runs may yet differ in rarer ones.
        let difference = match difference {
            Some(Estimate { value: 0.0, low: 0.0, high: 0.0 }) if self.metric.is_share() => {
                Estimate::paired_shares(runs, 0, 0, 0)
            }
            seen => seen,
        };
        Contrast { metric: self.metric.clone(), before, after, difference }
    }
}

/// Works through the items on every thread, and gives the results in order.
///
/// A thread that waits inside a plain parallel map starts further items, each of which holds a scenario and its
/// programs. Here no more are begun than there are threads.
pub(super) fn one_a_thread<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = |_| {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        places.map_while(|place| Some((place, work(items.get(place)?)))).collect_vec()
    };
    let done: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).map(worker).collect();
    done.into_iter().flatten().sorted_by_key(|(place, _)| *place).map(|(_, result)| result).collect()
}
