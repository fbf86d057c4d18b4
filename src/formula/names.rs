//! Names and words in a formula: what they stand for, and what a slip was meant to be.

use super::again::misused;
use super::emit::{DETOUR, Emitter};
use super::lex::mend_for_dice;
use super::{Expr, Kind, Value};
use crate::program::{Int, branch, deeper, keyed};
use crate::source::Diagnostic;

impl Emitter<'_> {
    pub fn name(&self, expr: &Expr, name: &[String]) -> Value {
        if let Some(value) = self.named_roll(expr).map(|roll| roll.value).or_else(|| self.scope.value(name)) {
            return value;
        }
        let (mistakes, place, bare) = (self.scope.mistakes(), self.place(expr), expr.word().unwrap_or_default());
        let of_table = || {
            let table = self.scope.table(bare)?;
            if self.rolls.open_tables.contains(&bare) {
                return Some(Some(self.refuse(expr, misused(bare))));
            }
            Some(deeper(DETOUR, || keyed(place, || self.table_value(bare, table, place))))
        };
        if let Some(value) = self.in_term(expr, |term, expr| term.value(expr)).or_else(of_table) {
            return value.unwrap_or_else(|| mistakes.meet());
        }
        mistakes.report(expr, || {
            let whole = name.join(".");
            if let Some(excuse) = self.scope.excuse(name) {
                return Diagnostic::error(format!("`{whole}` cannot be used here")).mend(excuse);
            }
            let unknown = Diagnostic::unknown("name", &whole, self.suggestions(name));
            mend_for_dice(bare).into_iter().fold(unknown, Diagnostic::mend)
        })
    }

    /// Works out the term that `expr` names, if it names one. The inner `None` is for one that lies too deep.
    pub fn in_term<T>(&self, expr: &Expr, emit: impl FnOnce(Emitter, &Expr) -> T) -> Option<Option<T>> {
        let (term, place) = (self.scope.term(expr.word()?)?, self.place(expr));
        Some(deeper(DETOUR, || keyed(place, || term.emit_at(self.scope, self.rolls, place, emit))))
    }

    /// Names with the same owner if there are any, else those with the same ending (`unit.hits` for `hits`), else all.
    fn suggestions(&self, name: &[String]) -> Vec<String> {
        let mut names = self.scope.names();
        names.extend(self.rolls.iter().map(|roll| roll.name.to_owned()));
        let those = |keep: &dyn Fn(&str) -> bool| {
            Some(names.iter().filter(|known| keep(known)).cloned().collect::<Vec<_>>())
                .filter(|found| !found.is_empty())
        };
        let same_ending = || those(&|known| known.rsplit('.').next() == name.last().map(String::as_str));
        let same_owner =
            || those(&|known| name.len() > 1 && known.split_once('.').is_some_and(|(owner, _)| owner == name[0]));
        same_owner().or_else(same_ending).unwrap_or(names)
    }

    /// Whole numbers that compare as the two sides do. Beside a name such as `unit.arm`, a bare name is a word.
    pub fn comparable(&self, a: &Expr, b: &Expr) -> (Int, Int) {
        let has_words = |name| matches!(self.scope.value(name), Some(Value::Word(..)));
        if a.word().is_some() && matches!(&b.kind, Kind::Name(name) if name.len() > 1 && has_words(name)) {
            let (b, a) = self.comparable(b, a);
            return (a, b);
        }
        match self.scope.mistakes().unless_met(|| self.value(a)) {
            Some(Value::Word(place, words)) => (place, self.option(b, &words)),
            Some(number) => number.number().comparable(self.number(b)),
            None if b.word().is_some() => (Int::ZERO, Int::ZERO),
            None => (Int::ZERO, self.value(b).number().top),
        }
    }

    /// The place among `words` of the one that this comes to.
    pub fn option(&self, expr: &Expr, words: &[String]) -> Int {
        if let Some(place) = words.iter().position(|word| Some(word.as_str()) == expr.word()) {
            return Int::from(place as i64);
        }
        if let Kind::If(test, yes, no) = &expr.kind {
            let choose = || branch(self.truth(test), || self.option(yes, words), || self.option(no, words));
            return deeper(1, choose).unwrap_or(Int::ZERO);
        }
        if let Kind::With { name, roll, body } = &expr.kind {
            return deeper(1, || self.with(name, roll, |inner| inner.option(body, words))).unwrap_or(Int::ZERO);
        }
        if let Some(place) = self.in_term(expr.meant(self.scope), |term, expr| term.option(expr, words)) {
            return place.unwrap_or(Int::ZERO);
        }
        let is_word = expr.word().is_some_and(|word| self.rolls.iter().all(|roll| roll.name != word));
        match self.scope.mistakes().unless_met(|| (!is_word).then(|| self.value(expr))) {
            Some(Some(Value::Word(place, others))) if *others == *words => return place,
            Some(_) => {
                let unknown = || Diagnostic::unknown("word", expr.word().unwrap_or(self.text(expr)), words);
                self.scope.mistakes().report(expr, unknown);
            }
            None => {}
        }
        Int::ZERO
    }
}
