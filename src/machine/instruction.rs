//! The instruction set.

use num_integer::Integer;

use super::{Shape, Table};

/// The size of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    I8,
    I16,
    I32,
    I64,
}

impl Width {
    pub const ALL: [Width; 4] = [Width::I8, Width::I16, Width::I32, Width::I64];

    pub const fn bytes(self) -> usize {
        1 << self as usize
    }

    pub const fn largest(self) -> i64 {
        i64::MAX >> (64 - 8 * self.bytes())
    }

    /// The narrowest width that holds every number from `low` to `high`.
    pub fn holding(low: i64, high: i64) -> Width {
        let fits = |width: &Width| -width.largest() <= low && high <= width.largest();
        Width::ALL.into_iter().find(fits).unwrap_or(Width::I64)
    }
}

/// One value for every lane. It is the number of a page; a register takes as many pages as its lanes have bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
}

impl Comparison {
    /// The comparison, and the order of its two sides, that holds exactly where this does not.
    pub fn opposite<T>(self, a: T, b: T) -> (Comparison, T, T) {
        match self {
            Comparison::Equal => (Comparison::Unequal, a, b),
            Comparison::Unequal => (Comparison::Equal, a, b),
            Comparison::Less => (Comparison::AtMost, b, a),
            Comparison::AtMost => (Comparison::Less, b, a),
        }
    }

    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::Unequal => a != b,
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    And,
    Or,
    /// Gives 1 or 0.
    Compare(Comparison),
    /// Rounds down. A divisor below 1 counts as 1.
    Divide,
    SaturatingMultiply,
    /// The greatest common divisor, and at least 1.
    CommonDivisor,
}

impl Operation {
    /// Whether it is worked out lane by lane.
    pub fn is_slow(self) -> bool {
        matches!(self, Operation::Divide | Operation::SaturatingMultiply | Operation::CommonDivisor)
    }

    /// What the operation gives in one 64-bit lane.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Operation::Add => a.wrapping_add(b),
            Operation::Subtract => a.wrapping_sub(b),
            Operation::Multiply => a.wrapping_mul(b),
            Operation::Min => a.min(b),
            Operation::Max => a.max(b),
            Operation::And => a & b,
            Operation::Or => a | b,
            Operation::Compare(test) => test.holds(a, b).into(),
            Operation::Divide => a.div_euclid(b.max(1)),
            Operation::SaturatingMultiply => a.saturating_mul(b),
            Operation::CommonDivisor => a.unsigned_abs().gcd(&b.unsigned_abs()).max(1) as i64,
        }
    }
}

/// The second step of a chain, between the result of the first and one more value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Then {
    Add,
    Subtract,
    SubtractFrom,
    Min,
    Max,
    And,
}

/// How many faces a die has.
#[derive(Clone, Copy, Debug)]
pub enum Sides {
    /// At most 127.
    Fixed(u8),
    Varying(Width, Register),
}

type Pairs = Box<[(Register, Register)]>;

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
    /// Two steps with no store between them. `first` is neither slow nor a multiplication.
    Chain {
        first: Operation,
        then: Then,
        out: Register,
        a: Register,
        b: Register,
        c: Register,
    },
    ShiftRight {
        width: Width,
        out: Register,
        a: Register,
        by: u8,
    },
    /// `yes` where `test` holds between `a` and `b`, else `no`.
    Select {
        test: Comparison,
        width: Width,
        out: Register,
        a: Register,
        b: Register,
        yes: Register,
        no: Register,
    },
    /// `value` where `test` holds between `a` and `b`, else 0.
    Keep {
        test: Comparison,
        width: Width,
        out: Register,
        a: Register,
        b: Register,
        value: Register,
    },
    /// The 16-bit sum of a 16-bit `a` and an 8-bit `small`.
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
        table: Box<Table>,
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
        items: Pairs,
    },
    /// The total amount of the `(key, amount)` pairs for which `test` holds between their key and `key`.
    SumWhere {
        test: Comparison,
        width: Width,
        out: Register,
        key: Register,
        items: Pairs,
    },
    /// A face from 1 up, as wide as its `sides`.
    Die {
        out: Register,
        key: u64,
        sides: Sides,
    },
    /// How many of `count` dice show `target` or more. Die `i` has the key `key + i * stride`.
    Successes {
        out: Register,
        key: u64,
        stride: u64,
        sides: u8,
        most: u8,
        count: Register,
        target: Register,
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
    /// Visits the registers that the instruction reads, and returns the one that it writes.
    pub fn registers(&mut self, mut read: impl FnMut(&mut Register)) -> Option<&mut Register> {
        use Instruction::*;
        match self {
            Copy { a, .. } | ShiftRight { a, .. } | Widen { a, .. } | Narrow { a, .. } => read(a),
            Binary { a, b, .. } | Successes { count: a, target: b, .. } => [a, b].into_iter().for_each(read),
            AddSmall { a, small, .. } => [a, small].into_iter().for_each(read),
            Chain { a, b, c, .. } | Keep { a, b, value: c, .. } => [a, b, c].into_iter().for_each(read),
            Select { a, b, yes, no, .. } => [a, b, yes, no].into_iter().for_each(read),
            Lookup { table, .. } => table.inputs().for_each(read),
            Sum { items, .. } => items.iter_mut().for_each(read),
            Least { items, .. } => items.iter_mut().flat_map(|(a, b)| [a, b]).for_each(read),
            SumWhere { key, items, .. } => items.iter_mut().flat_map(|(a, b)| [a, b]).chain([key]).for_each(read),
            Die { sides: Sides::Varying(_, a), .. } | Check { failing: a, .. } | Emit { value: a, .. } => read(a),
            SkipUnless { live, .. } | ExitUnless { live, .. } => read(live),
            Watch { live, values, .. } => values.iter_mut().map(|(_, value)| value).chain([live]).for_each(read),
            Die { .. } | Iteration { .. } | EnterLoop | Again { .. } => {}
        }
        match self {
            Copy { out, .. } | Binary { out, .. } | ShiftRight { out, .. } | Select { out, .. } => Some(out),
            Widen { out, .. } | Narrow { out, .. } | Lookup { out, .. } | Iteration { out, .. } => Some(out),
            Sum { out, .. } | Least { out, .. } | SumWhere { out, .. } => Some(out),
            Die { out, .. } | Successes { out, .. } | Chain { out, .. } | Keep { out, .. } => Some(out),
            AddSmall { out, .. } => Some(out),
            Check { .. } | Emit { .. } | Watch { .. } => None,
            SkipUnless { .. } | EnterLoop | ExitUnless { .. } | Again { .. } => None,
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
