//! The section with a part for each rule in play, and for the designer's own rules, tracks and measures.

use itertools::{Itertools, chain};

use super::course::figures;
use super::outline::Passage;
use crate::analysis::{Metric, Report, is_switched_off};
use crate::army::{Cause, MeasureId, Topic};
use crate::prose::{capital, count, listed, percent};
use crate::report::run::{sentences, tracks};
use crate::report::sensitivity;
use crate::report::table::{Table, TableCell};
use crate::report::wording::{SideLabels, amount, label, noun, slug};

pub fn blocks(report: &Report) -> Vec<Option<Passage>> {
    let (results, switches) = (&report.results, report.results.scenario.switches());
    let (house_rules, sections): (Vec<_>, Vec<_>) = switches.iter().partition(|key| key.contains("house_rules."));
    let section = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    let owners = results.figures.iter().filter_map(|figure| figure.metric.id.rule()).map(str::to_owned);
    // A rule that is switched off still has its figures, all of them 0.
    let is_played = |rule: &String| !is_switched_off(&results.scenario, rule);
    let rules = sections.iter().map(|key| section(key)).chain(owners.filter(is_played)).unique().collect_vec();

    let mut blocks = Vec::new();
    for rule in &rules {
        let keys = sections.iter().filter(|key| section(key) == *rule);
        let own = results.scenario.rules(None).into_iter().find(|(key, _)| key == rule);
        let remarks = own.map_or(Vec::new(), |(_, own)| sentences::remarks(results, own));
        let is_own = |metric: &Metric| metric.id.rule() == Some(rule);
        let is_traffic = |metric: &Metric| {
            let (MeasureId::LostTo(Cause::Rule(cause)) | MeasureId::GainedFrom(Cause::Rule(cause))) = metric.id else {
                return false;
            };
            cause == rule && results.of(metric.side.as_deref(), &metric.id).is_some_and(|seen| seen.value != 0.0)
        };
        let told = Passage::text(chain!(
            remarks,
            sentences::strays(results, Some(rule)),
            keys.map(|key| without(report, key))
        ));
        let tables = figures(results, |metric| is_own(metric) || is_traffic(metric));
        blocks.extend(part(
            &capital(rule),
            chain!([told], charts(report, &format!("rule-{}", slug(rule)), is_own), tables),
        ));
    }

    let is_track = |metric: &Metric| metric.topic == Topic::Track && metric.id.rule().is_none();
    let own = figures(results, |metric| is_track(metric) || metric.topic == Topic::Own);
    blocks.extend(part("The scenario's own tracks and measures", chain!(charts(report, "tracks", is_track), own)));
    let usage =
        Passage::fold("How often each house rule, row and option comes into play", [Passage::table("", usage(report))]);
    blocks.extend(part("House rules and tables", house_rule_table(report, &house_rules).into_iter().chain([usage])));
    blocks
}

fn charts(report: &Report, stem: &str, is_chosen: impl Fn(&Metric) -> bool) -> Vec<Option<Passage>> {
    let charts = tracks::chosen(&report.results, stem, is_chosen);
    charts.into_iter().map(|(name, chart)| Passage::chart(name, Some(chart))).collect()
}

/// Blocks under a heading, unless there are none.
fn part(heading: &str, blocks: impl IntoIterator<Item = Option<Passage>>) -> Vec<Option<Passage>> {
    let blocks = blocks.into_iter().filter(Option::is_some).collect_vec();
    let heading = (!blocks.is_empty()).then(|| Passage::Heading(heading.into()));
    [heading].into_iter().chain(blocks).collect()
}

