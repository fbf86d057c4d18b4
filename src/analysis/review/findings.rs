//! What is wrong with a campaign, or worth a second look, worked out from the studies.

use itertools::Itertools;

use super::Report;
use super::conclusions::Conclusion;
use super::mends::Mend;
use crate::analysis::standards::readings;
use crate::analysis::{Change, Concern, Contrast, Estimate, Figure, Metric, Reading, Seat, Verdict};
use crate::army::{BattleResult, MeasureId, Topic, Usage};
use crate::campaign::{Aim, Likeness, Scenario};
use crate::source::{NodeValue, join_key};

/// With fewer runs than this, never seeing something says little.
const FEWEST_RUNS_FOR_NEVER: u64 = 1_000;
/// A unit is doomed when it survives less often than this.
const DOOMED: f64 = 0.05;
/// An answer rests on a guess when it fails in this share of plausible worlds.
const SHAKY: f64 = 0.25;
/// The least gap between two shares regained that a player would notice.
const NOTICED: f64 = 0.02;

/// One thing that a designer should know.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// A measure lies surely outside its standard.
    Breach {
        /// The measure, for the side that it is worst for.
        reading: Reading,
        /// A change that mends or eases it, if one was found.
        mend: Option<Mend>,
    },
    /// One policy beats every other, whatever the opponents do.
    OneBestPolicy {
        /// The policy.
        policy: String,
        /// The sides for which it does.
        sides: Vec<String>,
        /// Its least lead over any other policy, in share of the wins.
        lead: f64,
    },
    /// Against the variant without it, a rule surely does not serve one of the scenario's aims.
    MissesItsAim {
        /// The variant without the rule.
        without: String,
        /// The measure aimed at, as written and then under that variant.
        contrast: Contrast,
    },
    /// An answer of the report is reversed in many plausible worlds.
    RestsOnAGuess(Conclusion),
    /// A side regains more of its losses after a defeat than after a win, though the rules do not print it so.
    DefeatPays {
        /// The side.
        side: String,
        /// The share regained after a win.
        winner: Estimate,
        /// The share regained after a defeat.
        loser: Estimate,
    },
    /// These house rules, rows of tables, options of choices and named endings never came into play.
    NeverUsed(Vec<Metric>),
    /// Switching off any one of these rules, given by their keys, moved no measure of any side.
    NoEffect(Vec<String>),
    /// These units hardly ever survive, though their armies do.
    Doomed(Vec<Figure>),
}

impl Finding {
    /// Findings are told in falling order of this. A breach gains 1 for each point by which it misses its standard.
    fn importance(&self) -> f64 {
        match self {
            Finding::Breach { reading, .. } => {
                let gravity = match (&reading.standard.of_rule, reading.standard.concern) {
                    (Some(judgement), _) => judgement.gravity,
                    (_, Concern::Fairness | Concern::Difficulty | Concern::Strength) => 60.0,
                    (_, Concern::Draws) => 30.0,
                    _ => 50.0,
                };
                gravity + 100.0 * reading.excess()
            }
            Finding::MissesItsAim { .. } => 55.0,
            Finding::OneBestPolicy { lead, .. } => 30.0 + 100.0 * lead,
            Finding::RestsOnAGuess(_) => 29.0,
            Finding::DefeatPays { .. } => 28.0,
            Finding::NeverUsed(_) => 20.0,
            Finding::NoEffect(_) => 19.0,
            Finding::Doomed(_) => 10.0,
        }
    }
}

/// The most important first, with no mends yet. `idle` has the keys of the rules that make no difference.
pub(super) fn findings(report: &Report, idle: Vec<String>) -> Vec<Finding> {
    let breaches = report.worst().into_iter().filter(Reading::is_breach);
    let breaches = breaches.map(|reading| Finding::Breach { reading, mend: None });
    let others = [one_best_policy, defeat_pays, never_used, doomed];
    let idle = (!idle.is_empty() && report.results.runs >= FEWEST_RUNS_FOR_NEVER).then_some(Finding::NoEffect(idle));
    let aims = report.results.scenario.aims();
    let missed = aims.iter().filter_map(|aim| misses(report, aim));
    let all = breaches
        .chain(missed)
        .chain(others.into_iter().filter_map(|find| find(report)))
        .chain(idle)
        .chain(rests_on_guesses(report));
    all.sorted_by(|a, b| b.importance().total_cmp(&a.importance())).collect()
}

fn misses(report: &Report, aim: &Aim) -> Option<Finding> {
    let (without, sides) = (&aim.wish.without.as_ref()?.value, report.results.scenario.sides());
    let variants = &report.comparison.as_ref()?.variants;
    let variant = variants.iter().find(|variant| variant.results.scenario.variant() == without)?;
    let is_judged = |change: &&Change| {
        let metric = &change.contrast.metric;
        let is_enemys = sides.iter().any(|side| !side.is_player && Some(&side.name) == metric.side.as_ref());
        metric.speaks_for(aim) && (!is_enemys || metric.full_name() == *aim.measure)
    };
    // The variant takes the rule away, so the rule's own effect is the difference read backwards.
    let fails = |change: &&Change| match (change.verdict, change.contrast.difference) {
        (Some(Verdict::Matters), Some(difference)) => !aim.is_served_by(-difference.value),
        (verdict, _) => verdict == Some(Verdict::TooSmall),
    };
    let mut changes = variant.changes.iter().filter(is_judged);
    let contrast = changes.clone().next()?.contrast.clone();
    changes.all(|change| fails(&change)).then(|| Finding::MissesItsAim { without: without.clone(), contrast })
}

