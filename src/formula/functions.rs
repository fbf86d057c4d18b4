//! The functions of the formula language.

use super::emit::{Emitter, not_yes_or_no};
use super::{Expr, Kind, Scope, Throw, Value};
use crate::machine::mix;
use crate::program::{Bool, Fraction, Int, branch, chance, count_of, exhausted, keyed, sum_of, total_of};
use crate::source::Diagnostic;

/// Each function's name, and how it is written.
pub const FUNCTIONS: [(&str, &str); 24] = [
    ("floor", "floor(x)"),
    ("ceil", "ceil(x)"),
    ("round", "round(x)"),
    ("abs", "abs(x)"),
    ("min", "min(a, b, ...)"),
    ("max", "max(a, b, ...)"),
    ("clamp", "clamp(x, low, high)"),
    ("mod", "mod(x, n)"),
    ("chance", "chance(30%)"),
    ("successes", "successes(n, d6 >= 4)"),
    ("best", "best(2d6) or best(3, 4d6)"),
    ("worst", "worst(2d6) or worst(3, 4d6)"),
    ("total", "total(n, d6 - 1)"),
    ("reroll", "reroll(d6, it == 1)"),
    ("reroll_until", "reroll_until(d6, it > 1)"),
    ("with", "with(r = 2d6, if doubles(r) then 0 else r)"),
    ("doubles", "doubles(2d6)"),
    ("count_dice", "count_dice(4d6, it >= 5)"),
    ("sum", "sum(unit.hits)"),
    ("count", "count(unit.arm == cavalry)"),
    ("any", "any(unit.hits < 6)"),
    ("all", "all(unit.hits > 6)"),
    ("highest", "highest(unit.morale)"),
    ("lowest", "lowest(unit.morale)"),
];

/// The functions that run over a side's units.
pub const TOTALS: [&str; 6] = ["sum", "count", "any", "all", "highest", "lowest"];

pub(super) fn rolls_dice(name: &[String]) -> bool {
    name.last().is_some_and(|name| TOTALS.contains(&name.as_str()) || name == "chance" || name == "successes")
}

pub(super) fn repeats_dice(name: &[String]) -> bool {
    matches!(name, [name] if ["total", "reroll", "reroll_until", "count_dice"].contains(&name.as_str()))
}

