//! Rolling again: once, or until the roll will do.

use super::emit::Emitter;
use super::throw::{IT, MOST_READ, Throw};
use super::{Expr, Mistakes, Value};
use crate::program::{Bool, Cell, Flag, Fraction, Int, Range, branch, keyed, repeat_while};
use crate::source::Diagnostic;

/// A roll that will do one time in a hundred needs more tries than this less than once in 10^43.
const MOST_TRIES: u32 = 10_000;

impl Emitter<'_> {
    /// The first roll has the dice that it would have alone, so adding a re-roll leaves the rest of a campaign's luck.
    pub fn reroll(&self, call: &Expr, roll: &Expr, test: &Expr) -> Throw {
        let first = self.throw(roll);
        if !self.tests_it(test) {
            return first;
        }
        let is_rerolled = self.knowing(IT, first.clone(), |inner| inner.truth(test));
        branch(is_rerolled, || keyed(self.stride(call), || self.throw(roll)), || first)
    }

    pub fn reroll_until(&self, call: &Expr, roll: &Expr, test: &Expr) -> Throw {
        if !self.tests_it(test) {
            return self.throw(roll);
        }
        let endless = Diagnostic::error(format!("this was still being re-rolled after {MOST_TRIES} tries"));
        let endless = endless.at(test.span).mend("make sure that some roll passes this test");
        // What is made inside a loop leaves it only in cells, and those must be made before it.
        let cells: Vec<_> = (0..2 * MOST_READ + 3).map(|_| Cell::new(0, Range::ANY)).collect();
        let (is_wanted, mut last) = (Flag::new(true), None);
        let try_once = |_| {
            let throw = self.throw(roll);
            is_wanted.set(!self.knowing(IT, throw.clone(), |inner| inner.truth(test)));
            last = Some(through_cells(throw, &cells, |cell, number| (cell.set(number), number).1));
        };
        repeat_while(&self.place(call).to_string(), MOST_TRIES, Some(endless), |_| is_wanted.get(), try_once);
        let Some(last) = last else { return Throw::new(Mistakes::STAND_IN, Vec::new()) };
        through_cells(last, &cells, |cell, number| cell.get().assume(number.range()))
    }
}

/// Pairs each number of a throw that can vary with a cell, and puts what `pass` gives in its place.
fn through_cells(mut throw: Throw, cells: &[Cell], pass: impl Fn(Cell, Int) -> Int) -> Throw {
    let beyond = throw.dice.split_off(throw.dice.len().min(MOST_READ as usize));
    let has_more = throw.has_more | Bool::any(beyond.into_iter().map(|(is_rolled, _)| is_rolled));
    let number =
        |place: usize, number: Int| if number.settled().is_some() { number } else { pass(cells[place], number) };
    let truth = |place, truth: Bool| number(place, truth.into()).above(0);
    throw.value = match throw.value {
        Value::Number(Fraction { top, bottom }) => Fraction { top: number(0, top), bottom: number(1, bottom) }.into(),
        Value::Truth(holds) => truth(0, holds).into(),
        Value::Word(place, words) => Value::Word(number(0, place), words),
    };
    throw.has_more = truth(2, has_more);
    for (die, place) in throw.dice.iter_mut().zip((3..).step_by(2)) {
        *die = (truth(place, die.0), number(place + 1, die.1));
    }
    throw
}
