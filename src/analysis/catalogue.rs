//! Every measure of one scenario: those that its program gives, and those of balance that are worked out from them.

use super::interval::Estimate;
use super::metric::Metric;
use super::statistic::Statistic;
use crate::army::{Scale, Topic};
use crate::campaign::Scenario;
use crate::simulate::{Game, Ledger, Tally};

/// A comeback rarer than this is as good as impossible.
const HOPELESS: f64 = 0.05;

/// How much to measure. Each depth has everything in those before it, and takes longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// The measures that need only the end of each campaign.
    Outcome,
    /// Comebacks and the point of no return, which need the leader after each turn.
    Comebacks,
    /// Snowballing and the baseline's figures, for which the campaigns are played again with no carry-over.
    Balance,
    /// Every turn's strengths, and whole distributions.
    Courses,
    /// How often each house rule, row of a table and option of a choice comes into play.
    Usage,
}

impl Depth {
    /// The least depth that has all these measures.
    pub(super) fn needed_for<'a>(metrics: impl IntoIterator<Item = &'a Metric>) -> Depth {
        metrics.into_iter().map(depth_of).max().unwrap_or(Depth::Outcome)
    }
}

/// How a measure is worked out.
#[derive(Clone, Debug)]
pub(super) enum Recipe {
    Statistic(Statistic),
    /// From the comeback after each turn, which is given with its number.
    NoReturn(Vec<(u32, Statistic)>),
}

impl Recipe {
    pub fn enter(&self, ledger: &mut Ledger) {
        match self {
            Recipe::Statistic(statistic) => statistic.enter(ledger),
            Recipe::NoReturn(comebacks) => comebacks.iter().for_each(|(_, comeback)| comeback.enter(ledger)),
        }
    }

    pub fn estimate(&self, tally: &Tally) -> Option<Estimate> {
        let comebacks = match self {
            Recipe::Statistic(statistic) => return statistic.estimate(tally),
            Recipe::NoReturn(comebacks) => comebacks,
        };
        let hopeless_from = |bound: fn(Estimate) -> f64| {
            let is_hopeless =
                |comeback: &Statistic| comeback.estimate(tally).is_some_and(|seen| bound(seen) < HOPELESS);
            comebacks
                .iter()
                .rev()
                .take_while(|(_, comeback)| is_hopeless(comeback))
                .last()
                .map(|&(turn, _)| turn.into())
        };
        let surely = hopeless_from(|comeback| comeback.high)?;
        Some(Estimate { value: surely, low: hopeless_from(|comeback| comeback.low)?, high: surely })
    }
}

pub(super) type Catalogue = Vec<(Metric, Recipe)>;

/// The measures of a game, and of its no-carry-over baseline if it has one. Each is given with its number in `ledger`.
pub(super) fn catalogue(ledger: &mut Ledger, played: (usize, &Game), baseline: Option<(usize, &Game)>) -> Catalogue {
    let mut measures = measures_of(ledger, played);
    let Some(baseline) = baseline else { return measures };
    for (metric, recipe) in measures_of(ledger, baseline) {
        if let (Some(edge), Recipe::Statistic(built_in)) = (find(&measures, metric.side.as_deref(), EDGE), &recipe)
            && metric.name == EDGE
        {
            let snowball = balance(metric.side.clone(), "snowball", "snowball", Scale::Share);
            measures.push((snowball, Recipe::Statistic(edge.less(built_in))));
        }
        if ["win_after_first_", EDGE, "comeback", NO_RETURN].iter().any(|start| metric.name.starts_with(start))
            && metric.topic != Topic::Own
        {
            let (name, words) = (format!("baseline_{}", metric.name), format!("{} with no carry-over", metric.words));
            measures.push((Metric { name, words, ..metric }, recipe));
        }
    }
    measures
}

const EDGE: &str = "first_battle_edge";
const NO_RETURN: &str = "point_of_no_return";

/// The least depth at which a measure is taken.
fn depth_of(metric: &Metric) -> Depth {
    match &*metric.name {
        name if name == "snowball" || name.starts_with("baseline_") => Depth::Balance,
        name if name == NO_RETURN || name.starts_with("comeback") => Depth::Comebacks,
        _ => Depth::Outcome,
    }
}

fn balance(side: Option<String>, name: &str, words: &str, scale: Scale) -> Metric {
    Metric { side, name: name.to_owned(), words: words.to_owned(), scale, topic: Topic::Balance }
}

fn find<'a>(measures: &'a Catalogue, side: Option<&str>, name: &str) -> Option<&'a Statistic> {
    match measures.iter().find(|(metric, _)| metric.is(side, name))? {
        (_, Recipe::Statistic(statistic)) => Some(statistic),
        (_, Recipe::NoReturn(_)) => None,
    }
}

fn measures_of(ledger: &mut Ledger, (number, game): (usize, &Game)) -> Catalogue {
    let (sides, outputs) = (game.scenario.sides(), &game.playable.outputs);
    let mut measures = Catalogue::new();
    for measure in &outputs.measures {
        let (top, bottom) = (ledger.column(number, measure.top), measure.bottom.map(|id| ledger.column(number, id)));
        let statistic = Statistic::ratio(top, bottom, measure.divisor, measure.label.scale == Scale::Chance);
        measures.push((Metric::of(&measure.label, &sides), Recipe::Statistic(statistic)));
    }
    for side in sides {
        let after = |result: &str| find(&measures, Some(&side.name), &format!("win_after_first_{result}"));
        if let Some(edge) = after("win").zip(after("loss")).map(|(won, lost)| won.less(lost)) {
            let metric = balance(Some(side.name), EDGE, "worth of the first battle", Scale::Share);
            measures.push((metric, Recipe::Statistic(edge)));
        }
    }
    if let Some(race) = &outputs.race {
        let comebacks = race.leaders.iter().zip(&race.led).map(|(&leader, &led)| {
            let overtaken = ledger.mismatch(number, [leader, race.winner]);
            Statistic::ratio(overtaken, Some(ledger.column(number, led)), 1, true)
        });
        measures.extend(comeback_measures(&game.scenario, (game.scenario.first_turn()..).zip(comebacks).collect()));
    }
    measures
}

fn comeback_measures(scenario: &Scenario, comebacks: Vec<(u32, Statistic)>) -> Catalogue {
    let chance = |name: &str, words: &str, comeback: &Statistic| {
        (balance(None, name, words, Scale::Chance), Recipe::Statistic(comeback.clone()))
    };
    let noun = scenario.turn_noun();
    let mut measures = Catalogue::new();
    if let Some((_, halfway)) = comebacks.get((comebacks.len() / 2).saturating_sub(1)) {
        measures.push(chance("comeback_from_halfway", "comebacks from behind at halfway", halfway));
    }
    for (turn, comeback) in &comebacks {
        measures.push(chance(
            &format!("comeback.{turn}"),
            &format!("comebacks from behind after {noun} {turn}"),
            comeback,
        ));
    }
    let no_return = balance(None, NO_RETURN, &format!("{noun} of no return"), Scale::Count);
    measures.push((no_return, Recipe::NoReturn(comebacks)));
    measures
}
