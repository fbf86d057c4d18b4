//! Charts of what the twins show. `None` means that they show nothing of the kind.

use itertools::Itertools;

use super::charts::{by_turn, chart, estimate_series, some_of_all};
use super::verdicts;
use crate::analysis::{Concern, Results};
use crate::army::MeasureId;
use crate::campaign::SideSummary;
use crate::prose::percent;
use crate::report::chart::{Axis, AxisUnit, Chart, Colour, CurvePanel, Curves, Plot, Reference, XValues};
use crate::report::sides::a_spread_of;
use crate::report::wording::{SideLabels, whole_points};

fn limit(label: &str, level: f64) -> Option<Reference> {
    Some(Reference { label: label.into(), low: level, high: level })
}

/// What winning the first battle is worth in each later one.
pub fn edge(results: &Results) -> Option<Chart> {
    let (cast, balance) = (SideLabels::of(&results.scenario), results.balance());
    let snowball = balance.reading(Concern::Snowball)?;
    let edges = |side: &str| (2..).map_while(|nth| results.of(Some(side), &MeasureId::SnowballIn(nth))).collect_vec();
    let leading = snowball.standard.metric.side.as_deref()?;
    let leading = cast.pool(leading).map_or(leading, |pool| &pool.name);
    // With two sides, each one's edge is the other's too.
    let shown = cast.players().filter(|side| cast.side_count > 2 || side.name == leading);
    let lines = shown.map(|side| (side, edges(&side.name))).filter(|(_, edges)| !edges.is_empty()).collect_vec();
    let lasting =
        |side: &SideSummary| results.of(Some(&side.name), &MeasureId::Snowball).map_or(0.0, |edge| edge.value);
    let (all, lines) = (lines.len(), a_spread_of(lines, |(side, _)| lasting(side)));
    let battles = lines.iter().map(|(_, edges)| edges.len()).max()?;
    let series = lines.iter().map(|(side, edges)| {
        let edges = edges.iter().copied().map(Some).pad_using(battles, |_| None).collect_vec();
        estimate_series(&edges, &side.title, cast.colour(Some(&side.name)))
    });
    let panel = CurvePanel {
        y: Axis::new("Its chance after winning the first, less after losing it", AxisUnit::Points).including(0.0),
        series: series.collect(),
        reference: limit("a snowball, if it lasts", snowball.standard.high),
        ..CurvePanel::default()
    };
    let plot = Curves {
        x_label: "Battle".into(),
        x: XValues::Numbers((2..battles + 2).map(|nth| nth as f64).collect(), AxisUnit::Plain),
        panels: vec![panel],
        inner_band: "95% interval".into(),
        ..Curves::default()
    };
    let (own, side) = (edges(leading), cast.in_prose(leading));
    let [first, last] = [own.first()?, own.last()?].map(|edge| whole_points(edge.value));
    let later = if own.len() > 1 { format!(", and {last} in battle {}", own.len() + 1) } else { String::new() };
    let title = format!("Winning its first battle is worth {first} to {side} in battle 2{later}");
    let shows = [format!("The edge from the first battle, battle by battle{}.", some_of_all(lines.len(), all))]
        .into_iter()
        .chain(verdicts::how_counted(results));
    Some(chart(results, &title, { shows }.join(" ").trim_end_matches('.'), Plot::Curves(plot)))
}

/// How much of the result is still open after each turn.
pub fn to_play_for(results: &Results) -> Option<Chart> {
    let (scenario, balance) = (&results.scenario, results.balance());
    let turns = scenario.first_turn()..=super::charts::last_turn_played(results);
    let left = turns.clone().map(|turn| results.of(None, &MeasureId::ToPlayFor(turn))).collect_vec();
    let first = left.first().copied().flatten().filter(|_| left.len() > 1)?;
    let suspense = balance.reading(Concern::Suspense);
    let panel = CurvePanel {
        y: Axis::new("Share of the result still to play for", AxisUnit::Percent).including(0.0).including(1.0),
        series: vec![estimate_series(&left, "still to play for", Colour::Category(0))],
        reference: suspense.and_then(|reading| limit("too little at halfway", reading.standard.low)),
        ..CurvePanel::default()
    };
    let noun = scenario.turn_noun();
    let title = match suspense {
        Some(_) => verdicts::suspense(results, &balance).split(". ").next()?.to_owned(),
        None => format!("After {noun} {}, {} of the result is still to play for", turns.start(), percent(first.value)),
    };
    let plot = Curves { inner_band: "95% interval".into(), ..by_turn(results, turns, vec![panel]) };
    let shows = format!("After each {noun}: 100% is as open as at the start, and 0 is settled");
    Some(chart(results, &title, &shows, Plot::Curves(plot)))
}
