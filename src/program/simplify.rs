//! Records arithmetic in its simplest form, and keeps it from overflowing.

use super::builder::{Builder, Mode};
use super::graph::{Id, Op};
use super::{ByPoint, Range};
use crate::machine::Operation::{self, *};
use crate::machine::Relation::{AtMost, Equal, Less, Unequal};
use crate::source::{Diagnostic, Span};

fn too_large(span: Span) -> Diagnostic {
    let mend = "a number here, or the top or bottom of a fraction, passes 10^18; round it sooner, or cap it with `min`";
    Diagnostic::error("this number grows too large to work out exactly").at(span).mend(mend)
}

impl Builder {
    pub fn binary(&mut self, operation: Operation, a: Id, b: Id) -> Id {
        let (left, right) = (self.graph.range(a), self.graph.range(b));
        let commutes = matches!(operation, Add | Multiply | Min | Max | And | Or | Compare(Equal | Unequal));
        if commutes && (left.constant().is_some(), a) > (right.constant().is_some(), b) {
            return self.binary(operation, b, a);
        }
        match (operation, right.constant()) {
            (Add | Subtract | Or, Some(0)) | (Multiply | Divide | And, Some(1)) => return a,
            (Min | Max | And | Or, _) if a == b => return a,
            (Subtract, _) if a == Id::ZERO => {
                if let Op::Binary(Subtract, Id::ZERO, inner) = *self.graph.op(b) {
                    return inner;
                }
            }
            (Subtract, _) if a == b => return Id::ZERO,
            (Compare(test), _) if a == b => return self.constant(test.holds(0, 0).into()),
            (Min, _) if left.high <= right.low => return a,
            (Min, _) if right.high <= left.low => return b,
            (Max, _) if left.low >= right.high => return a,
            (Max, _) if right.low >= left.high => return b,
            (Multiply, _) if left == Range::BOOL => return self.select(a, b, Id::ZERO),
            (Multiply, _) if right == Range::BOOL => return self.select(b, a, Id::ZERO),
            (Compare(Unequal), Some(0)) | (Compare(Equal), Some(1)) if left == Range::BOOL => return a,
            (Compare(Less), _) if left == Range::only(0) && right == Range::BOOL => return b,
            (And, _) if self.is_part_of(a, b) => return b,
            (And, _) if self.is_part_of(b, a) => return a,
            _ => {}
        }
        let range = Range::exactly(operation, left, right);
        if Range::ANY.covers(range) {
            return self.compute(Op::Binary(operation, a, b), range);
        }
        let operation = if operation == Multiply { SaturatingMultiply } else { operation };
        let value = self.compute(Op::Binary(operation, a, b), range);
        self.require_within(value, Range::ANY, too_large)
    }

    /// Whether the condition `whole` is `part` and something else. One from a block that may have been skipped can
    /// hold anything, so it still needs its mask.
    fn is_part_of(&self, part: Id, whole: Id) -> bool {
        !self.graph.values[whole.index()].is_stale
            && matches!(*self.graph.op(whole), Op::Binary(And, a, b) if a == part || b == part)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.binary(And, a, b)
    }

    pub fn not(&mut self, condition: Id) -> Id {
        match *self.graph.op(condition) {
            Op::Binary(Compare(test), a, b) => {
                let (test, a, b) = test.opposite(a, b);
                self.binary(Compare(test), a, b)
            }
            _ => self.binary(Compare(Equal), condition, Id::ZERO),
        }
    }

    pub fn select(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        if condition == Id::ONE || yes == no {
            return yes;
        }
        if condition == Id::ZERO {
            return no;
        }
        let range = self.graph.range(yes).hull(self.graph.range(no));
        if range == Range::BOOL && no == Id::ZERO {
            return self.and(condition, yes);
        }
        if range == Range::BOOL && yes == Id::ONE {
            return self.binary(Or, condition, no);
        }
        if let Some(step) = self.step_from(no, yes).filter(|&step| self.graph.range(step).width() < range.width()) {
            // Masking what is added is cheaper than choosing between two wider totals.
            let step = self.select(condition, step, Id::ZERO);
            let total = self.binary(Add, no, step);
            return self.narrowed_if_need_be(total, range);
        }
        match *self.graph.op(yes) {
            Op::Select { a: inner, yes, no: otherwise, .. } if otherwise == no => {
                let both = self.and(condition, inner);
                self.select(both, yes, no)
            }
            _ => self.compute(Op::Select { test: Unequal, a: condition, b: Id::ZERO, yes, no }, range),
        }
    }

