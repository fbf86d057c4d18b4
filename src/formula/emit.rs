//! Turns a formula into program steps. A mistake is reported and stands as 0, so that later ones are found too.

use num_rational::Ratio;
use rustc_hash::FxHashMap;

use super::functions::{repeats_dice, rolls_dice};
use super::{Expr, Formula, Kind, Operator, Rolls, Scope, Value};
use crate::machine::mix;
use crate::program::{Bool, Fraction, Int, Mode, at, branch, check, deeper, mode};
use crate::source::Diagnostic;

/// Levels of depth charged for going into a term or a table.
pub(super) const DETOUR: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Emitter<'a> {
    pub scope: &'a dyn Scope,
    pub formula: &'a Formula,
    pub rolls: Rolls<'a>,
    /// The key of each part that can roll dice. It goes by their order, so respacing a formula moves no die.
    pub places: &'a FxHashMap<*const Expr, u64>,
}

pub(super) fn not_yes_or_no(text: &str) -> Diagnostic {
    Diagnostic::error(format!("`{text}` is not a yes or no, which is needed here"))
}

/// The result of `+`, `-` or `*`.
pub(super) fn arithmetic(operator: Operator, a: Fraction, b: Fraction) -> Fraction {
    match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        _ => a * b,
    }
}

impl Formula {
    pub(super) fn emit<T>(&self, scope: &dyn Scope, emit: impl FnOnce(Emitter, &Expr) -> T) -> T {
        self.emit_at(scope, scope.rolls(), 0, emit)
    }

    /// `outer` is the key of the place that this formula stands in for, or 0.
    pub(super) fn emit_at<T>(
        &self,
        scope: &dyn Scope,
        rolls: Rolls,
        outer: u64,
        emit: impl FnOnce(Emitter, &Expr) -> T,
    ) -> T {
        // Functions that repeat a roll are counted apart, so that putting one round some dice moves none of them.
        let (mut places, mut next) = (FxHashMap::default(), [outer, mix(!outer)]);
        self.expr.walk_as_meant(scope, &mut |part| {
            let next = match &part.kind {
                Kind::Dice { .. } => &mut next[0],
                Kind::Call(name, _) if rolls_dice(name) => &mut next[0],
                Kind::Call(name, _) if repeats_dice(name) => &mut next[1],
                Kind::Name(name)
                    if name.len() == 1 && (scope.term(&name[0]).is_some() || scope.table(&name[0]).is_some()) =>
                {
                    &mut next[0]
                }
                _ => return,
            };
            places.insert(std::ptr::from_ref(part), mix(*next));
            *next = next.wrapping_add(1);
        });
        at(self.span, || emit(Emitter { scope, formula: self, rolls, places: &places }, &self.expr))
    }

    pub fn value(&self, scope: &dyn Scope) -> Value {
        self.emit(scope, |emitter, expr| emitter.value(expr))
    }

    pub fn number(&self, scope: &dyn Scope) -> Fraction {
        self.emit(scope, |emitter, expr| emitter.number(expr))
    }

    pub fn whole(&self, scope: &dyn Scope) -> Int {
        self.emit(scope, |emitter, expr| emitter.whole(expr))
    }

    pub fn truth(&self, scope: &dyn Scope) -> Bool {
        self.emit(scope, |emitter, expr| emitter.truth(expr))
    }

    /// A number from 0 to 100%.
    pub fn share(&self, scope: &dyn Scope) -> Fraction {
        self.emit(scope, |emitter, expr| emitter.share(expr))
    }

    /// The place among `words` of the one that the formula comes to.
    pub fn option(&self, scope: &dyn Scope, words: &[String]) -> Int {
        self.emit(scope, |emitter, expr| emitter.option(expr, words))
    }
}

