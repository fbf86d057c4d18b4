//! What the work of writing a program goes on, so that one which is too large can say why.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::builder::with;
use crate::source::{Diagnostic, DiagnosticKind, Span};

/// The most operations that writing one program may take.
pub const MOST_WORK: usize = 10_000_000;

/// Work shared among things, of which one is in hand at a time.
#[derive(Default)]
struct Account<T> {
    spent: IndexMap<T, usize, FxBuildHasher>,
    in_hand: T,
    since: usize,
}

impl<T: Eq + std::hash::Hash> Account<T> {
    fn turn_to(&mut self, next: T, work: usize) {
        let spent = work.saturating_sub(std::mem::replace(&mut self.since, work));
        let total = self.spent.entry(std::mem::replace(&mut self.in_hand, next)).or_default();
        *total = total.saturating_add(spent);
    }

    /// What has had more than half of the work, if anything has.
    fn chief(&mut self, work: usize) -> Option<&T>
    where
        T: Default,
    {
        self.turn_to(T::default(), work);
        self.spent.iter().find(|&(_, &spent)| spent > work / 2).map(|(chief, _)| chief)
    }
}

#[derive(Default)]
pub(super) struct Spending {
    formulas: Account<Span>,
    steps: Account<String>,
}

impl Spending {
    pub fn turn_to(&mut self, formula: Span, work: usize) {
        self.formulas.turn_to(formula, work);
    }

    /// The error for too much work. It has a place if one formula took most of it.
    pub fn blame(&mut self, work: usize) -> Diagnostic {
        let step = self.steps.chief(work).filter(|step| !step.is_empty());
        let step = step.map(|step| format!(", most of them in the step `{step}`")).unwrap_or_default();
        let message = format!(
            "the rules are too large to play: they pass the limit of {} million operations{step}",
            MOST_WORK / 1_000_000
        );
        let error = Diagnostic { kind: Some(DiagnosticKind::TooLarge), ..Diagnostic::error(message) };
        error.at(self.formulas.chief(work).copied().unwrap_or_default())
    }
}

/// Puts the work from here on down to the step of this name, or with no name to none.
pub fn work_on(step: &str) {
    with(|builder| builder.spending.steps.turn_to(step.into(), builder.work));
}
