//! The CSV files that hold one or more sets of results.

use super::table::{Table, TableCell};
use crate::analysis::{Estimate, Metric, NO_SIDE, Results};
use crate::army::MeasureId;

/// The `side` and `metric` cells.
pub fn names(metric: &Metric) -> [TableCell; 2] {
    [metric.side.as_deref().unwrap_or(NO_SIDE).into(), metric.name.as_str().into()]
}

/// Whether a measure has a row. Each of a pool's players has one, and so the pool has none.
pub fn has_row(metric: &Metric) -> bool {
    metric.pool.is_none()
}

/// How a pool's figure is named where it decides a verdict. It is that of every member, and goes by the first.
pub fn as_first_member(metric: &Metric) -> Metric {
    let side = metric.pool.as_ref().map(|pool| pool.names[0].clone()).or(metric.side.clone());
    Metric { side, pool: None, ..metric.clone() }
}

/// The figure, `low` and `high` cells.
pub fn interval(estimate: Option<Estimate>) -> [TableCell; 3] {
    estimate.map_or([TableCell::Blank, TableCell::Blank, TableCell::Blank], |seen| {
        [seen.value, seen.low, seen.high].map(TableCell::Number)
    })
}

/// `summary.csv`, `verdicts.csv`, `attrition.csv`, `outcomes.csv` and `curves.csv`.
pub fn of_results(all: &[&Results]) -> Vec<(&'static str, String)> {
    let spread = ["turn", "mean", "low", "high", "p05", "p25", "p50", "p75", "p95"];
    let mut summary = Table::new(["variant", "side", "metric", "estimate", "low", "high"]);
    let mut verdicts = Table::new(["variant", "question", "answer", "side", "metric", "estimate", "low", "high"]);
    let mut attrition = Table::new([&["variant", "side"][..], &spread, &["still_fighting"]].concat());
    let mut outcomes = Table::new(["variant", "side", "metric", "value", "runs"]);
    let mut curves = Table::new([&["variant", "side", "metric"][..], &spread].concat());
    for results in all {
        let row = |cells: &[&[TableCell]]| [vec![results.scenario.variant().into()], cells.concat()].concat();
        for figure in results.figures.iter().filter(|figure| has_row(&figure.metric)) {
            summary.push(row(&[&names(&figure.metric), &interval(figure.estimate)]));
        }
        for ruling in results.verdicts() {
            let deciding = ruling.reading.map(|own| {
                [&names(&as_first_member(&own.standard.metric))[..], &interval(Some(own.estimate))].concat()
            });
            verdicts.push(row(&[
                &[ruling.question.name().into(), ruling.answer.name().into()],
                &deciding.unwrap_or_default(),
            ]));
        }
        for (metric, distribution) in results.distributions.iter().filter(|(metric, _)| has_row(metric)) {
            for &(value, runs) in &distribution.0 {
                outcomes.push(row(&[&names(metric), &[value.into(), (runs as i64).into()]]));
            }
        }
        let fighting = results.course_of(None, &MeasureId::StillFighting);
        for course in results.courses.iter().filter(|course| has_row(&course.metric)) {
            let names = names(&course.metric);
            for (place, point) in course.points.iter().enumerate() {
                let percentiles = point.percentiles.map_or(Vec::new(), |all| all.map(TableCell::Whole).into());
                let figures = [&[i64::from(point.turn).into()][..], &interval(Some(point.mean)), &percentiles].concat();
                if course.metric.id == MeasureId::Hits {
                    let still = fighting.map(|fighting| fighting.points[place].mean.value);
                    attrition.push(row(&[&names[..1], &figures, &[still.into()]]));
                } else {
                    curves.push(row(&[&names, &figures]));
                }
            }
        }
    }
    let sheets = [
        ("summary.csv", summary),
        ("verdicts.csv", verdicts),
        ("attrition.csv", attrition),
        ("outcomes.csv", outcomes),
        ("curves.csv", curves),
    ];
    sheets.map(|(name, table)| (name, table.to_csv())).into()
}