impl Emitter<'_> {
    pub fn text(&self, expr: &Expr) -> &str {
        self.formula.text.get(expr.range.clone()).unwrap_or_default().trim()
    }

    pub fn place(&self, expr: &Expr) -> u64 {
        self.places.get(&std::ptr::from_ref(expr)).copied().unwrap_or_default()
    }

    /// What tells apart the rolls that this part repeats.
    pub fn stride(&self, expr: &Expr) -> u64 {
        mix(self.place(expr)) | 1
    }

    pub fn refuse(&self, expr: &Expr, problem: Diagnostic) -> Value {
        self.scope.mistakes().report(expr, || problem)
    }

    pub fn value(&self, expr: &Expr) -> Value {
        at(expr.span, || deeper(1, || self.work_out(expr))).unwrap_or_else(|| self.scope.mistakes().meet())
    }

    fn work_out(&self, expr: &Expr) -> Value {
        match &expr.kind {
            Kind::Number(number) => Fraction::from(*number).into(),
            Kind::Parameter(numbers) => Fraction::from(numbers).into(),
            Kind::Bool(truth) => Bool::from(*truth).into(),
            Kind::Name(name) => self.name(expr, name),
            Kind::Quoted(word) => {
                let error = Diagnostic::error(format!("`{word}` in quotes can only be compared with a name"));
                self.refuse(expr, error.mend(format!("for instance `unit.name == '{word}'`")))
            }
            Kind::Neg(a) => (-self.number(a)).into(),
            Kind::Not(a) => (!self.truth(a)).into(),
            Kind::Binary(operator, a, b) => self.binary(*operator, a, b),
            Kind::If(test, yes, no) => branch(self.truth(test), || self.value(yes), || self.value(no)),
            Kind::Dice { count, die, explodes_on } => {
                self.each_die(expr, self.how_many(count), |_| die.roll(*explodes_on)).into()
            }
            Kind::NameOrDice { .. } => self.work_out(expr.meant(self.scope)),
            Kind::With { name, roll, body } => self.with(name, roll, |inner| inner.value(body)),
            Kind::Call(name, arguments) => self.call(expr, name, arguments),
            Kind::Mistake => self.scope.mistakes().meet(),
        }
    }

    fn binary(&self, operator: Operator, a: &Expr, b: &Expr) -> Value {
        let compare = |test: fn(Int, Int) -> Bool| {
            let (a, b) = self.comparable(a, b);
            Value::Truth(test(a, b))
        };
        match operator {
            Operator::Add | Operator::Sub | Operator::Mul => {
                arithmetic(operator, self.number(a), self.number(b)).into()
            }
            Operator::Div => (self.number(a) / self.divisor(b)).into(),
            Operator::Eq => compare(Int::equals),
            Operator::Ne => compare(Int::differs_from),
            Operator::Lt => compare(Int::below),
            Operator::Le => compare(Int::at_most),
            Operator::Gt => compare(Int::above),
            Operator::Ge => compare(Int::at_least),
            Operator::And => branch(self.truth(a), || self.truth(b), || Bool::NO).into(),
            Operator::Or => branch(self.truth(a), || Bool::YES, || self.truth(b)).into(),
        }
    }

    pub fn number(&self, expr: &Expr) -> Fraction {
        self.as_number(expr, self.value(expr))
    }

    /// What `expr` came to, where a number is needed.
    pub fn as_number(&self, expr: &Expr, value: Value) -> Fraction {
        if let Value::Word(_, words) = &value {
            let (text, first) = (self.text(expr), words.first().map_or("", String::as_str));
            let error = Diagnostic::error(format!("`{text}` is a word, not a number"));
            self.refuse(expr, error.mend(format!("compare it, as in `{text} == {first}`")));
        }
        value.number()
    }

    /// A number to divide by. A mistake in it is not also a division by zero.
    pub fn divisor(&self, expr: &Expr) -> Fraction {
        self.scope.mistakes().unless_met(|| self.number(expr)).unwrap_or(Int::ONE.into())
    }

    pub fn whole(&self, expr: &Expr) -> Int {
        self.as_whole(expr, self.value(expr))
    }

    pub fn as_whole(&self, expr: &Expr, value: Value) -> Int {
        self.as_number(expr, value).whole().unwrap_or_else(|| {
            let text = self.text(expr);
            let mend = match expr.kind {
                Kind::Number(_) if text.ends_with('%') => {
                    format!("say what it is a share of, and how to round, as in `round({text} * unit.hits)`")
                }
                Kind::Number(_) => format!("say how to round: `floor({text})`; or scale up all numbers of its kind"),
                _ => format!("say how to round: `floor({text})`, or `ceil`, or `round`"),
            };
            let error = Diagnostic::error(format!("`{text}` can be a fraction, but a whole number is needed here"));
            self.refuse(expr, error.mend(mend));
            Int::ZERO
        })
    }

    pub fn truth(&self, expr: &Expr) -> Bool {
        match self.value(expr) {
            Value::Truth(truth) => truth,
            _ => {
                let text = self.text(expr);
                let mend =
                    format!("compare it, as in `{text} > 0`; write odds as `chance(30%)`, or use `true` or `false`");
                self.refuse(expr, not_yes_or_no(text).mend(mend));
                Bool::NO
            }
        }
    }

    pub fn share(&self, expr: &Expr) -> Fraction {
        let Some(share) = self.scope.mistakes().unless_met(|| self.number(expr)) else { return Int::ZERO.into() };
        let (lawful, text) = (share.top.at_least(0) & share.top.at_most(share.bottom), self.text(expr));
        let problem = |verb: &str| Diagnostic::error(format!("the share `{text}` {verb} outside 0% to 100%"));
        if lawful == Bool::NO && mode() == Mode::Inspecting {
            let is_bare = matches!(expr.kind, Kind::Number(number) if number <= Ratio::from(100));
            let example = if is_bare && !text.contains('%') { text } else { "70" };
            self.refuse(expr, problem("is").mend(format!("write a share with its sign, as \"{example}%\"")));
            return Int::ZERO.into();
        }
        check(lawful, |_| problem("went").at(expr.span).mend("hold it in with `clamp(..., 0%, 100%)`"));
        Fraction { top: share.top.assume(0..=share.bottom.range().high), ..share }
    }
}
