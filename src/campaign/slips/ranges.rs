//! `2-12` for "from 2 to 12", which a formula reads as minus 10.

use itertools::Itertools;
use num_rational::Ratio;

use super::written::{Written, behind, number_of_dice, text};
use crate::army::Role;
use crate::campaign::file::Setup;
use crate::formula::{Die, Expr, Formula, Kind, Operator};
use crate::source::{Diagnostic, Problems};

const DASHES: [&str; 3] = ["-", "–", "−"];

pub fn find(setup: &Setup, formulas: &[Written], problems: &mut Problems) {
    let mut found = Vec::new();
    for Written { role, formula, .. } in formulas {
        if matches!(role, Role::Amount(_)) {
            found.extend(of_dice(behind(&setup.library, formula)));
        }
        // An amount that is part of an action is looked at with the action.
        if formula.expr.range.len() < formula.text.trim().len() {
            continue;
        }
        let mut numbers = Vec::new();
        formula.expr.walk(&mut |part| numbers.extend(matches!(part.kind, Kind::Number(_)).then_some(part)));
        let tight = numbers.into_iter().tuple_windows().filter(|(from, to)| stand_as_one_word(formula, from, to));
        found.extend(tight.filter_map(|(from, to)| of_numbers(formula, from, to)));
        // With spaces it is a range only if it runs upwards and is all there is.
        if let Kind::Binary(Operator::Sub, from, to) = &formula.expr.kind {
            found.extend(of_numbers(formula, from, to).filter(|range| range.is_error));
        }
    }
    found.into_iter().for_each(|range| problems.push(range));
}

/// Whether only a dash lies between two numbers, and no other sign of a sum touches them: `1-3 * x`, not `1-3*x`.
fn stand_as_one_word(formula: &Formula, from: &Expr, to: &Expr) -> bool {
    let text = |range| formula.text.get(range).unwrap_or_default();
    let (before, after) = (text(0..from.range.start), text(to.range.end..formula.text.len()));
    let is_edge = |next: Option<char>| next.is_none_or(|next| next.is_whitespace() || "(),=<>".contains(next));
    let runs_on = before.is_empty() && after.strip_prefix('-').is_some_and(|rest| rest.parse::<u32>().is_ok());
    DASHES.contains(&text(from.range.end..to.range.start))
        && is_edge(before.chars().next_back())
        && (is_edge(after.chars().next()) || runs_on)
}

fn of_numbers(formula: &Formula, from: &Expr, to: &Expr) -> Option<Diagnostic> {
    let (&Kind::Number(low), &Kind::Number(high)) = (&from.kind, &to.kind) else { return None };
    let (first, last) = (text(formula, from), text(formula, to));
    let is_share = last.ends_with('%');
    let is_typed = [first, last].iter().all(|number| number.starts_with(char::is_numeric));
    // `1-0.3` and `100%-30%` are what is left of a whole.
    if !is_typed || (low == Ratio::ONE && high < low) {
        return None;
    }
    let place = from.range.start..to.range.end;
    let typed = &formula.text[place.clone()];
    let message = format!("`{typed}` looks like a range, but is read as {first} minus {last}");
    let (problem, mend) = if low >= high && (first.ends_with('%') || !is_share) {
        (Diagnostic::warning(message), format!("write one number or dice; if it is a sum, write `{first} - {last}`"))
    } else if formula.text[..place.start].trim_end().ends_with('=') {
        (Diagnostic::slip(message), format!("test both ends, as in `turn >= {first} and turn <= {last}`"))
    } else if low.is_integer() && high.is_integer() && !is_share {
        let dice = dice_for(low.to_integer(), high.to_integer());
        (Diagnostic::slip(message), format!("write one number, or dice such as `{dice}`"))
    } else {
        (Diagnostic::slip(message), format!("write one number; `sweep` can try each of {first}..{last}"))
    };
    Some(problem.at(formula.span.within(&formula.text, place)).mend(mend))
}

/// Dice whose lowest and highest rolls these are.
fn dice_for(low: i64, high: i64) -> String {
    let faces = (high - low).saturating_add(1);
    match low {
        2.. if high % low == 0 && [3, 4, 6, 8, 10, 12, 20].contains(&(high / low)) => format!("{low}d{}", high / low),
        // `d66` is not a die of 66 faces.
        _ if faces == 66 => format!("5d14 + {low} - 5"),
        0 => format!("d{faces} - 1"),
        1 => format!("d{faces}"),
        _ => format!("d{faces} + {}", low - 1),
    }
}

/// `2d6-3d6` may be "two or three dice", though it may also be one roll against another.
fn of_dice(formula: &Formula) -> Option<Diagnostic> {
    let Kind::Binary(Operator::Sub, from, to) = &formula.expr.kind else { return None };
    let best = |dice: &Expr| match &dice.kind {
        Kind::Dice { die: Die::Sided(faces), .. } => number_of_dice(dice)?.to_integer().checked_mul(i64::from(*faces)),
        _ => None,
    };
    let is_tight = formula.text.get(from.range.end..to.range.start).is_some_and(|sign| DASHES.contains(&sign));
    (is_tight && best(from)? < best(to)?).then(|| {
        let (first, last) = (text(formula, from), text(formula, to));
        Diagnostic::warning(format!("`{first}-{last}` looks like a range, but is read as {first} minus {last}"))
            .at(formula.span)
            .mend(format!("write one roll; if the second is taken from the first, write `{first} - {last}`"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dice_that_are_offered_cover_the_range() {
        let offered = [(2, 12), (3, 18), (1, 6), (0, 2), (4, 6), (1, 66)].map(|(low, high)| dice_for(low, high));
        assert_eq!(offered, ["2d6", "3d6", "d6", "d3 - 1", "d3 + 3", "5d14 + 1 - 5"]);
    }
}
