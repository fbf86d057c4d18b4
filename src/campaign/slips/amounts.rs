//! A loss, a gain or any other number of things that can never be above 0, and so always counts as none.

use super::bounds::Bounds;
use super::written::{Written, behind, has_part, text};
use crate::army::{Role, Rounding, Values};
use crate::campaign::file::{MOST_TURNS, Setup};
use crate::formula::{Expr, Formula, Kind};
use crate::source::{Diagnostic, Problems};

/// In a sweep it is only a warning, as a range may well run on past the point where a rule stops biting.
pub fn find(setup: &Setup, values: &Values, formulas: &[Written], is_swept: bool, problems: &mut Problems) {
    // `turn - 4` is no slip in a campaign that has been cut to three turns.
    let bounds = Bounds { setup, values, last_turn: MOST_TURNS, knows_library: true };
    for Written { role, key, formula } in formulas {
        if let Role::Amount(rounding) = *role
            && let Some(slip) = comes_to_nothing(bounds, key, behind(&setup.library, formula), rounding)
        {
            problems.push(Diagnostic { is_error: !is_swept, ..slip });
        }
    }
}

fn comes_to_nothing(bounds: Bounds, key: &str, formula: &Formula, rounding: Option<Rounding>) -> Option<Diagnostic> {
    let exact = bounds.of(formula)?;
    let (reach, typed) = (exact.top.range(), text(formula, &formula.expr));
    // A 0, a `false` or a value that may have been turned down to get one, switches a rule off on purpose.
    let is_switch = |part: &Expr| {
        matches!(part.kind, Kind::Number(number) if *number.numer() == 0)
            || matches!(part.kind, Kind::Bool(_))
            || part.word().is_some()
    };
    let may_be_meant = reach.low >= 0 && has_part(&formula.expr, is_switch);
    if may_be_meant || rounding.map_or(exact.top, |rounding| rounding.apply(exact)).range().high > 0 {
        return None;
    }
    let slip = if reach.high > 0 {
        Diagnostic::slip(format!("`{typed}` is always rounded to 0"))
            .mend(format!("if it is a share, say of what, as in `{typed} * unit.hits`; or set `rounding = \"dice\"`"))
    } else {
        let rules = bounds.setup.rules.iter().flat_map(|rules| rules.listed.written());
        let of_rule =
            { rules }.find_map(|(own, rule, _)| rule.if_never_positive(key.strip_prefix(own)?.strip_prefix('.')?));
        Diagnostic::slip(format!("`{typed}` can never be above 0")).mend(of_rule.unwrap_or(match key {
            "lose" => "write the hits lost as a number above 0; `restore` gives hits back",
            "take" => "write the amount taken as a number above 0; `change(enemy.NAME, 5)` gives the enemy some",
            "restore" => "write the hits regained as a number above 0; `lose` takes hits away",
            _ if reach.low < 0 => "write how many as a number above 0, with no minus sign; for none, write 0",
            _ => "check its numbers; for none, write 0",
        }))
    };
    Some(slip.at(formula.span))
}
