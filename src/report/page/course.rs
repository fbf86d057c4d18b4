//! The sections on how the campaign goes as written: who wins, what is left, and how soon it is decided.

use itertools::{Itertools, chain};

use super::cards;
use super::charts::{self, plain_bars};
use super::claims::points;
use super::outline::Passage;
use crate::analysis::{Concern, Metric, Report, Results};
use crate::army::{MeasureId, Topic};
use crate::prose::capital;
use crate::report::chart::{Axis, AxisUnit, Chart, Colour};
use crate::report::run::{self, exhibits, sentences, tables, twins, verdicts, winners};
use crate::report::wording::{SideLabels, played};
use crate::rulebook::Shown;

/// The chart of rules switched off has no more rows than this.
const MOST_RULES: usize = 12;

/// The chosen measures of the sides and of the whole campaign.
pub fn figures(results: &Results, is_shown: impl Fn(&Metric) -> bool) -> Vec<Option<Passage>> {
    tables::all(results, is_shown).into_iter().map(|table| Passage::table("", table)).collect()
}

pub fn winning(report: &Report) -> Vec<Option<Passage>> {
    let results = &report.results;
    let is_outcome = |metric: &Metric| matches!(metric.topic, Topic::Outcome | Topic::Ending);
    vec![
        Passage::text([Some(winners::winners(results)), sentences::endings(results)]),
        Passage::chart("wins", charts::wins(results)),
        Passage::chart("endings", run::charts::endings(results)),
        Passage::chart("battles-won", run::charts::battles_won(results)),
        Passage::fold("Every figure of the outcome", figures(results, is_outcome)),
    ]
}

pub fn wear(report: &Report) -> Vec<Option<Passage>> {
    let results = &report.results;
    let is_traffic = |metric: &Metric| matches!(metric.topic, Topic::Losses | Topic::Gains | Topic::Regains);
    let bands = "A line is the average army. The bands round it show how much better or worse a campaign can go.";
    let of_rules = exhibits::charts(results, |shown| matches!(shown, Shown::Shares { .. }));
    let armies = [
        Some(Passage::Text(bands.into())),
        Passage::chart("attrition", run::charts::attrition(results)),
        Passage::chart("arms", charts::arms(results)),
        Passage::chart("final-hits", run::charts::final_hits(results)),
        Passage::chart("losses", charts::losses(results)),
    ];
    let rest = [
        Passage::chart("fates", charts::fates(results)),
        Passage::fold("Every loss and gain", figures(results, is_traffic)),
    ];
    chain!(armies, of_rules.into_iter().map(|(name, chart)| Passage::chart(name, chart)), rest).collect()
}

pub fn momentum(report: &Report) -> Vec<Option<Passage>> {
    let results = &report.results;
    let is_balance = |metric: &Metric| {
        let is_charted =
            matches!(metric.id, MeasureId::Comeback(_) | MeasureId::SnowballIn(_) | MeasureId::ToPlayFor(_));
        metric.topic == Topic::Balance && !is_charted && !matches!(metric.id, MeasureId::League(_))
    };
    let first_twin = "Each campaign was played again with the dice of its first battle rolled afresh, and all the others \
        as they fell. Where that turns a win into a defeat, whatever changes later is that battle's doing.";
    let second_twin = "Each was also played again with every die after some point rolled afresh. The more often that \
        changes who wins, the more was still to play for.";
    let [_, snowball, suspense, _] = verdicts::told(results);
    let snowballs = snowball.ruling.is_fault();
    vec![
        Passage::text([Some(first_twin.into()), Some(snowball.text), snowballs.then(|| cards::driver(report))]),
        Passage::chart("edge", twins::edge(results)),
        Passage::chart("snowball", drivers(report).filter(|_| snowballs)),
        Passage::text([Some(second_twin.into()), Some(suspense.text)]),
        Passage::chart("to-play-for", twins::to_play_for(results)),
        Passage::chart("comebacks", run::charts::comebacks(results)),
        Passage::fold("Every figure of balance", figures(results, is_balance)),
    ]
}

/// The snowball with each rule switched off in turn.
fn drivers(report: &Report) -> Option<Chart> {
    let (worst, study) = (report.worst_for(Concern::Snowball)?, &report.sensitivity);
    let (cast, metric, written) =
        (SideLabels::of(&report.results.scenario), &worst.standard.metric, worst.estimate.value);
    let without = report.without_each_rule(metric).into_iter();
    let telling = without.sorted_by(|a, b| (b.1.value - written).abs().total_cmp(&(a.1.value - written).abs()));
    let rows = telling.take(MOST_RULES).sorted_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let rows = rows.map(|(rule, left)| (format!("without {rule}"), left.value, cast.colour(metric.side.as_deref())));
    let rows = Some(rows.collect_vec()).filter(|rows| !rows.is_empty())?;
    let title = report
        .snowball_driver()
        .map_or("No rule that was switched off halves the snowball and leaves a contest".into(), |(rule, left)| {
            format!("Without {rule} the snowball falls from {} to {}", points(written), points(left.value))
        });
    let axis = Axis::new(capital(&cast.describe(metric)), AxisUnit::Points);
    let plot = plain_bars(axis, [("as written".into(), written, Colour::Baseline)].into_iter().chain(rows));
    Some(Chart::new(title, played(&study.base.scenario, study.base.runs, " without each rule", study.base.seed), plot))
}
