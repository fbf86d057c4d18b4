//! What can be told of a formula before its dice are rolled and its target is picked.

use super::emit::{DETOUR, Emitter};
use super::{Expr, Formula, Kind, Operator, Scope};
use crate::program::{Bool, branch, deeper};

impl Expr {
    /// Whether it has dice, or uses a table or a term that has.
    fn rolls_dice(&self, scope: &dyn Scope) -> bool {
        let mut rolls = false;
        self.walk_as_meant(scope, &mut |part| {
            let by_name = |name| {
                scope.table(name).is_some()
                    || scope.term(name).and_then(|term| deeper(DETOUR, || term.rolls_dice(scope))) == Some(true)
            };
            rolls |= matches!(&part.kind, Kind::Dice { .. })
                || matches!(&part.kind, Kind::Call(name, _) if name == &["chance"])
                || part.word().is_some_and(by_name);
        });
        rolls
    }

    /// Whether it can be worked out beforehand.
    pub fn is_foreseeable(&self, scope: &dyn Scope) -> bool {
        !self.rolls_dice(scope) && !self.draws_on("target", scope)
    }
}

impl Formula {
    /// Whether it has dice, or uses a table or a term that has.
    pub fn rolls_dice(&self, scope: &dyn Scope) -> bool {
        self.expr.rolls_dice(scope)
    }

    /// False only where this test is sure to fail. It works out no part that the test itself might pass over.
    pub fn may_hold(&self, scope: &dyn Scope) -> Bool {
        self.emit(scope, |emitter, test| emitter.may_hold(test))
    }
}

impl Emitter<'_> {
    fn may_hold(&self, test: &Expr) -> Bool {
        let is_known = |part: &Expr| part.is_foreseeable(self.scope);
        match &test.kind {
            _ if is_known(test) => self.truth(test),
            Kind::Binary(Operator::And, a, b) if is_known(a) => branch(self.truth(a), || self.may_hold(b), || Bool::NO),
            Kind::Binary(Operator::And, a, _) => self.may_hold(a),
            Kind::Binary(Operator::Or, a, b) => branch(self.may_hold(a), || Bool::YES, || self.may_hold(b)),
            Kind::If(which, a, b) if is_known(which) => {
                branch(self.truth(which), || self.may_hold(a), || self.may_hold(b))
            }
            _ => self.in_term(test, |term, test| term.may_hold(test)).flatten().unwrap_or(Bool::YES),
        }
    }
}
