//! Turns the live values of a graph into instructions, each in the narrowest lanes that hold it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ByPoint;
use super::graph::{Graph, GraphStep, Id, Op};
use crate::machine::{Instruction, KeyedTotals, LookupTable, Operation, Register, Relation, Sides, Width};

/// Instructions on as many registers as there are values. Jumps have no targets yet.
#[derive(Default)]
pub(super) struct Lowered {
    pub lines: Vec<LoweredLine>,
    pub widths: Vec<Width>,
    /// Constants and parameters.
    pub constants: FxHashMap<(Id, Width), (Register, ByPoint<i64>)>,
}

pub(super) enum LoweredLine {
    Do(Instruction),
    /// A copy at the end of a loop, into the register that carries a cell round it.
    Carry {
        width: Width,
        head: Register,
        next: Register,
    },
    EndSkip,
}

struct Lowering<'a> {
    graph: &'a Graph,
    out: Lowered,
    /// Where each value was computed.
    homes: Vec<Option<(Width, Register)>>,
    /// Copies of values in other widths. Each open scope takes away those made inside it.
    casts: indexmap::IndexMap<(Id, Width), Register, rustc_hash::FxBuildHasher>,
    scopes: Vec<(usize, Vec<Id>)>,
    /// The first value and the line of the last `SumWhere`, if it has room for another key.
    open_totals: Option<(Id, usize)>,
}

pub(super) fn lower(graph: &Graph) -> Lowered {
    let (uses, homes) = (graph.uses(), vec![None; graph.values.len()]);
    let mut lowering = Lowering {
        graph,
        out: Lowered::default(),
        homes,
        casts: Default::default(),
        scopes: Vec::new(),
        open_totals: None,
    };
    for step in &graph.steps {
        lowering.step(step, &uses);
    }
    lowering.out
}

