//! The instruction set.

use std::slice;

use super::{DieKey, LookupTable, Operation, Relation, Shape, Width};

/// One value for every lane. It is the number of a page; a register takes as many pages as its lanes have bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

impl Register {
    /// Stands for a value that one instruction of a sequence hands straight to the next, and that is never stored.
    pub const HANDED_ON: Register = Register(u32::MAX);
}

/// How many faces a die has.
#[derive(Clone, Copy, Debug)]
pub enum Sides {
    /// At most 127.
    Fixed(u8),
    Varying(Width, Register),
}

type RegisterPairs = Box<[(Register, Register)]>;

/// For each of `keys`, the total amount of the `(key, amount)` items whose key is equal to it, or else less. A total
/// stops at the greatest number of its width.
#[derive(Clone, Debug)]
pub struct KeyedTotals {
    pub test: Relation,
    pub width: Width,
    pub outs: Vec<Register>,
    pub keys: Vec<Register>,
    pub items: RegisterPairs,
}

impl KeyedTotals {
    pub const MOST_KEYS: usize = 8;
}

/// A register is 8 bits wide wherever no `width` is given. `out` may be any input of the same width.
#[derive(Clone, Debug)]
pub enum Instruction {
    Copy {
        width: Width,
        out: Register,
        a: Register,
    },
    Binary {
        operation: Operation,
        width: Width,
        out: Register,
        a: Register,
        b: Register,
    },
    ShiftRight {
        width: Width,
        out: Register,
        a: Register,
        by: u8,
    },
    /// `yes` where `test` holds between `a` and `b`, else `no`.
    Select {
        test: Relation,
        width: Width,
        out: Register,
        a: Register,
        b: Register,
        yes: Register,
        no: Register,
    },
    /// Adds an 8-bit number to a 16-bit one.
    AddSmall {
        out: Register,
        a: Register,
        small: Register,
    },
    /// To the next width up.
    Widen {
        from: Width,
        out: Register,
        a: Register,
    },
    /// From the next width up.
    Narrow {
        to: Width,
        out: Register,
        a: Register,
    },
    Lookup {
        out: Register,
        table: Box<LookupTable>,
    },
    Sum {
        width: Width,
        out: Register,
        items: Box<[Register]>,
    },
    /// Of the `(flag, key)` pairs whose flag is set, the place of the first with the least key; -1 if there is none.
    Least {
        width: Width,
        out: Register,
        items: RegisterPairs,
    },
    SumWhere(Box<KeyedTotals>),
    /// The item whose place, from 0, is `index`. Where there is no such place, it means nothing.
    Gather {
        width: Width,
        out: Register,
        index: Register,
        items: Box<[Register]>,
    },
    /// A face from 1 up, as wide as its `sides`.
    Die {
        out: Register,
        key: DieKey,
        sides: Sides,
    },
    /// How many of `count` dice show `target` or more. Die `i` has the key `key + i * stride`.
    Successes {
        out: Register,
        key: DieKey,
        stride: u64,
        sides: u8,
        most: u8,
        count: Register,
        target: Register,
    },
    /// 1 if the batch's luck is [switched](super::Luck::switched), and else 0.
    Switched {
        out: Register,
    },
    /// How often the loop at this depth has gone round.
    Iteration {
        width: Width,
        out: Register,
        depth: u8,
    },
    Check {
        fault: u32,
        failing: Register,
    },
    /// Writes an output. Inside a loop, each iteration of the outermost has the next column.
    Emit {
        column: u32,
        width: Width,
        value: Register,
    },
    /// Shows values to the watcher, who may replace the first.
    Watch {
        event: u32,
        live: Register,
        values: Box<[(Width, Register)]>,
    },
    SkipUnless {
        live: Register,
        to: u32,
    },
    EnterLoop,
    /// Leaves the loop when no lane is live, or after `bound` iterations, which is the `fault` if there is one.
    ExitUnless {
        live: Register,
        bound: u32,
        fault: Option<u32>,
        to: u32,
    },
    /// Goes round again, adding `stride` to the key of every die.
    Again {
        stride: u64,
        to: u32,
    },
}

