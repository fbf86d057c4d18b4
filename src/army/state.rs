//! The cells of a unit, a side or a battle: how long each lasts, and the names that formulas know them by.

use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::View;
use crate::formula::{Mistakes, Value};
use crate::program::{Cell, Flag, Int, Range};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lasts {
    /// Put back at the start of every turn.
    Battle,
    /// Carried over from turn to turn.
    Campaign,
}

/// What stands behind a name.
#[derive(Clone)]
pub enum StateField {
    /// An action that takes it out of its range is a fault.
    Number(Cell),
    /// An action that would take it out of its range leaves it at the limit.
    Held(Cell),
    /// An action changes it through its rule, which is given its name, the number wanted and where that was written.
    Ruled(Cell, fn(View, &str, Cell, Int, Span)),
    Flag(Flag),
    Word(Cell, Arc<[String]>),
    /// Worked out each time it is read. Actions cannot change it.
    Shown(Rc<dyn Fn() -> Value>),
    /// A track whose start has a mistake in it, so that nobody can tell whether it is a number or a yes or no.
    Mistaken,
}

impl StateField {
    pub fn shown<T: Into<Value>>(work_out: impl Fn() -> T + 'static) -> StateField {
        StateField::Shown(Rc::new(move || work_out().into()))
    }

    /// Its cell, if actions can add to it.
    pub fn number(&self) -> Option<Cell> {
        use StateField::*;
        if let Number(cell) | Held(cell) | Ruled(cell, _) | Word(cell, _) = self { Some(*cell) } else { None }
    }

    pub fn value(&self) -> Value {
        match self {
            StateField::Number(cell) | StateField::Held(cell) | StateField::Ruled(cell, _) => cell.get().into(),
            StateField::Flag(flag) => flag.get().into(),
            StateField::Word(cell, words) => Value::Word(cell.get(), words.clone()),
            StateField::Shown(work_out) => work_out(),
            StateField::Mistaken => Mistakes::STAND_IN,
        }
    }
}

/// What a cell is known by among the states of sides whose rules differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum CellKey {
    Named(String),
    /// The line of a rule that made it, and how many that line had made before.
    MadeAt(&'static Location<'static>, usize),
}

#[derive(Default)]
pub struct State {
    kept: Vec<(Cell, i64, Lasts, &'static Location<'static>)>,
    fields: IndexMap<String, StateField>,
}

impl State {
    #[track_caller]
    pub fn cell(&mut self, lasts: Lasts, start: i64, range: impl Into<Range>) -> Cell {
        let cell = Cell::new(start, range);
        self.kept.push((cell, start, lasts, Location::caller()));
        cell
    }

    #[track_caller]
    pub fn flag(&mut self, lasts: Lasts, start: bool) -> Flag {
        Flag(self.cell(lasts, start.into(), Range::BOOL))
    }

    /// Lets formulas and actions use a field, as `unit.NAME`, `side.NAME` or `battle.NAME`. One whose name has a
    /// space in it is hidden, as no formula can spell that.
    pub fn name(&mut self, name: &str, field: StateField) {
        self.fields.insert(name.into(), field);
    }

    pub fn field(&self, name: &str) -> Option<&StateField> {
        self.fields.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.keys().map(String::as_str).filter(|name| !name.contains(' '))
    }

    /// Each cell, with its key and its start.
    pub(super) fn cells(&self) -> impl Iterator<Item = (CellKey, Cell, i64)> {
        let cell_of =
            |field: &StateField| if let StateField::Flag(flag) = field { Some(flag.0) } else { field.number() };
        self.kept.iter().enumerate().map(move |(place, &(cell, start, _, maker))| {
            let name = self.fields.iter().find(|(_, field)| cell_of(field) == Some(cell));
            let made_at = || CellKey::MadeAt(maker, self.kept[..place].iter().filter(|kept| kept.3 == maker).count());
            (name.map_or_else(made_at, |(name, _)| CellKey::Named(name.clone())), cell, start)
        })
    }

    /// How long one of its cells lasts.
    pub fn lasts(&self, cell: Cell) -> Lasts {
        self.kept.iter().find(|kept| kept.0 == cell).map_or(Lasts::Campaign, |kept| kept.2)
    }

    /// Puts the cells that last this long back as they began.
    pub fn reset(&self, lasts: Lasts) {
        self.kept.iter().filter(|kept| kept.2 == lasts).for_each(|&(cell, start, ..)| cell.set(start));
    }
}
