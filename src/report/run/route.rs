//! What a campaign on a route adds to its results. `None` means that it has no route.

use itertools::Itertools;

use super::charts::{by_turn, chart, course_series, still_fighting};
use crate::analysis::{Course, Results};
use crate::army::{Cause, MeasureId};
use crate::report::chart::{Axis, AxisUnit, Chart, Colour, CurvePanel, Plot};
use crate::report::wording::{SideLabels, count, listed, thousands};
use crate::rules::route::{FRONT, SQUARE};
use crate::rules::{rest, supply};

fn front_course(results: &Results) -> Option<&Course> {
    results.course_of(None, &FRONT.id())
}

/// How many battles a campaign has, and how much rest their losers get.
pub fn battles_and_rest(results: &Results) -> Option<String> {
    front_course(results)?;
    let cast = SideLabels::of(&results.scenario);
    let battles = format!("A campaign has {:.1} battles on average.", results.of(None, &MeasureId::Battles)?.value);
    let rests = cast.players().filter_map(|side| {
        let rest = results.of(Some(&side.name), &rest::AFTER_DEFEAT.id())?.value;
        Some(format!("{} rests for {rest:.1} {}s", side.title, results.scenario.turn_noun()))
    });
    let rests = listed(rests);
    Some(if rests.is_empty() { battles } else { format!("{battles} After a defeat {rests}.") })
}

/// What each corps loses in battle and to hunger, and what replacements make good.
pub fn losses_by_cause(results: &Results) -> Option<String> {
    front_course(results)?;
    let (cast, noun) = (SideLabels::of(&results.scenario), results.scenario.strength_noun());
    let told = cast.players().filter_map(|side| {
        let amount = |id| Some(thousands(results.of(Some(&side.name), &id)?.value.round() as u64));
        let battle = amount(MeasureId::LostInBattle)?;
        let hunger =
            amount(MeasureId::LostTo(supply::HUNGER)).map_or(String::new(), |lost| format!(" and {lost} to hunger"));
        let back = [Cause::Rule("replacements"), Cause::Rule("arrivals")]
            .map(|cause| results.of(Some(&side.name), &MeasureId::GainedFrom(cause)));
        let back = back.into_iter().flatten().map(|back| back.value).reduce(|all, more| all + more);
        let back = back.map_or(String::new(), |back| format!(", and is sent {} more", thousands(back.round() as u64)));
        Some(format!("On average {} loses {battle} {noun} in battle{hunger}{back}.", side.title))
    });
    Some({ told }.join(" "))
}

/// How far the point midway between the corps moves on average, and in whose favour.
fn movement(results: &Results) -> Option<String> {
    let sides = results.scenario.sides();
    let ends = |side: usize| {
        let points = &results.course_of(Some(&sides[side].name), &SQUARE.id())?.points;
        Some((points.first()?.mean.value, points.last()?.mean.value))
    };
    let ((first_start, first_end), (second_start, second_end)) = (ends(0)?, ends(1)?);
    let upward = (first_end + second_end - first_start - second_start) / 2.0;
    let gainer = &sides[usize::from((upward > 0.0) != (first_start < second_start))];
    Some(match upward.abs().round() as u64 {
        0 => "On average the front ends where it began".to_owned(),
        squares => format!("On average {} pushes the front {} forward", gainer.title, count(squares, "square")),
    })
}

/// Where the front stands, day by day.
pub fn front(results: &Results) -> Option<Chart> {
    let (scenario, front) = (&results.scenario, front_course(results)?);
    let towns = scenario.towns().iter().map(|(name, square)| (*square as f64, name.clone())).collect();
    let panel = CurvePanel {
        y: Axis::new("Square on the route", AxisUnit::Plain).marking(towns),
        series: vec![course_series(front, "the front, on average", Colour::Category(2))],
        ..CurvePanel::default()
    };
    let fighting =
        results.course_of(None, &MeasureId::StillFighting).map(|course| course_series(course, "", Colour::Baseline));
    let panels = [panel].into_iter().chain(still_fighting(fighting.into_iter().collect())).collect();
    let plot = by_turn(results, front.points.iter().map(|point| point.turn), panels);
    let shows =
        format!("Midway between the corps after each {}; a finished campaign keeps its last", scenario.turn_noun());
    Some(chart(results, &movement(results)?, &shows, Plot::Curves(plot)))
}
