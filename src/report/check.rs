//! What checking a scenario found.

use itertools::Itertools;

use super::Presentation;
use super::table::{Table, TableCell};
use super::wording::{SideLabels, named};
use crate::analysis::Checkup;
use crate::campaign::Scenario;
use crate::prose::{count, listed};
use crate::source::UnreadColumns;

/// A sentence for each roster, of the scenario or a variant, that has columns which play no part.
fn unread_columns(scenario: &Scenario) -> Vec<String> {
    let document = scenario.document();
    let variants = scenario.variants().into_iter().filter_map(|(name, _)| document.with_variant(&name).ok());
    let unread = document.unread_columns().into_iter().chain(variants.flat_map(|varied| varied.unread_columns()));
    let sentence = |UnreadColumns { file, headings }| {
        let (noun, verb) = if headings.len() == 1 { ("column", "is") } else { ("columns", "are") };
        format!("In `{file}`, the {noun} {} {verb} not read.", listed(headings.iter().map(|it| format!("`{it}`"))))
    };
    unread.unique().map(sentence).collect()
}

/// `Blue and Red`, or `Rebels (the 3 gangs) and Crown (Anna and Bob)`.
fn sides(scenario: &Scenario) -> String {
    let cast = SideLabels::of(scenario);
    let members = |team: Option<&String>| {
        cast.roll_call().filter(|(_, side)| side.team.as_ref() == team).map(|(name, _)| name).collect_vec()
    };
    let teams = cast.contestants.iter().filter(|team| team.team.is_some());
    listed(teams.map(|team| format!("{} ({})", team.title, listed(members(Some(&team.name))))).chain(members(None)))
}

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
        let (sides, length) = (sides(scenario), scenario.length_in_words());
        let mut answer = vec![
            format!("The scenario loads and plays: {sides}, over {length}. {examples}"),
            format!("Each {} runs in this order: {}.", scenario.turn_noun(), scenario.turn_order().join(", ")),
        ];
        answer.extend(unread_columns(scenario));
        answer
    }

    fn tables(&self) -> Vec<(String, Table)> {
        let mut examples = Table::new(["Worked example", "Result", "About"]);
        for example in &self.examples {
            let result = if example.failures.is_empty() { "holds" } else { "FAILS" };
            examples.push([&*example.name, result, &example.about].map(TableCell::from));
        }
        let mut assumptions = Table::new(["Assumption", "Why, and its plausible range"]);
        for guess in self.scenario.assumptions() {
            assumptions.push([guess.key, format!("{} ({})", guess.why, guess.range)].map(TableCell::from));
        }
        vec![(String::new(), examples), (String::new(), assumptions)]
    }

    fn notes(&self) -> Vec<String> {
        let files = self.examples.iter().filter_map(|example| example.played_on.as_ref());
        let played_on = |file| {
            let number = files.clone().filter(|&other| other == file).count() as u64;
            let (examples, are) = (count(number, "worked example"), if number == 1 { "is" } else { "are" });
            format!("{examples} {are} played on the rules of `{file}` as written, without the changes laid over them.")
        };
        files.clone().unique().map(played_on).collect()
    }
}
