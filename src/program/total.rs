//! Running totals that can be started anywhere in a program, in lanes no wider than they need.

use rustc_hash::FxHashMap;

use super::builder::with;
use super::{Cell, Int, Range};
use crate::machine::{Operation, Shape};

/// A total is given the least of these limits that it cannot pass, so that its limit seldom changes between attempts.
const LIMITS: [i64; 5] = [i8::MAX as i64, 2047, i16::MAX as i64, i32::MAX as i64, Shape::LIMIT];

#[derive(Default)]
pub(super) struct OpenTotals {
    /// Each total's cell, and what the additions so far can come to.
    open: FxHashMap<u64, (Cell, Range)>,
    limits: FxHashMap<u64, i64>,
}

impl OpenTotals {
    pub fn again(self) -> OpenTotals {
        OpenTotals { open: FxHashMap::default(), ..self }
    }
}

/// A sum, known by its key. Read it only when all have been added.
#[derive(Clone, Copy, Debug)]
pub struct Total(pub u64);

impl Total {
    /// Adds in the live lanes.
    pub fn add(self, amount: Int) {
        if amount == Int::ZERO {
            return;
        }
        let range = amount.range();
        let (open, reach, limit) = with(|builder| {
            let more = Range::of(Operation::Multiply, range, Range::new(0, builder.repeats())).clip(Range::ANY);
            let open = builder.cells.totals.open.get(&self.0).copied();
            let reach =
                Range::of(Operation::Add, open.map_or(Range::only(0), |(_, reach)| reach), more).clip(Range::ANY);
            let needed =
                LIMITS.into_iter().find(|&limit| Range::new(-limit, limit).covers(reach)).unwrap_or(Shape::LIMIT);
            let limit = builder.cells.totals.limits.entry(self.0).or_default();
            builder.cells.guessed_wrong |= open.is_some() && needed > *limit;
            *limit = needed.max(*limit);
            (open, reach, *limit)
        });
        let cell = open.map_or_else(|| Cell::new(0, -limit..=limit), |(cell, _)| cell);
        with(|builder| {
            builder.cells.totals.open.insert(self.0, (cell, reach));
            let state = &mut builder.cells.states[cell.0 as usize];
            if !std::mem::replace(&mut state.is_total, true) {
                (state.depth, state.is_shared) = (0, true);
            }
        });
        if limit == Shape::LIMIT { cell.add(amount) } else { cell.change_by(amount) }
    }

    pub fn get(self) -> Int {
        let open = with(|builder| builder.cells.totals.open.get(&self.0).copied());
        open.map_or(Int::ZERO, |(cell, reach)| cell.get().assume(reach))
    }
}
