//! The designer's `[values]`: named numbers, worked out once a campaign.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, OwnTable};
use crate::formula::{DiceTable, Formula, Kind, Mistakes, Scope, Value};
use crate::program::{Bool, Fraction, Mode, NoteKind, Who, deeper, guarded, key_of, mode, report, rolling, write_note};
use crate::source::Diagnostic;

pub struct Values<'a> {
    pub library: &'a Library,
    /// `None` for one with a mistake in it.
    known: RefCell<FxHashMap<String, Option<Value>>>,
    /// Those that a formula has read.
    read: RefCell<FxHashSet<String>>,
    /// Whether a small number has stood in for a mistaken one, so that a later upper limit may be false.
    has_stood_in: Cell<bool>,
    mistakes: Mistakes,
}

/// Who rolls the dice that are no side's.
pub fn the_campaign() -> Who {
    Who { key: key_of("campaign"), name: "The campaign".into(), owner: 0 }
}

fn purpose(name: &str) -> String {
    format!("values.{name}")
}

impl<'a> Values<'a> {
    pub fn new(library: &'a Library) -> Values<'a> {
        let values = Values {
            library,
            known: RefCell::default(),
            read: RefCell::default(),
            has_stood_in: false.into(),
            mistakes: Mistakes::default(),
        };
        for (name, formula) in library.values.iter() {
            values.work_out(name, formula);
        }
        values
    }

    fn work_out(&self, name: &str, formula: &Formula) -> Value {
        if let Some(value) = self.get(name) {
            return value;
        }
        let campaign = the_campaign();
        let roll = || rolling(&purpose(name), &campaign, || deeper(8, || formula.value(self)));
        let value = self.mistakes.unless_met(roll).flatten();
        if let Some(value) = value.as_ref().filter(|value| !value.number().is_settled()) {
            write_note(NoteKind::Line, &campaign, || format!("For this campaign, {name} is {value}"));
        }
        self.known.borrow_mut().insert(name.into(), value.clone());
        value.unwrap_or_else(|| self.mistakes.meet())
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        let value = self.known.borrow().get(name)?.clone();
        if mode() == Mode::Narrated {
            self.read.borrow_mut().insert(name.into());
        }
        Some(value.unwrap_or_else(|| self.mistakes.meet()))
    }

    /// The purposes of the dice of those that no narrated formula has read so far.
    pub fn unread(&self) -> Vec<String> {
        self.library.values.names().filter(|&name| !self.read.borrow().contains(name)).map(purpose).collect()
    }

    /// A whole number that must be the same in every campaign. One that is not, or is out of range, is reported.
    pub fn fixed(&self, formula: &Formula, key: &str, range: RangeInclusive<i64>) -> i64 {
        let stand_in = 1.min(*range.end()).max(*range.start());
        let number = self.try_fixed(formula, key, range);
        self.has_stood_in.set(self.has_stood_in.get() || number.is_none());
        number.unwrap_or(stand_in)
    }

    /// The same, but `None` for one with a mistake in it.
    pub fn try_fixed(&self, formula: &Formula, key: &str, range: RangeInclusive<i64>) -> Option<i64> {
        let (low, high) = (*range.start(), *range.end());
        let number = self.mistakes.unless_met(|| formula.whole(self))?;
        let problem = match number.constant() {
            Some(number) if range.contains(&number) => return Some(number),
            Some(number) if number > high && self.has_stood_in.get() => return None,
            Some(number) => Diagnostic::error(format!("`{key}` cannot be {number}"))
                .mend(format!("it must be from {low} to {high}")),
            None => Diagnostic::error(format!("`{key}` must be the same in every campaign"))
                .mend("use numbers, and [values] that roll no dice"),
        };
        report(problem.at(formula.span));
        None
    }

    /// A formula's number, if it uses nothing but numbers and values that are the same in every campaign.
    pub fn constant(&self, formula: &Formula) -> Option<Fraction> {
        let mut is_plain = true;
        formula.expr.walk_as_meant(self, &mut |part| match &part.kind {
            Kind::Name(_) => is_plain &= part.word().is_some_and(|word| self.get(word).is_some()),
            Kind::Dice { .. } | Kind::Call(..) | Kind::With { .. } | Kind::Quoted(_) => is_plain = false,
            _ => {}
        });
        is_plain.then(|| guarded(Bool::NO, || formula.number(self))).filter(|number| number.is_settled())
    }
}

impl Scope for Values<'_> {
    fn value(&self, name: &[String]) -> Option<Value> {
        let [name] = name else { return None };
        self.get(name).or_else(|| Some(self.work_out(name, self.library.values.get(name)?)))
    }

    fn mistakes(&self) -> &Mistakes {
        &self.mistakes
    }

    fn defines(&self, name: &str) -> bool {
        self.library.names(name)
    }

    fn names(&self) -> Vec<String> {
        let library = self.library;
        library.values.names().chain(library.terms.names()).chain(library.tables.names()).map(String::from).collect()
    }

    fn excuse(&self, name: &[String]) -> Option<String> {
        match name[0].as_str() {
            "values" => Some(format!("write a value by its own name, as `{}`", name[1..].join("."))),
            "unit" | "side" | "enemy" | "battle" | "campaign" | "turn" => {
                Some("this is worked out before the campaign starts, so it can only use [values]".into())
            }
            _ => None,
        }
    }

    fn term(&self, name: &str) -> Option<&Formula> {
        self.library.terms.get(name)
    }

    fn table(&self, name: &str) -> Option<&DiceTable<Formula>> {
        match self.library.tables.get(name)? {
            OwnTable::Values(table) => Some(table),
            OwnTable::Actions(_) => None,
        }
    }
}
