//! "Roll again" on a table of values: a row that uses the table's own name, or that of one which leads back to it.
//!
//! The machine has no recursion. So each row is split into what it gives now and the rolls that it still owes, and one
//! loop makes those until none is owed.

use itertools::Itertools;

use super::emit::Emitter;
use super::reach::names_in;
use super::table::{MOST_ROLLS, endless};
use super::{DiceTable, Expr, Formula, Kind, Operator, Rolls, Scope, Value};
use crate::machine::mix;
use crate::program::{
    Bool, Cell, Fraction, Int, Range, Selectable, Sum, at, branch, choose, deeper, key_of, repeat_while, sum_of,
};
use crate::source::Diagnostic;

/// Tables that all lead to each other, starting with the one that is rolled on first.
pub(super) struct Circle<'a>(Vec<(&'a str, &'a DiceTable<Formula>)>);

impl<'a> Circle<'a> {
    /// `None` for a table that never leads back to itself.
    pub fn of(name: &'a str, table: &'a DiceTable<Formula>, scope: &'a dyn Scope) -> Option<Circle<'a>> {
        let reach = |table: &'a DiceTable<Formula>| added_names(table.rows().map(|row| &*row.expr).collect(), scope);
        let reached = Some(reach(table)).filter(|reached| reached.contains(&name))?;
        let others =
            reached.into_iter().filter(|&other| other != name).filter_map(|other| Some((other, scope.table(other)?)));
        Some(Circle(
            [(name, table)].into_iter().chain(others.filter(|(_, other)| reach(other).contains(&name))).collect(),
        ))
    }
}

/// The bare names that stand where a further roll may. One in a comparison does not, and may be a mere word.
fn added_names<'a>(formulas: Vec<&'a Expr>, scope: &'a dyn Scope) -> Vec<&'a str> {
    let names = names_in(formulas, scope, |expr, parts| match &expr.kind {
        Kind::Neg(a) | Kind::With { body: a, .. } => parts.push(a),
        Kind::Binary(Operator::Add | Operator::Sub | Operator::Mul, a, b) | Kind::If(_, a, b) => {
            parts.extend([&**a, b])
        }
        Kind::Call(name, arguments) if name == &["total"] => parts.extend(arguments.get(1)),
        _ => {}
    });
    names.into_iter().filter(|name| name.len() == 1).map(|name| name[0].as_str()).collect()
}

/// The error for a further roll that is used in some other way.
pub(super) fn misused(text: &str) -> Diagnostic {
    let mend = "a row can add another roll, or multiply it by a whole number; for anything else, roll on a copy of the \
                table without this row";
    Diagnostic::error(format!("`{text}` cannot roll again like this")).mend(mend)
}

/// What a row comes to: `now`, plus `times` the total of the rolls that are owed.
#[derive(Clone)]
struct Split {
    /// `None` where the row only rolls again, which suits a table of any kind of value.
    now: Option<Value>,
    /// For each table of the circle. It is empty for a part that never rolls again.
    owed: Vec<Int>,
    times: Int,
    /// Whether anything is done with a further roll besides taking it as it is.
    adds: bool,
    /// Whether more than one roll may be owed.
    forks: bool,
}

impl Split {
    fn settled(value: Value) -> Split {
        Split { now: Some(value), owed: Vec::new(), times: Int::ONE, adds: false, forks: false }
    }

    fn number(&self) -> Fraction {
        self.now.as_ref().map_or(Int::ZERO.into(), Value::number)
    }

    fn each_owed(&self, other: &Split, join: impl Fn(Int, Int) -> Int) -> Vec<Int> {
        let pairs = self.owed.iter().zip_longest(&other.owed).map(|pair| pair.or(&Int::ZERO, &Int::ZERO));
        pairs.map(|(&own, &other)| join(own, other)).collect()
    }

    fn plus(self, other: Split) -> Split {
        Split {
            now: Some((self.number() + other.number()).into()),
            owed: self.each_owed(&other, |a, b| a + b),
            times: if self.times == Int::ONE { other.times } else { self.times },
            adds: true,
            forks: self.forks || other.forks || !self.owed.is_empty() && !other.owed.is_empty(),
        }
    }

