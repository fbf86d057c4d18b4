//! Hands a worked example its dice as it is played, and says what went wrong.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::campaign::{Cue, Rehearsal};
use crate::machine::{Luck, Machine, Processor, Watcher};
use crate::program::{Event, NoteKind};
use crate::source::{Diagnostic, Span, Spanned, closest};

/// Whether an example lists faces for the dice that make no difference, which a trace leaves out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IdleDice {
    LeftOut,
    Listed,
}

/// What went wrong in the first turn that did not hold. What follows from that is not told.
#[derive(Default)]
pub struct ExampleRuling {
    pub failures: Vec<Diagnostic>,
    /// Whether it was the dice that did not fit, in which case the numbers mean nothing.
    pub is_about_dice: bool,
}

pub fn judge(rehearsal: &Rehearsal, idle_dice: IdleDice, processor: Processor) -> ExampleRuling {
    let mut umpire =
        Umpire { rehearsal, idle_dice, dice: Vec::new(), span: Span::default(), misses: Vec::new(), ruling: None };
    // Values are rolled before the first turn begins, with that turn's dice.
    rehearsal.cues.first().into_iter().for_each(|first| umpire.hand_out(first));
    let played = Machine::new(&rehearsal.program.code, processor).play(&Luck::new(0, 0), 1, Some(&mut umpire));
    match played {
        Ok(()) => umpire.end_turn(),
        Err(fault) => umpire.rule(vec![rehearsal.program.faults[fault.id as usize].clone()], false),
    }
    umpire.ruling.unwrap_or_default()
}

struct Umpire<'a> {
    rehearsal: &'a Rehearsal,
    idle_dice: IdleDice,
    /// The faces still to be rolled this turn, by purpose.
    dice: Vec<(&'a str, Spanned<VecDeque<i64>>)>,
    /// The turn being played.
    span: Span,
    misses: Vec<Diagnostic>,
    ruling: Option<ExampleRuling>,
}

impl<'a> Umpire<'a> {
    fn rule(&mut self, failures: Vec<Diagnostic>, is_about_dice: bool) {
        if !failures.is_empty() {
            self.ruling.get_or_insert(ExampleRuling { failures, is_about_dice });
        }
    }

    fn hand_out(&mut self, cue: &'a Cue) {
        let Cue::Dice { faces, span } = cue else { return };
        let queue = |faces: &Spanned<Vec<i64>>| Spanned { value: faces.value.clone().into(), span: faces.span };
        self.dice = faces.iter().map(|(purpose, faces)| (purpose.as_str(), queue(faces))).collect();
        self.span = *span;
    }

    fn end_turn(&mut self) {
        let left_over = self.dice.iter().filter(|(_, faces)| !faces.is_empty()).map(|(purpose, faces)| {
            let error = Diagnostic::error(format!("the example did not use all its dice for `{purpose}`"));
            error.at(faces.span).mend(format!("left over: {}", faces.iter().join(", ")))
        });
        self.rule(left_over.collect(), true);
        let misses = std::mem::take(&mut self.misses);
        self.rule(misses, false);
    }

    fn lists_idle(&self, purpose: &str) -> bool {
        self.idle_dice == IdleDice::Listed && self.dice.iter().any(|(known, _)| *known == purpose)
    }

    /// `None` for a die that may fall as it will.
    fn roll(&mut self, purpose: &str, who: &str, sides: i64) -> Result<Option<i64>, Diagnostic> {
        let given = self.dice.iter_mut().find(|(known, _)| *known == purpose);
        let span = match given.map(|(_, faces)| (faces.span, faces.value.pop_front())) {
            Some((_, Some(face))) if (1..=sides).contains(&face) => return Ok(Some(face)),
            Some((span, Some(face))) => {
                let error = Diagnostic::error(format!("{who} rolls a d{sides}, which has no {face}")).at(span);
                return Err(error.mend("give each die's own face, in the order that `trace` shows them"));
            }
            Some((span, None)) => span,
            None if self.rehearsal.unread_values.iter().any(|unread| unread == purpose) => return Ok(None),
            None => self.span,
        };
        let error = Diagnostic::error(format!("{who} rolls a d{sides} for `{purpose}`, and the example gives no face"));
        Err(match self.misnamed(purpose).filter(|_| span == self.span) {
            Some((key, span)) => error.at(span).mend(format!("nothing rolls for `{key}`; did you mean `{purpose}`?")),
            None => error.at(span).mend(format!("list every face, in order, in `dice.\"{purpose}\" = [...]`")),
        })
    }

    /// A key of this turn's dice for which nothing ever rolls, and which is near to `purpose`.
    fn misnamed(&self, purpose: &str) -> Option<(&'a str, Span)> {
        let is_rolled = |key: &str| {
            self.rehearsal
                .program
                .events
                .iter()
                .any(|event| matches!(event, Event::Roll { purpose, .. } if **purpose == *key))
        };
        let is_near =
            |key: &str| closest(purpose, [key]).is_some() || purpose.split('.').any(|part| key.ends_with(part));
        self.dice.iter().map(|(key, faces)| (*key, faces.span)).find(|(key, _)| is_near(key) && !is_rolled(key))
    }
}

impl Watcher for Umpire<'_> {
    fn lane(&self) -> usize {
        0
    }

    fn see(&mut self, event: u32, values: &[i64]) -> Option<i64> {
        let rehearsal = self.rehearsal;
        let note = match &rehearsal.program.events[event as usize] {
            Event::Roll { purpose, .. } if values[1] == 1 || values[2] == 0 && !self.lists_idle(purpose) => {
                return None;
            }
            Event::Roll { purpose, who } => {
                return self
                    .roll(purpose, &who.name, values[1])
                    .map_err(|failure| self.rule(vec![failure], true))
                    .ok()?;
            }
            Event::Note(note) if note.kind == NoteKind::Mark && &*note.who.name == Cue::WHO => note,
            Event::Note(_) => return None,
        };
        match &rehearsal.cues[note.who.key as usize] {
            Cue::Dice { .. } if note.who.key == 0 => {}
            next_turn @ Cue::Dice { .. } => {
                self.end_turn();
                self.hand_out(next_turn);
            }
            Cue::Miss { what, expected, span } => {
                let found = note.text(values);
                let error = Diagnostic::error(format!("{what}: expected {expected}, but it is {found}")).at(*span);
                self.misses.push(error.mend(format!("the rules give {found}")));
            }
        }
        None
    }
}
