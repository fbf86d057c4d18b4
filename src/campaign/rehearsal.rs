//! A worked example as a program, with marks in its story where dice are given and numbers expected.

use itertools::Itertools;

use super::Scenario;
use super::build::{self, Campaign, Plan};
use super::example::{Example, Foresight};
use super::home::Placed;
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
#[derive(Clone)]
pub struct Rehearsal {
    pub name: String,
    pub about: String,
    /// The file whose rules it is played on, if they are not the scenario's.
    pub from: Option<String>,
    /// Those rules with the example's own changes.
    pub scenario: Scenario,
    pub program: Program,
    pub cues: Vec<Cue>,
    /// The purposes of the `[values]` dice that it need not give, as nothing in it reads them.
    pub unread_values: Vec<String>,
    example: Example,
}

impl Scenario {
    /// Builds every worked example.
    pub fn rehearsals(&self) -> Result<Vec<Rehearsal>, Error> {
        let (rehearsals, errors): (Vec<_>, Vec<_>) =
            self.placed_examples()?.into_iter().filter_map(rehearse).partition_result();
        Error::join(errors.into_iter()).map(|()| rehearsals)
    }

    /// Compiles the program that `write` makes of a narrated campaign.
    fn stage<T>(&self, write: impl Fn(Campaign) -> T) -> Result<(Program, T), Error> {
        let plan = Plan { mode: Mode::Narrated, ..Plan::default() };
        compile(Mode::Narrated, || build::declare(self.setup(), plan, &write)).map_err(|errors| self.refuse(errors))
    }
}

fn rehearse(Placed { name, holder, rules, from }: Placed) -> Option<Result<Rehearsal, Error>> {
    let example = holder.example(&name)?.clone();
    let mut document = holder.document().clone();
    let whole = layered(&rules, &document.root.split(&["variants"]).0);
    document.root =
        layered(&whole, example.given.as_ref().unwrap_or(&Node::empty())).split(&["examples", "assumptions"]).1;
    Some(Scenario::new(document, holder.variant()).and_then(|scenario| {
        let (program, (cues, unread_values)) =
            scenario.stage(|campaign| (example.write(campaign, Foresight::Whole), campaign.world.values.unread()))?;
        Ok(Rehearsal { name, about: example.about.clone(), from, scenario, program, cues, unread_values, example })
    }))
}

impl Rehearsal {
    /// The same example with the dice that a trace shows. It takes as long to build as the whole campaign.
    pub fn as_traced(&self) -> Option<Rehearsal> {
        let (program, cues) =
            self.scenario.stage(|campaign| self.example.write(campaign, Foresight::AsInCampaign)).ok()?;
        Some(Rehearsal { program, cues, ..self.clone() })
    }
}

pub fn cue(cues: &mut Vec<Cue>, cue: Cue, text: impl FnOnce() -> String) {
    write_note(NoteKind::Mark, &Who { key: cues.len() as u64, name: Cue::WHO.into() }, text);
    cues.push(cue);
}
