//! Keeps count of the mistakes met in formulas, so that each makes one message and brings no others after it.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::{Expr, Value};
use crate::program::{Bool, report};
use crate::source::{Diagnostic, Span};

#[derive(Default)]
pub struct Mistakes {
    reported: RefCell<FxHashSet<(Span, std::ops::Range<usize>)>>,
    met: Cell<u64>,
}

impl Mistakes {
    /// Stands for what could not be worked out. It passes for a number and for a condition.
    pub const STAND_IN: Value = Value::Truth(Bool::NO);

    /// A formula is met once for each unit, so `problem` is worked out only the first time.
    pub fn report(&self, expr: &Expr, problem: impl FnOnce() -> Diagnostic) -> Value {
        if self.reported.borrow_mut().insert((expr.span, expr.range.clone())) {
            report(problem().at(expr.span));
        }
        self.meet()
    }

    /// Counts a mistake that has been reported already.
    pub fn meet(&self) -> Value {
        self.met.set(self.met.get() + 1);
        Mistakes::STAND_IN
    }

    /// What `work_out` gives, unless it meets a mistake.
    pub fn unless_met<T>(&self, work_out: impl FnOnce() -> T) -> Option<T> {
        let before = self.met.get();
        Some(work_out()).filter(|_| self.met.get() == before)
    }
}
