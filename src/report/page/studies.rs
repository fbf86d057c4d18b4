//! The sections on other rules: variants, a sweep, policies, each setting, and all the assumptions.

use itertools::Itertools;

use super::cards::some_of;
use super::claims::claim;
use super::outline::Passage;
use crate::analysis::{Comparison, Conclusion, Metric, Omission, Report, Seat};
use crate::army::MeasureId;
use crate::prose::{capital, count, percent};
use crate::report::chart::{Arrangement, Axis, AxisUnit, BarRow, Bars, Chart, Colour, LegendEntry, Plot};
use crate::report::sides::a_spread_of;
use crate::report::table::{Table, TableCell};
use crate::report::wording::{SideLabels, amount, slug};
use crate::report::{Presentation, compare, policies, sensitivity};

/// A page has room for this many panels of differences, changes in each, charts of policies and rows of a tornado.
const MOST_PANELS: usize = 2;
const MOST_CHANGES: usize = 8;
const MOST_SEATS: usize = 2;
const MOST_SWINGS: usize = 12;

fn notes(lines: impl IntoIterator<Item = String>) -> Option<Passage> {
    Some(lines.into_iter().join(" ")).filter(|text| !text.is_empty()).map(Passage::Note)
}

/// Paragraphs, of which those that start with a dash make a list.
fn paragraphs(texts: Vec<String>) -> Vec<Option<Passage>> {
    let runs = texts.chunk_by(|a, b| a.starts_with("- ") && b.starts_with("- "));
    let block = |run: &[String]| match run {
        [only] if !only.starts_with("- ") => Passage::Text(only.clone()),
        items => Passage::List(items.iter().map(|item| item[2..].to_owned()).collect()),
    };
    runs.map(block).map(Some).collect()
}

fn abouts(label: &str, named: Vec<(String, String)>) -> Option<Passage> {
    let described = named.into_iter().filter(|(_, about)| !about.is_empty());
    let terms = described.map(|(name, about)| (format!("`{name}`"), about)).collect_vec();
    Passage::fold(label, [(!terms.is_empty()).then_some(Passage::Terms(terms))])
}

fn tables(label: &str, captioned: Vec<(String, Table)>) -> Option<Passage> {
    Passage::fold(label, captioned.into_iter().map(|(caption, table)| Passage::table(caption, table)))
}

/// What was left out, and the command that would play it.
pub fn omission(report: &Report, omission: &Omission) -> String {
    let cast = SideLabels::of(&report.results.scenario);
    let keys = |keys: &[String]| some_of(keys.iter().map(|key| format!("`{key}`")));
    match omission {
        Omission::Variants(names) => {
            format!("There was no time for {}; `musterroll compare` plays every variant.", keys(names))
        }
        Omission::Seats(sides) => format!(
            "There was no time to try the policies for {}; `musterroll policies` tries them for every side.",
            some_of(sides.iter().map(|side| cast.alone(side)))
        ),
        Omission::Settings(left) => {
            format!("There was no time to vary {}; `musterroll sensitivity` varies them all.", keys(left))
        }
        Omission::Worlds => "There was no time to vary the assumptions together; `musterroll sensitivity` does.".into(),
        Omission::Policies(why) => format!("The policies could not be played against each other: {}.", why.message()),
        Omission::Sweep(why) => format!("The sweep could not be played: {}.", why.message()),
    }
}

pub fn variants(report: &Report) -> Vec<Option<Passage>> {
    let Some(comparison) = &report.comparison else { return Vec::new() };
    let mut differences = compare::charts::differences(comparison);
    if let Plot::Intervals(plot) = &mut differences.plot {
        plot.panels.truncate(MOST_PANELS);
        for panel in &mut plot.panels {
            panel.rows.sort_by(|a, b| b.estimate.value.abs().total_cmp(&a.estimate.value.abs()));
            panel.rows.truncate(MOST_CHANGES);
            // The interval against the shaded band says as much, and the table below has each verdict.
            panel.rows.iter_mut().for_each(|row| row.note.clear());
        }
        differences.subtitle.insert_str(0, "The largest changes. ");
    }
    let rest = [
        Passage::table("", side_by_side(comparison)),
        Passage::chart("differences", Some(differences)),
        Passage::chart("variants-attrition", compare::charts::attrition(comparison)),
        abouts("What each variant is", report.results.scenario.variants()),
        tables("Every change, with its verdict", comparison.tables()),
        notes(comparison.notes().into_iter().take(1)),
    ];
    paragraphs(comparison.answer()).into_iter().chain(rest).collect()
}

/// A row for each set of rules, with the players' wins and the first player's strength and snowball.
fn side_by_side(comparison: &Comparison) -> Table {
    let cast = SideLabels::of(&comparison.base.scenario);
    let first = cast.players().next().map(|side| &side.name);
    let wins = comparison
        .base
        .figures
        .iter()
        .filter(|own| own.metric.id == MeasureId::WinShare && cast.player(&own.metric).is_some());
    let shown = a_spread_of(wins.collect(), |own| own.estimate.map_or(0.0, |share| share.value));
    let shown = shown.into_iter().map(|own| &own.metric).collect_vec();
    let heading = |metric: &Metric| match (&metric.id, cast.label(metric)) {
        (MeasureId::WinShare, side) if shown.contains(&metric) => Some(format!("{side}: wins")),
        (MeasureId::FinalStrength, side) if metric.side.as_ref() == first => Some(format!("{side}: strength left")),
        (MeasureId::Snowball, side) if metric.side.as_ref() == first => Some(format!("{side}: snowball")),
        (MeasureId::ToPlayForAtHalfway, _) => Some("To play for at halfway".to_owned()),
        _ => None,
    };
    let columns = comparison.base.figures.iter().filter_map(|figure| Some((&figure.metric, heading(&figure.metric)?)));
    let columns = columns.sorted_by_key(|(metric, _)| metric.id != MeasureId::WinShare).collect_vec();
    let mut table = Table::new(["Rules"].into_iter().chain(columns.iter().map(|(_, heading)| &**heading)));
    for results in [&comparison.base].into_iter().chain(comparison.variants.iter().map(|variant| &variant.results)) {
        let figure =
            |metric: &Metric| results.of(metric.side.as_deref(), &metric.id).map(|seen| amount(metric, seen.value));
        let figures = columns.iter().map(|(metric, _)| TableCell::from(figure(metric)));
        table.push([results.scenario.variant().into()].into_iter().chain(figures));
    }
    table
}

