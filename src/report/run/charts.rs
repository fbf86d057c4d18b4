//! Charts of one set of results. `None` means that the scenario has nothing of the kind to draw.

use itertools::Itertools;

use super::sentences;
use crate::analysis::{Course, Estimate, HOPELESS, Results};
use crate::army::{MeasureId, Topic};
use crate::campaign::SideSummary;
use crate::prose::{capital, count, percent, thousands};
use crate::report::chart::{
    Arrangement, Axis, AxisUnit, BarRow, Bars, Chart, Colour, CurvePanel, Curves, HistogramPanel, Histograms,
    LegendEntry, PanelSize, Plot, Reference, Series, XValues,
};
use crate::report::wording::{SideLabels, named};
use crate::simulate::Distribution;

pub fn chart(results: &Results, title: &str, shows: &str, plot: Plot) -> Chart {
    let subtitle = format!("{shows}. {}, {}.", named(&results.scenario), count(results.runs, "campaign"));
    Chart::new(title.trim_end_matches('.'), subtitle, plot)
}

/// What a subtitle adds when a chart has room for only a spread of the sides.
pub fn some_of_all(shown: usize, all: usize) -> String {
    if shown < all { format!(", for {shown} of {all} sides from the least to the greatest") } else { String::new() }
}

/// The mean at each turn, with bands of percentiles where they were kept.
pub fn course_series(course: &Course, name: &str, colour: Colour) -> Series {
    let band = |from: usize, to: usize| {
        course
            .points
            .iter()
            .filter_map(|point| point.percentiles)
            .map(|all| (all[from] as f64, all[to] as f64))
            .collect()
    };
    let means = course.points.iter().map(|point| point.mean.value).collect();
    Series { inner: band(1, 3), outer: band(0, 4), ..Series::new(name, colour, means) }
}

/// A line of estimates, with their intervals as its band.
pub fn estimate_series(estimates: &[Option<Estimate>], name: &str, colour: Colour) -> Series {
    let inner = estimates.iter().map(|seen| seen.map_or((f64::NAN, f64::NAN), |seen| (seen.low, seen.high))).collect();
    Series {
        inner,
        ..Series::new(name, colour, estimates.iter().map(|seen| seen.map_or(f64::NAN, |seen| seen.value)).collect())
    }
}

/// Panels over the given turns, with a key for the bands of [`course_series`].
pub fn by_turn(results: &Results, turns: impl Iterator<Item = u32>, panels: Vec<CurvePanel>) -> Curves {
    Curves {
        x_label: capital(results.scenario.turn_noun()),
        x: XValues::Numbers(turns.map(f64::from).collect(), AxisUnit::Plain),
        panels,
        inner_band: "middle half of campaigns".into(),
        outer_band: "9 in 10".into(),
    }
}

pub fn strength_axis(results: &Results) -> Axis {
    Axis::new(format!("{} left", capital(results.scenario.strength_noun())), AxisUnit::Thousands).including(0.0)
}

/// A strip under attrition curves, unless nearly every campaign is fought to the end.
pub fn still_fighting(series: Vec<Series>) -> Option<CurvePanel> {
    let y = Axis::new("Campaigns still being fought", AxisUnit::Percent).including(0.0);
    let some_end_early = series.iter().flat_map(|series| &series.values).any(|&share| share < 0.995);
    some_end_early.then(|| CurvePanel { y, series, size: PanelSize::Strip, ..CurvePanel::default() })
}

/// Each army's strength turn by turn, a panel for each.
pub fn attrition(results: &Results) -> Option<Chart> {
    let cast = SideLabels::of(&results.scenario);
    let courses = cast
        .players()
        .filter_map(|side| Some((side, results.course_of(Some(&side.name), &MeasureId::Hits)?)))
        .collect_vec();
    let size = if courses.len() == 1 { PanelSize::Full } else { PanelSize::Half };
    let panels = courses.iter().map(|(side, course)| CurvePanel {
        title: side.title.clone(),
        y: strength_axis(results),
        series: vec![course_series(course, &side.title, cast.colour(Some(&side.name)))],
        size,
        reference: None,
    });
    let fighting =
        results.course_of(None, &MeasureId::StillFighting).map(|course| course_series(course, "", Colour::Baseline));
    let panels = panels.chain(still_fighting(fighting.into_iter().collect())).collect();
    let plot = by_turn(results, courses.first()?.1.points.iter().map(|point| point.turn), panels);
    let shows =
        format!("Mean strength after each {}; a finished campaign keeps its last", results.scenario.turn_noun());
    Some(chart(results, &sentences::strength_left(results)?, &shows, Plot::Curves(plot)))
}

