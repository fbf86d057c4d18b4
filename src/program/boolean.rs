//! Conditions.

use std::ops::{BitAnd, BitOr, Not};

use super::Int;
use super::builder::with;
use super::graph::{Id, Op};
use crate::machine::{Operation, Relation, Width};

/// A yes or no that may differ from run to run. As a number it is 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bool(pub(super) Int);

impl Bool {
    pub const NO: Bool = Bool(Int::ZERO);
    pub const YES: Bool = Bool(Int::ONE);

    pub(super) fn id(self) -> Id {
        self.0.0
    }

    pub fn select(self, yes: impl Into<Int>, no: impl Into<Int>) -> Int {
        let (yes, no) = (yes.into(), no.into());
        Int(with(|builder| builder.select_sharing(self.id(), yes.0, no.0)))
    }

    pub fn either(self, yes: Bool, no: Bool) -> Bool {
        Bool(self.select(yes, no))
    }

    /// Whether `test` holds, worked out only where this does.
    pub fn and_then(self, test: impl FnOnce() -> Bool) -> Bool {
        Bool(super::only_where(self, || test().0))
    }

    pub fn any(conditions: impl IntoIterator<Item = Bool>) -> Bool {
        // Where each is that a small number is above 0, the greatest of those numbers tells.
        let number = |condition: Bool| match with(|builder| builder.graph.op(condition.id()).clone()) {
            Op::Binary(Operation::Compare(Relation::Less), Id::ZERO, number) => Int(number),
            _ => condition.0,
        };
        let narrow = |condition| Some(number(condition)).filter(|number| number.range().width() == Width::I8);
        conditions.into_iter().map(|one| narrow(one).unwrap_or(one.0)).fold(Int::ZERO, Int::max).above(0)
    }

    pub fn all(conditions: impl IntoIterator<Item = Bool>) -> Bool {
        conditions.into_iter().fold(Bool::YES, Bool::bitand)
    }

    pub fn count(conditions: impl IntoIterator<Item = Bool>) -> Int {
        conditions.into_iter().map(Int::from).sum()
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Bool {
        if value { Bool::YES } else { Bool::NO }
    }
}

impl From<Bool> for Int {
    fn from(condition: Bool) -> Int {
        condition.0
    }
}

impl BitAnd for Bool {
    type Output = Bool;

    fn bitand(self, other: Bool) -> Bool {
        Bool(self.0.apply(Operation::And, other))
    }
}

impl BitOr for Bool {
    type Output = Bool;

    fn bitor(self, other: Bool) -> Bool {
        Bool(self.0.apply(Operation::Or, other))
    }
}

impl Not for Bool {
    type Output = Bool;

    fn not(self) -> Bool {
        Bool(Int(with(|builder| builder.not(self.id()))))
    }
}