    /// Like `select`, but where both choices add something to the same die, it chooses only what is added.
    pub fn select_sharing(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        let dice_in = |id: Id| match *self.graph.op(self.graph.root(id)) {
            Op::Binary(Add, a, b) => [id, a, b],
            Op::Binary(Subtract, a, b) if self.graph.range(b).constant().is_some() => [id, a, a],
            _ => [id; 3],
        };
        let is_shared = |id: &Id| matches!(self.graph.op(*id), Op::Die { .. }) && dice_in(no).contains(id);
        let Some(die) = dice_in(yes)
            .into_iter()
            .find(is_shared)
            .filter(|_| yes != no && self.graph.range(condition) == Range::BOOL)
        else {
            return self.select(condition, yes, no);
        };
        let [more_if_yes, more_if_no] = [yes, no].map(|choice| match *self.graph.op(self.graph.root(choice)) {
            Op::Binary(Subtract, _, less) => self.binary(Subtract, Id::ZERO, less),
            _ => self.step_from(die, choice).unwrap_or(Id::ZERO),
        });
        let more = self.select_sharing(condition, more_if_yes, more_if_no);
        let total = self.binary(Add, die, more);
        self.narrowed_if_need_be(total, self.graph.range(yes).hull(self.graph.range(no)))
    }

    /// What was added to `from` to make `to`, if that is how it was made.
    fn step_from(&self, from: Id, to: Id) -> Option<Id> {
        match *self.graph.op(self.graph.root(to)) {
            Op::Binary(Add, a, b) if a == from => Some(b),
            Op::Binary(Add, a, b) if b == from => Some(a),
            _ => None,
        }
    }

    pub fn narrowed_if_need_be(&mut self, value: Id, bounds: Range) -> Id {
        if bounds.covers(self.graph.range(value)) { value } else { self.narrowed(value, bounds) }
    }

    fn is_within(&mut self, value: Id, bounds: Range) -> Id {
        let (low, high) = (self.constant(bounds.low), self.constant(bounds.high));
        let (not_under, not_over) =
            (self.binary(Compare(AtMost), low, value), self.binary(Compare(AtMost), value, high));
        self.and(not_under, not_over)
    }

    fn narrowed(&mut self, value: Id, bounds: Range) -> Id {
        let range = self.graph.range(value).clip(bounds);
        self.compute(Op::Within(value, range), range)
    }

    pub fn require_within(&mut self, value: Id, bounds: Range, fault: impl FnOnce(Span) -> Diagnostic) -> Id {
        if bounds.covers(self.graph.range(value)) {
            return value;
        }
        let ok = self.is_within(value, bounds);
        self.check(ok, fault);
        self.narrowed(value, bounds)
    }

    pub fn assume_within(&mut self, value: Id, bounds: Range) -> Id {
        if self.mode == Mode::Narrated || bounds.covers(self.graph.range(value)) {
            let fault = "musterroll has lost count here; this is a fault in musterroll, not in your rules";
            return self.require_within(value, bounds, |span| Diagnostic::error(fault).at(span));
        }
        self.narrowed(value, bounds)
    }

    /// Rounds down. The divisor is above 0 wherever the lane is live.
    pub fn divide(&mut self, a: Id, b: Id) -> Id {
        let is_fixed = |divisors: &ByPoint<i64>| b != Id::ONE && divisors.values().all(|divisor| divisor > 0);
        let Some(divisors) = self.graph.ranges(b).numbers().filter(is_fixed) else { return self.binary(Divide, a, b) };
        let ranges = self.graph.ranges(a);
        let results =
            ranges.zip(&divisors, |range, by| Range::new(range.low.div_euclid(by), range.high.div_euclid(by)));
        if let Some(numbers) = results.numbers() {
            return self.number(&numbers);
        }
        let result = results.hull();
        if let ByPoint::Same(divisor) = divisors
            && divisor.count_ones() == 1
            && divisor <= ranges.hull().width().largest()
        {
            return self.compute(Op::ShiftRight(a, divisor.trailing_zeros() as u8), result);
        }
        // Lift the dividend to 0 or more, then multiply by a rounded-up reciprocal that is exact over its range.
        let lift = (-result.low).max(0);
        let cases = ranges.zip(&divisors, |range, divisor| (i128::from(range.high), i128::from(divisor)));
        let reciprocal = |divisor: i128, shift: u8| ((1 << shift) + divisor - 1) / divisor;
        let is_exact = |(high, divisor): (i128, i128), shift: u8| {
            let (factor, offset) = (reciprocal(divisor, shift), i128::from(lift) * divisor);
            (factor * divisor - (1 << shift)) * (high + offset) < 1 << shift
                && factor.saturating_mul((high + offset).max(offset)) <= Range::LIMIT.into()
        };
        let Some(shift) = (1..62).find(|&shift| cases.values().all(|case| is_exact(case, shift))) else {
            return self.binary(Divide, a, b);
        };
        let offset = self.number(&divisors.map(|divisor| lift * divisor));
        let factor = self.number(&divisors.map(|divisor| reciprocal(divisor.into(), shift) as i64));
        let (back, lifted) = (self.constant(lift), self.binary(Add, a, offset));
        let product = self.binary(Multiply, lifted, factor);
        let quotient = self.compute(Op::ShiftRight(product, shift), Range::new(result.low + lift, result.high + lift));
        self.binary(Subtract, quotient, back)
    }
}
