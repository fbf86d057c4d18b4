//! What a formula can come to, and where its names come from.

use std::fmt;
use std::sync::Arc;

use super::{DiceTable, Formula, Mistakes, Rolls};
use crate::program::{Bool, Fraction, Int, Selectable};

#[derive(Clone, Debug)]
pub enum Value {
    Number(Fraction),
    /// Counts as 1 or 0 in arithmetic.
    Truth(Bool),
    /// One of a list of words, such as the arms, by its place in the list.
    Word(Int, Arc<[String]>),
}

impl Value {
    pub fn word<T: ToString>(place: impl Into<Int>, words: impl IntoIterator<Item = T>) -> Value {
        Value::Word(place.into(), words.into_iter().map(|word| word.to_string()).collect())
    }

    /// The value as a number; for a word, its place.
    pub fn number(&self) -> Fraction {
        match *self {
            Value::Number(number) => number,
            Value::Truth(truth) => Int::from(truth).into(),
            Value::Word(place, _) => place.into(),
        }
    }
}

impl From<Int> for Value {
    fn from(number: Int) -> Value {
        Value::Number(number.into())
    }
}

impl From<Fraction> for Value {
    fn from(number: Fraction) -> Value {
        Value::Number(number)
    }
}

impl From<Bool> for Value {
    fn from(truth: Bool) -> Value {
        Value::Truth(truth)
    }
}

impl Selectable for Value {
    fn select(condition: Bool, yes: Value, no: Value) -> Value {
        match (yes, no) {
            (Value::Truth(yes), Value::Truth(no)) => Value::Truth(condition.either(yes, no)),
            (Value::Word(yes, words), Value::Word(no, others)) if words == others => {
                Value::Word(condition.select(yes, no), words)
            }
            (yes, no) => Value::Number(Fraction::select(condition, yes.number(), no.number())),
        }
    }

    fn one_of(values: &[Value], pick: &dyn Fn(Vec<Int>) -> Int) -> Option<Value> {
        let number = Fraction::one_of(&values.iter().map(Value::number).collect::<Vec<_>>(), pick)?;
        let is_like = |first: &Value, other: &Value| match (first, other) {
            (Value::Word(_, words), Value::Word(_, others)) => words == others,
            _ => matches!(other, Value::Truth(_)) && matches!(first, Value::Truth(_)),
        };
        Some(match values.first().filter(|first| values.iter().all(|other| is_like(first, other))) {
            Some(Value::Word(_, words)) => Value::Word(number.top, words.clone()),
            Some(_) => Value::Truth(number.top.above(0)),
            None => Value::Number(number),
        })
    }
}

/// For use in notes.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(number) => number.fmt(out),
            Value::Truth(truth) => truth.says("true", "false").fmt(out),
            Value::Word(place, words) => place.named(words.iter()).fmt(out),
        }
    }
}

/// Is given each thing that a total may run over: whether it counts, the key of its dice, and its names.
pub type Members<'a> = dyn FnMut(Bool, u64, &dyn Scope) + 'a;

/// The names that a formula may use at one place in the rules.
pub trait Scope {
    fn value(&self, name: &[String]) -> Option<Value>;

    fn mistakes(&self) -> &Mistakes;

    /// Whether the designer has given this name to a value, a term, a decision or a table.
    fn defines(&self, name: &str) -> bool;

    /// The rolls that have been made and named.
    fn rolls(&self) -> Rolls<'_> {
        Rolls::default()
    }

    /// Every name that has a value, a term or a table, for suggestions.
    fn names(&self) -> Vec<String>;

    /// Why a name that is good elsewhere means nothing here.
    fn excuse(&self, name: &[String]) -> Option<String>;

    /// A formula that stands in for a name.
    fn term(&self, name: &str) -> Option<&Formula>;

    fn table(&self, name: &str) -> Option<&DiceTable<Formula>>;

    /// Told, in the live lanes, of the row that a table gave.
    fn row_used(&self, _table: &str, _row: &str) {}

    /// Visits what `OWNER.sum(...)` runs over. False if there is no such owner.
    fn members(&self, _owner: &[String], _visit: &mut Members) -> bool {
        false
    }
}
