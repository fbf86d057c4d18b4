//! The order in which slips are looked for.

use super::mentions::Mentions;
use super::{amounts, armies, dice, idle, layers, money, names, never, places, ranges, shared, shares, whose, written};
use crate::army::Values;
use crate::campaign::file::Setup;
use crate::program::inspect;
use crate::source::{Diagnostic, Document, Problems};

/// Finds the lines and names that are astray, before the rules are read. Gives the warnings, which are worth showing
/// only if nothing else is wrong.
pub fn find_in_text(document: &Document, problems: &mut Problems) -> Vec<Diagnostic> {
    let (mentions, mut doubts) = (Mentions::of(document), Vec::new());
    places::find(document, &mentions, problems);
    for found in names::find(document, &mentions) {
        if found.is_error { problems.push(found) } else { doubts.push(found) }
    }
    forgive_stored(document, problems);
    doubts
}

/// Finds the rest, once the rules have been read and surveyed. `doubts` are from [`find_in_text`].
pub fn find(document: &Document, setup: &Setup, is_swept: bool, doubts: Vec<Diagnostic>, problems: &mut Problems) {
    layers::unknown_assumptions(document, setup, problems);
    shared::find(document, setup, problems);
    layers::switches_for_nothing(setup, problems);
    layers::variant_called_base(setup, problems);
    // Each kind from here on may be no more than what follows from an error of those before it.
    let is_sound = |problems: &mut Problems| {
        forgive_stored(document, problems);
        !problems.has_errors()
    };
    if !is_sound(problems) {
        return;
    }
    let formulas = written::all(setup);
    inspect(|| {
        let values = Values::new(&setup.library);
        layers::names_made_by_a_slip(document, setup, problems);
        armies::find(document, setup, problems);
        ranges::find(setup, &formulas, problems);
        if is_sound(problems) {
            shares::find(setup, &formulas, problems);
            amounts::find(setup, &values, &formulas, is_swept, problems);
        }
        if is_sound(problems) {
            doubts.into_iter().for_each(|doubt| problems.push(doubt));
            never::find(document, setup, &values, &formulas, problems);
            layers::changes_that_miss_a_side(document, setup, problems);
            dice::find(formulas.iter().filter(|own| !document.sources.is_built_in(own.formula.span)), problems);
            money::find(document, setup, problems);
            whose::find(setup, problems);
            idle::find(document, setup, &formulas, problems);
        }
    });
}

fn forgive_stored(document: &Document, problems: &mut Problems) {
    problems.amend(|problem| problem.is_error &= !(problem.is_slip && document.sources.is_stored(problem.span)));
}