fn spread(results: &Results, id: &MeasureId, x: Axis, verb: &str, noun: &str) -> Option<Chart> {
    let cast = SideLabels::of(&results.scenario);
    let spreads = results.distributions.iter().filter(|(metric, _)| metric.id == *id);
    let spreads = spreads.filter_map(|(metric, spread)| Some((cast.player(metric)?, spread)));
    let place = |side: &SideSummary| cast.sides.iter().position(|known| known.name == side.name);
    let spreads = spreads.sorted_by_key(|(side, _)| place(side)).collect_vec();
    let total = |spread: &Distribution| spread.0.iter().map(|&(_, runs)| runs as f64).sum::<f64>();
    let panels = spreads.iter().map(|(side, spread)| HistogramPanel {
        name: side.title.clone(),
        colour: cast.colour(Some(&side.name)),
        shares: spread.0.iter().map(|&(value, runs)| (value, runs as f64 / total(spread))).collect(),
    });
    let (side, first) = spreads.first()?;
    let range = [5, 95].map(|percent| thousands(first.percentile(percent) as u64)).into_iter().dedup().join(" to ");
    let title = format!("At least nine times in ten {} {verb} {range} {noun}", cast.in_prose(&side.name));
    let plot = Histograms { x, y_label: "Share of campaigns".into(), panels: panels.collect() };
    Some(chart(results, &title, "How often each result comes up", Plot::Histograms(plot)))
}

pub fn final_hits(results: &Results) -> Option<Chart> {
    let noun = results.scenario.strength_noun();
    spread(
        results,
        &MeasureId::FinalHits,
        Axis::new(format!("{} left at the end", capital(noun)), AxisUnit::Thousands),
        "ends with",
        noun,
    )
}

pub fn battles_won(results: &Results) -> Option<Chart> {
    spread(results, &MeasureId::BattlesWon, Axis::new("Battles won", AxisUnit::Plain), "wins", "battles")
}

/// The last turn that any campaign reached.
pub fn last_turn_played(results: &Results) -> u32 {
    let lengths = results.distributions.iter().find(|(metric, _)| metric.id == MeasureId::TurnsPlayed);
    let longest = lengths.map_or(results.scenario.turns(), |(_, lengths)| lengths.percentile(100) as u32);
    results.scenario.first_turn() + longest - 1
}

/// The chance of winning from behind on points after each turn.
pub fn comebacks(results: &Results) -> Option<Chart> {
    let (noun, turns) = (results.scenario.turn_noun(), results.scenario.first_turn()..=last_turn_played(results));
    let estimates = turns.clone().map(|turn| results.of(None, &MeasureId::Comeback(turn))).collect_vec();
    let (turn, first) = turns.clone().zip(&estimates).find_map(|(turn, seen)| Some((turn, (*seen)?)))?;
    let side = SideLabels::of(&results.scenario).winner_noun("side");
    let panel = CurvePanel {
        y: Axis::new(format!("Campaigns won by a {side} then behind on points"), AxisUnit::Percent).including(0.0),
        series: vec![estimate_series(&estimates, "comebacks", Colour::Category(0))],
        reference: Some(Reference { label: "1 in 20".into(), low: HOPELESS, high: HOPELESS }),
        ..CurvePanel::default()
    };

    let title = format!("When one {side} leads on points after {noun} {turn}, another wins {}", percent(first.value));
    let plot = Curves { inner_band: "95% interval".into(), ..by_turn(results, turns, vec![panel]) };
    let shows = format!("Comebacks after each {noun}");
    (estimates.len() > 1).then(|| chart(results, &format!("{title} of the time"), &shows, Plot::Curves(plot)))
}

/// A bar for each measure of a topic, in its side's colour.
pub fn topic_bars(results: &Results, topic: &Topic, axis: Axis) -> Option<Bars> {
    let cast = SideLabels::of(&results.scenario);
    let rows = results.figures.iter().filter(|figure| figure.metric.topic == *topic).filter_map(|figure| {
        let (side, words) = (figure.metric.side.as_deref(), &figure.metric.words);
        let label = side.map_or_else(|| capital(words), |_| format!("{}: {words}", cast.title(side)));
        Some(BarRow { label, values: vec![figure.estimate?.value], colour: Some(cast.colour(side)) })
    });
    let rows = Some(rows.collect_vec()).filter(|rows| !rows.is_empty())?;
    Some(Bars {
        axis,
        arrangement: Arrangement::Grouped,
        series: vec![LegendEntry::new("", Colour::Category(0))],
        rows,
    })
}

pub fn endings(results: &Results) -> Option<Chart> {
    let plot = topic_bars(results, &Topic::Ending, Axis::new("Share of campaigns", AxisUnit::Percent))?;
    Some(chart(results, &sentences::endings(results)?, "How the campaigns end", Plot::Bars(plot)))
}
