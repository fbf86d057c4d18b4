//! Finds steps that would change nothing in the lanes where they are masked off, and so need no mask.
//!
//! The usual case is a step taken `when` a number is above 0, which takes no more than that number away.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Range;
use super::graph::{Graph, GraphValue, Id, Op};
use crate::machine::{Operation, Relation};

/// The most values looked at for one mask.
const PATIENCE: usize = 80;

struct Supposing<'a> {
    graph: &'a Graph,
    /// The number that is 0.
    zero: Id,
    /// The masks that still hold. What was assumed under any other need not.
    masks: &'a [Id],
    ranges: FxHashMap<Id, Option<Range>>,
}

impl Graph {
    /// Whether two values are sure to be the same wherever `condition` is false.
    pub(super) fn agree_unless(&self, condition: Id, [new, old]: [Id; 2], masks: &[Id]) -> bool {
        let zero = match *self.op(condition) {
            Op::Binary(Operation::Compare(Relation::Less), Id::ZERO, number) if self.range(number).low == 0 => number,
            _ => condition,
        };
        let mut supposing = Supposing {
            graph: self,
            zero: self.root(zero),
            masks,
            ranges: FxHashMap::with_capacity_and_hasher(PATIENCE, FxBuildHasher),
        };

        supposing.same_as(new, old) || supposing.constant(old).is_some_and(|old| supposing.constant(new) == Some(old))
    }
}

impl Supposing<'_> {
    fn constant(&mut self, id: Id) -> Option<i64> {
        self.range(id)?.constant()
    }

    /// Whether `new` is `old` with 0 added or taken away.
    fn same_as(&mut self, new: Id, old: Id) -> bool {
        self.graph.range(new).covers(self.graph.range(old))
            && !self.graph.values[self.graph.root(new).index()].is_stale
            && match *self.graph.op(self.graph.root(new)) {
                Op::Binary(Operation::Add | Operation::Subtract, a, b) if a == old => self.constant(b) == Some(0),
                Op::Binary(Operation::Add, a, b) if b == old => self.constant(a) == Some(0),
                _ => false,
            }
    }

    /// `None` if the value may be rubbish.
    fn range(&mut self, id: Id) -> Option<Range> {
        let GraphValue { range: stated, live, is_stale, .. } = self.graph.values[id.index()];
        let is_masked = live != Id::ONE && !self.masks.contains(&live);
        if is_stale {
            return None;
        }
        if id == self.zero {
            return Some(Range::only(0));
        }
        if id < self.zero && !is_masked {
            return Some(stated);
        }
        if let Some(&known) = self.ranges.get(&id) {
            return known;
        }
        let is_patient = self.ranges.len() < PATIENCE;
        self.ranges.insert(id, None);
        let found = is_patient.then(|| self.work_out(id)).flatten();
        let range = if is_masked {
            found.filter(|&found| stated.covers(found))
        } else {
            Some(found.unwrap_or(stated).clip(stated))
        };
        self.ranges.insert(id, range);
        range
    }

    fn work_out(&mut self, id: Id) -> Option<Range> {
        match *self.graph.op(id) {
            Op::Within(inner, _) => self.range(inner),
            Op::Binary(operation, a, b) => {
                let (a, b) = (self.range(a)?, self.range(b)?);
                let exact = a.constant().zip(b.constant()).map(|(a, b)| Range::only(operation.apply(a, b)));
                Some(exact.unwrap_or_else(|| Range::of(operation, a, b)))
            }
            Op::ShiftRight(a, by) => self.range(a).map(|a| Range::new(a.low >> by, a.high >> by)),
            Op::Select { a: condition, yes, no, .. } => match self.range(condition)?.constant() {
                Some(0) => self.range(no),
                Some(_) => self.range(yes),
                None => Some(self.range(yes)?.hull(self.range(no)?)),
            },
            Op::Die { sides, .. } => self.range(sides).map(|_| self.graph.range(id)),
            _ => None,
        }
    }
}
