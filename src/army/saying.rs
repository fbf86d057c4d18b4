//! The action `say`: a line of the trace in the designer's own words.

use super::View;
use crate::formula::{Expr, Formula, Kind};
use crate::program::{Mode, mode, note};
use crate::source::{Diagnostic, Span};

/// Whether an action is a `say`.
pub(super) fn is_say(action: &Formula) -> bool {
    matches!(&action.expr.kind, Kind::Call(name, _) if name == &["say"])
}

impl View<'_> {
    /// Tells the words, with each `{formula}` in them worked out. `{unit}` and `{side}` stand for their names.
    pub(super) fn say(self, argument: &Expr) -> Result<(), Diagnostic> {
        let Kind::Quoted(words) = &argument.kind else {
            let mend = "write it like say('{side} holds {side.hits} hits')";
            return Err(Diagnostic::error("`say` needs words in quotes").at(argument.span).mend(mend));
        };
        if mode() == Mode::Fast {
            return Ok(());
        }
        let (quoted, mut line, mut rest) = (format!("'{words}'"), String::new(), words.as_str());
        while let Some((plain, opened)) = rest.split_once('{') {
            let (inside, after) = opened.split_once('}').ok_or_else(|| {
                Diagnostic::error("a `{` here is never closed").at(argument.span).mend("end the formula with `}`")
            })?;
            let start = 1 + words.len() - opened.len();
            line =
                line + plain + &self.spell_out(inside, argument.span.within(&quoted, start..start + inside.len()))?;
            rest = after;
        }
        note!(self, "{line}{rest}");
        Ok(())
    }

    fn spell_out(self, text: &str, span: Span) -> Result<String, Diagnostic> {
        match (text.trim(), self.unit) {
            ("unit", Some(unit)) => return Ok(unit.to_string()),
            ("side", _) if !self.is_campaign() => return Ok(self.side.to_string()),
            _ => {}
        }
        let formula = Formula::parse(text, span)?;
        if formula.rolls_dice(&self) {
            let mend = "roll first, keep the result in a track with `set`, and name that track here";
            return Err(Diagnostic::error("`say` cannot roll dice").at(span).mend(mend));
        }
        Ok(formula.value(&self).to_string())
    }
}
