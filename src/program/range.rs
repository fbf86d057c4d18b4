//! The numbers that a value can take.

use crate::machine::{Operation, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    /// No value passes this, so the sum of any two fits in 64 bits.
    pub const LIMIT: i64 = 1_000_000_000_000_000_000;
    pub const ANY: Range = Range::new(-Range::LIMIT, Range::LIMIT);
    pub const BOOL: Range = Range::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Range {
        Range { low, high }
    }

    pub const fn only(value: i64) -> Range {
        Range::new(value, value)
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn covers(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The part inside `bounds`, or the nearest end of `bounds` when there is none.
    pub fn clip(self, bounds: Range) -> Range {
        Range::new(self.low.max(bounds.low).min(bounds.high), self.high.max(bounds.low).min(bounds.high))
    }

    pub(super) fn size(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub(super) fn width(self) -> Width {
        Width::holding(self.low, self.high)
    }

    /// Like [`Range::of`], and sure to be one number if both are.
    pub(super) fn exactly(operation: Operation, a: Range, b: Range) -> Range {
        match (a.constant(), b.constant()) {
            (Some(a), Some(b)) if operation != Operation::Multiply => Range::only(operation.apply(a, b)),
            _ => Range::of(operation, a, b),
        }
    }

    pub fn of(operation: Operation, a: Range, b: Range) -> Range {
        let corners = |apply: Operation, b: Range| {
            let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            corners.map(|(a, b)| Range::only(apply.apply(a, b))).into_iter().reduce(Range::hull).unwrap_or(a)
        };
        match operation {
            Operation::Multiply | Operation::SaturatingMultiply => corners(Operation::SaturatingMultiply, b),
            Operation::Add | Operation::Subtract | Operation::Min | Operation::Max => corners(operation, b),
            Operation::And | Operation::Or | Operation::Divide => corners(operation, b),
            Operation::Compare(_) if a.high < b.low || b.high < a.low => corners(operation, b),
            Operation::Compare(test) if test.holds(0, 1) != test.holds(1, 0) => corners(operation, b),
            Operation::Compare(_) => Range::BOOL,
            Operation::CommonDivisor => Range::new(1, b.high.max(1)),
        }
    }
}

impl From<std::ops::RangeInclusive<i64>> for Range {
    fn from(range: std::ops::RangeInclusive<i64>) -> Range {
        Range::new(*range.start(), *range.end())
    }
}
