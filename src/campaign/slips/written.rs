//! The designer's formulas, each with what it is taken for.

use num_rational::Ratio;

use crate::army::{Library, OwnTable, Role};
use crate::campaign::file::Setup;
use crate::formula::{Expr, Formula, Kind};
use crate::source::Either;

/// No chain of names that can be played is longer, so this also ends one that goes round in a circle.
pub const LONGEST_CHAIN: usize = 40;

pub struct Written {
    pub role: Role,
    /// The key of its setting, or the name of the action that it is given to.
    pub key: String,
    pub formula: Formula,
}

/// Those that the rules work out, the amounts in their actions, and those that only stand ready.
pub fn all(setup: &Setup) -> Vec<Written> {
    let mut all = Vec::new();
    let mut add =
        |role, key: &str, formula: &Formula| all.push(Written { role, key: key.into(), formula: formula.clone() });
    for (&(_, role), (key, formula)) in &setup.survey.formulas {
        let is_score = matches!(role, Role::Amount(_)) && key.starts_with("tables.");
        add(if is_score { Role::Other } else { role }, key, formula);
        if let (Role::Action, Kind::Call(action, arguments)) = (role, &formula.expr.kind) {
            let amounts = match action[0].as_str() {
                "lose" | "restore" | "restore_after" | "sit_out" => &arguments[..],
                "raise" | "raise_for_battle" | "take" => arguments.get(1..).unwrap_or_default(),
                _ => continue,
            };
            amounts.iter().for_each(|amount| add(Role::Amount(None), &action[0], &formula.part(amount)));
        }
    }
    let Library { troops, values, terms, decisions, tables, policies, .. } = &setup.library;
    let units = || setup.outline.sides.iter().flat_map(|(_, side)| &side.army.units);
    let sizes = troops.iter().flat_map(|(_, troops)| [&troops.stands, &troops.hits_per_stand]);
    let sizes = sizes.chain(units().flat_map(|unit| unit.stands.iter().chain(&unit.hits).chain([&unit.count])));
    sizes.chain([&setup.outline.turns]).for_each(|size| add(Role::Amount(None), "", size));

    let mut add = |formula: &Formula| add(Role::Other, "", formula);
    let attributes = troops.iter().map(|(_, troops)| &troops.attributes).chain(units().map(|unit| &unit.attributes));
    let answers = policies.iter().map(|(_, policy)| &policy.answers);
    for named in [values, terms, decisions].into_iter().chain(attributes).chain(answers) {
        named.iter().for_each(|(_, formula)| add(formula));
    }
    troops.iter().flat_map(|(_, troops)| troops.men_per_hit.iter().chain([&troops.morale])).for_each(&mut add);
    troops.iter().flat_map(|(_, troops)| &troops.cost).for_each(&mut add);
    units().flat_map(|unit| unit.morale.iter().chain(&unit.cost)).for_each(&mut add);
    setup.rules.iter().flat_map(|rules| rules.tracks.formulas()).for_each(|formula| add(&formula));
    for (_, table) in tables.iter() {
        if let OwnTable::Values(table) = table {
            table.rows().chain([&table.roll]).for_each(&mut add);
        }
    }
    for (_, measure) in setup.outline.measures.iter() {
        add(match measure {
            Either::Plain(formula) => formula,
            Either::Table(timed) => &timed.value,
        });
    }
    all.retain(|written| written.formula.span.is_placed());
    all
}

/// What was typed for a part of a formula.
pub fn text<'a>(formula: &'a Formula, part: &Expr) -> &'a str {
    formula.text.get(part.range.clone()).unwrap_or_default().trim()
}

/// The formula of the value, term or decision that a part names.
pub fn named<'a>(library: &'a Library, part: &Expr) -> Option<&'a Formula> {
    let name = part.word()?;
    [&library.values, &library.terms, &library.decisions].into_iter().find_map(|named| named.get(name))
}

/// A formula, or what stands behind it if it is only the name of a value or a term. A decision is the policy's.
pub fn behind<'a>(library: &'a Library, formula: &'a Formula) -> &'a Formula {
    let next = |formula: &&Formula| {
        named(library, &formula.expr)
            .filter(|_| formula.expr.word().is_some_and(|name| library.decisions.get(name).is_none()))
    };
    std::iter::successors(Some(formula), next).take(LONGEST_CHAIN).last().unwrap_or(formula)
}

/// How many dice a part rolls, if it is dice and that is a plain number.
pub fn number_of_dice(part: &Expr) -> Option<Ratio<i64>> {
    let Kind::Dice { count, .. } = &part.kind else { return None };
    if let Kind::Number(count) = count.kind { Some(count) } else { None }
}

/// Whether any part of a formula passes a test.
pub fn has_part(expr: &Expr, test: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    expr.walk(&mut |part| found |= test(part));
    found
}

/// The formula of points, if every side has the same one and no other.
pub fn common_points(setup: &Setup) -> Option<&Formula> {
    let [first] = &setup.starts[0].points[..] else { return None };
    setup.starts.iter().all(|side| matches!(&side.points[..], [own] if own.text == first.text)).then_some(first)
}
