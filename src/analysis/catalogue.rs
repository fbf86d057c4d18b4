//! Every measure of one scenario: those that its program gives, and those of balance that are worked out from them.

use itertools::Itertools;

use super::evenness::evenness;
use super::interval::Estimate;
use super::metric::Metric;
use super::statistic::Statistic;
use super::twin_measures::{After, TwinMeasure};
use crate::army::MeasureId::{self, *};
use crate::army::{Cause, Label, Race, Scale, SideId};
use crate::campaign::{Plan, Scenario};
use crate::simulate::{Game, Tally, TallySheet};

/// A comeback rarer than this is as good as impossible.
pub const HOPELESS: f64 = 0.05;

/// How much to measure. Each depth has everything in those before it, and takes longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// The measures that need only the end of each campaign.
    Outcome,
    /// Comebacks and the point of no return, which need the leader after each turn.
    Comebacks,
    /// The snowball and what is left to play for, for which each campaign has two twins.
    Balance,
    /// Every turn's strengths, and whole distributions.
    Courses,
    /// How often each house rule, row of a table and option of a choice comes into play.
    Usage,
}

impl Depth {
    /// The program that measures this much.
    pub fn plan(self) -> Plan {
        let [race, record, curves, usage] =
            [Depth::Comebacks, Depth::Balance, Depth::Courses, Depth::Usage].map(|needed| self >= needed);
        Plan { race, record, curves, usage, ..Plan::default() }
    }

    /// The least depth that has all these measures.
    pub(super) fn needed_for<'a>(metrics: impl IntoIterator<Item = &'a Metric>) -> Depth {
        let depth_of = |metric: &Metric| match metric.id {
            Used(_) => Depth::Usage,
            Snowball | SnowballIn(_) | LaterBattlesAfterWin | LaterBattlesAfterLoss | FirstBattleWorth => {
                Depth::Balance
            }
            ToPlayFor(_) | ToPlayForAtHalfway => Depth::Balance,
            Comeback(_) | ComebackFromHalfway | PointOfNoReturn => Depth::Comebacks,
            _ => Depth::Outcome,
        };
        metrics.into_iter().map(depth_of).max().unwrap_or(Depth::Outcome)
    }
}

/// How a measure is worked out.
#[derive(Clone, Debug)]
pub(super) enum Recipe {
    Statistic(Statistic),
    /// From the comeback after each turn, which is given with its number.
    NoReturn(Vec<(u32, Statistic)>),
    /// From each player's share of the wins.
    Evenness(Vec<Statistic>),
    /// From the twins of the game with this number.
    Twins(usize, TwinMeasure),
}

impl Recipe {
    pub fn enter(&self, sheet: &mut TallySheet) {
        match self {
            Recipe::Statistic(statistic) => statistic.enter(sheet),
            // What these are worked out from are measures too.
            Recipe::NoReturn(_) | Recipe::Evenness(_) | Recipe::Twins(..) => {}
        }
    }

    pub fn estimate(&self, tally: &Tally) -> Option<Estimate> {
        match self {
            Recipe::Statistic(statistic) => statistic.estimate(tally),
            Recipe::NoReturn(comebacks) => no_return(comebacks, tally),
            Recipe::Evenness(shares) => {
                evenness(&shares.iter().filter_map(|share| share.estimate(tally)).collect_vec(), tally.runs())
            }
            Recipe::Twins(game, measure) => Some(measure.observe(tally.twins(*game)?)?.estimate()),
        }
    }
}

fn no_return(comebacks: &[(u32, Statistic)], tally: &Tally) -> Option<Estimate> {
    let hopeless_from = |bound: fn(Estimate) -> f64| {
        let is_hopeless = |comeback: &Statistic| comeback.estimate(tally).is_some_and(|seen| bound(seen) < HOPELESS);
        comebacks.iter().rev().take_while(|(_, comeback)| is_hopeless(comeback)).last().map(|&(turn, _)| turn.into())
    };
    let surely = hopeless_from(|comeback| comeback.high)?;
    Some(Estimate { value: surely, low: hopeless_from(|comeback| comeback.low)?, high: surely })
}

pub(super) type Catalogue = Vec<(Metric, Recipe)>;

/// A measure before it is given its name.
type UnnamedMeasure = (Label, Recipe);

fn listed(side: Option<SideId>, id: MeasureId, recipe: Recipe) -> UnnamedMeasure {
    (Label { side, ..Label::new(id) }, recipe)
}

