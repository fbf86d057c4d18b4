//! A program as it is recorded: values that are each defined once, and the order of the steps.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Range;
use crate::machine::{Bag, DieKey, Operation, Relation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(pub u32);

impl Id {
    pub const ZERO: Id = Id(0);
    pub const ONE: Id = Id(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Most mirror an instruction of the machine, which says what they do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Constant(i64),
    /// A constant that differs between points. Its range at each is its number there.
    Parameter,
    /// The same value, known to lie in a smaller range wherever it is live.
    Within(Id, Range),
    Binary(Operation, Id, Id),
    ShiftRight(Id, u8),
    Select {
        test: Relation,
        a: Id,
        b: Id,
        yes: Id,
        no: Id,
    },
    /// If its entries differ between points, it has those of each in turn.
    Lookup {
        inputs: Rc<[Id]>,
        entries: Rc<[i8]>,
    },
    Sum(Rc<[Id]>),
    Least(Rc<[(Id, Id)]>),
    Gather {
        index: Id,
        items: Rc<[Id]>,
    },
    SumWhere {
        test: Relation,
        key: Id,
        items: Rc<[(Id, Id)]>,
    },
    /// `place` tells apart rolls that share a key but not a value: those in different loops, or watched ones.
    Die {
        key: DieKey,
        sides: Id,
        place: u32,
    },
    Successes {
        key: DieKey,
        stride: u64,
        sides: u8,
        count: Id,
        target: Id,
        place: u32,
    },
    Switched,
    Iteration {
        depth: u8,
        place: u32,
    },
    /// A cell at the head of a loop: `first` on entering it, `next` on coming round.
    Carried {
        first: Id,
        next: Id,
    },
}

impl Op {
    /// The bag that it draws dice from, if it rolls any.
    pub fn bag(&self) -> Option<Bag> {
        if let Op::Die { key, .. } | Op::Successes { key, .. } = self { Some(key.bag) } else { None }
    }

    pub fn inputs(&self, mut visit: impl FnMut(Id)) {
        match *self {
            Op::Constant(_) | Op::Parameter | Op::Switched | Op::Iteration { .. } => {}
            Op::Within(a, _) | Op::ShiftRight(a, _) | Op::Die { sides: a, .. } => visit(a),
            Op::Binary(_, a, b) | Op::Successes { count: a, target: b, .. } | Op::Carried { first: a, next: b } => {
                [a, b].into_iter().for_each(visit)
            }
            Op::Select { a, b, yes, no, .. } => [a, b, yes, no].into_iter().for_each(visit),
            Op::Lookup { inputs: ref items, .. } | Op::Sum(ref items) => items.iter().copied().for_each(visit),
            Op::Gather { index, ref items } => items.iter().copied().chain([index]).for_each(visit),
            Op::Least(ref items) => items.iter().flat_map(|&(a, b)| [a, b]).for_each(visit),
            Op::SumWhere { key, ref items, .. } => items.iter().flat_map(|&(a, b)| [a, b]).chain([key]).for_each(visit),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct GraphValue {
    pub op: Op,
    /// It holds where `live` does; elsewhere it may not.
    pub range: Range,
    pub live: Id,
    /// Whether it was made in steps that may have been skipped, or in a loop that is over.
    pub is_stale: bool,
}

#[derive(Clone, Debug)]
pub(super) enum GraphStep {
    Compute(Id),
    Check {
        fault: u32,
        failing: Id,
    },
    Emit {
        column: u32,
        value: Id,
    },
    Watch {
        event: u32,
        live: Id,
        values: Box<[Id]>,
    },
    /// Opens steps that may be skipped when no lane is live. Their values then hold rubbish.
    SkipUnless(Id),
    EndSkip,
    EnterLoop {
        carried: Vec<Id>,
    },
    ExitUnless {
        live: Id,
        bound: u32,
        fault: Option<u32>,
    },
    EndLoop {
        stride: u64,
    },
    /// Holds the place of a step that turned out not to be wanted.
    Nothing,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub values: Vec<GraphValue>,
    pub steps: Vec<GraphStep>,
    /// For the values whose range differs between points. Their own range holds at them all.
    pub ranges_by_point: FxHashMap<Id, Arc<[Range]>>,
}

impl Graph {
    pub fn op(&self, id: Id) -> &Op {
        &self.values[id.index()].op
    }

    pub fn range(&self, id: Id) -> Range {
        self.values[id.index()].range
    }

    /// Whether a value is a constant or a parameter.
    pub fn is_fixed(&self, id: Id) -> bool {
        matches!(self.op(id), Op::Parameter) || self.range(id).constant().is_some()
    }

    /// The value that holds the bits of `id`.
    pub fn root(&self, mut id: Id) -> Id {
        while let Op::Within(inner, _) = *self.op(id) {
            id = inner;
        }
        id
    }

    pub fn read_by_steps(&self) -> Vec<Id> {
        let mut waiting = Vec::new();
        for step in &self.steps {
            match *step {
                GraphStep::Check { failing: id, .. } | GraphStep::Emit { value: id, .. } => waiting.push(id),
                GraphStep::SkipUnless(live) | GraphStep::ExitUnless { live, .. } => waiting.push(live),
                GraphStep::Watch { live, ref values, .. } => waiting.extend(values.iter().chain([&live])),
                GraphStep::Compute(_)
                | GraphStep::EndSkip
                | GraphStep::EnterLoop { .. }
                | GraphStep::EndLoop { .. }
                | GraphStep::Nothing => {}
            }
        }
        waiting
    }

    /// How often each value is read by the steps, or by values that they need. Those with 0 are dead.
    pub fn uses(&self) -> Vec<u32> {
        let (mut waiting, mut uses) = (self.read_by_steps(), vec![0; self.values.len()]);
        while let Some(id) = waiting.pop() {
            uses[id.index()] += 1;
            if uses[id.index()] == 1 {
                self.op(id).inputs(|input| waiting.push(input));
            }
        }
        uses
    }
}
