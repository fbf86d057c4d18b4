//! Names and words in a formula: what they stand for, and what a slip was meant to be.

use super::emit::{DETOUR, Emitter};
use super::{Expr, Kind, Value};
use crate::program::{Int, branch, deeper, keyed};
use crate::source::Diagnostic;

impl Emitter<'_> {
    pub fn name(&self, expr: &Expr, name: &[String]) -> Value {
        if let Some(value) = self.scope.value(name) {
            return value;
        }
        let (mistakes, place, bare) = (self.scope.mistakes(), self.place(expr), expr.word().unwrap_or_default());
        let detour =
            |emit: &dyn Fn() -> Value| deeper(DETOUR, || keyed(place, emit)).unwrap_or_else(|| mistakes.meet());
        if let Some(term) = self.scope.term(bare) {
            return detour(&|| term.emit(self.scope, place, |emitter, expr| emitter.value(expr)));
        }
        if let Some(table) = self.scope.table(bare) {
            return detour(&|| table.value(bare, self.scope, place));
        }
        mistakes.report(expr, || {
            let unknown = Diagnostic::unknown("name", &name.join("."), self.suggestions(name));
            self.scope.excuse(name).into_iter().fold(unknown, Diagnostic::mend)
        })
    }

    /// Names with the same owner if there are any, else those with the same ending (`unit.hits` for `hits`), else all.
    fn suggestions(&self, name: &[String]) -> Vec<String> {
        let names = self.scope.names();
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
        if let Some(term) = expr.word().and_then(|word| self.scope.term(word)) {
            let place = self.place(expr);
            let emit = || term.emit(self.scope, place, |emitter, expr| emitter.option(expr, words));
            return deeper(DETOUR, || keyed(place, emit)).unwrap_or(Int::ZERO);
        }
        match self.scope.mistakes().unless_met(|| expr.word().is_none().then(|| self.value(expr))) {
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