fn one_best_policy(report: &Report) -> Option<Finding> {
    let tournament = report.tournament.as_ref()?;
    let least_lead = |seat: &Seat| {
        let rivals = (0..tournament.policies.len()).filter(|&rival| rival != seat.best);
        let leads = seat.fields.iter().cartesian_product(rivals).map(|(field, rival)| {
            let lead = field.scores[seat.best]?.value - field.scores[rival]?.value;
            field.beats(seat.best, rival).then_some(lead)
        });
        leads.collect::<Option<Vec<f64>>>()?.into_iter().reduce(f64::min)
    };
    let leads = tournament.seats.iter().filter_map(|seat| Some((seat, least_lead(seat)?))).collect_vec();
    let best = leads.iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0.best;
    let alike = leads.iter().filter(|(seat, _)| seat.best == best);
    Some(Finding::OneBestPolicy {
        policy: tournament.policies[best].clone(),
        sides: alike.clone().map(|(seat, _)| seat.side.clone()).collect(),
        lead: alike.map(|(_, lead)| *lead).reduce(f64::min)?,
    })
}

/// The shakiest first.
fn rests_on_guesses(report: &Report) -> impl Iterator<Item = Finding> {
    let shaky = report.conclusions().into_iter().filter(|conclusion| conclusion.share(conclusion.fails) >= SHAKY);
    shaky.sorted_by_key(|conclusion| std::cmp::Reverse(conclusion.fails)).map(Finding::RestsOnAGuess)
}

fn defeat_pays(report: &Report) -> Option<Finding> {
    let (results, readings) = (&report.results, readings(&report.results));
    results.scenario.pooled(results.scenario.players(), Likeness::Exact).into_iter().find_map(|side| {
        let regained = |result| results.of(Some(&side.name), &MeasureId::RegainedAfter(result));
        let printed = |result| {
            let key = (Some(side.name.as_str()), &MeasureId::RegainedAfter(result));
            Some(readings.iter().find(|reading| reading.standard.metric.key() == key)?.standard.neutral())
        };
        let (winner, loser) = (regained(BattleResult::Winner)?, regained(BattleResult::Loser)?);
        let is_meant = printed(BattleResult::Loser)? > printed(BattleResult::Winner)?
            || results.of(Some(&side.name), &MeasureId::RegainedByOtherRules).is_some_and(|hits| hits.value > 0.0);
        (!is_meant && loser.low > winner.high + NOTICED).then_some(Finding::DefeatPays {
            side: side.name,
            winner,
            loser,
        })
    })
}

fn unused(report: &Report) -> impl Iterator<Item = &Metric> {
    let is_unseen = |figure: &&Figure| {
        let is_counted = figure.metric.topic == Topic::Use || figure.metric.is_named_ending();
        is_counted && figure.estimate.is_some_and(|seen| seen.value == 0.0)
    };
    report.results.figures.iter().filter(is_unseen).map(|figure| &figure.metric)
}

/// Whether the section with this key says `enabled = false`.
pub fn is_switched_off(scenario: &Scenario, key: &str) -> bool {
    scenario.document().get(&format!("{key}.enabled")).is_some_and(|on| on.value == NodeValue::Bool(false))
}

/// Whether a key is that of a house rule of this name, the general one or a side's own.
fn is_key_of(key: &str, house_rule: &str) -> bool {
    let general = join_key("house_rules", house_rule);
    key.strip_suffix(&general).is_some_and(|side| side.is_empty() || side.ends_with('.'))
}

/// Whether the rule with this key is a house rule that never came into play, which is a finding of its own.
pub(super) fn is_never_used(report: &Report, key: &str) -> bool {
    unused(report).any(|metric| matches!(&metric.id, MeasureId::Used(Usage::HouseRule(name)) if is_key_of(key, name)))
}

fn never_used(report: &Report) -> Option<Finding> {
    let (scenario, switches) = (&report.results.scenario, report.results.scenario.switches());
    // A house rule that is switched off is counted too, and its author knows that it is not played.
    let is_off = |metric: &Metric| match &metric.id {
        MeasureId::Used(Usage::HouseRule(name)) => !switches.iter().any(|key| is_key_of(key, name)),
        MeasureId::NamedEnding(name) => is_switched_off(scenario, &join_key("endings", name)),
        _ => false,
    };
    let unused = unused(report).filter(|metric| !is_off(metric)).cloned().collect_vec();
    (!unused.is_empty() && report.results.runs >= FEWEST_RUNS_FOR_NEVER).then_some(Finding::NeverUsed(unused))
}

fn doomed(report: &Report) -> Option<Finding> {
    let results = &report.results;
    let is_doomed = |figure: &&Figure| {
        let army_lasts =
            results.of(figure.metric.side.as_deref(), &MeasureId::Eliminated).is_some_and(|wiped| wiped.value < 0.5);
        figure.metric.topic == Topic::Fate
            && !figure.metric.is_detail
            && army_lasts
            && figure.estimate.is_some_and(|seen| seen.high < DOOMED)
    };
    let units = results.figures.iter().filter(is_doomed).cloned().collect_vec();
    (!units.is_empty()).then_some(Finding::Doomed(units))
}
