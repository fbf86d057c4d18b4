//! Handfuls of dice.

use super::emit::Emitter;
use super::{Die, Expr, Kind, Value};
use crate::machine::mix;
use crate::program::{Int, branch, die, keyed, total_of};
use crate::source::Diagnostic;

/// The most dice that `best` and `worst` choose among.
const MOST_TO_CHOOSE_FROM: i64 = 40;

impl Die {
    fn roll(self) -> Int {
        match self {
            Die::Sided(sides) => die(i64::from(sides)),
            Die::D66 => die(6) * 10 + keyed(mix(66), || die(6)),
            Die::Average => (die(6) + 4).div_floor(2),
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
        let (place, count) = (self.place(expr), self.whole(count));
        if count.constant().is_some_and(|count| count > crate::program::MOST_DICE) {
            let mend = format!("the limit is {}", crate::program::MOST_DICE);
            self.refuse(expr, Diagnostic::error("too many dice in one roll").mend(mend));
            return Int::ZERO;
        }
        keyed(place, || total_of(mix(place) | 1, count, |_| die.roll()))
    }

    /// The total of the best, or the worst, `kept` dice of a roll.
    pub fn keep(&self, kept: Int, dice: &Expr, best: bool) -> Value {
        let Kind::Dice { count, die } = &dice.kind else {
            return self.refuse(dice, Diagnostic::error("dice are needed here").mend("write dice, such as `4d6`"));
        };
        let count = self.whole(count).require(i64::MIN..=MOST_TO_CHOOSE_FROM, |span| {
            let mend = format!("the limit is {MOST_TO_CHOOSE_FROM}");
            Diagnostic::error("too many dice to choose among").at(span).mend(mend)
        });
        let (place, sign) = (self.place(dice), if best { 1 } else { -1 });
        // Kept in order, best first. A die that is not rolled sorts last.
        let unrolled = if best { 0 } else { -die.faces().size_hint().1.map_or(66, |faces| (faces as i64).max(66)) };
        let mut ranked: Vec<Int> = Vec::new();
        for number in 0..count.range().high {
            let key = place.wrapping_add((mix(place) | 1).wrapping_mul(number as u64));
            let mut face = branch(count.above(number), || keyed(key, || die.roll()) * sign, || unrolled.into());
            for held in &mut ranked {
                (*held, face) = (face.max(*held), face.min(*held));
            }
            ranked.push(face);
        }
        let wanted = ranked.into_iter().zip(0..).map(|(face, number)| face.only_if(kept.min(count).above(number)));
        (wanted.sum::<Int>() * sign).into()
    }
}
