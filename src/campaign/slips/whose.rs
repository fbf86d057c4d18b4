//! A formula that speaks of one side, where it was meant for each.

use super::written::{common_points, has_part, text};
use crate::campaign::file::Setup;
use crate::formula::{Expr, Kind, TOTALS};
use crate::source::{Diagnostic, Problems};

pub fn find(setup: &Setup, problems: &mut Problems) {
    if setup.starts.iter().filter(|side| !side.afresh).count() > 1 {
        points_for_all_alike(setup).into_iter().for_each(|warning| problems.push(warning));
        endings_for_the_first_side(setup, problems);
    }
}

fn is_owned_by(part: &Expr, owner: &str) -> bool {
    matches!(&part.kind, Kind::Name(name) | Kind::Call(name, _) if name.len() > 1 && name[0] == owner)
}

/// `red.hits - blue.hits`, which Red and Blue then both score.
fn points_for_all_alike(setup: &Setup) -> Option<Diagnostic> {
    let points = common_points(setup)?;
    let names_a_side =
        |part: &Expr| is_owned_by(part, "campaign") || setup.starts.iter().any(|side| is_owned_by(part, &side.name));
    let may_differ = |part: &Expr| match &part.kind {
        Kind::Name(_) => !names_a_side(part),
        Kind::Call(name, _) => !["floor", "ceil", "round", "abs", "min", "max"].contains(&name[0].as_str()),
        Kind::Dice { .. } => true,
        _ => false,
    };
    (has_part(&points.expr, names_a_side) && !has_part(&points.expr, may_differ)).then(|| {
        Diagnostic::warning(format!("every side scores `{points}`, so the sides always tie on points"))
            .at(points.span)
            .mend("`side` is the side that is being scored, as in `side.hits - enemy.hits`")
    })
}

/// `side.hits < 30` reads as "either side", but only a `winner` makes it so.
fn endings_for_the_first_side(setup: &Setup, problems: &mut Problems) {
    let endings = setup.outline.endings.iter().filter(|(_, ending)| ending.enabled);
    for ending in endings.filter_map(|(_, ending)| ending.settings.as_ref()) {
        let when = &ending.when;
        let is_own = |part: &Expr| {
            (is_owned_by(part, "side") && text(when, part) != "side.battles")
                || TOTALS.iter().any(|total| part.arguments_of(total).is_some())
        };
        let is_one_sided = has_part(&when.expr, is_own) && !has_part(&when.expr, |part| is_owned_by(part, "enemy"));
        if is_one_sided && ending.winner.as_ref().is_none_or(|winner| winner.value == "nobody") {
            let first = &setup.starts[0].name;
            problems.push(Diagnostic::warning(format!("this is tested only for `{first}`")).at(when.span).mend(
                "to test every side, set `winner` to \"side\" or \"enemy\"; or write each side's name in place of `side`",
            ));
        }
    }
}
