//! Formulas that differ only in their numbers, read as one whose numbers are parameters.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use num_rational::Ratio;

use super::{Expr, Formula, Kind};
use crate::program::ByPoint;
use crate::source::Span;

thread_local! {
    /// What to read in place of the formula written at each span, and whether it has been read.
    static STAND_INS: RefCell<Vec<(Formula, bool)>> = RefCell::default();
}

/// Has `read` take each of `formulas` in place of the text at its span. Says of each whether that text was read as a
/// formula.
pub fn standing_in<T>(formulas: &[Formula], read: impl FnOnce() -> T) -> (T, Vec<bool>) {
    let outer = STAND_INS.replace(formulas.iter().map(|formula| (formula.clone(), false)).collect());
    let result = read();
    (result, STAND_INS.replace(outer).into_iter().map(|(_, was_read)| was_read).collect())
}

pub(super) fn stand_in(text: &str, span: Span) -> Option<Formula> {
    STAND_INS.with_borrow_mut(|formulas| {
        let (formula, was_read) = formulas.iter_mut().find(|(own, _)| own.span == span && *own.text == *text)?;
        *was_read = true;
        Some(formula.clone())
    })
}

impl Formula {
    /// The number that a part is, if it was typed as one and is not implied by a roll such as `d6x10`.
    fn typed_number(&self, part: &Expr) -> Option<Ratio<i64>> {
        let Kind::Number(number) = part.kind else { return None };
        (!self.text[part.range.clone()].contains(char::is_alphabetic)).then_some(number)
    }

    /// Its parts in order, each before those inside it.
    pub fn parts(&self) -> Vec<&Expr> {
        let mut parts = Vec::new();
        self.expr.walk(&mut |part| parts.push(part));
        parts
    }

    /// Its text with a `#` for each number. Formulas with the same pattern differ in nothing else.
    pub fn pattern(&self) -> String {
        let numbers = self.parts().into_iter().filter(|part| self.typed_number(part).is_some()).collect_vec();
        let blank = |(at, letter): (usize, char)| {
            let is_figure = letter.is_ascii_digit() || letter == '.';
            if is_figure && numbers.iter().any(|number| number.range.contains(&at)) { '#' } else { letter }
        };
        self.text.char_indices().map(blank).dedup_by(|&a, &b| a == '#' && b == '#').collect()
    }

    /// This, with a parameter for each number that differs between `points`. They all have its pattern.
    pub fn across(&self, points: &[Formula]) -> Formula {
        let typed = |formula: &Formula| formula.parts().iter().filter_map(|part| formula.typed_number(part)).collect();
        let numbers: Vec<Vec<_>> = points.iter().map(typed).collect();
        let (mut expr, mut next) = (Expr::clone(&self.expr), 0);
        expr.rewrite(&mut |part| {
            if self.typed_number(part).is_some() {
                part.kind = match numbers.iter().map(|numbers| numbers[next]).collect() {
                    ByPoint::Same(number) => Kind::Number(number),
                    numbers => Kind::Parameter(numbers),
                };
                next += 1;
            }
        });
        Formula { expr: Arc::new(expr), ..self.clone() }
    }
}

impl Expr {
    /// Whether this is a bare number that passes a test.
    pub fn is_number(&self, test: impl Fn(Ratio<i64>) -> bool) -> bool {
        match &self.kind {
            Kind::Number(number) => test(*number),
            Kind::Parameter(numbers) => numbers.map(test).agreed(),
            _ => false,
        }
    }

    /// Visits the parts in the order of [`walk`](Self::walk).
    fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        change(self);
        let parts: Vec<&mut Expr> = match &mut self.kind {
            Kind::Number(_) | Kind::Parameter(_) | Kind::Bool(_) | Kind::Name(_) | Kind::Quoted(_) => vec![],
            Kind::Mistake => vec![],
            Kind::Neg(a) | Kind::Not(a) | Kind::Dice { count: a, .. } => vec![a],
            Kind::Binary(_, a, b) | Kind::NameOrDice { name: a, dice: b } | Kind::With { roll: a, body: b, .. } => {
                vec![a, b]
            }
            Kind::If(a, b, c) => vec![a, b, c],
            Kind::Call(_, arguments) => arguments.iter_mut().collect(),
        };
        parts.into_iter().for_each(|part| part.rewrite(change));
    }
}
