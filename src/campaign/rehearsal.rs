//! A worked example as a program, with marks in its story where dice are given and numbers expected.

use itertools::Itertools;

use super::Scenario;
use super::build::{self, Plan};
use super::example::Example;
use super::setup::layered;
use crate::program::{Mode, NoteKind, Program, Who, compile, write_note};
use crate::source::{Error, Node, Span, Spanned};

/// What a mark in a rehearsal's story means. The mark's `who.key` is its place in [`Rehearsal::cues`].
#[derive(Clone, Debug)]
pub enum Cue {
    /// A turn begins, with these faces for each purpose.
    Dice { faces: Vec<(String, Spanned<Vec<i64>>)>, span: Span },
    /// An expectation has failed. The mark's text is what was found.
    Miss { what: String, expected: String, span: Span },
}

impl Cue {
    /// The `who.name` of a mark that is a cue.
    pub const WHO: &str = "";
}

/// A worked example, ready to be played.
pub struct Rehearsal {
    pub name: String,
    pub about: String,
    /// The scenario with the example's own changes.
    pub scenario: Scenario,
    pub program: Program,
    pub cues: Vec<Cue>,
}

impl Scenario {
    /// Builds every worked example.
    pub fn rehearsals(&self) -> Result<Vec<Rehearsal>, Error> {
        let examples = self.setup().outline.examples.iter().filter(|(_, example)| example.enabled);
        let built = examples.filter_map(|(name, example)| Some(self.rehearse(name, example.settings.as_ref()?)));
        let (rehearsals, errors): (Vec<_>, Vec<_>) = built.partition_result();
        Error::join(errors.into_iter()).map(|()| rehearsals)
    }

    fn rehearse(&self, name: &str, example: &Example) -> Result<Rehearsal, Error> {
        let mut document = self.document().clone();
        document.root = layered(&document.root, example.given.as_ref().unwrap_or(&Node::empty()))
            .split(&["examples", "assumptions"])
            .1;
        let scenario = Scenario::new(document, self.variant())?;
        let plan = Plan { mode: Mode::Narrated, ..Plan::default() };
        let write = || build::declare(scenario.setup(), plan, |campaign| example.write(campaign));
        let (program, cues) = compile(Mode::Narrated, write).map_err(|errors| scenario.refuse(errors))?;
        Ok(Rehearsal { name: name.into(), about: example.about.clone(), scenario, program, cues })
    }
}

pub fn cue(cues: &mut Vec<Cue>, cue: Cue, text: impl FnOnce() -> String) {
    write_note(NoteKind::Mark, &Who { key: cues.len() as u64, name: Cue::WHO.into() }, text);
    cues.push(cue);
}