impl Emitter<'_> {
    pub fn call(&self, expr: &Expr, name: &[String], arguments: &[Expr]) -> Value {
        let (function, owner) = name.split_last().map_or(("", name), |(last, owner)| (last.as_str(), owner));
        let Some((_, usage)) =
            FUNCTIONS.iter().find(|(known, _)| *known == function && (owner.is_empty() || TOTALS.contains(known)))
        else {
            let unknown = Diagnostic::unknown("function", &name.join("."), FUNCTIONS.map(|(name, _)| name));
            let by_name =
                (name == ["roll"]).then_some("`roll` is an action; a formula rolls on a table by its bare name");
            return self.refuse(expr, by_name.into_iter().fold(unknown, Diagnostic::mend));
        };
        let fold = |first, rest: &[Expr], join: fn(Fraction, Fraction) -> Fraction| {
            rest.iter().fold(self.number(first), |so_far, next| join(so_far, self.number(next))).into()
        };
        match (function, arguments) {
            ("floor", [x]) => self.number(x).floor().into(),
            ("ceil", [x]) => self.number(x).ceil().into(),
            ("round", [x]) => self.number(x).nearest().into(),
            ("abs", [x]) => self.number(x).abs().into(),
            ("min", [first, rest @ ..]) if !rest.is_empty() => fold(first, rest, Fraction::min),
            ("max", [first, rest @ ..]) if !rest.is_empty() => fold(first, rest, Fraction::max),
            ("clamp", [x, low, high]) => self.number(x).max(self.number(low)).min(self.number(high)).into(),
            ("mod", [x, n]) => {
                let (x, n) = (self.number(x), self.divisor(n));
                match (x.whole(), n.whole()) {
                    (Some(x), Some(n)) if n.range().low > 0 => x.remainder(n).into(),
                    _ => (x - n * (x / n).floor()).into(),
                }
            }
            ("chance", [odds]) => {
                let odds = self.share(odds);
                keyed(self.place(expr), || chance(odds)).into()
            }
            ("successes", [count, test]) => self.successes(expr, count, test).into(),
            ("total", [count, item]) => sum_of(self.stride(expr), self.how_many(count), || self.number(item)).into(),
            ("doubles", [roll]) => self.doubles(roll).into(),
            ("count_dice", [roll, test]) => self.count_dice(expr, roll, test).into(),
            (_, [item]) if TOTALS.contains(&function) => self.total(expr, function, owner, item),
            _ => self.throwing_call(expr, function, arguments).map(|throw| throw.value).unwrap_or_else(|| {
                let error = Diagnostic::error(format!("`{function}` has the wrong number of things in its brackets"));
                self.refuse(expr, error.mend(format!("write it like {usage}")))
            }),
        }
    }

    /// A call of one of the functions whose dice can be read afterwards.
    pub fn throwing_call(&self, expr: &Expr, function: &str, arguments: &[Expr]) -> Option<Throw> {
        Some(match (function, arguments) {
            ("best" | "worst", [dice]) => self.keep(Int::ONE, dice, function == "best"),
            ("best" | "worst", [kept, dice]) => self.keep(self.whole(kept), dice, function == "best"),
            ("total", [count, item]) => Throw::of_items(self.stride(expr), self.how_many(count), || self.number(item)),
            ("reroll", [roll, test]) => self.reroll(expr, roll, test),
            ("reroll_until", [roll, test]) => self.reroll_until(expr, roll, test),
            _ => return None,
        })
    }

    /// A roll on a table scores as many successes as its row says. Any other number is a test left unfinished.
    fn successes(&self, expr: &Expr, count: &Expr, test: &Expr) -> Int {
        let (stride, count) = (self.stride(expr), self.how_many(count));
        let table = test.word().and_then(|name| self.scope.table(name));
        if table.is_some_and(|table| table.rows().any(|row| !matches!(row.expr.kind, Kind::Bool(_)))) {
            return total_of(stride, count, |_| self.whole(test));
        }
        count_of(stride, count, || match self.value(test) {
            Value::Truth(passes) => passes,
            _ => {
                let text = self.text(test);
                let mend =
                    format!("compare it, as in `{text} >= 4`; to add up its rolls, write `total` for `successes`");
                self.refuse(test, not_yes_or_no(text).mend(mend));
                Bool::NO
            }
        })
    }

    fn total(&self, expr: &Expr, function: &str, owner: &[String], item: &Expr) -> Value {
        let mut items: Vec<(Bool, Fraction)> = Vec::new();
        let found = self.scope.members(owner, &mut |counts, key, scope: &dyn Scope| {
            if exhausted() {
                return;
            }
            let mut emitter = *self;
            emitter.scope = scope;
            let work_out = || match function {
                "count" | "any" => Int::from(emitter.truth(item)).into(),
                "all" => Int::from(!emitter.truth(item)).into(),
                _ => emitter.number(item),
            };
            let key = mix(self.place(expr) ^ key);
            items.push((counts, branch(counts, || keyed(key, work_out), || Int::ZERO.into())));
        });
        if !found {
            let error = Diagnostic::error(format!("`{}` has no units to run over here", self.text(expr)));
            return self
                .refuse(expr, error.mend(format!("in a rule, write `{function}(...)` or `enemy.{function}(...)`")));
        }
        let sum = || items.iter().map(|&(_, item)| item).sum::<Fraction>();
        match function {
            "any" => sum().top.above(0).into(),
            "all" => sum().top.equals(0).into(),
            "highest" | "lowest" => {
                let better = if function == "highest" { Fraction::max } else { Fraction::min };
                let step = |(seen, best): (Bool, Fraction), &(counts, item): &(Bool, Fraction)| {
                    (seen | counts, Fraction::select(counts, Fraction::select(seen, better(best, item), item), best))
                };
                items.iter().fold((Bool::NO, Int::ZERO.into()), step).1.into()
            }
            _ => sum().into(),
        }
    }
}
