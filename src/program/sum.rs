//! Adding up fractions in a loop.

use super::{Cell, Fraction, Int, Range, total_of, when};
use crate::machine::Operation;

/// A running total, to which the same step adds each time round.
pub struct Sum {
    top: Cell,
    bottom: Cell,
    holds: Holds,
}

enum Holds {
    Nothing,
    /// Fractions that all have this constant bottom. Their tops add up to something in the range.
    Parts(Int, Range),
    Anything,
}

impl Default for Sum {
    fn default() -> Sum {
        Sum { top: Cell::new(0, Range::ANY), bottom: Cell::new(1, 1..=Range::LIMIT), holds: Holds::Nothing }
    }
}

impl Sum {
    /// Adds an item in the live lanes. No more than `most` of the items are other than 0.
    pub fn add(&mut self, item: Fraction, most: i64) {
        if item.bottom.settled().is_some() {
            let bounds = Range::of(Operation::Multiply, item.top.range(), Range::new(0, most)).clip(Range::ANY);
            self.holds = Holds::Parts(item.bottom, bounds);
            self.top.set((self.top.get().assume(bounds) + item.top).assume(bounds));
        } else {
            self.holds = Holds::Anything;
            let Fraction { top, bottom } = self.get() + item;
            self.top.set(top);
            self.bottom.set(bottom);
        }
    }

    pub fn get(&self) -> Fraction {
        match self.holds {
            Holds::Nothing => Int::ZERO.into(),
            Holds::Parts(bottom, bounds) => Fraction { top: self.top.get().assume(bounds), bottom },
            Holds::Anything => Fraction { top: self.top.get(), bottom: self.bottom.get() },
        }
    }
}

/// Like [`total_of`], for items that may be fractions.
pub fn sum_of(stride: u64, count: Int, mut item: impl FnMut() -> Fraction) -> Fraction {
    let (mut bottom, mut uneven) = (Int::ONE, Sum::default());
    let top = total_of(stride, count, |nth| {
        let item = item();
        if item.bottom.settled().is_some() {
            bottom = item.bottom;
            return item.top;
        }
        when(count.above(nth), || uneven.add(item, count.range().high));
        Int::ZERO
    });
    Fraction::new(top, bottom) + uneven.get()
}
