//! Every measure of one scenario: those that its program gives, and those of balance that are worked out from them.

use itertools::Itertools;

use super::evenness::evenness;
use super::interval::Estimate;
use super::metric::Metric;
use super::pooling::{Owner, Speakers};
use super::statistic::Statistic;
use super::twin_measures::{After, TwinMeasure};
use crate::army::MeasureId::{self, *};
use crate::army::{Cause, Label, LeagueMeasure, Race, Scale, SideId};
use crate::campaign::{Likeness, Plan, Scenario};
use crate::simulate::{Game, Tally, TallySheet};

/// A comeback rarer than this is as good as impossible.
pub const HOPELESS: f64 = 0.05;

/// How much to measure. Each depth has everything in those before it, and takes longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// The measures that need only the end of each campaign.
    Outcome,
    /// Comebacks, the point of no return and the measures of a league, which need the leader after each turn.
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
            Comeback(_) | ComebackFromHalfway | PointOfNoReturn | League(_) => Depth::Comebacks,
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
    /// From the twins of the game with this number, for one player or each of a pool.
    Twins(usize, Vec<TwinMeasure>),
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
            Recipe::Twins(game, measures) => Some(TwinMeasure::observe_all(measures, tally.twins(*game)?)?.estimate()),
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
    let speakers = Speakers::of(scenario);
    let given =
        outputs.measures.iter().map(|own| (own.label.clone(), Recipe::Statistic(Statistic::of(own, sheet, number))));
    let mut measures = given.collect_vec();
    let sides = (0..scenario.sides().len()).map(|side| Owner::Side(SideId(side))).collect_vec();
    let players = scenario.contestants().into_iter().filter(|contestant| contestant.is_player).collect_vec();
    if players.len() > 1 {
        let owner = |name: &String| {
            let side = speakers.sides.iter().position(|known| known.name == *name).map(SideId).map(Owner::Side);
            side.or_else(|| speakers.pools.iter().find(|pool| pool.name == *name).map(Owner::Pool))
        };
        let judged = scenario.pooled(players, Likeness::Exact);
        let shares =
            judged.iter().filter_map(|player| owner(&player.name)?.statistic(&WinShare, outputs, sheet, number));
        measures.push(listed(None, Evenness, Recipe::Evenness(shares.collect())));
    }
    measures.extend(sides.iter().flat_map(|&side| differences(side, sheet, number, game)));
    if outputs.record.is_some() {
        measures.extend(sides.iter().flat_map(|&side| of_twins(side, number, scenario)));
        measures.extend(to_play_for(scenario).map(|(id, own)| listed(None, id, Recipe::Twins(number, vec![own]))));
    }
    measures.extend(outputs.race.iter().flat_map(|race| comebacks(sheet, number, race, scenario)));
    let mut catalogue = named(measures, scenario, &speakers);

    for pool in &speakers.pools {
        let (owner, first) = (Owner::Pool(pool), Some(pool.members[0]));
        let given = outputs.measures.iter().map(|measure| &measure.label).filter(|label| label.side == first);
        let pooled = |label: &Label| {
            Some((label.clone(), Recipe::Statistic(owner.statistic(&label.id, outputs, sheet, number)?)))
        };
        let mut measures = given.filter_map(pooled).collect_vec();
        measures.extend(differences(owner, sheet, number, game));
        measures.extend(outputs.record.iter().flat_map(|_| of_twins(owner, number, scenario)));
        let of_first = named(measures, scenario, &speakers).into_iter();
        catalogue.extend(of_first.filter_map(|(metric, recipe)| Some((speakers.pooled(pool, &metric)?, recipe))));
    }
    catalogue
}

/// The measures that are one of its others less another. Those of a pool are listed as its first member's.
fn differences(owner: Owner, sheet: &mut TallySheet, number: usize, game: &Game) -> Vec<UnnamedMeasure> {
    let worths = [LeagueMeasure::ByeWorth, LeagueMeasure::ChallengeWorth].into_iter();
    let worths = worths.filter_map(|worth| Some((worth.id(), worth.parts()?.map(LeagueMeasure::id))));
    let difference = |(id, parts): (MeasureId, [MeasureId; 2])| {
        let [with, without] = parts.map(|part| owner.statistic(&part, &game.playable.outputs, sheet, number));
        Some(listed(Some(owner.members()[0]), id, Recipe::Statistic(with?.less(&without?))))
    };
    [(FirstBattleEdge, [WinAfterFirstWin, WinAfterFirstLoss])]
        .into_iter()
        .chain(worths)
        .filter_map(difference)
        .collect()
}

fn of_twins(owner: Owner, number: usize, scenario: &Scenario) -> Vec<UnnamedMeasure> {
    let members = owner.members();
    let each = members.iter().map(|&side| first_battle(scenario, side).collect_vec()).collect_vec();
    let together = |(place, (id, _)): (usize, &(MeasureId, TwinMeasure))| {
        let measures = each.iter().filter_map(|own| Some(own.get(place)?.1));
        listed(Some(members[0]), id.clone(), Recipe::Twins(number, measures.collect()))
    };
    each[0].iter().enumerate().map(together).collect()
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

fn comebacks(sheet: &mut TallySheet, number: usize, race: &Race, scenario: &Scenario) -> Vec<UnnamedMeasure> {
    let comebacks = race.leaders.iter().zip(&race.led).map(|(&leader, &led)| {
        let overtaken = sheet.mismatch(number, [leader, race.winner]);
        Statistic::ratio(overtaken, Some(sheet.column(number, led)), 1, true)
    });
    let comebacks = (scenario.first_turn()..).zip(comebacks).collect_vec();
    let share = |id, comeback: &Statistic| listed(None, id, Recipe::Statistic(comeback.clone()));
    let halfway = comebacks.get((comebacks.len() / 2).saturating_sub(1)).map(|(turn, comeback)| {
        let (label, recipe) = share(ComebackFromHalfway, comeback);
        // That turn is halfway only in the longest campaigns.
        let is_diced = scenario.has_diced_length();
        (if is_diced { label.worded(Label::new(Comeback(*turn)).words) } else { label }, recipe)
    });
    let shares = halfway.into_iter().chain(comebacks.iter().map(|(turn, comeback)| share(Comeback(*turn), comeback)));
    shares.chain([listed(None, PointOfNoReturn, Recipe::NoReturn(comebacks.clone()))]).collect()
}

/// A house rule that has the name of another cause of losses or gains, such as `battle`, is named in full.
fn named(measures: Vec<UnnamedMeasure>, scenario: &Scenario, speakers: &Speakers) -> Catalogue {
    let (is_league, has_teams) = (scenario.is_league(), scenario.has_teams());
    let metric = |(label, recipe): UnnamedMeasure| {
        let mut metric = speakers.own(Metric::of(&label, &speakers.sides, scenario.turn_noun()));
        match metric.id {
            EndsByElimination if is_league => metric.words = "the winner's rivals are all wiped out".into(),
            WinAfterFirstWin | WinAfterFirstLoss | FirstBattleEdge | League(_) if has_teams => {
                metric.words = metric.words.replace("campaigns won", "campaigns won by its team");
            }
            _ => {}
        }
        (metric, recipe)
    };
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
