//! Charts of one set of results. `None` means that the scenario has nothing of the kind to draw.

use itertools::Itertools;

use super::sentences;
use crate::analysis::{Course, Estimate, Results};
use crate::army::Topic;
use crate::report::chart::{
    Arrangement, Axis, BarRow, Bars, Chart, Colour, CurvePanel, Curves, Histogram, Histograms, Key, PanelSize, Plot,
    Reference, Series, Unit, XValues,
};
use crate::report::wording::{Cast, capital, count, named, thousands};

pub fn chart(results: &Results, title: &str, shows: &str, plot: Plot) -> Chart {
    let subtitle = format!("{shows}. {}, {}.", named(&results.scenario), count(results.runs, "campaign"));
    Chart::new(title.trim_end_matches('.'), subtitle, plot)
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
        x: XValues::Numbers(turns.map(f64::from).collect(), Unit::Plain),
        panels,
        inner_band: "middle half of campaigns".into(),
        outer_band: "9 in 10".into(),
    }
}

pub fn strength_axis(results: &Results) -> Axis {
    Axis::new(format!("{} left", capital(results.scenario.strength_noun())), Unit::Thousands).including(0.0)
}

/// A strip under attrition curves, unless nearly every campaign is fought to the end.
pub fn still_fighting(series: Vec<Series>) -> Option<CurvePanel> {
    let y = Axis::new("Campaigns still being fought", Unit::Percent).including(0.0);
    let some_end_early = series.iter().flat_map(|series| &series.values).any(|&share| share < 0.995);
    some_end_early.then(|| CurvePanel { y, series, size: PanelSize::Strip, ..CurvePanel::default() })
}

/// Each army's strength turn by turn, a panel for each.
pub fn attrition(results: &Results) -> Option<Chart> {
    let cast = Cast::of(&results.scenario);
    let courses =
        cast.players().filter_map(|side| Some((side, results.course(Some(&side.name), "hits")?))).collect_vec();
    let size = if courses.len() == 1 { PanelSize::Full } else { PanelSize::Half };
    let panels = courses.iter().map(|(side, course)| CurvePanel {
        title: side.title.clone(),
        y: strength_axis(results),
        series: vec![course_series(course, &side.title, cast.colour(Some(&side.name)))],
        size,
        reference: None,
    });
    let fighting = results.course(None, "still_fighting").map(|course| course_series(course, "", Colour::Baseline));
    let panels = panels.chain(still_fighting(fighting.into_iter().collect())).collect();
    let plot = by_turn(results, courses.first()?.1.points.iter().map(|point| point.turn), panels);
    let shows =
        format!("Mean strength after each {}; a finished campaign keeps its last", results.scenario.turn_noun());
    Some(chart(results, &sentences::strength_left(results)?, &shows, Plot::Curves(plot)))
}

fn spread(results: &Results, name: &str, x: Axis, verb: &str, noun: &str) -> Option<Chart> {
    let cast = Cast::of(&results.scenario);
    let spreads =
        cast.players().filter_map(|side| Some((side, results.distribution(Some(&side.name), name)?))).collect_vec();
    let panels = spreads.iter().map(|(side, spread)| Histogram {
        name: side.title.clone(),
        colour: cast.colour(Some(&side.name)),
        shares: spread.0.iter().map(|&(value, runs)| (value, runs as f64 / results.runs as f64)).collect(),
    });
    let (side, first) = spreads.first()?;
    let range = [5, 95].map(|percent| thousands(first.percentile(percent) as u64)).into_iter().dedup().join(" to ");
    let title = format!("Nine times in ten {} {verb} {range} {noun}", side.title);
    let plot = Histograms { x, y_label: "Share of campaigns".into(), panels: panels.collect() };
    Some(chart(results, &title, "How often each result comes up", Plot::Histograms(plot)))
}

pub fn final_hits(results: &Results) -> Option<Chart> {
    let noun = results.scenario.strength_noun();
    spread(
        results,
        "final_hits",
        Axis::new(format!("{} left at the end", capital(noun)), Unit::Thousands),
        "ends with",
        noun,
    )
}

