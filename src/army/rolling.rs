//! The action `roll`, "roll again" on a table of actions, and the rolls that a block names.

use std::collections::BTreeSet;

use super::library::check_spelling;
use super::{Actions, Library, OwnTable, View};
use crate::formula::{DiceTable, Formula, IT, Kind, MOST_ROLLS, Rolls, Scope, endless, name_is_taken};
use crate::program::{Cell, deeper, key_of, keyed, note, repeat_while, report, when};
use crate::source::{Diagnostic, Named, Problems};

/// A table that is being rolled on and may say "roll again", and those whose rows led to it.
pub struct OpenTable<'a> {
    name: &'a str,
    /// The key of whoever is rolling.
    roller: u64,
    /// The rolls still to be made.
    owed: Cell,
    outer: Option<&'a OpenTable<'a>>,
}

impl Library {
    /// Whether the rows of a table, or the tables and choices that they lead to, roll on it again.
    fn rolls_again(&self, name: &str, table: &DiceTable<Actions>) -> bool {
        let (mut waiting, mut reached) = (table.rows().collect::<Vec<_>>(), BTreeSet::new());
        while let Some(actions) = waiting.pop() {
            for next in actions.calls().into_iter().filter_map(leads_to).filter(|&next| reached.insert(next)) {
                if let Some(OwnTable::Actions(table)) = self.tables.get(next) {
                    waiting.extend(table.rows());
                }
                waiting.extend(self.choices.get(next).into_iter().flat_map(Named::iter).map(|(_, option)| option));
            }
        }
        reached.contains(name)
    }
}

/// The table or the choice that an action names.
fn leads_to(action: &Formula) -> Option<&str> {
    match &action.expr.kind {
        Kind::Call(name, arguments) if name == &["roll"] || name == &["choose"] => arguments.first()?.word(),
        _ => None,
    }
}

impl View<'_> {
    /// Rolls on a table and takes the actions of the row. A roll that a row asks for on a table which is already open
    /// waits until that row is done, as the machine has no recursion.
    pub(super) fn roll_on(self, name: &str, table: &DiceTable<Actions>) -> Result<(), Diagnostic> {
        let (roller, most) = (self.who().key, i64::from(MOST_ROLLS));
        let open = std::iter::successors(self.open_table, |open| open.outer).filter(|open| open.name == name);
        if let Some(open) = open.clone().find(|open| open.roller == roller) {
            open.owed.set((open.owed.get() + 1).min(most));
            return Ok(());
        }
        if self.unit.is_some() && open.clone().any(|open| open.roller != self.side.who.key) {
            let error = Diagnostic::error(format!("one unit's roll on `{name}` cannot make another unit roll on it"));
            return Err(error.mend("have the others roll on a copy of the table without this row"));
        }
        if !self.world.library.rolls_again(name, table) {
            self.roll_once(name, table);
            return Ok(());
        }
        let open = OpenTable { name, roller, owed: Cell::new(1, 0..=most), outer: self.open_table };
        let roll = |_| {
            open.owed.take(1.into());
            View { open_table: Some(&open), ..self }.roll_once(name, table);
        };
        let loop_name = format!("tables.{name} for {roller}");
        repeat_while(&loop_name, MOST_ROLLS, Some(endless(name, table)), |_| open.owed.get().above(0), roll);
        Ok(())
    }

    fn roll_once(self, name: &str, table: &DiceTable<Actions>) {
        let purpose = format!("tables.{name}");
        let (face, throw) = self.rolling(&purpose, || table.throw(&self));
        for (rolled, (row, actions)) in table.rows_for(face) {
            when(rolled, || {
                self.row_used(name, row);
                let outcome = match actions.only().and_then(leads_to) {
                    _ if actions.is_empty() => ": nothing happens",
                    Some(next) if next == name => ": roll again",
                    _ => "",
                };
                note!(
                    if self.tells(), self,
                    "{} rolls {face} on the {} table{outcome}", self.who(), name.replace('_', " ")
                );
                let take =
                    || self.rolls.and(&self, IT, throw.clone(), |rolls| actions.take(&purpose, View { rolls, ..self }));
                deeper(8, take);
            });
        }
    }

    /// Makes a block's named rolls in order, from the one in this place, and gives `body` the view that knows them.
    pub(super) fn make_rolls(
        self,
        purpose: &str,
        path: &str,
        rolls: &Named<Formula>,
        from: usize,
        body: &mut dyn FnMut(View),
    ) {
        let Some((name, formula)) = rolls.iter().nth(from) else { return body(self) };
        let mut problems = Problems::default();
        check_spelling(name, &mut problems);
        problems.into_iter().chain(name_is_taken(name, &self).map(|taken| taken.at(name.span))).for_each(report);
        let throw = keyed(key_of(&format!("{path}.rolls.{name}")), || self.rolling(purpose, || formula.throw(&self)));
        note!(if self.tells(), self, "{} rolls {} for {}", self.who(), throw.value, name.replace('_', " "));
        let rest = |known: Rolls| View { rolls: known, ..self }.make_rolls(purpose, path, rolls, from + 1, body);
        deeper(1, || self.rolls.and(&self, name, throw, rest));
    }
}
