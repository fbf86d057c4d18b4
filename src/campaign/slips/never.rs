//! Things that can never come about: a test that cannot be passed, a row that cannot be rolled, help that is too late.
//!
//! A test against a value is let be, as turning a value out of reach is a way to switch a rule off.

use itertools::Itertools;

use super::bounds::Bounds;
use super::written::{Written, has_part, text};
use crate::army::{Arm, OwnTable, Values};
use crate::campaign::file::Setup;
use crate::formula::{DiceTable, Expr, Formula, Kind, Operator};
use crate::program::{Bool, Range};
use crate::rulebook::Forecast;
use crate::source::{Diagnostic, Document, Problems, Span};

pub fn find(document: &Document, setup: &Setup, values: &Values, formulas: &[Written], problems: &mut Problems) {
    let bounds = Bounds { setup, values, last_turn: *setup.turns.end(), knows_library: false };
    // What was written for a longer campaign, or for other armies, is no slip when a later layer changes those.
    let is_older = |span: Span, key: &str| {
        let leaves = document.get(key).map(|node| node.leaves()).unwrap_or_default();
        leaves.iter().any(|(_, leaf)| document.sources.layer(leaf.span) > document.sources.layer(span))
            || document.changed().iter().any(|changed| changed.starts_with(key))
    };
    let mut warn = |warning: Option<Diagnostic>| warning.into_iter().for_each(|warning| problems.push(warning));
    for written @ Written { formula, .. } in
        formulas.iter().filter(|own| !document.sources.is_built_in(own.formula.span))
    {
        formula.expr.walk(&mut |part| {
            let has_names = || has_part(part, |part| matches!(part.kind, Kind::Name(_)));
            warn(out_of_reach(bounds, formula, part).filter(|_| !(has_names() && is_older(part.span, "turns"))));
            warn(face_out_of_reach(bounds, formula, part));
            warn(clamp_upside_down(bounds, formula, part));
            warn(two_things_at_once(formula, part));
            warn(arm_that_nobody_has(setup, part).filter(|_| !is_older(part.span, "troops")));
        });
        warn(
            arrives_too_late(bounds, written)
                .filter(|_| !is_older(formula.span, "turns") && !is_older(formula.span, "battle.rounds")),
        );
    }
    for (name, table) in setup.library.tables.iter() {
        warn(match table {
            OwnTable::Values(table) => row_out_of_reach(bounds, name, table),
            OwnTable::Actions(table) => row_out_of_reach(bounds, name, table),
        });
    }
    let forecast = Forecast { turns: setup.turn_count(), reach: &|formula| reach(bounds, formula) };
    for doubt in
        setup.rules.iter().flat_map(|rules| rules.listed.written()).flat_map(|(_, rule, _)| rule.doubts(&forecast))
    {
        warn(Some(doubt).filter(|doubt| !document.sources.is_built_in(doubt.span) && !is_older(doubt.span, "turns")));
    }
}

fn reach(bounds: Bounds, formula: &Formula) -> Option<Range> {
    Some(bounds.of(formula)?.whole()?.range())
}

fn out_of_reach(bounds: Bounds, formula: &Formula, part: &Expr) -> Option<Diagnostic> {
    use Operator::*;
    let Kind::Binary(Eq | Lt | Le | Gt | Ge, a, b) = &part.kind else { return None };
    let varies = [a, b].into_iter().find(|side| has_part(side, |part| !matches!(part.kind, Kind::Number(_))))?;
    reach(bounds, &formula.part(part)).filter(|truth| truth.high == 0)?;
    let (typed, Range { low, high }) = (text(formula, varies), reach(bounds, &formula.part(varies))?);
    let mend = match (low.abs() < 1 << 32, high.abs() < 1 << 32) {
        (true, true) => format!("`{typed}` runs from {low} to {high}"),
        (true, false) => format!("`{typed}` is never below {low}"),
        _ => format!("`{typed}` is never above {high}"),
    };
    Some(Diagnostic::warning(format!("`{}` is never true", text(formula, part))).at(part.span).mend(mend))
}

/// `reroll(2d6, it == 1)`, for "re-roll ones".
fn face_out_of_reach(bounds: Bounds, formula: &Formula, part: &Expr) -> Option<Diagnostic> {
    let (it, test) = match (part.arguments_of("reroll"), part.arguments_of("count_dice")) {
        (Some([roll, test]), _) => (roll.clone(), test),
        (_, Some([dice @ Expr { kind: Kind::Dice { die, explodes_on, .. }, .. }, test])) => {
            let count = Box::new(Expr { kind: Kind::Number(1.into()), ..dice.clone() });
            (Expr { kind: Kind::Dice { count, die: *die, explodes_on: *explodes_on }, ..dice.clone() }, test)
        }
        _ => return None,
    };
    let Kind::Binary(operator, name, score) = &test.kind else { return None };
    let Range { low, high } = reach(bounds, &formula.part(&it)).filter(|_| name.word() == Some("it"))?;
    let spelled_out = Expr { kind: Kind::Binary(*operator, Box::new(it), score.clone()), ..test.clone() };
    reach(bounds, &formula.part(&spelled_out)).filter(|truth| truth.high == 0)?;
    let mut mend = format!("`it` runs from {low} to {high}");
    if part.arguments_of("reroll").is_some() {
        mend += "; to re-roll dice one by one, write as in `total(2, reroll(d6, it == 1))`";
    }
    Some(Diagnostic::warning(format!("`{}` is never true", text(formula, test))).at(test.span).mend(mend))
}

