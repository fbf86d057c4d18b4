//! Why a scenario is too large to play, and which setting would make it smaller.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::army::{OwnTable, SideId, spare_slots};
use crate::campaign::file::Setup;
use crate::formula::{Formula, Kind, TOTALS};
use crate::source::{Diagnostic, DiagnosticKind, Span, join_key};

/// With fewer units than this on every side, their number is not what is wrong.
const MANY_UNITS: usize = 30;

/// Gives the error for too much work its cause and its mend. Any other passes through.
pub fn explain_size(setup: &Setup, problem: Diagnostic) -> Diagnostic {
    if problem.kind != Some(DiagnosticKind::TooLarge) {
        return problem;
    }
    let fewer = fewer_units(setup);
    let formula = setup.survey.formulas.values().map(|(_, formula)| formula).find(|known| known.span == problem.span);
    let or_fewer = fewer.as_ref().map(|(_, mend)| format!("; or else {mend}")).unwrap_or_default();
    match (formula, fewer) {
        (Some(formula), Some(_)) if has_total(setup, formula) => problem.mend(format!(
            "this adds up every unit again for each unit; work the total out once, in a house rule that sets a track \
             of the side{or_fewer}"
        )),
        (_, Some((span, mend))) if !problem.span.is_placed() => problem.at(span).mend(mend),
        _ if problem.span.is_placed() => problem.mend(format!(
            "this is written out in full at each use, with all its dice, totals, terms and tables; simplify it{or_fewer}"
        )),
        _ => problem.mend("no one setting takes most of them; have fewer `house_rules`, `tracks` and `measures`"),
    }
}

/// The setting that gives the largest side most of its units, and what to do with it, if that side is large.
fn fewer_units(setup: &Setup) -> Option<(Span, String)> {
    let sides = setup.outline.sides.iter().zip(&setup.starts).enumerate();
    let sizes = sides.map(|(id, ((name, side), start))| {
        let room = spare_slots(SideId(id), start, setup.turn_count(), &setup.survey).collect_vec();
        let spare = room.iter().map(|&(_, room)| room as usize).sum::<usize>();
        (name, &side.army, start.units.len(), spare, room.into_iter().max_by_key(|&(_, room)| room))
    });
    let (name, army, units, spare, most) = sizes.rev().max_by_key(|&(_, _, units, spare, _)| units + spare)?;
    let side = join_key("sides", &setup.starts[setup.outline.sides.position(name)?].tables[0]);
    let turncoats = setup.survey.turncoats.values().sum::<i64>() as usize / setup.starts.len();
    Some(match most {
        _ if turncoats > (units + spare).max(MANY_UNITS) => {
            let mend = "let fewer units `change_sides()`, with `pick`, as each that may costs as much as a real one";
            (name.span, mend.into())
        }
        _ if units + spare < MANY_UNITS => return None,
        Some((troops, room)) if spare >= units => {
            let troops = &setup.kinds[troops].name;
            let key = join_key(&format!("{side}.room"), troops);
            let mend = format!("set `{key}` below {room}, as each unit that may be raised costs as much as a real one");
            (army.room.get(troops).map_or(name.span, |room| room.span), mend)
        }
        _ => {
            let mend = format!("have fewer than {units} units in `{side}.units`, such as brigades for battalions");
            (army.units.first().map_or(name.span, |entry| entry.span), mend)
        }
    })
}

/// Whether a formula has a total, of its own or in any term, decision or table that it leads to.
fn has_total(setup: &Setup, formula: &Formula) -> bool {
    let library = &setup.library;
    let (mut waiting, mut seen, mut found) = (vec![formula], IndexSet::new(), false);
    while let Some(formula) = waiting.pop() {
        formula.expr.walk(&mut |part| {
            found |= matches!(&part.kind, Kind::Call(name, _) if TOTALS.contains(&name[name.len() - 1].as_str()));
            if let Some(name) = part.word().filter(|&name| seen.insert(name)) {
                waiting.extend(library.terms.get(name).or(library.decisions.get(name)));
                if let Some(OwnTable::Values(table)) = library.tables.get(name) {
                    waiting.extend(table.rows().chain([&table.roll]));
                }
            }
        });
    }
    found
}
