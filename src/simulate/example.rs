//! Plays worked examples on the real engine, with their dice forced.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::campaign::{Cue, Rehearsal, Scenario};
use crate::machine::{Luck, Machine, Processor, Watcher};
use crate::program::{Event, NoteKind};
use crate::source::{Diagnostic, Error, Span};

/// How one worked example went.
#[derive(Clone, Debug)]
pub struct ExampleOutcome {
    /// Its key under `[examples]`.
    pub name: String,
    /// What it shows.
    pub about: String,
    /// Each thing that did not hold, as finished text. It passed if there are none.
    pub failures: Vec<String>,
}

/// Plays every worked example of a scenario.
pub fn play_examples(scenario: &Scenario) -> Result<Vec<ExampleOutcome>, Error> {
    let processor = Processor::chosen().map_err(Error::new)?;
    let play = |rehearsal: Rehearsal| {
        let mut umpire =
            Umpire { rehearsal: &rehearsal, dice: Vec::new(), span: Span::default(), failures: Vec::new() };
        let played = Machine::new(&rehearsal.program.code, processor).play(&Luck::new(0, 0), 1, Some(&mut umpire));
        umpire.put_dice_away();
        umpire.failures.extend(played.err().map(|fault| rehearsal.program.faults[fault.id as usize].clone()));
        let render = |failure: &Diagnostic| rehearsal.scenario.document().sources.render(failure);
        let failures = umpire.failures.iter().unique().map(render).collect();
        ExampleOutcome { name: rehearsal.name, about: rehearsal.about, failures }
    };
    Ok(scenario.rehearsals()?.into_iter().map(play).collect())
}

struct Umpire<'a> {
    rehearsal: &'a Rehearsal,
    /// The faces still to be rolled this turn, by purpose.
    dice: Vec<(&'a str, Span, VecDeque<i64>)>,
    /// The turn being played.
    span: Span,
    failures: Vec<Diagnostic>,
}

impl Umpire<'_> {
    fn put_dice_away(&mut self) {
        for (purpose, span, faces) in self.dice.drain(..).filter(|(.., faces)| !faces.is_empty()) {
            let error = Diagnostic::error(format!("the example did not use all its dice for `{purpose}`")).at(span);
            self.failures.push(error.mend(format!("left over: {}", faces.iter().join(", "))));
        }
    }

    fn roll(&mut self, purpose: &str, who: &str, sides: i64) -> Result<i64, Diagnostic> {
        let given = self.dice.iter_mut().find(|(known, ..)| *known == purpose);
        match given.map(|(_, span, faces)| (*span, faces.pop_front())) {
            Some((_, Some(face))) if (1..=sides).contains(&face) => Ok(face),
            Some((span, Some(face))) => {
                Err(Diagnostic::error(format!("{who} rolls a d{sides}, which has no {face}")).at(span))
            }
            missing => {
                let error =
                    Diagnostic::error(format!("{who} rolls a d{sides} for `{purpose}`, and the example gives no face"));
                let mend = format!("list every face, in order, in `dice.\"{purpose}\" = [...]`");
                Err(error.at(missing.map_or(self.span, |(span, _)| span)).mend(mend))
            }
        }
    }
}

impl Watcher for Umpire<'_> {
    fn lane(&self) -> usize {
        0
    }

    fn see(&mut self, event: u32, values: &[i64]) -> Option<i64> {
        let rehearsal = self.rehearsal;
        let note = match &rehearsal.program.events[event as usize] {
            Event::Roll { .. } if values[1] == 1 => return None,
            Event::Roll { purpose, who } => {
                return self.roll(purpose, &who.name, values[1]).map_err(|failure| self.failures.push(failure)).ok();
            }
            Event::Note(note) if note.kind == NoteKind::Mark && &*note.who.name == Cue::WHO => note,
            Event::Note(_) => return None,
        };
        match &rehearsal.cues[note.who.key as usize] {
            Cue::Dice { faces, span } => {
                self.put_dice_away();
                self.span = *span;
                self.dice = faces
                    .iter()
                    .map(|(purpose, faces)| (purpose.as_str(), faces.span, faces.value.clone().into()))
                    .collect();
            }
            Cue::Miss { what, expected, span } => {
                let found = note.text(values);
                let error = Diagnostic::error(format!("{what}: expected {expected}, but it is {found}")).at(*span);
                self.failures.push(error.mend(format!("the rules give {found}")));
            }
        }
        None
    }
}
