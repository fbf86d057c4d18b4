//! The trait that a rule implements.

use std::fmt::Debug;

use super::{Concern, Exhibit, Judgement, Lever, Outcome, SideFigure};
use crate::army::{Decision, Label, Side, Values, View};
use crate::formula::Formula;
use crate::program::{Int, Range};
use crate::source::{Diagnostic, Problems, Spanned, Switch};

/// A section of a scenario that can be switched off, or overridden for one side. It is implemented by the section's
/// settings. Its key is the name of its file, and a setting is named here without that key.
pub trait Rule: Debug + Send + Sync {
    /// The settings, with whatever the rule keeps track of for one side.
    type State<'a>
    where
        Self: Sized + 'a;

    /// Gives a side what the rule keeps track of, and the names by which formulas read it. That is done even when the
    /// rule is switched off, as other rules may read those names.
    fn declare<'a>(&'a self, side: &mut Side, outset: Outset<Self>) -> Self::State<'a>
    where
        Self: Sized;

    /// The questions that it puts to a policy.
    fn decisions() -> &'static [Decision]
    where
        Self: Sized,
    {
        &[]
    }

    /// The ways in which it ends a campaign.
    fn endings(&self) -> &'static [RuleEnding] {
        &[]
    }

    /// Whether the campaign is built on it, so that trying the campaign without it would tell nothing.
    fn is_frame(&self) -> bool {
        false
    }

    /// Whether it changes what the losses of a battle are counted in.
    fn recounts_losses(&self) -> bool {
        false
    }

    // Checks

    /// Finds mistakes in one side's settings.
    fn check(&self, _problems: &mut Problems) {}

    /// Finds the ways in which the sides' settings do not fit together. With any, the campaign cannot be set up.
    fn check_sides(_sides: &[SideRule<Self>]) -> Vec<Diagnostic>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// Warns of settings that can be played, but can hardly be meant.
    fn doubts(&self, _forecast: &Forecast) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Its tables whose keys are names of the designer's own, among which two that are nearly alike are a slip.
    fn named_tables() -> &'static [&'static str]
    where
        Self: Sized,
    {
        &[]
    }

    /// The entries of those tables that do nothing unless a formula reads them.
    fn idle_entries(&self) -> Vec<String> {
        Vec::new()
    }

    /// What to write for a setting that can never be above 0, where there is better advice than the usual.
    fn if_never_positive(&self, _setting: &str) -> Option<&'static str> {
        None
    }

    // Measures. Those that are counted as the campaign goes on need nothing here: a step adds them to the ledger.

    /// What a side stands at, to be charted turn by turn and measured at the end.
    fn levels(_state: &Self::State<'_>, _view: View) -> Vec<(Label, Int)>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// What the whole campaign stands at, to be charted turn by turn.
    fn shared_levels(_sides: &[&Self::State<'_>]) -> Vec<(Label, Int)>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// Records a side's measures that are taken once the campaign is over.
    fn measure(&self, _view: View) {}

    // Findings and mends

    /// The limits within which one of a player's figures is sound, if the rule sets any. Outside them it is a finding.
    fn judge(&self, _figure: SideFigure) -> Option<Judgement> {
        None
    }

    /// The settings that a designer would reach for to mend a fault. `subject` is the store or the like that it is about.
    fn levers(&self, _concern: Concern, _subject: Option<&str>) -> Vec<Lever> {
        Vec::new()
    }

    /// The setting that a report turns through its range unless it is told otherwise, with that range.
    fn usual_sweep(&self) -> Option<Lever> {
        None
    }

    /// What a sentence calls a setting: `the loser's recovery`.
    fn in_words(&self, _setting: &str) -> Option<String> {
        None
    }

    /// Sentences on what the rule did.
    fn remarks(&self, _results: &dyn Outcome) -> Vec<String> {
        Vec::new()
    }

    /// A chart of what it did, beyond that of its levels.
    fn exhibit(&self, _results: &dyn Outcome) -> Option<Exhibit> {
        None
    }

    /// The terms that its findings use, each with its meaning.
    fn glossary(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }
}

/// What a rule knows as a campaign is set up.
pub struct Outset<'a, R> {
    /// The most turns that are played.
    pub turns: i64,
    pub values: &'a Values<'a>,
    /// The same rule as the side's first enemy has it, or else the side's own.
    pub enemy: &'a R,
    /// False if the rule is switched off.
    pub is_played: bool,
}

/// A side's name, and the rule as that side has it.
pub type SideRule<'a, R> = (&'a Spanned<String>, &'a Switch<R>);

/// What can be told of a campaign without playing it.
pub struct Forecast<'a> {
    /// The most turns that are played.
    pub turns: i64,
    /// The least and the most that a formula can come to, if that is known.
    pub reach: &'a dyn Fn(&Formula) -> Option<Range>,
}

impl Forecast<'_> {
    /// A warning, if a setting is always above the most that makes sense.
    pub fn above(&self, most: i64, setting: &Formula, warning: &str) -> Vec<Diagnostic> {
        let warning = Diagnostic::warning(warning).at(setting.span).mend(format!("write {most} or less"));
        (self.reach)(setting).filter(|reach| reach.low > most).map(|_| warning).into_iter().collect()
    }
}

/// An ending that comes with a rule, written as one of `[endings]` would be.
pub struct RuleEnding {
    pub name: &'static str,
    pub when: &'static str,
    pub winner: &'static str,
    pub about: &'static str,
}