impl Instruction {
    /// Visits the registers that the instruction reads.
    pub fn inputs(&mut self, mut visit: impl FnMut(&mut Register)) {
        use Instruction::*;
        match self {
            Copy { a, .. } | ShiftRight { a, .. } | Widen { a, .. } | Narrow { a, .. } => visit(a),
            Binary { a, b, .. } | AddSmall { a, small: b, .. } | Successes { count: a, target: b, .. } => {
                [a, b].into_iter().for_each(visit)
            }
            Select { a, b, yes, no, .. } => [a, b, yes, no].into_iter().for_each(visit),
            Lookup { table, .. } => table.registers().for_each(visit),
            Sum { items, .. } => items.iter_mut().for_each(visit),
            Gather { index, items, .. } => items.iter_mut().chain([index]).for_each(visit),
            Least { items, .. } => items.iter_mut().flat_map(|(a, b)| [a, b]).for_each(visit),
            SumWhere(totals) => {
                totals.items.iter_mut().flat_map(|(a, b)| [a, b]).chain(&mut totals.keys).for_each(visit)
            }
            Die { sides: Sides::Varying(_, a), .. } | Check { failing: a, .. } | Emit { value: a, .. } => visit(a),
            SkipUnless { live, .. } | ExitUnless { live, .. } => visit(live),
            Watch { live, values, .. } => values.iter_mut().map(|(_, value)| value).chain([live]).for_each(visit),
            Die { .. } | Switched { .. } | Iteration { .. } | EnterLoop | Again { .. } => {}
        }
    }

    /// The registers that it writes.
    pub fn outputs(&mut self) -> &mut [Register] {
        use Instruction::*;
        match self {
            Copy { out, .. }
            | Binary { out, .. }
            | ShiftRight { out, .. }
            | Select { out, .. }
            | Widen { out, .. }
            | AddSmall { out, .. }
            | Narrow { out, .. }
            | Lookup { out, .. }
            | Sum { out, .. }
            | Least { out, .. }
            | Gather { out, .. }
            | Die { out, .. }
            | Successes { out, .. }
            | Switched { out }
            | Iteration { out, .. } => slice::from_mut(out),
            SumWhere(totals) => &mut totals.outs,
            Check { .. } | Emit { .. } | Watch { .. } => &mut [],
            SkipUnless { .. } | EnterLoop | ExitUnless { .. } | Again { .. } => &mut [],
        }
    }

    /// The width of the sequence that it can be part of. Neighbours in one sequence can hand values on.
    pub fn sequence_width(&self) -> Option<Width> {
        use Instruction::*;
        match *self {
            Binary { operation, width, .. } => (!operation.is_slow()).then_some(width),
            Copy { width, .. } | ShiftRight { width, .. } | Select { width, .. } | Sum { width, .. } => Some(width),
            Widen { from: Width::I8, .. } | Narrow { to: Width::I8, .. } | AddSmall { .. } | Lookup { .. } => {
                Some(Width::I8)
            }
            Die { sides: Sides::Fixed(_) | Sides::Varying(Width::I8, _), .. } => Some(Width::I8),
            _ => None,
        }
    }
}

/// A program as the machine runs it.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Registers that are filled once and never written.
    pub constants: Vec<(Width, Register, i64)>,
    pub pages: usize,
    pub columns: Vec<Shape>,
}

impl Code {
    /// Whether it has any die of this bag.
    pub fn rolls_from(&self, bag: super::Bag) -> bool {
        use Instruction::{Die, Successes};
        self.instructions.iter().any(|roll| matches!(roll, Die { key, .. } | Successes { key, .. } if key.bag == bag))
    }
}
