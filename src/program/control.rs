//! Conditions and loops. Every lane goes through every step; a mask decides whose cells change.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::builder::{Builder, Mode, with};
use super::graph::{GraphStep, Id, Op};
use super::{Bool, Fraction, Int, Range, key_of};
use crate::source::Diagnostic;

/// A `when` of no more steps is never skipped, so its values can be used again after it.
const SHORT: usize = 24;

pub(super) struct OpenScope {
    /// What the cells changed in this scope held before it.
    pub old_values: IndexMap<usize, Id, FxBuildHasher>,
    first_step: usize,
    first_known: usize,
    looping: Option<Loop>,
}

struct Loop {
    bound: u32,
    /// Each cell met in the loop, with its value before the loop and at its head.
    carried: Vec<(usize, [Id; 2])>,
}

impl Builder {
    fn loops(&self) -> impl DoubleEndedIterator<Item = (&OpenScope, &Loop)> {
        self.scopes.iter().filter_map(|scope| Some((scope, scope.looping.as_ref()?)))
    }

    pub fn loop_depth(&self) -> usize {
        self.loops().count()
    }

    /// A number that is the same throughout one loop's own steps, and differs elsewhere.
    pub fn loop_place(&self) -> u32 {
        self.loops().next_back().map_or(0, |(scope, _)| scope.first_step as u32 + 1)
    }

    /// How many times the present step can be played.
    pub fn repeats(&self) -> i64 {
        self.loops().fold(1, |times, (_, looping)| times.saturating_mul(looping.bound.into()))
    }

    pub fn outermost_bound(&self) -> Option<u32> {
        self.loops().next().map(|(_, looping)| looping.bound)
    }

    pub fn carry(&mut self, depth: usize, cell: usize, values: [Id; 2]) {
        if let Some(looping) = self.scopes.iter_mut().filter_map(|scope| scope.looping.as_mut()).nth(depth) {
            looping.carried.push((cell, values));
        }
    }

    fn open(&mut self, looping: Option<Loop>) {
        let (first_step, first_known) = (self.graph.steps.len(), self.undo.len());
        self.scopes.push(OpenScope { old_values: IndexMap::default(), first_step, first_known, looping });
        self.graph.steps.push(GraphStep::Nothing);
    }

    fn close(&mut self) -> OpenScope {
        self.scopes.pop().expect("scopes close in the order they opened")
    }

    /// Puts back what a scope changed, and returns the changes.
    fn rewind(&mut self, scope: &OpenScope) -> Vec<(usize, Id)> {
        let swap = |(&cell, &old): (&usize, &Id)| (cell, std::mem::replace(&mut self.cells.states[cell].value, old));
        scope.old_values.iter().map(swap).collect()
    }

    fn mask(&mut self, condition: Id) {
        let live = self.and(self.live(), condition);
        self.masks.push(live);
    }

    fn end_when(&mut self, condition: Id) {
        let (scope, live) = (self.close(), self.live());
        self.masks.pop();
        let may_skip = self.graph.steps.len() - scope.first_step > SHORT && live != self.live();
        if may_skip {
            self.graph.steps[scope.first_step] = GraphStep::SkipUnless(live);
            self.graph.steps.push(GraphStep::EndSkip);
            self.forget_since(scope.first_known);
        }
        for (cell, new) in self.rewind(&scope) {
            let old = self.cells.states[cell].value;
            // An attempt that has guessed wrong will be thrown away, so it is not worth the search.
            let is_idle = !self.cells.guessed_wrong
                && ![condition, new, old].iter().any(|&id| self.graph.differs_by_point(id))
                && self.graph.agree_unless(condition, [new, old], &self.masks);
            let value = if is_idle { new } else { self.select(condition, new, old) };
            self.write(cell, value);
        }
    }

    fn end_loop(&mut self, stride: u64) {
        let scope = self.close();
        self.graph.steps.push(GraphStep::EndLoop { stride });
        self.forget_since(scope.first_known);
        let (depth, mut carried) = (self.loop_depth(), Vec::new());
        for (cell, [first, head]) in scope.looping.map_or(Vec::new(), |looping| looping.carried) {
            let next = std::mem::replace(&mut self.cells.states[cell].value, first);
            self.cells.states[cell].depth = depth;
            let value = &mut self.graph.values[head.index()];
            if matches!(value.op, Op::Carried { .. }) && next == head {
                value.op = Op::Within(first, value.range);
            } else if matches!(value.op, Op::Carried { .. }) {
                value.op = Op::Carried { first, next };
                carried.push(head);
                self.write(cell, head);
            } else if next != head {
                // The guess that this cell never changes was wrong. Going on with a changed value teaches the most.
                self.write(cell, next);
            }
        }
        self.graph.steps[scope.first_step] = GraphStep::EnterLoop { carried };
    }
}

/// How many times the step being written can be played in a run.
pub fn repeats() -> i64 {
    with(|builder| builder.repeats())
}

fn passed_over(condition: Bool) -> bool {
    with(|builder| builder.exhausted() || condition == Bool::NO && builder.mode != Mode::Inspecting)
}

/// Plays `body` in the lanes where `condition` holds. Values that it makes mean nothing in other lanes.
pub fn when(condition: Bool, body: impl FnOnce()) {
    if passed_over(condition) {
        return;
    }
    with(|builder| {
        builder.mask(condition.id());
        builder.open(None);
    });
    body();
    with(|builder| builder.end_when(condition.id()));
}