    fn scaled(self, by: Int) -> Split {
        let times = if self.owed.is_empty() { Int::ONE } else { self.times * by };
        Split { now: Some((self.number() * by).into()), times, adds: true, ..self }
    }
}

/// A number as the same kind of value as another.
fn like(model: &Value, number: Fraction) -> Value {
    match model {
        Value::Number(_) => number.into(),
        Value::Truth(_) => number.top.above(0).into(),
        Value::Word(_, words) => Value::Word(number.top, words.clone()),
    }
}

impl Selectable for Split {
    fn select(condition: Bool, yes: Split, no: Split) -> Split {
        let nothing = yes.now.as_ref().or(no.now.as_ref()).map(|model| like(model, Int::ZERO.into()));
        let choices = yes.now.clone().or(nothing.clone()).zip(no.now.clone().or(nothing));
        Split {
            now: choices.map(|(yes, no)| Value::select(condition, yes, no)),
            owed: yes.each_owed(&no, |yes, no| condition.select(yes, no)),
            times: condition.select(yes.times, no.times),
            adds: yes.adds || no.adds,
            forks: yes.forks || no.forks,
        }
    }
}

impl Emitter<'_> {
    /// The first roll has the dice that it would have on a table with no "roll again".
    pub fn roll_round(&self, circle: &Circle, place: u64) -> Value {
        let (first, table) = circle.0[0];
        let most = i64::from(MOST_ROLLS);
        let owed = (0..circle.0.len()).map(|nth| Cell::new(i64::from(nth == 0), 0..=most)).collect_vec();
        let (weight, mut total, mut model) = (Cell::new(1, Range::ANY), Sum::default(), None);
        let names = circle.0.iter().map(|&(name, _)| name).chain(self.rolls.open_tables.iter().copied()).collect_vec();
        let inside = Emitter { rolls: Rolls { open_tables: &names, ..self.rolls }, ..*self };
        let roll_on = |&nth: &usize| {
            let (name, table) = circle.0[nth];
            let place = if nth == 0 { place } else { mix(place ^ key_of(name)) };
            let split = inside.on_table(name, table, place, &|row, expr| row.split(expr, circle));
            let mut split = split.unwrap_or_else(|| Split::settled(self.scope.mistakes().meet()));
            split.owed.resize(owed.len(), Int::ZERO);
            split.owed[nth] = split.owed[nth] - 1;
            split
        };
        let roll_once = |_| {
            let due = owed.iter().enumerate().map(|(nth, owed)| (owed.get().above(0), nth)).collect_vec();
            let Some(split) = choose(&due, &roll_on) else { return };
            let now = if split.times == Int::ONE { split.number() } else { split.number() * weight.get() };
            total.add(now, if split.adds { most } else { 1 });
            weight.set(weight.get() * split.times);
            owed.iter().zip(&split.owed).for_each(|(owed, &more)| owed.set((owed.get() + more).clamp(0, most)));
            if split.forks && split.times != Int::ONE {
                let error = Diagnostic::error(format!("`{first}` both multiplies a further roll and makes several"));
                self.refuse(
                    &table.roll.expr,
                    error.mend("for one of the two, roll on a copy of the table without those rows"),
                );
            }
            model = split.now;
        };
        let is_owed = |_| Bool::any(owed.iter().map(|owed| owed.get().above(0)));
        repeat_while(&place.to_string(), MOST_ROLLS, Some(endless(first, table)), is_owed, roll_once);
        like(&model.unwrap_or(Int::ZERO.into()), total.get())
    }

    fn split(&self, expr: &Expr, circle: &Circle) -> Split {
        let expr = expr.meant(self.scope);
        if !self.leads_round(expr, circle) {
            return Split::settled(self.value(expr));
        }
        let refused = || Split::settled(self.refuse(expr, misused(self.text(expr))));
        let split = at(expr.span, || deeper(1, || self.try_split(expr, circle).unwrap_or_else(refused)));
        split.unwrap_or_else(|| Split::settled(self.scope.mistakes().meet()))
    }

    fn leads_round(&self, expr: &Expr, circle: &Circle) -> bool {
        added_names(vec![expr], self.scope).contains(&circle.0[0].0)
    }

    fn try_split(&self, expr: &Expr, circle: &Circle) -> Option<Split> {
        let (split, is_plain) = (|part| self.split(part, circle), |part| !self.leads_round(part, circle));
        Some(match &expr.kind {
            Kind::Name(_) => match circle.0.iter().position(|&(name, _)| Some(name) == expr.word()) {
                Some(table) => {
                    let owed = (0..circle.0.len()).map(|nth| i64::from(nth == table).into()).collect();
                    Split { now: None, owed, times: Int::ONE, adds: false, forks: false }
                }
                None => self.in_term(expr, |term, expr| term.split(expr, circle))??,
            },
            Kind::Neg(a) => split(a).scaled((-1).into()),
            Kind::Binary(Operator::Add, a, b) => split(a).plus(split(b)),
            Kind::Binary(Operator::Sub, a, b) => split(a).plus(split(b).scaled((-1).into())),
            Kind::Binary(Operator::Mul, by, a) if is_plain(by) => {
                let by = self.number(by).whole()?;
                split(a).scaled(by)
            }
            Kind::Binary(Operator::Mul, a, by) if is_plain(by) => split(a).scaled(self.number(by).whole()?),
            Kind::If(test, yes, no) => branch(self.truth(test), || split(yes), || split(no)),
            Kind::With { name, roll, body } => self.with(name, roll, |inner| inner.split(body, circle)),
            Kind::Call(name, arguments) if name == &["total"] => match &arguments[..] {
                [count, item] => self.split_total(expr, count, item, circle)?,
                _ => return None,
            },
            _ => return None,
        })
    }

    /// `None` unless every item owes the same rolls.
    fn split_total(&self, call: &Expr, count: &Expr, item: &Expr, circle: &Circle) -> Option<Split> {
        let (count, mut each) = (self.how_many(count), Split::settled(Int::ZERO.into()));
        let now = sum_of(self.stride(call), count, || {
            each = self.split(item, circle);
            each.number()
        });
        each.times.constant()?;
        let owed = each.owed.iter().map(|owed| Some(count * owed.constant()?)).collect::<Option<_>>()?;
        Some(Split { now: Some(now.into()), owed, times: each.times, adds: true, forks: true })
    }
}
