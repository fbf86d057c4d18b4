//! What checking a scenario found.

use itertools::Itertools;

use super::Presentation;
use super::table::{Cell, Table};
use super::wording::{count, listed, named};
use crate::analysis::Checkup;

impl Presentation for Checkup {
    fn heading(&self) -> String {
        let variants = if self.scenario.variants().is_empty() { "" } else { ", as written and under each variant," };
        format!("{}: {}{variants} ran without a fault.", named(&self.scenario), count(self.runs, "campaign"))
    }

    fn answer(&self) -> Vec<String> {
        let failed = self.examples.iter().filter(|example| !example.failures.is_empty()).count();
        let examples = match (failed, self.examples.len()) {
            (0, 0) => "It has no worked examples.".to_owned(),
            (0, 1) => "Its worked example holds.".to_owned(),
            (0, all) => format!("All {all} of its worked examples hold."),
            (failed, all) => format!("But it fails {failed} of {}.", count(all as u64, "worked example")),
        };
        let scenario = &self.scenario;
        let sides = listed(scenario.sides().iter().map(|side| &side.title));
        let length = count(scenario.turns().into(), scenario.turn_noun());
        vec![
            format!("The scenario loads and plays: {sides}, over {length}. {examples}"),
            format!("Each {} runs in this order: {}.", scenario.turn_noun(), scenario.turn_order().join(", ")),
        ]
    }

    fn tables(&self) -> Vec<(String, Table)> {
        let table = |columns: [&str; 3], rows: Vec<[String; 3]>| {
            (
                String::new(),
                Table { rows: rows.into_iter().map(|row| row.map(Cell::from).into()).collect(), ..Table::new(columns) },
            )
        };
        let examples = self.examples.iter().map(|example| {
            [
                example.name.clone(),
                if example.failures.is_empty() { "holds" } else { "FAILS" }.into(),
                example.about.clone(),
            ]
        });
        let assumptions =
            self.scenario.assumptions().into_iter().map(|guess| [guess.key, guess.range.to_string(), guess.why]);
        vec![
            table(["Worked example", "Result", "About"], examples.collect_vec()),
            table(["Assumption", "Plausible range", "Why"], assumptions.collect_vec()),
        ]
    }

    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
