//! The sizes of a lane, and what can be done with two of its numbers.

use num_integer::Integer;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
}

impl Relation {
    /// The comparison, and the order of its two sides, that holds exactly where this does not.
    pub fn opposite<T>(self, a: T, b: T) -> (Relation, T, T) {
        match self {
            Relation::Equal => (Relation::Unequal, a, b),
            Relation::Unequal => (Relation::Equal, a, b),
            Relation::Less => (Relation::AtMost, b, a),
            Relation::AtMost => (Relation::Less, b, a),
        }
    }

    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Relation::Equal => a == b,
            Relation::Unequal => a != b,
            Relation::Less => a < b,
            Relation::AtMost => a <= b,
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
    Compare(Relation),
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
