//! The state of the program being written on this thread.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::Cells;
use super::control::OpenScope;
use super::dice::Rolling;
use super::graph::{Graph, GraphStep, GraphValue, Id, Op};
use super::notes::Piece;
use super::work::{MOST_WORK, Spending};
use super::{Bool, ByPoint, ColumnId, Event, Range};
use crate::source::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// For playing many runs.
    #[default]
    Fast,
    /// The same campaigns, with every note and die shown to a watcher and every assumed range checked.
    Narrated,
    /// Never played. Any cell may vary and no branch is passed over, so every mistake in the input is met.
    Inspecting,
}

/// The most levels of [`deeper`], which fit a thread's stack many times over.
const MOST_DEPTH: usize = 300;

#[derive(Default)]
pub(super) struct Builder {
    pub mode: Mode,
    pub graph: Graph,
    pub cells: Cells,
    /// Open `when`s and loops, outermost first.
    pub scopes: Vec<OpenScope>,
    /// Values that can be used again. `undo` lists them in order, so that a scope can take its own away.
    known: FxHashMap<Op, Id>,
    pub undo: Vec<Id>,
    pub parameters: FxHashMap<Arc<[Range]>, Id>,
    /// Values whose ranges are alike at each point share one list of them.
    pub range_lists: FxHashSet<Arc<[Range]>>,
    /// Conditions that a lane must all meet to be live, each already joined with those before it.
    pub masks: Vec<Id>,
    pub rolling: Rolling,
    pub span: Span,
    pub faults: IndexSet<Diagnostic>,
    pub problems: IndexSet<Diagnostic>,
    pub events: Vec<Event>,
    pub pieces: Vec<Piece>,
    pub columns: Vec<ByPoint<Range>>,
    pub emitted: FxHashMap<(Id, usize), ColumnId>,
    pub work: usize,
    pub spending: Spending,
    /// Whether a slip that shows only in play is let pass.
    overlooks_slips: bool,
    depth: usize,
}

thread_local! {
    static BUILDER: RefCell<Builder> = RefCell::default();
}

pub(super) fn with<T>(act: impl FnOnce(&mut Builder) -> T) -> T {
    BUILDER.with_borrow_mut(act)
}

impl Builder {
    pub fn new(mode: Mode, cells: Cells) -> Builder {
        let mut builder = Builder { mode, cells, ..Builder::default() };
        assert_eq!([builder.constant(0), builder.constant(1)], [Id::ZERO, Id::ONE]);
        builder
    }

    pub fn add(&mut self, op: Op, range: Range) -> Id {
        let live =
            if matches!(op, Op::Constant(_) | Op::Parameter | Op::Carried { .. }) { Id::ONE } else { self.live() };
        self.graph.values.push(GraphValue { op, range, live, is_stale: false });
        Id(self.graph.values.len() as u32 - 1)
    }

    pub fn constant(&mut self, value: i64) -> Id {
        self.work += 1;
        if let Some(&id) = self.known.get(&Op::Constant(value)) {
            return id;
        }
        let id = self.add(Op::Constant(value), Range::only(value));
        self.known.insert(Op::Constant(value), id);
        id
    }

    /// Records a value, unless it is constant or the same one is at hand.
    pub fn compute(&mut self, op: Op, range: Range) -> Id {
        if let Some(value) = range.constant() {
            return self.constant(value);
        }
        self.work += 1;
        if let Some(&id) = self.known.get(&op) {
            return id;
        }
        let id = match self.graph.ranges_of(&op, range) {
            None => self.add(op.clone(), range),
            Some(ranges) => match ranges.numbers() {
                Some(numbers) => return self.number(&numbers),
                None => self.add_by_point(op.clone(), &ranges),
            },
        };
        self.known.insert(op, id);
        self.undo.push(id);
        self.graph.steps.push(GraphStep::Compute(id));
        id
    }

