//! One roll read in several ways: its total, its doubles, each of its dice.

use itertools::Itertools;

use super::emit::{Emitter, arithmetic};
use super::{Expr, Formula, Kind, Operator, Scope, Value};
use crate::program::{
    Bool, Fraction, Int, Mode, Selectable, at, branch, check, deeper, exhausted, keyed, mode, sum_of,
};
use crate::source::Diagnostic;

/// The most dice of one roll that can be read one by one.
pub(super) const MOST_READ: i64 = 100;

/// The name of the roll in hand: a table's in its rows, or the one that is being tested.
pub const IT: &str = "it";

/// What a formula came to, with the dice that were added up in it.
#[derive(Clone)]
pub struct Throw {
    pub value: Value,
    /// Whether each die was rolled, and its face.
    pub(super) dice: Vec<(Bool, Int)>,
    /// Whether there are more dice than those.
    pub(super) has_more: Bool,
    is_mistaken: bool,
}

impl Throw {
    pub(super) fn new(value: impl Into<Value>, dice: Vec<(Bool, Int)>) -> Throw {
        Throw { value: value.into(), dice, has_more: Bool::NO, is_mistaken: false }
    }

    /// The total of `count` items, each of which is one of its dice. Their keys are those that [`sum_of`] gives.
    pub(super) fn of_items(stride: u64, count: Int, mut item: impl FnMut() -> Fraction) -> Throw {
        let listed = count.range().high.clamp(1, MOST_READ);
        let key = |place: i64| stride.wrapping_mul(place as u64);
        let one = |place: i64| {
            let is_rolled = count.above(place);
            (is_rolled, branch(is_rolled, || keyed(key(place), &mut item), || Int::ZERO.into()))
        };
        let items = (0..listed).take_while(|_| !exhausted()).map(one).collect_vec();
        let mut total: Fraction = items.iter().map(|&(_, item)| item).sum();
        if count.range().high > listed {
            total = total + keyed(key(listed), || sum_of(stride, count - listed, item));
        }
        let dice = items.into_iter().filter_map(|(is_rolled, item)| Some((is_rolled, item.whole()?))).collect();
        Throw { has_more: count.above(listed), ..Throw::new(total, dice) }
    }
}

impl Selectable for Throw {
    fn select(condition: Bool, yes: Throw, no: Throw) -> Throw {
        let pairs =
            yes.dice.into_iter().zip_longest(no.dice).map(|pair| pair.or((Bool::NO, Int::ZERO), (Bool::NO, Int::ZERO)));
        let dice = pairs.map(|(yes, no)| (condition.either(yes.0, no.0), condition.select(yes.1, no.1))).collect();
        let value = Value::select(condition, yes.value, no.value);
        Throw { has_more: condition.either(yes.has_more, no.has_more), ..Throw::new(value, dice) }
    }
}

/// A roll that formulas can read by name, and those that were named before it.
pub(super) struct NamedRoll<'a> {
    pub name: &'a str,
    throw: Throw,
    earlier: Option<&'a NamedRoll<'a>>,
}

/// The rolls that are in hand.
#[derive(Clone, Copy, Default)]
pub struct Rolls<'a> {
    pub(super) latest: Option<&'a NamedRoll<'a>>,
    /// The tables of values whose rows are being worked out.
    pub(super) open_tables: &'a [&'a str],
}

impl<'a> Rolls<'a> {
    pub(super) fn iter(self) -> impl Iterator<Item = &'a NamedRoll<'a>> {
        std::iter::successors(self.latest, |roll| roll.earlier)
    }

    /// Gives `body` these rolls and one more. A name of the designer's own is never hidden.
    pub fn and<T>(self, scope: &dyn Scope, name: &str, throw: Throw, body: impl FnOnce(Rolls) -> T) -> T {
        let named = NamedRoll { name, throw, earlier: self.latest };
        body(if scope.defines(name) { self } else { Rolls { latest: Some(&named), ..self } })
    }
}

/// The error for a roll whose name already means something.
pub fn name_is_taken(name: &str, scope: &dyn Scope) -> Option<Diagnostic> {
    let error = || Diagnostic::error(format!("`{name}` is already a name")).mend("give this roll another");
    (scope.defines(name) || ["turn", "unit", "side", "enemy", "target", "battle"].contains(&name)).then(error)
}

impl Formula {
    pub fn throw(&self, scope: &dyn Scope) -> Throw {
        self.emit(scope, |emitter, expr| emitter.throw(expr))
    }
}

