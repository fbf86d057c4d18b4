//! Exact fractions.

use std::ops::{Add, Div, Mul, Neg, Sub};

use num_integer::Integer;
use num_rational::Ratio;

use super::{Bool, ByPoint, Int, Range, check, die};
use crate::machine::Operation;
use crate::source::Diagnostic;

/// A number that may differ from run to run. Its `bottom` is above 0, and is constant unless a divisor varies.
#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    pub top: Int,
    pub bottom: Int,
}

/// A varying bottom that can pass this is put in lowest terms, which is slow, so that it does not overflow.
const LARGE_BOTTOM: i64 = 1 << 30;

/// Divides a number and a bottom by what they have in common, if both are constant.
fn cancel(a: Int, b: Int) -> (Int, Int) {
    if a == b {
        return (Int::ONE, Int::ONE);
    }
    let Some(bottoms) = (b != Int::ONE).then(|| b.settled()).flatten() else { return (a, b) };
    let Some(tops) = a.ranges().numbers() else {
        // It may yet be constant at some points, which matters only where it would then cancel.
        a.ranges().zip(&bottoms, |a, b| a.constant().is_some_and(|a| a.gcd(&b) > 1)).agreed();
        return (a, b);
    };
    let common = tops.zip(&bottoms, |a, b| a.gcd(&b).max(1));
    [tops, bottoms].map(|number| Int::from(number.zip(&common, |number, common| number / common))).into()
}

impl Fraction {
    /// `bottom` must be above 0.
    pub fn new(top: impl Into<Int>, bottom: impl Into<Int>) -> Fraction {
        let (top, bottom) = cancel(top.into(), bottom.into());
        if bottom == Int::ONE || bottom.settled().is_some() {
            return Fraction { top, bottom };
        }
        if top.is_always(0) {
            return top.into();
        }
        if bottom.ranges().map(|bottom| bottom.high <= LARGE_BOTTOM).agreed() {
            return Fraction { top, bottom };
        }
        let common = top.apply(Operation::CommonDivisor, bottom);
        Fraction { top: top.div_floor(common), bottom: bottom.div_floor(common).assume(1..=Range::LIMIT) }
    }

    pub fn constant(self) -> Option<Ratio<i64>> {
        Some(Ratio::new(self.top.constant()?, self.bottom.constant()?.max(1)))
    }

    /// Whether it is the same in every run, whatever it is at each point.
    pub fn is_settled(self) -> bool {
        self.top.settled().is_some() && self.bottom.settled().is_some()
    }

    /// The number itself, if it is sure to be whole.
    pub fn whole(self) -> Option<Int> {
        self.bottom.is_always(1).then_some(self.top)
    }

    /// The two tops over a common bottom, and that bottom.
    fn align(self, other: Fraction) -> (Int, Int, Int) {
        let (mine, theirs) = cancel(self.bottom, other.bottom);
        (self.top * theirs, other.top * mine, self.bottom * theirs)
    }

    /// Whole numbers that compare as the two fractions do.
    pub fn comparable(self, other: Fraction) -> (Int, Int) {
        let (mine, theirs) = cancel(self.bottom, other.bottom);
        (self.top * theirs, other.top * mine)
    }

    pub fn select(condition: Bool, yes: Fraction, no: Fraction) -> Fraction {
        if yes.bottom != no.bottom {
            // Where the condition is foregone, a branch keeps the bottom of its own side, and that sizes a die.
            Int::from(condition).constant();
        }
        if yes.bottom.settled().is_none() || no.bottom.settled().is_none() {
            return Fraction {
                top: condition.select(yes.top, no.top),
                bottom: condition.select(yes.bottom, no.bottom),
            };
        }
        let (yes, no, bottom) = yes.align(no);
        Fraction::new(condition.select(yes, no), bottom)
    }

    pub fn min(self, other: Fraction) -> Fraction {
        let (mine, theirs, bottom) = self.align(other);
        Fraction::new(mine.min(theirs), bottom)
    }

    pub fn max(self, other: Fraction) -> Fraction {
        let (mine, theirs, bottom) = self.align(other);
        Fraction::new(mine.max(theirs), bottom)
    }

    pub fn abs(self) -> Fraction {
        Fraction { top: self.top.abs(), ..self }
    }

    pub fn floor(self) -> Int {
        self.top.div_floor(self.bottom)
    }

    pub fn ceil(self) -> Int {
        self.top.div_ceil(self.bottom)
    }

    /// Halves go up.
    pub fn nearest(self) -> Int {
        (self.top + self.bottom.div_floor(2)).div_floor(self.bottom)
    }

    /// Rounds up with the chance of the part left over.
    pub fn rolled(self) -> Int {
        let left_over = self.top.remainder(self.bottom);
        self.floor() + super::branch(left_over.above(0), || die(self.bottom).at_most(left_over), || Bool::NO)
    }

