//! The charts that the rules ask for.

use super::charts::{by_turn, chart, course_series, still_fighting};
use crate::analysis::Results;
use crate::army::MeasureId;
use crate::report::chart::{Arrangement, Axis, AxisUnit, BarRow, Bars, Chart, Colour, CurvePanel, LegendEntry, Plot};
use crate::rulebook::{Exhibit, SharesRow, Shown};

/// Those that are wanted, each with the name of its file.
pub fn charts(results: &Results, is_wanted: impl Fn(&Shown) -> bool) -> Vec<(&'static str, Option<Chart>)> {
    let exhibits = results.scenario.rules(None).into_iter().filter_map(|(_, rule)| rule.exhibit(results));
    exhibits.filter(|exhibit| is_wanted(&exhibit.shown)).map(|exhibit| (exhibit.name, draw(results, exhibit))).collect()
}

fn draw(results: &Results, Exhibit { title, shows, axis, shown, .. }: Exhibit) -> Option<Chart> {
    let plot = match shown {
        Shown::Shares { series: [expected, found], rows } => {
            let row = |SharesRow { label, shares }| BarRow { label, values: shares.into(), colour: None };
            Plot::Bars(Bars {
                axis: Axis::new(axis, AxisUnit::Percent),
                arrangement: Arrangement::Grouped,
                series: vec![
                    LegendEntry::new(expected, Colour::Baseline),
                    LegendEntry::new(found, Colour::Category(0)),
                ],
                rows: rows.into_iter().map(row).collect(),
            })
        }
        Shown::Course { measure, series, marks } => {
            let course = results.course_of(None, &measure)?;
            let panel = CurvePanel {
                y: Axis::new(axis, AxisUnit::Plain).marking(marks),
                series: vec![course_series(course, series, Colour::Category(2))],
                ..CurvePanel::default()
            };
            let fighting = results.course_of(None, &MeasureId::StillFighting);
            let fighting = fighting.map(|course| course_series(course, "", Colour::Baseline));
            let panels = [panel].into_iter().chain(still_fighting(fighting.into_iter().collect())).collect();
            Plot::Curves(by_turn(results, course.points.iter().map(|point| point.turn), panels))
        }
    };
    Some(chart(results, &title, &shows, plot))
}