impl Lowering<'_> {
    fn fresh(&mut self, width: Width) -> Register {
        self.out.widths.push(width);
        Register(self.out.widths.len() as u32 - 1)
    }

    fn push(&mut self, instruction: Instruction) {
        self.out.lines.push(LoweredLine::Do(instruction));
    }

    fn width(&self, id: Id) -> Width {
        self.graph.range(id).width()
    }

    /// A register that holds the value in this width. Narrowing keeps the low bits, as wrapping arithmetic wants.
    fn get(&mut self, id: Id, width: Width) -> Register {
        let id = self.graph.root(id);
        let Some((home, register)) = self.homes[id.index()] else {
            if !self.out.constants.contains_key(&(id, width)) {
                let numbers = self.graph.ranges(id).numbers().expect("a value is computed before it is used");
                let register = self.fresh(width);
                self.out.constants.insert((id, width), (register, numbers));
            }
            return self.out.constants[&(id, width)].0;
        };
        if let Some(&cast) = self.casts.get(&(id, width)).or((home == width).then_some(&register)) {
            return cast;
        }
        let from = Width::ALL[if home < width { width as usize - 1 } else { width as usize + 1 }];
        let (a, out) = (self.get(id, from), self.fresh(width));
        self.push(if from < width {
            Instruction::Widen { from, out, a }
        } else {
            Instruction::Narrow { to: width, out, a }
        });
        self.casts.insert((id, width), out);
        out
    }

    fn small(&mut self, id: Id) -> Register {
        self.get(id, Width::I8)
    }

    /// Whether a value is in an 8-bit register and in no wider one.
    fn is_only_small(&self, id: Id) -> bool {
        let id = self.graph.root(id);
        matches!(self.homes[id.index()], Some((Width::I8, _))) && !self.casts.contains_key(&(id, Width::I16))
    }

    fn sized(&mut self, id: Id) -> (Width, Register) {
        (self.width(id), self.get(id, self.width(id)))
    }

    fn pairs(&mut self, items: &[(Id, Id)], width: Width) -> Box<[(Register, Register)]> {
        items.iter().map(|&(a, b)| (self.get(a, width), self.get(b, width))).collect()
    }

    fn home(&mut self, id: Id, width: Width) -> Register {
        let register = self.fresh(width);
        self.homes[id.index()] = Some((width, register));
        register
    }

    fn step(&mut self, step: &GraphStep, uses: &[u32]) {
        let instruction = match *step {
            GraphStep::Compute(id) if uses[id.index()] > 0 => return self.compute(id),
            GraphStep::Compute(_) | GraphStep::Nothing => return,
            GraphStep::Check { fault, failing } => Instruction::Check { fault, failing: self.small(failing) },
            GraphStep::Emit { column, value } => {
                let (width, value) = self.sized(value);
                Instruction::Emit { column, width, value }
            }
            GraphStep::Watch { event, live, ref values } => Instruction::Watch {
                event,
                live: self.small(live),
                values: values.iter().map(|&id| self.sized(id)).collect(),
            },
            GraphStep::SkipUnless(live) => {
                let live = self.small(live);
                self.scopes.push((self.casts.len(), Vec::new()));
                Instruction::SkipUnless { live, to: 0 }
            }
            GraphStep::EndSkip => {
                self.close_scope();
                return self.out.lines.push(LoweredLine::EndSkip);
            }
            GraphStep::EnterLoop { ref carried } => {
                self.enter_loop(carried.iter().copied().filter(|id| uses[id.index()] > 0).collect());
                Instruction::EnterLoop
            }
            GraphStep::ExitUnless { live, bound, fault } => {
                Instruction::ExitUnless { live: self.small(live), bound, fault, to: 0 }
            }
            GraphStep::EndLoop { stride } => {
                self.end_loop();
                Instruction::Again { stride, to: 0 }
            }
        };
        self.push(instruction);
    }

    fn close_scope(&mut self) {
        let (casts, _) = self.scopes.pop().unwrap_or_default();
        self.casts.truncate(casts);
    }

    fn enter_loop(&mut self, carried: Vec<Id>) {
        for &id in &carried {
            let Op::Carried { first, .. } = *self.graph.op(id) else { continue };
            let width = self.width(id);
            let (a, out) = (self.get(first, width), self.home(id, width));
            self.push(Instruction::Copy { width, out, a });
        }
        self.scopes.push((self.casts.len(), carried));
    }

    fn end_loop(&mut self) {
        let carried = self.scopes.last().map_or(Vec::new(), |(_, carried)| carried.clone());
        let heads: rustc_hash::FxHashSet<_> = carried.iter().map(|&id| self.sized(id).1).collect();
        let mut copies = Vec::new();
        for &id in &carried {
            let Op::Carried { next, .. } = *self.graph.op(id) else { continue };
            let (width, head) = self.sized(id);
            let mut next = self.get(next, width);
            if heads.contains(&next) {
                // Another of these copies may overwrite it first.
                let out = self.fresh(width);
                self.push(Instruction::Copy { width, out, a: next });
                next = out;
            }
            copies.push(LoweredLine::Carry { width, head, next });
        }
        self.out.lines.extend(copies);
        self.close_scope();
    }

    /// The width that an instruction works in.
    fn working_width(&self, id: Id) -> Width {
        let mut width = self.width(id);
        match self.graph.op(id) {
            Op::Binary(Operation::Add | Operation::Subtract | Operation::Multiply, ..) | Op::Sum(_) => {}
            Op::Lookup { .. } | Op::Successes { .. } => {}
            Op::Select { a, b, .. } => width = width.max(self.width(*a)).max(self.width(*b)),
            // The greatest number of the width stands for "none".
            Op::Least(items) => {
                let ranges = items.iter().map(|&(_, key)| self.graph.range(key));
                width = ranges.map(|range| Width::holding(range.low, range.high + 1)).fold(width, Ord::max);
            }
            op => op.inputs(|input| width = width.max(self.width(input))),
        }
        width
    }

    fn compute(&mut self, id: Id) {
        let (graph, width) = (self.graph, self.working_width(id));
        let out = Register(0);
        let mut instruction = match *graph.op(id) {
            Op::Constant(_) | Op::Parameter | Op::Within(..) | Op::Carried { .. } => return,
            Op::Binary(Operation::Add, a, b)
                if width == Width::I16 && (self.is_only_small(a) || self.is_only_small(b)) =>
            {
                let (a, small) = if self.is_only_small(b) { (a, b) } else { (b, a) };
                Instruction::AddSmall { out, a: self.get(a, width), small: self.small(small) }
            }
            Op::Binary(operation, a, b) => {
                Instruction::Binary { operation, width, out, a: self.get(a, width), b: self.get(b, width) }
            }
            Op::ShiftRight(a, by) => Instruction::ShiftRight { width, out, a: self.get(a, width), by },
            Op::Select { test, a, b, yes, no } => {
                let [a, b, yes, no] = [a, b, yes, no].map(|input| self.get(input, width));
                Instruction::Select { test, width, out, a, b, yes, no }
            }
            Op::Lookup { ref inputs, ref entries } => {
                let input = |&id: &Id| (self.small(id), graph.range(id).low as i8, graph.range(id).size() as u8);
                Instruction::Lookup {
                    out,
                    table: LookupTable::new(&inputs.iter().map(input).collect::<Vec<_>>(), entries).into(),
                }
            }
            Op::Sum(ref items) => {
                Instruction::Sum { width, out, items: items.iter().map(|&id| self.get(id, width)).collect() }
            }
            Op::Least(ref items) => Instruction::Least { width, out, items: self.pairs(items, width) },
            Op::Gather { index, ref items } => {
                let items = items.iter().map(|&id| self.get(id, width)).collect();
                Instruction::Gather { width, out, index: self.get(index, width), items }
            }
            Op::SumWhere { test, key, ref items } => return self.sum_where(id, test, key, items),
            Op::Die { key, sides, .. } => match graph.range(sides).constant() {
                Some(sides) if width == Width::I8 => Instruction::Die { out, key, sides: Sides::Fixed(sides as u8) },
                _ => Instruction::Die { out, key, sides: Sides::Varying(width, self.get(sides, width)) },
            },
            Op::Successes { key, stride, sides, count, target, .. } => {
                let most = graph.range(count).high as u8;
                Instruction::Successes {
                    out,
                    key,
                    stride,
                    sides,
                    most,
                    count: self.small(count),
                    target: self.small(target),
                }
            }
            Op::Switched => Instruction::Switched { out },
            Op::Iteration { depth, .. } => Instruction::Iteration { width, out, depth },
        };
        instruction.outputs().fill(self.home(id, width));
        self.push(instruction);
    }

    /// Neighbouring totals of one list share an instruction, which reads the list once for all of them.
    fn sum_where(&mut self, id: Id, test: Relation, key: Id, items: &Rc<[(Id, Id)]>) {
        let width = self.working_width(id);
        let open = self.open_totals.filter(|&(first, line)| {
            let Op::SumWhere { test: its_test, items: its_items, .. } = self.graph.op(first) else { return false };
            let is_alike = *its_test == test && Rc::ptr_eq(its_items, items) && self.working_width(first) == width;
            is_alike && line + 1 == self.out.lines.len() && self.graph.root(key) < first
        });
        let mut totals = match open.and_then(|_| self.out.lines.pop()) {
            Some(LoweredLine::Do(Instruction::SumWhere(totals))) => totals,
            _ => Box::new(KeyedTotals { test, width, outs: vec![], keys: vec![], items: self.pairs(items, width) }),
        };
        totals.keys.push(self.get(key, width));
        totals.outs.push(self.home(id, width));
        let first = open.map_or(id, |(first, _)| first);
        self.open_totals = (totals.keys.len() < KeyedTotals::MOST_KEYS).then_some((first, self.out.lines.len()));
        self.push(Instruction::SumWhere(totals));
    }
}
