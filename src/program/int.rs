//! Whole numbers.

use std::ops::{Add, Mul, Neg, Sub};

use super::builder::with;
use super::graph::Id;
use super::{Bool, ByPoint, Range};
use crate::machine::{Operation, Relation};
use crate::source::{Diagnostic, Span};

/// A whole number that may differ from run to run. `==` tells whether two handles are the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int(pub(super) Id);

impl Int {
    pub const ZERO: Int = Int(Id::ZERO);
    pub const ONE: Int = Int(Id::ONE);

    /// Bounds that hold at every point. They may size lanes and loops, but must not change what is played or measured.
    pub fn range(self) -> Range {
        with(|builder| builder.graph.range(self.0))
    }

    pub fn ranges(self) -> ByPoint<Range> {
        with(|builder| builder.graph.ranges(self.0))
    }

    /// The top of its range, to shape the program by.
    pub fn most(self) -> i64 {
        self.ranges().map(|range| range.high).agreed()
    }

    /// Its number if that is the same in every run, to shape the program by.
    pub fn constant(self) -> Option<i64> {
        self.ranges().map(Range::constant).agreed()
    }

    /// Its number at each point, if that is the same in every run.
    pub fn settled(self) -> Option<ByPoint<i64>> {
        let ranges = self.ranges();
        ranges.map(|range| range.constant().is_some()).agreed().then(|| ranges.map(|range| range.low))
    }

    /// Whether it is sure to be this number, to shape the program by.
    pub fn is_always(self, number: i64) -> bool {
        self.ranges().map(|range| range == Range::only(number)).agreed()
    }

    /// Whether it may be other than 0 in a live lane, to shape the program by.
    pub fn may_count(self) -> bool {
        let is_reached = with(|builder| builder.is_reached());
        self.ranges().zip(&is_reached, |range, is_reached| is_reached && range != Range::only(0)).agreed()
    }

    pub(super) fn apply(self, operation: Operation, other: impl Into<Int>) -> Int {
        let other = other.into();
        Int(with(|builder| builder.binary(operation, self.0, other.0)))
    }

    fn compare(self, test: Relation, other: impl Into<Int>) -> Bool {
        Bool(self.apply(Operation::Compare(test), other))
    }

    pub fn equals(self, other: impl Into<Int>) -> Bool {
        self.compare(Relation::Equal, other)
    }

    pub fn differs_from(self, other: impl Into<Int>) -> Bool {
        self.compare(Relation::Unequal, other)
    }

    pub fn below(self, other: impl Into<Int>) -> Bool {
        self.compare(Relation::Less, other)
    }

    pub fn at_most(self, other: impl Into<Int>) -> Bool {
        self.compare(Relation::AtMost, other)
    }

    pub fn above(self, other: impl Into<Int>) -> Bool {
        other.into().below(self)
    }

    pub fn at_least(self, other: impl Into<Int>) -> Bool {
        other.into().at_most(self)
    }

    pub fn min(self, other: impl Into<Int>) -> Int {
        self.apply(Operation::Min, other)
    }

    pub fn max(self, other: impl Into<Int>) -> Int {
        self.apply(Operation::Max, other)
    }

    /// Held between two limits; `high` prevails if they cross.
    pub fn clamp(self, low: impl Into<Int>, high: impl Into<Int>) -> Int {
        self.max(low).min(high)
    }

    pub fn abs(self) -> Int {
        self.max(-self).assume(0..=Range::LIMIT)
    }

    /// This number where `condition` holds, and 0 elsewhere.
    pub fn only_if(self, condition: Bool) -> Int {
        condition.select(self, 0)
    }

    /// Divides by a number above 0, rounding down.
    pub fn div_floor(self, divisor: impl Into<Int>) -> Int {
        let divisor = divisor.into();
        Int(with(|builder| builder.divide(self.0, divisor.0)))
    }

    /// Divides by a number above 0, rounding up.
    pub fn div_ceil(self, divisor: impl Into<Int>) -> Int {
        let divisor = divisor.into();
        (self + (divisor - 1)).div_floor(divisor)
    }

    /// What is left after [`Int::div_floor`].
    pub fn remainder(self, divisor: impl Into<Int>) -> Int {
        let divisor = divisor.into();
        let bounds = divisor.ranges().map(|divisor| Range::new(0, (divisor.high - 1).max(0)));
        (self - self.div_floor(divisor) * divisor).assume_by_point(&bounds)
    }

    /// Takes away a part that the caller knows to be from 0 to all of this number.
    pub fn less_part(self, part: Int) -> Int {
        (self - part).assume(0..=self.range().high.max(0))
    }

    /// The same number, which the caller knows to be from 0 to all of `whole`.
    pub fn part_of(self, whole: Int) -> Int {
        self.assume(0..=whole.range().high)
    }

    /// States a range that the caller knows to hold in every live lane. Only a narrated program checks it.
    pub fn assume(self, bounds: impl Into<Range>) -> Int {
        Int(with(|builder| builder.assume_within(self.0, bounds.into())))
    }

    /// [`Int::assume`], for a range that may shrink to one number at some points, so that what rests on it folds there.
    pub fn assume_by_point(self, bounds: &ByPoint<Range>) -> Int {
        let within = self.assume(bounds.hull());
        match bounds {
            ByPoint::Each(each) if each.iter().any(|range| range.constant().is_some()) => {
                within.clamp(bounds.map(|range| range.low), bounds.map(|range| range.high))
            }
            _ => within,
        }
    }

    /// Stops the runs with a fault if the number leaves `bounds` in a live lane.
    pub fn require(self, bounds: impl Into<Range>, fault: impl FnOnce(Span) -> Diagnostic) -> Int {
        Int(with(|builder| builder.require_within(self.0, bounds.into(), fault)))
    }
}

impl From<i64> for Int {
    fn from(value: i64) -> Int {
        Int(with(|builder| builder.constant(value)))
    }
}

impl From<ByPoint<i64>> for Int {
    fn from(numbers: ByPoint<i64>) -> Int {
        Int(with(|builder| builder.number(&numbers)))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $operation:ident),*) => {$(
        impl<T: Into<Int>> $trait<T> for Int {
            type Output = Int;

            fn $method(self, other: T) -> Int {
                self.apply(Operation::$operation, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Subtract, Mul mul Multiply);

impl Neg for Int {
    type Output = Int;

    fn neg(self) -> Int {
        Int::ZERO - self
    }
}