/// The measures of a game, which has this number in `sheet`.
pub(super) fn catalogue(sheet: &mut TallySheet, number: usize, game: &Game) -> Catalogue {
    let (scenario, outputs) = (&game.scenario, &game.playable.outputs);
    let statistic = |side, id: &MeasureId| {
        let measure = outputs.measure(side, id)?;
        Some(Statistic::of(measure, sheet, number))
    };
    let given =
        outputs.measures.iter().map(|own| (own.label.clone(), Recipe::Statistic(Statistic::of(own, sheet, number))));
    let mut measures = given.collect_vec();
    let (sides, all) = (scenario.sides().len(), scenario.sides_and_teams());
    let ids = || (0..sides).map(SideId);
    let players = scenario.contestants().into_iter().filter(|contestant| contestant.is_player);
    let players = players.filter_map(|player| all.iter().position(|known| known.name == player.name).map(SideId));
    let shares = players.filter_map(|side| statistic(Some(side), &WinShare)).collect_vec();
    if shares.len() > 1 {
        measures.push(listed(None, Evenness, Recipe::Evenness(shares)));
    }
    for side in ids().map(Some) {
        let edge = statistic(side, &WinAfterFirstWin).zip(statistic(side, &WinAfterFirstLoss));
        measures.extend(edge.map(|(won, lost)| listed(side, FirstBattleEdge, Recipe::Statistic(won.less(&lost)))));
    }
    if outputs.record.is_some() {
        let of_twins = |side, (id, measure)| listed(side, id, Recipe::Twins(number, measure));
        measures.extend(ids().flat_map(|side| first_battle(scenario, side).map(move |own| of_twins(Some(side), own))));
        measures.extend(to_play_for(scenario).map(|measure| of_twins(None, measure)));
    }
    measures.extend(outputs.race.iter().flat_map(|race| comebacks(sheet, number, race, scenario.first_turn())));
    named(measures, scenario)
}

fn first_battle(scenario: &Scenario, side: SideId) -> impl Iterator<Item = (MeasureId, TwinMeasure)> {
    let score = move |after, battle| TwinMeasure::Score(side, after, battle);
    let each =
        (2..=scenario.most_battles(side)).map(move |nth| (SnowballIn(nth), score(After::WinLessLoss, Some(nth))));
    let overall = [
        (FirstBattleWorth, TwinMeasure::Worth(side)),
        (Snowball, score(After::WinLessLoss, None)),
        (LaterBattlesAfterWin, score(After::Win, None)),
        (LaterBattlesAfterLoss, score(After::Loss, None)),
    ];
    overall.into_iter().chain(each)
}

fn to_play_for(scenario: &Scenario) -> impl Iterator<Item = (MeasureId, TwinMeasure)> {
    let turns = (scenario.first_turn()..).zip(0..scenario.turns() as usize);
    let each = turns.map(|(turn, place)| (ToPlayFor(turn), TwinMeasure::ToPlayFor(Some(place))));
    [(ToPlayForAtHalfway, TwinMeasure::ToPlayFor(None))].into_iter().chain(each)
}

fn comebacks(sheet: &mut TallySheet, number: usize, race: &Race, first_turn: u32) -> Vec<UnnamedMeasure> {
    let comebacks = race.leaders.iter().zip(&race.led).map(|(&leader, &led)| {
        let overtaken = sheet.mismatch(number, [leader, race.winner]);
        Statistic::ratio(overtaken, Some(sheet.column(number, led)), 1, true)
    });
    let comebacks = (first_turn..).zip(comebacks).collect_vec();
    let halfway = comebacks.get((comebacks.len() / 2).saturating_sub(1)).map(|(_, own)| (ComebackFromHalfway, own));
    let shares = halfway.into_iter().chain(comebacks.iter().map(|(turn, comeback)| (Comeback(*turn), comeback)));
    let shares = shares.map(|(id, comeback)| listed(None, id, Recipe::Statistic(comeback.clone())));
    shares.chain([listed(None, PointOfNoReturn, Recipe::NoReturn(comebacks.clone()))]).collect()
}

/// A house rule that has the name of another cause of losses or gains, such as `battle`, is named in full.
fn named(measures: Vec<UnnamedMeasure>, scenario: &Scenario) -> Catalogue {
    let sides = scenario.sides_and_teams();
    let metric = |(label, recipe): UnnamedMeasure| (Metric::of(&label, &sides, scenario.turn_noun()), recipe);
    let mut measures = measures.into_iter().map(metric).collect_vec();
    let flows = measures.iter().map(|(metric, _)| metric).filter(|metric| metric.scale == Scale::Strength);
    let shared = flows.unique_by(|metric| &metric.id).map(|metric| metric.name.clone()).duplicates().collect_vec();
    for (metric, _) in measures.iter_mut().filter(|(metric, _)| shared.contains(&metric.name)) {
        let in_full = |rule: &str| Cause::HouseRule(format!("house_rules.{rule}"));
        match &metric.id {
            LostTo(Cause::HouseRule(rule)) => metric.name = LostTo(in_full(rule)).to_string(),
            GainedFrom(Cause::HouseRule(rule)) => metric.name = GainedFrom(in_full(rule)).to_string(),
            _ => {}
        }
    }
    measures
}