    /// The sum of fractions whose bottoms may all differ. Where no bottom would hold them all, each is rounded to a
    /// part of under two billionths, which is still exact for any bottom up to 16.
    pub fn total(fractions: &[Fraction]) -> Fraction {
        const PARTS: i64 = 720_720_000;
        let common = fractions.iter().try_fold(1_i64, |common, Fraction { bottom, .. }| {
            let shared = bottom.constant().map_or(1, |bottom| bottom.gcd(&common));
            (common / shared).checked_mul(bottom.most()).filter(|&common| common <= 1 << 20)
        });
        if fractions.len() == 1 || common.is_some() {
            return fractions.iter().copied().sum();
        }
        Fraction::new(fractions.iter().map(|&fraction| (fraction * Int::from(PARTS)).nearest()).sum::<Int>(), PARTS)
    }

    /// Whole numbers that compare exactly as the fractions do. Where a divisor varies, that takes every pair.
    pub fn order(fractions: &[Fraction]) -> Vec<Int> {
        if fractions.iter().all(|fraction| fraction.bottom == fractions[0].bottom) {
            return fractions.iter().map(|fraction| fraction.top).collect();
        }
        let beats = |own: Fraction, other: &Fraction| {
            let (own, other) = own.comparable(*other);
            own.above(other)
        };
        fractions.iter().map(|&own| Bool::count(fractions.iter().map(|other| beats(own, other)))).collect()
    }

    /// Whole numbers in the same order as the fractions, for ranking. Where a divisor varies, fractions less than a
    /// millionth apart may tie.
    pub fn ranks(fractions: &[Fraction]) -> Vec<Int> {
        let multiple = |common: Option<i64>, bottom: i64| {
            (common? / common?.gcd(&bottom)).checked_mul(bottom).filter(|&common| common <= LARGE_BOTTOM)
        };
        let common = fractions.iter().try_fold(ByPoint::Same(Some(1)), |common, fraction| {
            Some(common.zip(&fraction.bottom.settled()?, multiple))
        });
        let scale = common.unwrap_or(ByPoint::Same(None)).map(|common| common.unwrap_or(1_000_000));
        let scale = Fraction::from(Int::from(scale));
        fractions.iter().map(|&fraction| (fraction * scale).floor()).collect()
    }
}

impl From<Int> for Fraction {
    fn from(top: Int) -> Fraction {
        Fraction { top, bottom: Int::ONE }
    }
}

impl From<Ratio<i64>> for Fraction {
    fn from(number: Ratio<i64>) -> Fraction {
        Fraction::new(*number.numer(), *number.denom())
    }
}

impl From<&ByPoint<Ratio<i64>>> for Fraction {
    fn from(numbers: &ByPoint<Ratio<i64>>) -> Fraction {
        Fraction::new(numbers.map(|number| *number.numer()), numbers.map(|number| *number.denom()))
    }
}

impl<T: Into<Fraction>> Add<T> for Fraction {
    type Output = Fraction;

    fn add(self, other: T) -> Fraction {
        let (mine, theirs, bottom) = self.align(other.into());
        Fraction::new(mine + theirs, bottom)
    }
}

impl<T: Into<Fraction>> Sub<T> for Fraction {
    type Output = Fraction;

    fn sub(self, other: T) -> Fraction {
        let (mine, theirs, bottom) = self.align(other.into());
        Fraction::new(mine - theirs, bottom)
    }
}

impl<T: Into<Fraction>> Mul<T> for Fraction {
    type Output = Fraction;

    fn mul(self, other: T) -> Fraction {
        let other = other.into();
        let ((a, b), (c, d)) = (cancel(self.top, other.bottom), cancel(other.top, self.bottom));
        Fraction::new(a * c, b * d)
    }
}

impl<T: Into<Fraction>> Div<T> for Fraction {
    type Output = Fraction;

    /// Dividing by zero in a live lane is a fault.
    fn div(self, other: T) -> Fraction {
        let other = other.into();
        check(other.top.differs_from(0), |span| {
            let mend = "what it divides by came to 0; guard it with `if`, or divide by `max(1, ...)`";
            Diagnostic::error("division by zero").at(span).mend(mend)
        });
        let top = other.top.below(0).select(-other.bottom, other.bottom);
        self.mul(Fraction { top, bottom: other.top.abs().max(1) })
    }
}

impl Neg for Fraction {
    type Output = Fraction;

    fn neg(self) -> Fraction {
        Fraction { top: -self.top, ..self }
    }
}

impl std::iter::Sum for Fraction {
    fn sum<I: Iterator<Item = Fraction>>(fractions: I) -> Fraction {
        let (whole, broken): (Vec<_>, Vec<_>) = fractions.partition(|fraction| fraction.bottom == Int::ONE);
        broken.into_iter().fold(whole.iter().map(|fraction| fraction.top).sum::<Int>().into(), Fraction::add)
    }
}
