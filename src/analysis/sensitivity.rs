//! Which numbers matter, and does my answer rest on a guess?

use itertools::Itertools;

use super::balance::Balance;
use super::catalogue::Depth;
use super::factors::{Factor, factors};
use super::interval::Estimate;
use super::metric::{Metric, select, with_details};
use super::options::Options;
use super::results::Results;
use super::sensitivity_plan::{SensitivityPlan, Worlds};
use super::sweep::Dial;
use super::trial::MeasuredGame;
use crate::army::MeasureId;
use crate::campaign::{Likeness, Scenario};
use crate::source::{Error, MOST_POINTS};

/// There are many worlds and each need not be known closely, so each plays this many times fewer runs.
const WORLD_THRIFT: u64 = 5;

/// What to study. The default is the first player's wins and strength, over 100 worlds.
#[derive(Clone)]
pub struct Inquiry {
    /// The measures to follow, by name.
    pub measures: Vec<String>,
    /// Settings to vary besides the scenario's rules and assumptions, or over other ranges.
    pub dials: Vec<Dial>,
    /// A variant whose effect is to be tested in every world.
    pub against: Option<Scenario>,
    /// How many times to draw all the assumptions together. With no more combinations than this, each is played once.
    pub worlds: usize,
}

impl Default for Inquiry {
    fn default() -> Self {
        Inquiry { measures: Vec::new(), dials: Vec::new(), against: None, worlds: 100 }
    }
}

/// How far some measures depend on each setting, and on all the assumptions together.
#[derive(Clone)]
pub struct Sensitivity {
    /// The rules as written.
    pub base: Results,
    /// The measures followed. Every list of estimates has one for each, in this order.
    pub metrics: Vec<Metric>,
    /// The least change in each that a player would notice.
    pub margins: Vec<f64>,
    /// The variant whose effect was tested.
    pub against: Option<String>,
    /// The rules as written, with that effect.
    pub as_written: World,
    /// Each setting varied alone.
    pub swings: Vec<Swing>,
    /// All the assumptions varied together.
    pub worlds: Vec<World>,
    /// Whether those are every combination of their values, once each, and not a sample.
    pub worlds_are_listed: bool,
    /// Campaigns played in each of those worlds.
    pub runs_a_world: u64,
    /// Settings that could not be played, each with the reason.
    pub unplayable: Vec<(String, Error)>,
}

/// One setting at several values, with everything else as written.
#[derive(Clone, Debug)]
pub struct Swing {
    /// The setting.
    pub factor: Factor,
    /// One for each value that could be played. There is at least one.
    pub worlds: Vec<World>,
}

/// One choice of settings, and what it gave.
#[derive(Clone, Debug)]
pub struct World {
    /// The keys that were set, and their values.
    pub settings: Vec<(String, String)>,
    /// The measures.
    pub estimates: Vec<Option<Estimate>>,
    /// The variant less the base in each measure, or nothing when no variant was played.
    pub effects: Vec<Option<Estimate>>,
    /// How it stands against the standards whose measures were taken.
    pub balance: Balance,
    /// Whether every measure that was taken came out exactly as written.
    pub(super) plays_as_written: bool,
}

/// In how many worlds a variant's effect surely goes each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    /// It raises the measure.
    pub up: usize,
    /// It lowers the measure.
    pub down: usize,
    /// Its interval includes zero.
    pub unclear: usize,
}

impl Signs {
    /// Counts the effects on one measure.
    pub fn of<'a>(worlds: impl IntoIterator<Item = &'a World>, measure: usize) -> Signs {
        let mut signs = Signs::default();
        for effect in worlds.into_iter().filter_map(|world| world.effects.get(measure)) {
            *match effect {
                Some(effect) if effect.low > 0.0 => &mut signs.up,
                Some(effect) if effect.high < 0.0 => &mut signs.down,
                _ => &mut signs.unclear,
            } += 1;
        }
        signs
    }
}

impl Swing {
    /// The values that give the least and the greatest figure for a measure, in the order of the setting's range.
    pub fn extremes(&self, measure: usize) -> Option<[(&str, Estimate); 2]> {
        let seen =
            self.worlds.iter().filter_map(|world| Some((world.settings[0].1.as_str(), world.estimates[measure]?)));
        let (a, b) = seen.enumerate().minmax_by(|a, b| a.1.1.value.total_cmp(&b.1.1.value)).into_option()?;
        Some(if a.0 <= b.0 { [a.1, b.1] } else { [b.1, a.1] })
    }
}

impl Sensitivity {
    /// Each swing with how far it moves a measure, the furthest first.
    pub fn ranked(&self, measure: usize) -> Vec<(&Swing, f64)> {
        let width = |swing: &Swing| {
            let ends = swing.extremes(measure).into_iter().flatten().map(|(_, estimate)| estimate);
            let (least, most) =
                ends.chain(self.as_written.estimates[measure]).map(|end| end.value).minmax().into_option()?;
            Some(most - least)
        };
        self.swings
            .iter()
            .filter_map(|swing| Some((swing, width(swing)?)))
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .collect()
    }

    /// The figures between which a measure lies in nine worlds out of ten.
    pub fn plausible_range(&self, measure: usize) -> Option<(f64, f64)> {
        let figures = self.worlds.iter().filter_map(|world| world.estimates[measure]).map(|estimate| estimate.value);
        let figures = figures.sorted_by(f64::total_cmp).collect_vec();
        let tail = figures.len() / 20;
        Some((*figures.get(tail)?, figures[figures.len() - 1 - tail]))
    }
}

/// Varies each rule and assumption over its whole range, and then all the assumptions together.
pub fn sensitivity(scenario: &Scenario, inquiry: &Inquiry, options: &Options) -> Result<Sensitivity, Error> {
    options.cancellable(|options| {
        if inquiry.worlds > MOST_POINTS {
            return Err(Error::new(format!("cannot draw {} worlds: the most is 10,000", inquiry.worlds)));
        }
        let sample = options.sample_for_any_share()?;
        let plan = SensitivityPlan {
            metrics: followed(scenario, inquiry)?,
            factors: factors(scenario, &inquiry.dials),
            worlds: Worlds::choose(scenario, &inquiry.dials, inquiry.worlds, options.seed),
            against: inquiry.against.as_ref(),
            runs_a_world: sample.runs.div_ceil(WORLD_THRIFT),
        };
        plan.carry_out(scenario, sample, options.margin)
    })
}

fn followed(scenario: &Scenario, inquiry: &Inquiry) -> Result<Vec<Metric>, Error> {
    let (usual, known) = (usual_measures(scenario), MeasuredGame::new(scenario, Depth::Balance)?.metrics());
    let names = if inquiry.measures.is_empty() { &usual } else { &inquiry.measures };
    let metrics: Vec<&Metric> = names.iter().map(|name| select(&known, name)).flatten_ok().try_collect()?;
    Ok(with_details(metrics.into_iter().cloned(), &known))
}

/// The first player's wins and strength. Where no rule can move its wins, as all are alike, its snowball stands in.
pub(super) fn usual_measures(scenario: &Scenario) -> Vec<String> {
    let pooled = |sides| scenario.pooled(sides, Likeness::ButForOrder);
    let player = pooled(scenario.players()).swap_remove(0);
    let first = match pooled(scenario.contestants()).len() {
        1 => format!("{}.{}", player.name, MeasureId::Snowball),
        _ => format!("{}.{}", player.team.as_ref().unwrap_or(&player.name), MeasureId::WinShare),
    };
    vec![first, format!("{}.{}", player.name, MeasureId::FinalStrength)]
}