    /// Stops the values recorded since `undo` had this length from being used again.
    pub fn forget_since(&mut self, mark: usize) {
        for id in self.undo.drain(mark..) {
            self.known.remove(self.graph.op(id));
            self.graph.values[id.index()].is_stale = true;
        }
    }

    pub fn live(&self) -> Id {
        self.masks.last().copied().unwrap_or(Id::ONE)
    }

    pub fn fault(&mut self, diagnostic: Diagnostic) -> u32 {
        self.faults.insert_full(diagnostic).0 as u32
    }

    fn is_sure_to_fail(&self, ok: Id) -> bool {
        self.graph.ranges(ok).map(|ok| ok.high == 0).agreed()
            && self.graph.ranges(self.live()).map(|live| live.low == 1).agreed()
    }

    pub fn check(&mut self, ok: Id, fault: impl FnOnce(Span) -> Diagnostic) {
        if self.mode == Mode::Inspecting && self.is_sure_to_fail(ok) {
            self.problems.insert(fault(self.span));
            return;
        }
        if ok == Id::ONE || self.mode == Mode::Inspecting {
            return;
        }
        let wrong = self.not(ok);
        let failing = self.and(self.live(), wrong);
        if failing == Id::ZERO {
            return;
        }
        let fault = fault(self.span);
        if !(fault.is_slip && self.overlooks_slips) {
            let fault = self.fault(fault);
            self.graph.steps.push(GraphStep::Check { fault, failing });
        }
    }

    pub fn exhausted(&mut self) -> bool {
        if self.work > MOST_WORK && self.work < usize::MAX / 2 {
            self.problems.insert(self.spending.blame(self.work));
            self.work = usize::MAX / 2;
        }
        self.work > MOST_WORK
    }
}

pub fn mode() -> Mode {
    with(|builder| builder.mode)
}

/// Whether the program has outgrown its limit. That has been reported, and the caller should do no more work.
pub fn exhausted() -> bool {
    with(Builder::exhausted)
}

/// Records a mistake in the input, or a warning about it.
pub fn report(problem: Diagnostic) {
    with(|builder| builder.problems.insert(problem));
}

/// Stops the runs with a fault if `ok` fails in a live lane. `fault` is given the place set by [`at`].
pub fn check(ok: Bool, fault: impl FnOnce(Span) -> Diagnostic) {
    with(|builder| builder.check(ok.id(), fault));
}

/// Says whether a [`check`] whose fault is a slip is to be left out of this program.
pub fn overlook_slips(overlooks: bool) {
    with(|builder| builder.overlooks_slips = overlooks);
}

/// The place in the input that is being written.
pub fn place() -> Span {
    with(|builder| builder.span)
}

/// Blames faults in `body` on this place in the input.
pub fn at<T>(span: Span, body: impl FnOnce() -> T) -> T {
    let outer = with(|builder| {
        if !builder.span.is_placed() {
            builder.spending.turn_to(span, builder.work);
        }
        std::mem::replace(&mut builder.span, span)
    });
    let result = body();
    with(|builder| {
        if !outer.is_placed() {
            builder.spending.turn_to(outer, builder.work);
        }
        builder.span = outer;
    });
    result
}

/// Runs `body` some levels deeper in a recursion that the input controls. Past the limit, or once the program is
/// [`exhausted`], it gives `None`, and the reason has been reported.
pub fn deeper<T>(levels: usize, body: impl FnOnce() -> T) -> Option<T> {
    let allowed = with(|builder| {
        builder.work += 1;
        builder.depth += levels;
        if builder.depth > MOST_DEPTH && !builder.exhausted() {
            builder.work = usize::MAX / 2;
            let error =
                Diagnostic::error("this refers to itself, or lies too deep inside other rules").at(builder.span);
            builder.problems.insert(error.mend(
                "only a row of a table may lead back to itself, to roll again, and the \
                limit for a chain of terms, values, tables and choices is about 25",
            ));
        }
        !builder.exhausted()
    });
    let result = allowed.then(body);
    with(|builder| builder.depth -= levels);
    result
}
