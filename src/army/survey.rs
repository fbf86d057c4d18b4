//! What inspecting a scenario finds out, which the programs built for it then rely on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use indexmap::{IndexMap, IndexSet};

use super::ledger::Entry;
use super::{MeasureId, Room, Rounding, SideId};
use crate::formula::Formula;
use crate::program::{Mode, mode};
use crate::source::{Span, Switch, keywords};

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The troops that each side may raise, and the most of them that one action can.
    pub raised: BTreeMap<(SideId, usize), i64>,
    /// The sides whose units may change sides, and the most times that they can do so in a campaign.
    pub leavers: BTreeMap<SideId, i64>,
    /// The troops that may come over to each side, and its slots for them.
    pub turncoats: BTreeMap<(SideId, usize), i64>,
    /// The tracks that a side may `take` from another.
    pub taken: BTreeSet<String>,
    /// The troops that each side may buy, and its room for them.
    pub bought: BTreeMap<(SideId, usize), Room>,
    /// Whether campaigns are being played only to see how much of that room they fill.
    pub is_trial: bool,
    /// The most turns that hits can take to come back.
    pub longest_wait: i64,
    /// The fields that the rules read.
    pub read: BTreeSet<FieldName>,
    /// Those among them that they read of the enemy.
    pub read_of_enemy: BTreeSet<FieldName>,
    /// Whether they read `side.rank`, and `side.attacks`, which are worked out only if they do.
    pub reads_rank: bool,
    pub reads_attacks: bool,
    /// The fields of a unit that its `strength` reads.
    pub read_by_strength: BTreeSet<String>,
    /// The fields that the rules change, and where.
    pub changed: BTreeMap<FieldName, Span>,
    /// The terms, decisions, tables and choices that the rules use.
    pub used: BTreeSet<String>,
    /// The steps of a turn in order, by the names that worked examples use.
    pub steps: IndexMap<String, StepOfTurn>,
    /// The decisions that the rules put to a policy.
    pub asked: IndexSet<String>,
    /// Each town, with its square.
    pub towns: Vec<(String, i64)>,
    /// Every figure of whole campaigns that its programs may give.
    pub measures: IndexSet<MeasureId>,
    /// Each of the designer's formulas that a rule works out, with the key of the first setting that it is met in.
    pub formulas: IndexMap<(Span, Role), (String, Formula)>,
    pub(super) entries: Vec<Entry>,
}

keywords! {
    /// Who has a field.
    pub enum Holder {
        /// Each side.
        Side = "side",
        /// Each unit.
        Unit = "unit",
        /// The campaign as a whole.
        Campaign = "campaign",
    }
}

/// A field of every side or of every unit, such as `unit.morale`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldName {
    pub holder: Holder,
    pub name: String,
}

impl Holder {
    pub fn field(self, name: &str) -> FieldName {
        FieldName { holder: self, name: name.into() }
    }
}

impl fmt::Display for FieldName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.holder, self.name)
    }
}

#[derive(Clone, Debug)]
pub struct StepOfTurn {
    pub words: String,
    /// False if its rule is switched off for every side.
    pub is_played: bool,
}

/// What a rule takes a formula for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A number of things, such as hits, turns or squares, and how any fraction of one is rounded.
    Amount(Option<Rounding>),
    Share,
    Action,
    /// A score, a rank, or a yes or no.
    Other,
}

impl Survey {
    pub fn meet(&mut self, role: Role, key: &str, formula: &Formula) {
        if formula.span.is_placed() {
            self.formulas.entry((formula.span, role)).or_insert_with(|| (key.into(), formula.clone()));
        }
    }
}

/// Whether a part of the rules is to be written: one that is switched off is still inspected.
pub fn is_played<T>(switch: &Switch<T>) -> bool {
    switch.enabled || mode() == Mode::Inspecting
}

/// The settings of a part of the rules, if it [`is_played`].
pub fn played<T>(switch: &Switch<T>) -> Option<&T> {
    switch.settings.as_ref().filter(|_| is_played(switch))
}