impl Emitter<'_> {
    pub fn named_roll(&self, expr: &Expr) -> Option<Throw> {
        let Kind::Name(name) = &expr.kind else { return None };
        let throw = &self.rolls.iter().find(|roll| name == &[roll.name])?.throw;
        Some(if throw.is_mistaken { Throw::new(self.scope.mistakes().meet(), Vec::new()) } else { throw.clone() })
    }

    pub fn throw(&self, expr: &Expr) -> Throw {
        let (mistakes, mut thrown) = (self.scope.mistakes(), None);
        let roll = || thrown = at(expr.span, || deeper(1, || self.throw_with_dice(expr.meant(self.scope))));
        let is_sound = mistakes.unless_met(roll).is_some();
        let throw = match thrown {
            Some(Some(throw)) => throw,
            Some(None) => return self.throw_without_dice(expr),
            None => Throw::new(mistakes.meet(), Vec::new()),
        };
        Throw { is_mistaken: !is_sound, ..throw }
    }

    fn throw_without_dice(&self, expr: &Expr) -> Throw {
        let value = self.scope.mistakes().unless_met(|| self.value(expr));
        Throw { is_mistaken: value.is_none(), ..Throw::new(value.unwrap_or(super::Mistakes::STAND_IN), Vec::new()) }
    }

    /// `None` for a form whose dice, if it has any, cannot be read.
    fn throw_with_dice(&self, expr: &Expr) -> Option<Throw> {
        Some(match &expr.kind {
            Kind::Dice { .. } => self.listed_dice(expr)?,
            Kind::Name(_) => self.named_roll(expr).or_else(|| self.in_term(expr, |term, expr| term.throw(expr))?)?,
            Kind::If(test, yes, no) => branch(self.truth(test), || self.throw(yes), || self.throw(no)),
            Kind::With { name, roll, body } => self.with(name, roll, |inner| inner.throw(body)),
            Kind::Binary(operator @ (Operator::Add | Operator::Sub | Operator::Mul), a, b) => {
                let (left, right) = (self.throw(a), self.throw(b));
                let value = arithmetic(*operator, self.as_number(a, left.value), self.as_number(b, right.value));
                Throw {
                    has_more: left.has_more | right.has_more,
                    ..Throw::new(value, [left.dice, right.dice].concat())
                }
            }
            Kind::Call(name, arguments) => self.throwing_call(expr, &name.join("."), arguments)?,
            _ => return None,
        })
    }

    /// Works out `body` with one roll made and named.
    pub fn with<T>(&self, name: &Expr, roll: &Expr, body: impl FnOnce(Emitter) -> T) -> T {
        let word = name.word().unwrap_or_default();
        if let Some(taken) = name_is_taken(word, self.scope) {
            self.refuse(name, taken);
        }
        self.knowing(word, self.throw(roll), body)
    }

    pub fn knowing<T>(&self, name: &str, throw: Throw, body: impl FnOnce(Emitter) -> T) -> T {
        self.rolls.and(self.scope, name, throw, |rolls| body(Emitter { rolls, ..*self }))
    }

    /// Whether `test` reads the roll as `it`. One that does not is reported.
    pub fn tests_it(&self, test: &Expr) -> bool {
        let problem = if self.scope.defines(IT) {
            Diagnostic::error("`it` stands for the roll here, but is also a name of your own").mend("rename yours")
        } else if test.draws_on(IT, self.scope) {
            return true;
        } else {
            let error = Diagnostic::error(format!("`{}` does not look at the roll", self.text(test)));
            error.mend("call the roll `it`, as in `it == 1` or `it >= 4`")
        };
        self.refuse(test, problem);
        false
    }

    /// The dice of a roll that should have at least `fewest`.
    pub fn dice_of(&self, roll: &Expr, fewest: usize) -> Vec<(Bool, Int)> {
        let Throw { dice, has_more, is_mistaken, .. } = self.throw(roll);
        if mode() == Mode::Inspecting {
            // The list is as long as the point with most dice needs, so one with too few must be looked at apart.
            Bool::count(dice.iter().map(|die| die.0)).ranges().map(|rolled| rolled.high.min(fewest as i64)).agreed();
        }
        if dice.len() < fewest && !is_mistaken && mode() == Mode::Inspecting {
            let (text, has) = (self.text(roll), if dice.is_empty() { "no dice" } else { "only one die" });
            let error = Diagnostic::error(format!("`{text}` has {has} to look at"));
            self.refuse(roll, error.mend("give it dice such as `2d6`, or the name of a roll of them"));
        }
        check(!has_more, |_| {
            let error = Diagnostic::error("too many dice to look at one by one").at(roll.span);
            error.mend(format!("the limit is {MOST_READ}"))
        });
        dice
    }

    /// Whether any two dice of a roll show the same face.
    pub fn doubles(&self, roll: &Expr) -> Bool {
        let dice = self.dice_of(roll, 2);
        Bool::any(dice.iter().array_combinations().map(|[a, b]| a.0 & b.0 & a.1.equals(b.1)))
    }

    /// How many dice of a roll pass a test.
    pub fn count_dice(&self, call: &Expr, roll: &Expr, test: &Expr) -> Int {
        let dice = self.dice_of(roll, 1);
        let passes = |(&(is_rolled, face), nth): (&(Bool, Int), u64)| {
            let tested = || self.knowing(IT, Throw::new(face, Vec::new()), |inner| inner.truth(test));
            branch(is_rolled, || keyed(self.stride(call).wrapping_mul(nth), tested), || Bool::NO)
        };
        if self.tests_it(test) { Bool::count(dice.iter().zip(0..).map(passes)) } else { Int::ZERO }
    }
}