pub fn battles_won(results: &Results) -> Option<Chart> {
    spread(results, "battles_won", Axis::new("Battles won", Unit::Plain), "wins", "battles")
}

/// The chance of winning from behind after each turn, beside the same with no carry-over.
pub fn comebacks(results: &Results) -> Option<Chart> {
    let scenario = &results.scenario;
    let turns = scenario.first_turn()..scenario.first_turn() + scenario.turns();
    let series = |prefix: &str, name: &str, colour| {
        let estimates = turns.clone().map(|turn| results.get(&format!("{prefix}comeback.{turn}"))).collect_vec();
        estimates.iter().any(Option::is_some).then(|| estimate_series(&estimates, name, colour))
    };
    let baseline =
        series("baseline_", "with no carry-over", Colour::Baseline).map(|line| Series { dashed: true, ..line });
    let panel = CurvePanel {
        y: Axis::new("Campaigns won by a side then behind on points", Unit::Percent).including(0.0),
        series: [series("", "as played", Colour::Category(0))?].into_iter().chain(baseline).collect(),
        reference: Some(Reference { label: "1 in 20".into(), low: 0.05, high: 0.05 }),
        ..CurvePanel::default()
    };
    let plot = Curves { inner_band: "95% interval".into(), ..by_turn(results, turns.clone(), vec![panel]) };
    let shows = format!("Comebacks after each {}", scenario.turn_noun());
    let open = || "The side behind on points has a real chance to the end".to_owned();
    let title = sentences::no_return(results).or_else(|| (scenario.turns() > 1).then(open))?;
    Some(chart(results, &title, &shows, Plot::Curves(plot)))
}

/// Printed against effective recovery, by result.
pub fn recovery(results: &Results) -> Option<Chart> {
    let cast = Cast::of(&results.scenario);
    let rows = cast.players().cartesian_product(["winner", "draw", "loser"]).filter_map(|(side, result)| {
        let share = |kind: &str| results.value(Some(&side.name), &format!("{kind}_recovery_{result}"));
        let values = vec![share("printed")?, share("effective")?];
        Some(BarRow { label: format!("{}, {result}", side.title), values, colour: None })
    });
    let rows = Some(rows.collect_vec()).filter(|rows| !rows.is_empty())?;
    let series = vec![Key::new("as printed", Colour::Baseline), Key::new("really regained", Colour::Category(0))];
    let plot = Bars {
        axis: Axis::new("Share of losses regained", Unit::Percent),
        arrangement: Arrangement::Grouped,
        series,
        rows,
    };
    let title = sentences::recovery(results).unwrap_or_else(|| "Armies regain about what the rules print".to_owned());
    Some(chart(results, &title, "Recovery by the result of the battle", Plot::Bars(plot)))
}

/// A bar for each measure of a topic, in its side's colour.
pub fn topic_bars(results: &Results, topic: &Topic, axis: Axis) -> Option<Bars> {
    let cast = Cast::of(&results.scenario);
    let rows = results.figures.iter().filter(|figure| figure.metric.topic == *topic).filter_map(|figure| {
        let (side, words) = (figure.metric.side.as_deref(), &figure.metric.words);
        let label = side.map_or_else(|| capital(words), |_| format!("{}: {words}", cast.title(side)));
        Some(BarRow { label, values: vec![figure.estimate?.value], colour: Some(cast.colour(side)) })
    });
    let rows = Some(rows.collect_vec()).filter(|rows| !rows.is_empty())?;
    Some(Bars { axis, arrangement: Arrangement::Grouped, series: vec![Key::new("", Colour::Category(0))], rows })
}

pub fn endings(results: &Results) -> Option<Chart> {
    let plot = topic_bars(results, &Topic::Ending, Axis::new("Share of campaigns", Unit::Percent))?;
    Some(chart(results, &sentences::endings(results)?, "How the campaigns end", Plot::Bars(plot)))
}
