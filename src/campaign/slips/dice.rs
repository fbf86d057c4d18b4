//! Dice that are rolled more or less often than they seem to be.

use num_rational::Ratio;

use super::written::{Written, number_of_dice, text};
use crate::formula::{Expr, Formula, Kind, Operator};
use crate::source::{Diagnostic, Problems};

pub fn find<'a>(formulas: impl Iterator<Item = &'a Written>, problems: &mut Problems) {
    for Written { formula, .. } in formulas {
        let mut first = None;
        formula.expr.walk(&mut |part| {
            let found =
                || rolled_again(formula, part).or_else(|| summed(formula, part)).or_else(|| kept(formula, part));
            first = first.take().or_else(found);
        });
        first.into_iter().for_each(|warning| problems.push(warning));
    }
}

/// Plain dice against a number, as in `2d6 >= 7`.
fn test_of_dice<'a>(formula: &'a Formula, test: &Expr) -> Option<(&'a str, Operator, Ratio<i64>)> {
    let Kind::Binary(operator, dice, score) = &test.kind else { return None };
    let (Kind::Dice { .. }, Kind::Number(score)) = (&dice.kind, &score.kind) else { return None };
    Some((text(formula, dice), *operator, *score))
}

/// Two tests that read as bands of one roll. A roll to hit and another to wound do not.
fn rolled_again(formula: &Formula, part: &Expr) -> Option<Diagnostic> {
    use Operator::*;
    let (first, second, is_chain) = match &part.kind {
        Kind::If(first, _, otherwise) => match &otherwise.kind {
            Kind::If(second, ..) => (first, second, true),
            _ => return None,
        },
        Kind::Binary(And | Or, first, second) => (first, second, false),
        _ => return None,
    };
    let ((dice, one, score), (same, other, next)) = (test_of_dice(formula, first)?, test_of_dice(formula, second)?);
    let are_bands = match (one, other) {
        (Eq, Eq) => score != next,
        (Ge | Gt | Eq, Ge | Gt) => is_chain && next < score,
        (Le | Lt | Eq, Le | Lt) => is_chain && next > score,
        (Ge | Gt, Le | Lt) | (Le | Lt, Ge | Gt) => true,
        _ => false,
    };
    (dice == same && are_bands).then(|| {
        Diagnostic::warning(format!("`{dice}` is rolled afresh for this second test")).at(second.span).mend(format!(
            "to read one roll, name it, as in `with(r = {dice}, ...)`, and test `r`; or look it up in a table"
        ))
    })
}

/// `sum(2d6)`, for the total of two dice.
fn summed(formula: &Formula, part: &Expr) -> Option<Diagnostic> {
    let [dice] = part.arguments_of("sum")? else { return None };
    (number_of_dice(dice)? > 1.into()).then(|| {
        let dice = text(formula, dice);
        Diagnostic::warning(format!("this rolls {dice} for every unit of the side, and adds them all up"))
            .at(part.span)
            .mend(format!("for one roll, write `{dice}`; for one a unit, `total(side.units, {dice})`"))
    })
}

/// `best(2, d6)`, for the better of two dice.
fn kept(formula: &Formula, part: &Expr) -> Option<Diagnostic> {
    let (function, arguments) =
        ["best", "worst"].into_iter().find_map(|name| Some((name, part.arguments_of(name)?)))?;
    let [Expr { kind: Kind::Number(kept), .. }, dice] = arguments else { return None };
    (number_of_dice(dice)? < *kept).then(|| {
        Diagnostic::warning(format!("this keeps {kept} dice, but `{}` rolls fewer", text(formula, dice)))
            .at(part.span)
            .mend(format!("`{function}(2d6)` keeps one of two dice, and `{function}(3, 4d6)` three of four"))
    })
}
