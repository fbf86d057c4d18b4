//! Checking the parts of a scenario that it does not play.

use itertools::Itertools;
use rayon::prelude::*;

use super::play::survey;
use super::scenario::Scenario;
use crate::army::{OwnTable, TargetUnit};
use crate::formula::Formula;
use crate::rulebook::SideSummary;
use crate::source::{Error, Node, Span, join_key};

impl Scenario {
    /// Also checks what this scenario does not play: its variants, its other policies, and unused terms and tables.
    pub fn verify(&self) -> Result<(), Error> {
        let played = |policy: &str| self.sides().iter().any(|side| side.policy.as_deref() == Some(policy));
        let seated = |policy: &str| {
            let seat = |side: &SideSummary| {
                self.with_settings(&[(join_key("sides", &side.name) + ".policy", Node::text(policy).to_toml())])
            };
            first_that_works(self.sides().iter().unique_by(|side| side.group.as_ref().unwrap_or(&side.name)).map(seat))
        };
        let (variants, policies) = (self.variants(), self.policies());
        let variants = variants.par_iter().filter(|_| self.is_as_written()).map(|(name, _)| self.with_variant(name));
        let others: Vec<_> = variants
            .chain(policies.par_iter().filter(|(name, _)| !played(name)).map(|(name, _)| seated(name)))
            .collect();
        let used = |name: &str| {
            others.iter().flatten().chain([self]).any(|scenario| scenario.setup().survey.used.contains(name))
        };
        let unused = self
            .unused(used)
            .map(|usage| first_that_works((0..self.setup().starts.len()).map(|side| self.try_out(&usage, side))));
        Error::join(
            others.iter().filter_map(|other| other.as_ref().err().cloned()).chain(unused.filter_map(Result::err)),
        )
    }

    /// For each term, table and choice that nothing uses, an action that would.
    fn unused(&self, used: impl Fn(&str) -> bool) -> impl Iterator<Item = (String, bool)> {
        let library = &self.setup().library;
        let terms = library.terms.names().chain(library.decisions.names()).map(|name| (name, name.to_owned(), false));
        let tables = library.tables.iter().map(|(name, table)| match table {
            OwnTable::Values(_) => (name.as_str(), name.to_string(), false),
            OwnTable::Actions(_) => (name.as_str(), format!("roll({name})"), true),
        });
        let choices = library.choices.names().map(|name| (name, format!("choose({name})"), true));
        terms
            .chain(tables)
            .chain(choices)
            .filter(move |(name, ..)| !used(name))
            .map(|(_, usage, is_action)| (usage, is_action))
    }

    fn try_out(&self, (usage, is_action): &(String, bool), side: usize) -> Result<(), Error> {
        let formula = Formula::parse(usage, Span::default())?;
        let (_, found) = survey(self.setup(), |play| {
            let (_, view) = play
                .campaign
                .world
                .views()
                .nth(side)
                .into_iter()
                .flat_map(|view| view.units())
                .next()
                .expect("every side has a slot");
            let view = view.against(TargetUnit::Slot(0));
            if *is_action { view.take(&formula) } else { drop(formula.value(&view)) }
        });
        if found.iter().any(|problem| problem.is_error) { Err(self.refuse(found)) } else { Ok(()) }
    }
}

/// The first success, or else the first failure.
fn first_that_works<T>(mut attempts: impl Iterator<Item = Result<T, Error>>) -> Result<T, Error> {
    let first = attempts.next().expect("there are at least two sides");
    first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))
}
