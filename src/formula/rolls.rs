//! Handfuls of dice.

use super::emit::Emitter;
use super::{Die, Expr, Kind, Value};
use crate::machine::mix;
use crate::program::{Cell, Int, MOST_DICE, die, keyed, total_of};
use crate::source::Diagnostic;

/// The most dice that `best` and `worst` keep.
const MOST_KEPT: i64 = 100;

impl Die {
    fn roll(self) -> Int {
        match self {
            Die::Sided(sides) => die(i64::from(sides)),
            Die::D66 => die(6) * 10 + keyed(mix(66), || die(6)),
            Die::Average => (die(6) + 4).div_floor(2),
        }
    }

    fn highest_face(self) -> i64 {
        match self {
            Die::Sided(sides) => sides.into(),
            Die::D66 => 66,
            Die::Average => 5,
        }
    }

    pub(super) fn faces(self) -> Box<dyn Iterator<Item = i64>> {
        match self {
            Die::Sided(sides) => Box::new(1..=sides.into()),
            Die::D66 => Box::new((1..=6).flat_map(|tens| (1..=6).map(move |units| 10 * tens + units))),
            Die::Average => Box::new(2..=5),
        }
    }
}

impl Emitter<'_> {
    pub fn dice(&self, expr: &Expr, count: &Expr, die: Die) -> Int {
        self.each_die(expr, self.how_many(count), |_| die.roll())
    }

    /// The number of dice in a roll.
    pub fn how_many(&self, count: &Expr) -> Int {
        let number = self.whole(count);
        if number.range().low > MOST_DICE {
            self.refuse(
                count,
                Diagnostic::error("too many dice in one roll").mend(format!("the limit is {MOST_DICE}")),
            );
            return Int::ZERO;
        }
        number.max(0)
    }

    fn each_die(&self, dice: &Expr, count: Int, roll: impl FnMut(Int) -> Int) -> Int {
        let place = self.place(dice);
        keyed(place, || total_of(mix(place) | 1, count, roll))
    }

    /// The total of the best, or the worst, `kept` dice of a roll.
    pub fn keep(&self, kept: Int, dice: &Expr, best: bool) -> Value {
        let Kind::Dice { count, die } = &dice.kind else {
            return self.refuse(dice, Diagnostic::error("dice are needed here").mend("write dice, such as `4d6`"));
        };
        let (count, past_top) = (self.how_many(count), die.highest_face() + 1);
        let too_many = Diagnostic::error("too many dice to keep").mend(format!("the limit is {MOST_KEPT}"));
        let kept = kept.clamp(0, count);
        if kept.range().low > MOST_KEPT {
            return self.refuse(dice, too_many);
        }
        let kept = kept.require(0..=MOST_KEPT, |span| too_many.at(span));
        // The highest scores so far, in order. The worst face scores most for `worst`, and a die not rolled scores 0.
        let held: Vec<_> = (0..kept.range().high).map(|_| Cell::new(0, 0..=past_top - 1)).collect();
        held.iter().for_each(|cell| cell.will_hold(cell.declared()));
        self.each_die(dice, count, |nth| {
            let face = die.roll();
            let mut score = if best { face } else { -face + past_top }.only_if(count.above(nth));
            for cell in &held {
                let before = cell.get();
                cell.set(before.max(score));
                score = before.min(score);
            }
            Int::ZERO
        });
        let total: Int = held.iter().zip(0..).map(|(cell, place)| cell.get().only_if(kept.above(place))).sum();
        let total = if best { total } else { kept * past_top - total };
        total.assume(kept.range().low..=kept.range().high * (past_top - 1)).into()
    }
}
