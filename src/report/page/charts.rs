//! The charts of one set of results that only the page draws. `None` means that there is nothing of the kind to draw.

use itertools::Itertools;

use super::claims::claim;
use crate::analysis::{Concern, Course, Figure, Metric, Results};
use crate::army::{Cause, MeasureId, Topic};
use crate::prose::{capital, in_100, percent};
use crate::report::chart::{
    Arrangement, Axis, AxisUnit, BarRow, Bars, Chart, Colour, CurvePanel, LegendEntry, PanelSize, Plot, Series,
};
use crate::report::run::charts::{by_turn, chart, course_series, strength_axis};
use crate::report::wording::SideLabels;

/// A chart shows no more units than this.
const MOST_UNITS: usize = 16;

/// One bar a row, in the row's own colour.
pub fn plain_bars(axis: Axis, rows: impl IntoIterator<Item = (String, f64, Colour)>) -> Plot {
    let rows =
        rows.into_iter().map(|(label, value, colour)| BarRow { label, values: vec![value], colour: Some(colour) });
    let series = vec![LegendEntry::new("", Colour::Category(0))];
    Plot::Bars(Bars { axis, arrangement: Arrangement::Grouped, series, rows: rows.collect() })
}

/// Each player's share of the wins.
pub fn wins(results: &Results) -> Option<Chart> {
    let cast = SideLabels::of(&results.scenario);
    let share = |name: &str| Some(results.of(Some(name), &MeasureId::WinShare)?.value);
    let rows =
        cast.rivals().filter_map(|side| Some((side.title.clone(), share(&side.name)?, cast.colour(Some(&side.name)))));
    let rows = rows.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
    let balance = results.balance();
    let fairness = balance.reading(Concern::Fairness).filter(|_| rows.len() > 1)?;
    let title = fairness.standing().map_or(
        format!("Whether the {}s' chances are fair is too close to call", cast.winner_noun("player")),
        |standing| claim(&cast, &balance, &fairness.standard, standing),
    );
    let plot = plain_bars(Axis::new("Share of the wins", AxisUnit::Percent), rows);
    Some(chart(
        results,
        &title,
        &format!("Campaigns won, with each draw split among its {}s", cast.winner_noun("side")),
        plot,
    ))
}

/// The strength of each arm turn by turn, a panel for each side that has several.
pub fn arms(results: &Results) -> Option<Chart> {
    let cast = SideLabels::of(&results.scenario);
    let courses = results
        .courses
        .iter()
        .filter(|course| course.metric.topic == Topic::Arm && cast.player(&course.metric).is_some());
    let courses = courses.collect_vec();
    let arms = courses.iter().map(|course| &course.metric.words).unique().collect_vec();
    let by_side = courses.chunk_by(|a, b| a.metric.side == b.metric.side).collect_vec();
    let line = |course: &&Course| {
        let colour = Colour::Category(arms.iter().position(|arm| **arm == course.metric.words).unwrap_or(0));
        Series { outer: Vec::new(), ..course_series(course, &course.metric.words, colour) }
    };
    let panels = by_side.iter().map(|own| CurvePanel {
        title: cast.title(own[0].metric.side.as_deref()).into(),
        y: strength_axis(results),
        series: own.iter().map(line).collect(),
        size: if by_side.len() == 1 { PanelSize::Full } else { PanelSize::Half },
        reference: None,
    });
    let kept = courses.iter().filter_map(|course| {
        course.ends().filter(|(start, _)| *start > 0.0).map(|(start, end)| (&course.metric, end / start))
    });
    let (worst, kept) = kept.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let title =
        format!("No arm fares worse than {}, which ends at {} of its strength", cast.describe(worst), percent(kept));
    let plot = by_turn(results, courses.first()?.points.iter().map(|point| point.turn), panels.collect());
    Some(chart(results, &title, "Mean strength of each arm", Plot::Curves(plot)))
}