pub fn sweep(report: &Report) -> Vec<Option<Passage>> {
    let Some(sweep) = &report.sweep else { return Vec::new() };
    let charts = sweep.charts().into_iter().map(|(name, chart)| Passage::chart(name, Some(chart)));
    paragraphs(sweep.answer()).into_iter().chain(charts).collect()
}

pub fn policies(report: &Report) -> Vec<Option<Passage>> {
    let Some(tournament) = &report.tournament else { return Vec::new() };
    let intro = "A policy is a scripted player, who answers the questions that the rules leave open.";
    let telling = tournament.seats.iter().zip(1..).filter(|(seat, _)| seat.matters()).take(MOST_SEATS);
    let chart = |(seat, number): (&Seat, u32)| {
        Passage::chart(format!("policies-{number}"), Some(policies::chart(tournament, seat)))
    };
    let folds = [
        abouts("What each policy does", report.results.scenario.policies()),
        tables("Every policy against every other", tournament.tables()),
    ];
    let told = paragraphs([intro.to_owned()].into_iter().chain(tournament.answer()).collect());
    told.into_iter().chain(telling.map(chart)).chain(folds).collect()
}

pub fn settings(report: &Report) -> Vec<Option<Passage>> {
    let study = &report.sensitivity;
    if study.swings.is_empty() {
        return Vec::new();
    }
    let intro = format!(
        "{} were varied one at a time, with everything else as written. An assumption goes over its stated range. A rule is \
         switched off, and a number moves by 20 points or by half.",
        capital(&count(study.swings.len() as u64, "setting"))
    );
    let tornado = |measure: usize| {
        let mut chart = sensitivity::tornado(study, measure)?;
        if let Plot::Tornado(plot) = &mut chart.plot {
            plot.rows.truncate(MOST_SWINGS);
        }
        Passage::chart(format!("tornado-{}-{}", measure + 1, slug(&study.metrics[measure].name)), Some(chart))
    };
    [Some(Passage::Text(intro))]
        .into_iter()
        .chain((0..report.featured).map(tornado))
        .chain([notes(sensitivity::left_out(study))])
        .collect()
}

pub fn conclusions(report: &Report) -> Vec<Option<Passage>> {
    let (study, cast, conclusions) =
        (&report.sensitivity, SideLabels::of(&report.results.scenario), report.conclusions());
    let Some(shakiest) = conclusions.iter().max_by_key(|conclusion| conclusion.fails) else { return Vec::new() };
    let intro = format!(
        "The scenario lists {} that no source gives. To see what rests on them, {}, to make {} of {} each.",
        count(study.base.scenario.assumptions().len() as u64, "setting"),
        if study.worlds_are_listed {
            "every combination of their values was played"
        } else {
            "all were drawn afresh from their ranges"
        },
        count(study.worlds.len() as u64, "plausible world"),
        count(study.runs_a_world, "campaign")
    );
    let balance = report.results.balance();
    let words = |conclusion: &Conclusion| claim(&cast, &balance, &conclusion.reading.standard, conclusion.standing);
    let title = match shakiest.fails {
        0 => "No answer is clearly reversed in any of these worlds".to_owned(),
        fails => format!(
            "“{}” is the least sure answer, and is reversed in {} of worlds",
            words(shakiest),
            percent(shakiest.share(fails))
        ),
    };
    let rows =
        conclusions.iter().sorted_by_key(|conclusion| (conclusion.fails, conclusion.unclear)).map(|conclusion| {
            let shares = [conclusion.holds, conclusion.shrinks, conclusion.unclear, conclusion.fails]
                .map(|worlds| conclusion.share(worlds));
            BarRow { label: words(conclusion), values: shares.into(), colour: None }
        });
    let keys = [
        ("holds", Colour::Category(1)),
        ("shrinks below its limit", Colour::Category(3)),
        ("too close to call", Colour::Baseline),
        ("is reversed", Colour::Category(2)),
    ];
    let plot = Bars {
        axis: Axis::new("Share of plausible worlds", AxisUnit::Percent),
        arrangement: Arrangement::Stacked,
        series: keys.map(|(name, colour)| LegendEntry::new(name, colour)).into(),
        rows: rows.collect(),
    };
    let ranges = (0..report.featured).filter_map(|measure| {
        let what = capital(&cast.describe(&study.metrics[measure]));
        Some(sensitivity::together(study, measure)?.replacen("It", &what, 1))
    });
    vec![
        Some(Passage::Text(intro)),
        Passage::text(ranges.map(Some)),
        Passage::chart(
            "conclusions",
            Some(Chart::new(title, "Each sure answer of this report, in every world.", Plot::Bars(plot))),
        ),
    ]
}