fn clamp_upside_down(bounds: Bounds, formula: &Formula, part: &Expr) -> Option<Diagnostic> {
    let [_, low, high] = part.arguments_of("clamp")? else { return None };
    (reach(bounds, &formula.part(low))?.low > reach(bounds, &formula.part(high))?.high).then(|| {
        let warning = Diagnostic::warning(format!("this is always `{}`", text(formula, high))).at(part.span);
        warning.mend("the lower limit comes first: `clamp(x, low, high)`")
    })
}

/// `turn == 2 and turn == 4`, for "on turns 2 and 4"; and `turn != 2 or turn != 4`, for "on neither".
fn two_things_at_once(formula: &Formula, part: &Expr) -> Option<Diagnostic> {
    let (joint, comparison, before, last, mend) = match &part.kind {
        Kind::Binary(joint @ Operator::And, a, b) => (joint, Operator::Eq, a, b, "for either of them, write `or`"),
        Kind::Binary(joint @ Operator::Or, a, b) => (joint, Operator::Ne, a, b, "for neither of them, write `and`"),
        _ => return None,
    };
    let before = match &before.kind {
        Kind::Binary(same, _, next) if same == joint => next,
        _ => before,
    };
    let test = |test: &Expr| match &test.kind {
        Kind::Binary(operator, name, is)
            if *operator == comparison
                && matches!(&name.kind, Kind::Name(name) if name.len() > 1 || name[0] == "turn") =>
        {
            let takes_words = ["arm", "troops", "name", "result"].iter().any(|end| text(formula, name).ends_with(end));
            let is = if let Kind::Number(number) = is.kind {
                number.to_string()
            } else {
                is.word().filter(|_| takes_words)?.into()
            };
            Some((text(formula, name), is))
        }
        _ => None,
    };
    let ((name, one), (same, other)) = (test(before)?, test(last)?);
    (name == same && one != other).then(|| {
        let warning = Diagnostic::warning(format!("`{name}` is never both {one} and {other}")).at(part.span);
        warning.mend(mend)
    })
}

fn arm_that_nobody_has(setup: &Setup, part: &Expr) -> Option<Diagnostic> {
    let Kind::Binary(Operator::Eq, name, word) = &part.kind else { return None };
    let arm = Arm::ALL.into_iter().find(|arm| word.word() == Some(arm.name()))?;
    let reads_arm = matches!(&name.kind, Kind::Name(name) if name.len() == 2 && name[1] == "arm");
    (reads_arm && setup.kinds.iter().all(|kind| kind.arm != arm)).then(|| {
        let warning = Diagnostic::warning(format!("this is never true, as no troops are {arm}")).at(part.span);
        warning.mend("check the `arm` of each of the [troops]")
    })
}

fn arrives_too_late(bounds: Bounds, Written { key, formula, .. }: &Written) -> Option<Diagnostic> {
    let kinds = Some(bounds.setup).filter(|_| key == "battle.arrives")?.battle_kinds();
    let rounds = kinds.iter().flat_map(|(_, terms)| terms.iter()).flat_map(|battle| &battle.rounds);
    let longest =
        rounds.map(|rounds| Some(reach(bounds, rounds)?.high)).collect::<Option<Vec<_>>>()?.into_iter().max()?;
    let warning = Diagnostic::warning("the battle is over before any unit arrives").at(formula.span);
    (reach(bounds, formula)?.low > longest).then(|| warning.mend(format!("write {longest} or less")))
}

fn row_out_of_reach<T: Clone>(bounds: Bounds, name: &str, table: &DiceTable<T>) -> Option<Diagnostic> {
    let is_only_dice = !has_part(&table.roll.expr, |part| matches!(part.kind, Kind::Name(_)));
    let face = bounds.of(&table.roll)?.whole().filter(|face| is_only_dice && face.constant().is_none())?;
    let rows = table.rows_for(face).into_iter().filter(|(rolled, _)| *rolled == Bool::NO);
    let rows =
        Some(rows.map(|(_, (row, _))| format!("`{row}`")).take(10).join(", ")).filter(|rows| !rows.is_empty())?;
    let Range { low, high } = face.range();
    let warning = Diagnostic::warning(format!("the table `{name}` never rolls {rows}")).at(table.roll.span);
    Some(warning.mend(format!("this roll runs from {low} to {high}")))
}
