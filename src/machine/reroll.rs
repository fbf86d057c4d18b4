//! Rolling some of a batch's dice afresh, and the rest as they fell.

use super::LANES;

/// Added to the key of a die that is rolled afresh.
pub(super) const SALT: u64 = 0xD1B5_4A32_D192_ED03;

/// A kind of die, from 0 to 3. A [`Reroll`] treats all the dice of one bag alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bag(pub u8);

/// Which die a roll is. Its bag has no part in its luck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DieKey {
    pub bits: u64,
    pub bag: Bag,
}

impl DieKey {
    #[must_use]
    #[inline(always)]
    pub fn plus(self, more: u64) -> DieKey {
        DieKey { bits: self.bits.wrapping_add(more), ..self }
    }
}

/// When the dice of a bag are rolled afresh, by how often the outermost loop has gone round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Afresh {
    Never,
    /// While that count is the lane's mark.
    AtMark,
    /// Once it has passed the lane's mark.
    AfterMark,
    Always,
}

/// The lanes in which a die is rolled afresh.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lanes {
    None,
    Some,
    All,
}

/// Which dice of a batch are rolled afresh.
#[derive(Clone)]
pub struct Reroll {
    bags: [Afresh; 4],
    marks: [u16; LANES],
    least: u16,
    greatest: u16,
}

impl Reroll {
    pub fn new(bags: [Afresh; 4], marks: [u16; LANES]) -> Reroll {
        let (least, greatest) = marks.iter().fold((u16::MAX, 0), |(low, high), &mark| (low.min(mark), high.max(mark)));
        Reroll { bags, marks, least, greatest }
    }

    fn of(&self, bag: Bag) -> Afresh {
        self.bags[usize::from(bag.0) % self.bags.len()]
    }

    #[inline(always)]
    pub(super) fn lanes(&self, bag: Bag, count: u16) -> Lanes {
        let (in_any, in_all) = match self.of(bag) {
            Afresh::Never => (false, false),
            Afresh::AtMark => ((self.least..=self.greatest).contains(&count), self.least == self.greatest),
            Afresh::AfterMark => (count > self.least, count > self.greatest),
            Afresh::Always => (true, true),
        };
        match (in_any, in_all) {
            (false, _) => Lanes::None,
            (true, false) => Lanes::Some,
            (true, true) => Lanes::All,
        }
    }

    /// Of a bag that is rolled afresh in [some](Lanes::Some) lanes: 1 for each such lane among the 64 of a chunk.
    #[inline(always)]
    pub(super) fn mask(&self, bag: Bag, count: u16, chunk: usize) -> [u8; 64] {
        let (marks, mut mask) = (&self.marks.as_chunks::<64>().0[chunk], [0; 64]);
        let earliest = if self.of(bag) == Afresh::AtMark { count } else { 0 };
        let latest = if self.of(bag) == Afresh::AtMark { count } else { count.saturating_sub(1) };
        for lane in 0..64 {
            mask[lane] = u8::from((earliest <= marks[lane]) & (marks[lane] <= latest));
        }
        mask
    }
}
