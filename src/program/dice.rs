//! Dice, and the keys that tell one roll from another.
//!
//! A roll's key is a sum: of its purpose and who rolls, of whatever it is [`keyed`] by, and of each open loop's
//! count times that loop's stride. Nothing depends on position, so adding a rule moves no other die.

use std::fmt;
use std::sync::Arc;

use super::builder::{Builder, Mode, with};
use super::control::run_loop;
use super::graph::{Id, Op};
use super::{Bool, Cell, Event, Fraction, Int, Range, branch, exhausted, guarded, report};
use crate::machine::{Bag, DieKey, MOST_SIDES_COUNTED, Operation, Relation, Width, mix};
use crate::source::Diagnostic;

/// The most dice in one roll, counting those of rolls inside it.
pub const MOST_DICE: i64 = 100_000;

/// Up to this many dice are written out one by one; more are rolled in a loop.
const WRITTEN_OUT: i64 = 12;

/// The same number for the same name in every release. It is odd, so it also serves as a stride.
pub fn key_of(name: &str) -> u64 {
    name.bytes().fold(0, |key, byte| mix(key ^ u64::from(byte))) | 1
}

/// Whoever rolls a die, or a note is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Who {
    pub key: u64,
    pub name: Arc<str>,
    /// The key of whoever it belongs to, which may be itself, or 0 if it is everybody's.
    pub owner: u64,
}

impl fmt::Display for Who {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}

#[derive(Default)]
pub(super) struct Rolling {
    key: DieKey,
    /// The purpose and who rolls, kept only when narrating.
    label: (Arc<str>, Who),
    /// How many times over the open totals can roll the present die, less one.
    repeats: i64,
    rolled: Vec<Id>,
    /// Where a player would roll the present die, if not everywhere.
    needed: Option<Bool>,
}

/// Gives the dice in `body` luck of their own.
pub fn keyed<T>(key: u64, body: impl FnOnce() -> T) -> T {
    with(|builder| builder.rolling.key = builder.rolling.key.plus(key));
    let result = body();
    with(|builder| builder.rolling.key = builder.rolling.key.plus(key.wrapping_neg()));
    result
}

/// Draws the dice in `body` from a bag. That changes none of their faces.
pub fn from_bag<T>(bag: Bag, body: impl FnOnce() -> T) -> T {
    let outer = with(|builder| std::mem::replace(&mut builder.rolling.key.bag, bag));
    let result = body();
    with(|builder| builder.rolling.key.bag = outer);
    result
}

/// Says who rolls the dice in `body`, and what for.
pub fn rolling<T>(purpose: &str, who: &Who, body: impl FnOnce() -> T) -> T {
    let outer = with(|builder| {
        let narrated = builder.mode == Mode::Narrated;
        narrated.then(|| std::mem::replace(&mut builder.rolling.label, (purpose.into(), who.clone())))
    });
    let result = keyed(mix(key_of(purpose) ^ mix(who.key)), body);
    if let Some(outer) = outer {
        with(|builder| builder.rolling.label = outer);
    }
    result
}

/// Marks the dice in `body` as making no difference where `needed` fails, so that nobody is shown them or asked for
/// them. `needed` is worked out only when narrating.
pub fn needed_if<T>(needed: impl FnOnce() -> Bool, body: impl FnOnce() -> T) -> T {
    if super::mode() != Mode::Narrated {
        return body();
    }
    let outer = with(|builder| builder.rolling.needed);
    let needed = outer.unwrap_or(Bool::YES) & needed();
    with(|builder| builder.rolling.needed = Some(needed));
    let result = body();
    with(|builder| builder.rolling.needed = outer);
    result
}

/// A yes that is not known to be one until the program is played, so that nothing which rests on it is folded.
pub fn unforeseen() -> Bool {
    Bool(Int(with(|builder| {
        builder.compute(Op::Die { key: DieKey::default(), sides: Id::ONE, place: 0 }, Range::BOOL)
    })))
}

/// Whether the batch is played with its luck [switched](crate::machine::Luck::switched).
pub fn is_switched() -> Bool {
    Bool(Int(with(|builder| builder.compute(Op::Switched, Range::BOOL))))
}

/// A face from 1 to `sides`. Two calls under the same key are the same die.
pub fn die(sides: impl Into<Int>) -> Int {
    let sides = sides.into().max(1).0;
    Int(with(|builder| {
        let narrated = builder.mode == Mode::Narrated;
        let place = if narrated { builder.graph.values.len() as u32 } else { builder.loop_place() };
        let range = Range::new(1, builder.graph.range(sides).high);
        let face = builder.compute(Op::Die { key: builder.rolling.key, sides, place }, range);
        builder.rolling.rolled.push(face);
        if narrated && range.high > 1 {
            let (purpose, who) = builder.rolling.label.clone();
            let needed = builder.rolling.needed.unwrap_or(Bool::YES).id();
            builder.watch(Event::Roll { purpose, who }, [face, sides, needed].into());
        }
        face
    }))
}

/// Comes true with a chance from 0 to 1.
pub fn chance(odds: Fraction) -> Bool {
    die(odds.bottom).at_most(odds.top)
}