/// What each side loses over a campaign, by cause. Losses in battle are split into those kept and those regained.
pub fn losses(results: &Results) -> Option<Chart> {
    let cast = SideLabels::of(&results.scenario);
    let is_loss = |figure: &&Figure| {
        figure.metric.topic == Topic::Losses
            && cast.player(&figure.metric).is_some()
            && figure.estimate.is_some_and(|seen| seen.value > 0.0)
    };
    let others = results.figures.iter().filter(is_loss).map(|figure| &figure.metric);
    let others =
        others.filter(|metric| metric.id != MeasureId::LostInBattle).unique_by(|metric| &metric.id).collect_vec();
    let row = |side: &str| {
        let of = |id: &MeasureId| results.of(Some(side), id).map_or(0.0, |seen| seen.value);
        let regained = match results.scenario.has_own_strength() {
            true => of(&MeasureId::GainedFrom(Cause::Rule("recovery"))).min(of(&MeasureId::LostInBattle)),
            false => of(&MeasureId::LostInBattle) * of(&MeasureId::Regained).min(1.0),
        };
        let causes = others.iter().map(|metric| of(&metric.id));
        [of(&MeasureId::LostInBattle) - regained].into_iter().chain(causes).chain([regained]).collect_vec()
    };
    let rows = cast.players().map(|side| BarRow { label: side.title.clone(), values: row(&side.name), colour: None });
    let rows = rows.collect_vec();
    // With a `strength` formula only recovery is set against these losses. What other rules give is among the gains.
    let (kept, unregained) = match results.scenario.has_own_strength() {
        true => ("lost in battle and not recovered", "that recovery does not give back"),
        false => ("lost in battle for good", "that it does not regain"),
    };
    let causes = [kept].into_iter().chain(others.iter().map(|metric| &*metric.words));
    let mut series = causes.zip(0..).map(|(name, place)| LegendEntry::new(name, Colour::Category(place))).collect_vec();
    let armies = cast.players().map(|side| cast.pool(&side.name).map_or(1, |pool| pool.names.len()) as f64);
    let rows_and_armies = rows.iter().zip(armies).collect_vec();
    let total = |cause: usize| rows_and_armies.iter().map(|(row, armies)| row.values[cause] * armies).sum::<f64>();
    let totals = (0..series.len()).map(total).collect_vec();
    let (worst, all) = (totals.iter().position_max_by(|a, b| a.total_cmp(b))?, totals.iter().sum::<f64>());
    let noun = results.scenario.strength_noun();
    let title = match series.len() {
        _ if all == 0.0 => return None,
        1 => format!(
            "On average an army loses {} {noun} in battle {unregained}",
            AxisUnit::Thousands.format(all / cast.player_count as f64, if all < 10.0 { 0.1 } else { 1.0 })
        ),
        _ => format!(
            "Of every 100 {noun} lost in these ways, {} are {}",
            in_100(totals[worst] / all),
            series[worst].name
        ),
    };
    if rows.iter().any(|row| row.values[series.len()] > 0.0) {
        series.push(LegendEntry::new("lost in battle, but recovered", Colour::Baseline));
    }
    let axis =
        Axis::new(format!("{} lost in a campaign", capital(results.scenario.strength_noun())), AxisUnit::Thousands);
    let plot = Bars { axis, arrangement: Arrangement::Stacked, series, rows };
    Some(chart(results, &title, "Mean losses by cause", Plot::Bars(plot)))
}

/// Each unit's chance to survive, or with many units that of those most at risk.
pub fn fates(results: &Results) -> Option<Chart> {
    let cast = SideLabels::of(&results.scenario);
    let fates = results.figures.iter().filter(|figure| !figure.metric.is_detail).filter_map(|figure| {
        let (side, unit) = (figure.metric.side.as_deref(), unit_of(&figure.metric)?);
        let name =
            if cast.players().count() > 1 { format!("{unit} ({})", cast.who(&figure.metric)) } else { unit.into() };
        Some((name, figure.estimate?.value, cast.colour(side)))
    });
    let fates = fates.sorted_by(|a, b| a.1.total_cmp(&b.1)).collect_vec();
    let (unit, chance, _) = fates.first().filter(|(_, chance, _)| *chance < 1.0)?;
    let title = format!("No unit is more at risk than {unit}, which survives {} of campaigns", percent(*chance));
    let shows = match fates.len() {
        ..=MOST_UNITS => "Units still on the roll at the end".to_owned(),
        all => format!("The {MOST_UNITS} units most at risk, of {all}"),
    };
    let axis = Axis::new("Campaigns survived", AxisUnit::Percent).including(1.0);
    Some(chart(results, &title, &shows, plain_bars(axis, fates.into_iter().take(MOST_UNITS))))
}

/// The unit whose survival a measure is.
pub fn unit_of(metric: &Metric) -> Option<&str> {
    if let MeasureId::Survives(unit) = &metric.id { Some(unit) } else { None }
}
