//! Which values reach a target, in words, tables and a chart.

use itertools::Itertools;

use super::chart::{Chart, Reference};
use super::sweep::{charts, plateaus, stretch, table};
use super::table::{Table, TableCell};
use super::wording::{LUCK_ONLY, SideLabels, amount, cell, measured};
use super::{Presentation, sheets};
use crate::analysis::{Candidate, Reach, Tuning};
use crate::prose::listed;

impl Tuning {
    fn verdict(&self) -> String {
        let (dial, metric) = (&self.sweep.dials[0], &self.scanned().metric);
        let wanted = format!(
            "{} to {}",
            SideLabels::of(&self.sweep.scenario).describe(metric),
            self.target.typed.replace("..", "–")
        );
        let gives = |candidate: &Candidate| {
            format!(
                "{} gives {}",
                candidate.value,
                amount(metric, candidate.confirmed.unwrap_or(candidate.scanned).value)
            )
        };
        let Some(nearest) = self.nearest() else {
            return format!("No value of {} gives a figure to bring {wanted}.", dial.key);
        };
        match self.reach {
            Reach::Met => {
                let others = if self.candidates.len() > 1 {
                    format!(" The values that reach it are {}.", self.stretches())
                } else {
                    String::new()
                };
                let again = measured(metric, nearest.confirmed.unwrap_or(nearest.scanned));
                format!(
                    "Set {} to {} to bring {wanted}: on fresh dice it gives {again}.{others}",
                    dial.key, nearest.value
                )
            }
            Reach::Bracketed => format!(
                "No value of {} tried brings {wanted} exactly, but it lies between two: {}. The nearer is {}.",
                dial.key,
                listed(self.candidates.iter().map(gives)),
                nearest.value
            ),
            Reach::Missed => format!(
                "Nothing reaches the target: no value of {} in {} brings {wanted}. At the nearest, {}.",
                dial.key,
                dial.steps,
                gives(nearest)
            ),
        }
    }

    /// The candidates, with neighbours run together.
    fn stretches(&self) -> String {
        let is_candidate = |value: &String| self.candidates.iter().any(|candidate| candidate.value == *value);
        let values = self.sweep.dials[0].steps.values().split(|value| !is_candidate(value));
        values.filter(|neighbours| !neighbours.is_empty()).map(stretch).join("; ")
    }
}

/// What CSV and JSON call the outcome.
pub fn reach(tuning: &Tuning) -> &'static str {
    match tuning.reach {
        Reach::Met => "met",
        Reach::Bracketed => "bracketed",
        Reach::Missed => "missed",
    }
}

impl Presentation for Tuning {
    fn heading(&self) -> String {
        self.sweep.heading()
    }

    fn answer(&self) -> Vec<String> {
        [self.verdict()].into_iter().chain(plateaus(&self.sweep)).collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        let mut table = table(&self.sweep, &[self.scanned()]);
        table.columns.push("on fresh dice".to_owned());
        for row in &mut table.rows {
            let candidate = self.candidates.iter().find(|candidate| row[0] == TableCell::from(&*candidate.value));
            row.extend(candidate.map(|candidate| cell(&self.scanned().metric, candidate.confirmed)));
        }
        vec![(String::new(), table)]
    }

    fn notes(&self) -> Vec<String> {
        vec![format!("The fresh dice are those of seed {}.", self.sweep.seed.wrapping_add(1)), LUCK_ONLY.to_owned()]
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        let target = Reference { label: "target".into(), low: self.target.low, high: self.target.high };
        let title = self.verdict().split(": ").next().unwrap_or_default().to_owned();
        vec![("tune".to_owned(), Chart { title, ..charts::curves(&self.sweep, Some(target)) })]
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        let mut table = Table::new([&*self.sweep.dials[0].key, "side", "metric", "estimate", "low", "high", "target"]);
        for Candidate { value, confirmed, .. } in &self.candidates {
            let names = sheets::names(&self.scanned().metric);
            table.push(
                [&[value.as_str().into()][..], &names, &sheets::interval(*confirmed), &[reach(self).into()]].concat(),
            );
        }
        self.sweep.sheets().into_iter().chain([("tune.csv", table.to_csv())]).collect()
    }
}