/// The total of `count` items, each with dice of its own. `stride` is odd, and differs from that of any total around
/// it.
pub fn total_of(stride: u64, count: Int, mut item: impl FnMut(Int) -> Int) -> Int {
    let count = count.max(0).require(0..=MOST_DICE, |span| {
        Diagnostic::error("too many dice in one roll").at(span).mend(format!("the limit is {MOST_DICE}"))
    });
    let most = count.range().high;
    let (outer, span) = with(|builder| (builder.rolling.repeats + 1, builder.span));
    // While inspecting, any cell may hold anything, so only the dice that are sure to be rolled count.
    let counted = if super::mode() == Mode::Inspecting { count.range().low } else { most };
    if outer * counted > MOST_DICE {
        let mend = format!("rolls inside rolls can come to over {MOST_DICE} dice here; cap their numbers with `min`");
        report(Diagnostic::error("too many dice in one roll").at(span).mend(mend));
        return Int::ZERO;
    }
    with(|builder| builder.rolling.repeats = outer * counted.max(1) - 1);
    let total = if most <= WRITTEN_OUT {
        let one = |place: i64| {
            let rolled = || keyed(stride.wrapping_mul(place as u64), || item(place.into()));
            branch(count.above(place), rolled, || Int::ZERO)
        };
        (0..most.max(1)).take_while(|_| !exhausted()).map(one).sum()
    } else {
        let (total, mut bounds) = (Cell::new(0, Range::ANY), Range::only(0));
        run_loop(
            stride,
            most as u32,
            None,
            |place| place.below(count),
            |place| {
                let amount = item(place);
                bounds = Range::of(Operation::Multiply, amount.range(), Range::new(0, most)).clip(Range::ANY);
                total.set((total.get().assume(bounds) + amount).assume(bounds));
            },
        );
        total.get().assume(bounds)
    };
    with(|builder| builder.rolling.repeats = outer - 1);
    total
}

/// How many of `count` tests pass, each with dice of its own.
pub fn count_of(stride: u64, count: Int, mut test: impl FnMut() -> Bool) -> Int {
    let count = count.max(0);
    if with(|builder| builder.mode == Mode::Fast && builder.rolling.repeats == 0) && count.range().width() == Width::I8
    {
        // Marks the trial as a roll inside a roll, or nested counts would each try theirs twice over.
        let before = with(|builder| (builder.rolling.repeats = 1, builder.rolling.rolled.len()).1);
        let passes = guarded(count.above(0), &mut test);
        with(|builder| builder.rolling.repeats = 0);
        if let Some(total) = as_successes(stride, count, passes, before) {
            return total;
        }
    }
    total_of(stride, count, |_| test().into())
}

/// The count as one instruction, if the test comes down to one die against a target, however it is spelled.
fn as_successes(stride: u64, count: Int, passes: Bool, rolled_before: usize) -> Option<Int> {
    let (face, key, sides, test, a, b) = with(|builder| {
        let &[face] = &builder.rolling.rolled[rolled_before..] else { return None };
        let Op::Die { key, sides, place } = *builder.graph.op(face) else { return None };
        let Op::Binary(Operation::Compare(test), a, b) = *builder.graph.op(passes.id()) else { return None };
        let sides = builder.graph.range(sides).constant().filter(|&sides| sides <= MOST_SIDES_COUNTED.into())?;
        (place == builder.loop_place()).then_some((face, key, sides, test, a, b))
    })?;
    // A die that shows its top face shows that or more.
    let shows_top = test == Relation::Equal && a == face && Int(b).range().constant() == Some(sides);
    let (test, a, b) = if shows_top { (Relation::AtMost, b, a) } else { (test, a, b) };
    let ((times_left, left), (times_right, right)) = (split(a, face)?, split(b, face)?);
    // The test passes when `(times_right - times_left) * face >= needed`.
    let needed = match test {
        Relation::AtMost => left - right,
        Relation::Less => left - right + 1,
        Relation::Equal | Relation::Unequal => return None,
    };
    let at_least = |target: Int| {
        let (target, range) = (target.clamp(1, sides + 1).0, Range::new(0, count.range().high));
        Int(with(|builder| {
            let op =
                Op::Successes { key, stride, sides: sides as u8, count: count.0, target, place: builder.loop_place() };
            let total = builder.compute(op, range);
            builder.rolling.rolled.push(total);
            total
        }))
    };
    match times_right - times_left {
        1 => Some(at_least(needed)),
        -1 => Some(count.less_part(at_least(-needed + 1))),
        _ => None,
    }
}

/// A value as `times * face + rest`, where `rest` does not depend on the face.
fn split(value: Id, face: Id) -> Option<(i64, Int)> {
    if value == face {
        return Some((1, Int::ZERO));
    }
    match with(|builder| builder.depends_on(value, face).then(|| builder.graph.op(value).clone())) {
        None => Some((0, Int(value))),
        Some(Op::Binary(operation @ (Operation::Add | Operation::Subtract), a, b)) => {
            let (a, b) = (split(a, face)?, split(b, face)?);
            Some((operation.apply(a.0, b.0), a.1.apply(operation, b.1)))
        }
        Some(_) => None,
    }
}

impl Builder {
    fn depends_on(&self, value: Id, source: Id) -> bool {
        let (mut waiting, mut seen) = (vec![value], rustc_hash::FxHashSet::default());
        while let Some(id) = waiting.pop() {
            if id > source && seen.insert(id) {
                self.graph.op(id).inputs(|input| waiting.push(input));
            } else if id == source {
                return true;
            }
        }
        false
    }
}