/// A number that is worked out only where `condition` holds, and is 0 elsewhere.
pub fn only_where(condition: Bool, body: impl FnOnce() -> Int) -> Int {
    let mut number = Int::ZERO;
    when(condition, || number = body());
    number.only_if(condition)
}

/// Works out a value whose dice and faults count only where `condition` holds. `body` must change no cell but its own.
pub fn guarded<T>(condition: Bool, body: impl FnOnce() -> T) -> T {
    with(|builder| builder.mask(condition.id()));
    let value = body();
    with(|builder| builder.masks.pop());
    value
}

/// Something that can be chosen lane by lane.
pub trait Selectable: Clone {
    fn select(condition: Bool, yes: Self, no: Self) -> Self;

    /// One of some values, if they differ only in one whole number each. `pick` chooses among those numbers.
    fn one_of(_values: &[Self], _pick: &dyn Fn(Vec<Int>) -> Int) -> Option<Self> {
        None
    }
}

impl Selectable for Int {
    fn select(condition: Bool, yes: Int, no: Int) -> Int {
        condition.select(yes, no)
    }

    fn one_of(values: &[Self], pick: &dyn Fn(Vec<Int>) -> Int) -> Option<Self> {
        Some(pick(values.into()))
    }
}

impl Selectable for Bool {
    fn select(condition: Bool, yes: Bool, no: Bool) -> Bool {
        condition.either(yes, no)
    }

    fn one_of(values: &[Self], pick: &dyn Fn(Vec<Int>) -> Int) -> Option<Self> {
        Some(Bool(pick(values.iter().map(|truth| truth.0).collect())))
    }
}

impl Selectable for Fraction {
    fn select(condition: Bool, yes: Fraction, no: Fraction) -> Fraction {
        Fraction::select(condition, yes, no)
    }

    fn one_of(values: &[Self], pick: &dyn Fn(Vec<Int>) -> Int) -> Option<Self> {
        let bottom = values.iter().map(|fraction| fraction.bottom).all_equal_value().ok()?;
        Some(Fraction { top: pick(values.iter().map(|fraction| fraction.top).collect()), bottom })
    }
}

/// One of two values, each [`guarded`].
pub fn branch<T: Selectable>(condition: Bool, yes: impl FnOnce() -> T, no: impl FnOnce() -> T) -> T {
    if passed_over(condition) {
        no()
    } else if passed_over(!condition) {
        yes()
    } else {
        T::select(condition, guarded(condition, yes), guarded(!condition, no))
    }
}

/// Plays `body` for each item from the same starting state, and only then makes the changes, so that the order of
/// the items cannot matter. No two items may change the same cell, though they may add to the same total
/// or shared sum.
pub fn simultaneously<T>(items: impl IntoIterator<Item = T>, mut body: impl FnMut(T)) {
    let mut changes = Vec::new();
    for item in items {
        with(|builder| builder.open(None));
        body(item);
        changes.extend(with(|builder| {
            let scope = builder.close();
            let mut changes = builder.rewind(&scope);
            for (cell, value) in
                changes.extract_if(.., |&mut (cell, _)| builder.cells.states[cell].is_shared).collect::<Vec<_>>()
            {
                builder.write(cell, value);
            }
            changes
        }));
    }
    with(|builder| changes.into_iter().for_each(|(cell, value)| builder.write(cell, value)));
}

/// Plays `body` a fixed number of times, giving it the count so far. `name` keys the dice of each time round.
pub fn repeat(name: &str, times: u32, body: impl FnOnce(Int)) {
    run_loop(key_of(name), times, None, |_| Bool::YES, body);
}

/// Plays `body` in the lanes where `test` holds, until it holds in none or `bound` times have been played. Wanting
/// more is the `fault`, if there is one. `test` must change no cell, and must stay false in a lane once it is false.
pub fn repeat_while(
    name: &str,
    bound: u32,
    fault: Option<Diagnostic>,
    test: impl FnOnce(Int) -> Bool,
    body: impl FnOnce(Int),
) {
    run_loop(key_of(name), bound, fault, test, body);
}

/// Plays `body` in every live lane until `test` holds in none, or `bound` times. It is quicker than [`repeat_while`]
/// for a body that by its nature changes nothing where `test` fails.
pub fn repeat_while_any(name: &str, bound: u32, test: impl FnOnce() -> Bool, body: impl FnOnce(Int)) {
    unmasked_loop(key_of(name), bound, None, |_| test(), |_, count| body(count));
}

pub(super) fn run_loop(
    stride: u64,
    bound: u32,
    fault: Option<Diagnostic>,
    test: impl FnOnce(Int) -> Bool,
    body: impl FnOnce(Int),
) {
    unmasked_loop(stride, bound, fault, test, |wanted, count| when(wanted, || body(count)));
}

fn unmasked_loop(
    stride: u64,
    bound: u32,
    fault: Option<Diagnostic>,
    test: impl FnOnce(Int) -> Bool,
    body: impl FnOnce(Bool, Int),
) {
    let count = Int(with(|builder| {
        let depth = builder.loop_depth() as u8;
        builder.open(Some(Loop { bound, carried: Vec::new() }));
        builder.compute(Op::Iteration { depth, place: builder.loop_place() }, Range::new(0, bound.into()))
    }));
    let wanted = test(count);
    with(|builder| {
        let (live, fault) = (builder.and(builder.live(), wanted.id()), fault.map(|fault| builder.fault(fault)));
        builder.graph.steps.push(GraphStep::ExitUnless { live, bound, fault });
    });
    body(wanted, count.assume(0..=i64::from(bound.max(1)) - 1));
    with(|builder| builder.end_loop(stride));
}
