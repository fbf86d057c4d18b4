//! Handfuls of dice.

use super::emit::Emitter;
use super::{Die, Expr, Kind, Throw};
use crate::machine::{Operation, mix};
use crate::program::{Bool, Cell, Int, MOST_DICE, Range, die, key_of, keyed, repeat_while, total_of};
use crate::source::Diagnostic;

/// The most dice that `best` and `worst` keep.
const MOST_KEPT: i64 = 100;

/// A d2 explodes more often than this less than once in 10^30.
const MOST_EXPLOSIONS: u32 = 100;

impl Die {
    /// The face, with those of the further rolls if it explodes.
    pub(super) fn roll(self, explodes_on: Option<i64>) -> Int {
        let first = self.face();
        let Some(least) = explodes_on else { return first };
        let [last, total] = [None, explodes_on].map(|explodes_on| Cell::new(first, 1..=self.most(explodes_on)));
        total.will_hold(total.declared());
        let explode = |_| {
            last.set(keyed(key_of("explosion"), || self.face()));
            total.change_by(last.get());
        };
        repeat_while("explosion", MOST_EXPLOSIONS, None, |_| last.get().at_least(least), explode);
        total.get()
    }

    fn most(self, explodes_on: Option<i64>) -> i64 {
        self.highest_face() * explodes_on.map_or(1, |_| i64::from(MOST_EXPLOSIONS) + 1)
    }

    fn face(self) -> Int {
        match self {
            Die::Sided(sides) => die(i64::from(sides)),
            Die::D66 => die(6) * 10 + keyed(mix(66), || die(6)),
            Die::Average => (die(6) + 4).div_floor(2),
        }
    }

    pub(super) fn highest_face(self) -> i64 {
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
    /// The same faces as [`each_die`](Self::each_die) gives, kept to be read one by one.
    pub fn listed_dice(&self, dice: &Expr) -> Option<Throw> {
        let Kind::Dice { count, die, explodes_on } = &dice.kind else { return None };
        let count = self.how_many(count);
        Some(keyed(self.place(dice), || Throw::of_items(self.stride(dice), count, || die.roll(*explodes_on).into())))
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

    pub fn each_die(&self, dice: &Expr, count: Int, roll: impl FnMut(Int) -> Int) -> Int {
        keyed(self.place(dice), || total_of(self.stride(dice), count, roll))
    }

    /// The best, or the worst, `kept` dice of a roll.
    pub fn keep(&self, kept: Int, roll: &Expr, best: bool) -> Throw {
        let refused = |problem| Throw::new(self.refuse(roll, problem), Vec::new());
        // `best(2d6 + 1)` is refused, as its `+ 1` would be lost.
        let has_dice = match &roll.kind {
            Kind::Call(name, _) => ["total", "reroll", "reroll_until"].contains(&name.join(".").as_str()),
            _ => self.rolls.iter().any(|named| roll.word() == Some(named.name)),
        };
        let keeper = match &roll.kind {
            Kind::Dice { count, die, explodes_on } => {
                let count = self.how_many(count);
                Keeper::new(kept.clamp(0, count), Range::new(1, die.most(*explodes_on)), best).inspect(|keeper| {
                    let offer = |nth| (keeper.offer(count.above(nth), die.roll(*explodes_on)), Int::ZERO).1;
                    self.each_die(roll, count, offer);
                })
            }
            _ if has_dice => {
                let dice = self.dice_of(roll, 1);
                let faces = dice.iter().map(|die| die.1.range()).fold(Range::only(1), Range::hull);
                Keeper::new(kept.clamp(0, Bool::count(dice.iter().map(|die| die.0))), faces, best)
                    .inspect(|keeper| dice.iter().for_each(|&(is_rolled, face)| keeper.offer(is_rolled, face)))
            }
            _ => {
                return refused(
                    Diagnostic::error("dice are needed here").mend("write dice such as `4d6`, or the name of a roll"),
                );
            }
        };
        keeper.map_or_else(refused, Keeper::kept)
    }
}

/// The best, or the worst, dice so far.
struct Keeper {
    kept: Int,
    faces: Range,
    best: bool,
    /// Their scores, highest first. The least wanted face scores 1, and a die that is not rolled 0.
    held: Vec<Cell>,
}

impl Keeper {
    fn new(kept: Int, faces: Range, best: bool) -> Result<Keeper, Diagnostic> {
        let too_many = Diagnostic::error("too many dice to keep").mend(format!("the limit is {MOST_KEPT}"));
        if kept.range().low > MOST_KEPT {
            return Err(too_many);
        }
        let kept = kept.require(0..=MOST_KEPT, |span| too_many.at(span));
        let scores = Range::new(0, faces.high - faces.low + 1).clip(Range::ANY);
        let held: Vec<_> = (0..kept.range().high).map(|_| Cell::new(0, scores)).collect();
        held.iter().for_each(|cell| cell.will_hold(scores));
        Ok(Keeper { kept, faces, best, held })
    }

    fn offer(&self, is_rolled: Bool, face: Int) {
        let mut score =
            if self.best { face - (self.faces.low - 1) } else { -face + (self.faces.high + 1) }.only_if(is_rolled);
        for cell in &self.held {
            let before = cell.get();
            cell.set(before.max(score));
            score = before.min(score);
        }
    }

    /// The total of `count` faces, from that of their scores.
    fn faces_of(&self, count: Int, scores: Int) -> Int {
        if self.best { scores + count * (self.faces.low - 1) } else { count * (self.faces.high + 1) - scores }
    }

    fn kept(self) -> Throw {
        let held: Vec<_> =
            self.held.iter().zip(0..).map(|(cell, place)| (self.kept.above(place), cell.get())).collect();
        let total = self.faces_of(self.kept, held.iter().map(|&(is_kept, score)| score.only_if(is_kept)).sum());
        let bounds = self.kept.ranges().map(|kept| Range::of(Operation::Multiply, kept, self.faces).clip(Range::ANY));
        let dice = held.into_iter().map(|(is_kept, score)| (is_kept, self.faces_of(Int::ONE, score)));
        Throw::new(total.assume_by_point(&bounds), dice.collect())
    }
}
