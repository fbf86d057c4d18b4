//! A rule's part in a turn.

use super::Rule;
use crate::army::View;

/// Which sides take a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attendance {
    /// Each that is still in the campaign.
    All,
    /// Each that has a battle this turn.
    WithBattle,
}

/// One step of a turn. The sides that have the rule take it all at once.
pub struct TurnStep<R: Rule + 'static> {
    /// What a worked example calls it.
    pub name: &'static str,
    /// What the trace and the order of the turn call it.
    pub words: &'static str,
    pub attendance: Attendance,
    pub play: for<'a> fn(&R::State<'a>, View<'a>),
    /// Whether a side's settings call for it.
    pub is_wanted: fn(&R::State<'_>) -> bool,
    /// The name and the words under which the strength that it takes or gives is measured, if it is.
    pub account: Option<(&'static str, &'static str)>,
    /// Whether the step records that for itself.
    pub counts_strength_itself: bool,
}

impl<R: Rule> TurnStep<R> {
    /// A step for every side that is still in the campaign.
    pub const fn new(name: &'static str, words: &'static str, play: for<'a> fn(&R::State<'a>, View<'a>)) -> Self {
        TurnStep {
            name,
            words,
            attendance: Attendance::All,
            play,
            is_wanted: |_| true,
            account: None,
            counts_strength_itself: false,
        }
    }

    /// Leaves out the sides that have no battle this turn.
    pub const fn with_battle(self) -> Self {
        TurnStep { attendance: Attendance::WithBattle, ..self }
    }

    /// Leaves out the sides whose settings do not call for it.
    pub const fn only_if(self, is_wanted: fn(&R::State<'_>) -> bool) -> Self {
        TurnStep { is_wanted, ..self }
    }

    /// Has the strength that it takes or gives measured and charted under its name.
    pub const fn accounted(self) -> Self {
        TurnStep { account: Some((self.name, self.words)), ..self }
    }

    /// Says that it records the strength which it takes or gives for itself.
    pub const fn counting_its_own_strength(self) -> Self {
        TurnStep { counts_strength_itself: true, ..self }
    }

    /// Like [`TurnStep::accounted`], under another name.
    pub const fn accounted_as(self, cause: &'static str) -> Self {
        TurnStep { account: Some((cause, cause)), ..self }
    }
}
