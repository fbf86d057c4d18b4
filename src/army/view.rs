//! The campaign as one side, or one of its units, sees it. Rules work out their formulas through a view.

use super::rolling::OpenTable;
use super::{BySlot, Decision, GameWorld, Label, MeasureId, Role, RuleMeasure, Scale, Side, SideId, Unit};
use crate::formula::{Formula, Rolls, Value};
use crate::program::{Bool, Fraction, Int, Who, needed_if, rolling, when};

/// The enemy unit that formulas read as `target.NAME`.
#[derive(Clone, Copy)]
pub enum TargetUnit<'a> {
    /// The one in this slot.
    Slot(usize),
    /// The one whose place in the enemy's line is `aim`. `facing` gives each side the places of its enemy's slots, with 0 for none.
    InLine { aim: Int, facing: &'a BySlot<Int> },
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub world: &'a GameWorld<'a>,
    pub side: &'a Side<'a>,
    pub unit: Option<&'a Unit>,
    /// Whether `unit` only stands for whichever of the enemy's units is in its slot.
    pub is_of_enemy: bool,
    /// The side that formulas read as `enemy`, if one is being weighed that is not yet its opponent.
    pub enemy: Option<SideId>,
    pub target: Option<TargetUnit<'a>>,
    /// Names that only the formula in hand can use, each written in full: `battle.remainder`.
    pub locals: &'a [(&'a str, Value)],
    pub rolls: Rolls<'a>,
    /// The innermost table of actions that may yet be rolled on again.
    pub open_table: Option<&'a OpenTable<'a>>,
    /// Whether actions go untold, because a `say` speaks for them.
    pub is_quiet: bool,
    /// Where the campaign as a whole is acting, and `side` means nothing: whether each side takes part in its rule.
    pub for_campaign: Option<&'a [Bool]>,
    /// Whether it is known how many act here: one side, or the units that it picks.
    pub is_counted: bool,
}

impl<'a> View<'a> {
    pub fn of(self, unit: &'a Unit) -> View<'a> {
        View { unit: Some(unit), is_of_enemy: false, is_counted: false, ..self }
    }

    pub fn against(self, target: TargetUnit<'a>) -> View<'a> {
        View { target: Some(target), ..self }
    }

    pub fn weighing(self, enemy: SideId) -> View<'a> {
        View { enemy: Some(enemy), ..self }
    }

    pub fn knowing(self, locals: &'a [(&'a str, Value)]) -> View<'a> {
        View { locals, ..self }
    }

    /// Each of the side's slots, with the view from it.
    pub fn units(self) -> impl Iterator<Item = (&'a Unit, View<'a>)> + Clone {
        self.side.units.iter().map(move |unit| (unit, self.of(unit)))
    }

    /// Whether a slot holds a unit that counts now: inside a battle, those that stay out of it do not.
    pub fn counts(self, unit: &Unit) -> Bool {
        if self.world.is_in_battle() { unit.is_fielded() } else { unit.is_alive() }
    }

    /// The side's total of something that is 0 for an empty slot.
    pub fn total(self, amount: impl Fn(&Unit) -> Int) -> Int {
        let left_out = |unit: &Unit| unit.stays_out.get() & self.world.is_in_battle().into();
        self.side.units.iter().map(|unit| amount(unit).only_if(!left_out(unit))).sum()
    }

    pub fn who(self) -> &'a Who {
        self.unit.map_or(if self.is_campaign() { &self.world.who } else { &self.side.who }, |unit| &unit.who)
    }

    /// Rolls dice as this unit or side. `purpose` is the key of the setting that they are rolled for.
    pub fn rolling<T>(self, purpose: &str, roll: impl FnOnce() -> T) -> T {
        rolling(purpose, self.who(), roll)
    }

    /// Lets the survey know what a formula is taken for, so that slips in it can be found.
    pub fn meets(self, role: Role, purpose: &str, formula: &Formula) -> View<'a> {
        self.world.survey(|survey| survey.meet(role, purpose, formula));
        self
    }

    pub fn number(self, purpose: &str, formula: &Formula) -> Fraction {
        self.meets(Role::Other, purpose, formula).rolling(purpose, || formula.number(&self))
    }

    pub fn whole(self, purpose: &str, formula: &Formula) -> Int {
        self.meets(Role::Amount(None), purpose, formula).rolling(purpose, || formula.whole(&self))
    }

    /// A whole number that counts no things, and so may as well be below 0.
    pub fn score(self, purpose: &str, formula: &Formula) -> Int {
        self.meets(Role::Other, purpose, formula).rolling(purpose, || formula.whole(&self))
    }

    pub fn test(self, purpose: &str, formula: &Formula) -> Bool {
        self.meets(Role::Other, purpose, formula).rolling(purpose, || formula.truth(&self))
    }

    pub fn share(self, purpose: &str, formula: &Formula) -> Fraction {
        self.meets(Role::Share, purpose, formula).rolling(purpose, || formula.share(&self))
    }

    /// The side's policy's own answer to a question, if it has one.
    pub fn policy_answer(self, decision: &str) -> Option<&'a Formula> {
        self.world.survey(|survey| survey.asked.insert(decision.into()));
        self.side.start.policy.as_ref().filter(|_| !self.is_campaign())?.answers.get(decision)
    }

    pub fn answer(self, decision: &Decision) -> Formula {
        self.policy_answer(decision.name).cloned().unwrap_or_else(|| decision.default_answer())
    }

    /// The policy's answer to a question of yes or no.
    pub fn decides(self, decision: &Decision) -> Bool {
        self.test(decision.name, &self.answer(decision))
    }

    /// The place among `options` of the policy's answer, or of the first if it gives none.
    pub fn picks(self, decision: &str, options: &[String]) -> Int {
        self.policy_answer(decision)
            .map_or(Int::ZERO, |answer| self.rolling(decision, || answer.option(&self, options)))
    }

    /// A rank for each slot, as [`least`](crate::program::least) and [`share_out`](crate::program::share_out) take
    /// them: the unit for which `formula` is highest comes first. That of an empty slot means nothing.
    pub fn ranks(self, purpose: &str, formula: &Formula) -> Vec<Int> {
        self.ranks_among(purpose, formula, |_| Bool::YES)
    }

    /// The same, where only the ranks of some units matter.
    pub fn ranks_among(self, purpose: &str, formula: &Formula, matters: impl Fn(View) -> Bool) -> Vec<Int> {
        let rank = |(unit, view): (&Unit, View)| {
            let mut rank = Int::ZERO.into();
            when(unit.is_alive(), || rank = -needed_if(|| matters(view), || view.number(purpose, formula)));
            rank
        };
        Fraction::ranks(&self.units().map(rank).collect::<Vec<_>>())
    }

    /// A label for one of this side's figures.
    pub fn label(self, id: MeasureId) -> Label {
        Label { side: Some(self.side.id), ..Label::new(id) }
    }

    /// A label for a figure that one section of rules adds.
    pub fn rule_label(self, name: &'static str, words: impl Into<String>, scale: Scale, rule: &'static str) -> Label {
        self.label(RuleMeasure { rule, name }.id()).worded(words).counted_in(scale)
    }
}