/// Each featured measure that has a figure with a rule switched off: as written, without the rule, and whether the two
/// clearly differ. Where none does, any other measure that was followed and does comes last.
fn effects<'a>(report: &'a Report, key: &str) -> Vec<(&'a Metric, [f64; 2], bool)> {
    let study = &report.sensitivity;
    let effects =
        study.metrics.iter().enumerate().filter(|(_, metric)| !metric.is_detail).filter_map(|(measure, metric)| {
            let (_, off) = report.without_each_rule(metric).into_iter().find(|(rule, _)| *rule == key)?;
            let on = study.as_written.estimates[measure]?;
            let is_clear = (off.value - on.value).abs()
                > study.margins[measure].max(sensitivity::luck(study, measure)).max(off.half_width());
            Some((metric, [on.value, off.value], is_clear))
        });
    let (mut featured, others): (Vec<_>, Vec<_>) =
        effects.partition(|(metric, ..)| study.metrics[..report.featured].contains(metric));
    if !featured.iter().any(|(.., is_clear)| *is_clear) {
        let size = |[on, off]: [f64; 2]| (on - off).abs();
        featured.extend(
            others.into_iter().filter(|(.., is_clear)| *is_clear).max_by(|a, b| size(a.1).total_cmp(&size(b.1))),
        );
    }
    featured
}

/// What switching a rule off does.
fn without(report: &Report, key: &str) -> Option<String> {
    let (cast, effects) = (SideLabels::of(&report.results.scenario), effects(report, key));
    let mut named = None;
    let moved = effects.iter().filter(|(.., is_clear)| *is_clear).map(|(metric, [on, off], _)| {
        let is_named = std::mem::replace(&mut named, metric.side.as_ref()).is_some_and(|side| named == Some(side));
        let what = if is_named && !cast.has_teams() { format!("its {}", noun(metric)) } else { cast.describe(metric) };
        let way = if off > on { "rises" } else { "falls" };
        format!("{what} {way} from {} to {}", amount(metric, *on), amount(metric, *off))
    });
    let told = Some(listed(moved)).filter(|moved| !moved.is_empty()).unwrap_or_else(|| {
        format!("no clear change shows in {}", effects.iter().map(|(metric, ..)| cast.describe(metric)).join(" or "))
    });
    let runs = report.sensitivity.base.runs;
    let fewer = if runs < report.results.runs {
        format!(" (in a study of {})", count(runs, "campaign"))
    } else {
        String::new()
    };
    (!effects.is_empty()).then(|| format!("With `{key}` switched off, {told}{fewer}."))
}

/// The featured measures with each house rule switched off.
fn house_rule_table(report: &Report, keys: &[&String]) -> Vec<Option<Passage>> {
    let (cast, study) = (SideLabels::of(&report.results.scenario), &report.sensitivity);
    let featured = &study.metrics[..report.featured];
    let headings = featured.iter().map(|metric| capital(&cast.describe(metric)));
    let mut table = Table::new(["Switched off".to_owned()].into_iter().chain(headings));
    let mut elsewhere = Vec::new();
    for key in keys {
        let effects = effects(report, key);
        let cell = |metric: &Metric| {
            let (_, [_, off], is_clear) = effects.iter().find(|(own, ..)| *own == metric)?;
            Some(if *is_clear { amount(metric, *off) } else { "≈".into() })
        };
        if effects.iter().any(|(metric, ..)| !featured.contains(metric)) {
            elsewhere.push(without(report, key));
        }
        if !effects.is_empty() {
            let name = key.trim_start_matches("sides.").replace("house_rules.", "");
            table.push([name.into()].into_iter().chain(featured.iter().map(cell).map(TableCell::from)));
        }
    }
    if table.rows.is_empty() {
        return Vec::new();
    }
    let written = featured.iter().zip(&study.as_written.estimates);
    let written = written.map(|(metric, seen)| seen.map(|seen| amount(metric, seen.value)).into());
    table.rows.insert(0, ["Nothing (as written)".into()].into_iter().chain(written).collect());
    let note =
        format!("Each row is {}. The sign ≈ means no clear change in that figure.", count(study.base.runs, "campaign"));
    vec![Passage::table("", table), Some(Passage::Note(note)), Passage::text(elsewhere)]
}

/// The rarest first.
fn usage(report: &Report) -> Table {
    let used = report.results.figures.iter().filter(|figure| figure.metric.topic == Topic::Use);
    let shares = used.filter_map(|figure| Some((label(&figure.metric), figure.estimate?.value)));
    let mut table = Table::new(["", "Campaigns"]);
    for (name, share) in shares.sorted_by(|a, b| a.1.total_cmp(&b.1)) {
        table.push([name.into(), percent(share).replace("under ", "< ").replace("over ", "> ").into()]);
    }
    table
}
