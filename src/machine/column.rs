//! What a program gives for each run of a batch, and the sums that tallies take of it.

use fearless_simd::dispatch;

use super::{LANES, Processor};

/// The least and the greatest value that a column can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub low: i64,
    pub high: i64,
}

impl Shape {
    /// No column holds more, so that the squares of 10^9 runs add up within 128 bits.
    pub const LIMIT: i64 = 100_000_000_000_000;

    /// The products of a batch of such values add up within 32 bits.
    const SMALL: i64 = (i32::MAX as i64 / LANES as i64).isqrt();
}

/// One value for each run of a batch. Lanes past the last run hold 0.
#[derive(Clone, Debug)]
pub enum Column {
    Small(Box<[i16; LANES]>),
    Wide(Box<[i64; LANES]>),
}

impl Column {
    pub fn new(shape: Shape) -> Column {
        if -Shape::SMALL <= shape.low && shape.high <= Shape::SMALL {
            Column::Small(Box::new([0; LANES]))
        } else {
            Column::Wide(Box::new([0; LANES]))
        }
    }

    pub fn get(&self, lane: usize) -> i64 {
        match self {
            Column::Small(values) => values[lane].into(),
            Column::Wide(values) => values[lane],
        }
    }

    #[inline(always)]
    pub fn for_each(&self, runs: usize, mut visit: impl FnMut(usize, i64)) {
        match self {
            Column::Small(values) => values[..runs].iter().enumerate().for_each(|(lane, &v)| visit(lane, v.into())),
            Column::Wide(values) => values[..runs].iter().enumerate().for_each(|(lane, &v)| visit(lane, v)),
        }
    }

    pub(super) fn clear_from(&mut self, lane: usize) {
        match self {
            Column::Small(values) => values[lane..].fill(0),
            Column::Wide(values) => values[lane..].fill(0),
        }
    }

    pub fn sum(&self, processor: Processor) -> i128 {
        dispatch!(processor.level, _ => match self {
            Column::Small(values) => values.iter().fold(0, |sum: i32, &value| sum.wrapping_add(value.into())).into(),
            Column::Wide(values) => values.iter().fold(0, |sum: i64, &value| sum.wrapping_add(value)).into(),
        })
    }

    /// The sum of the products, run by run.
    pub fn dot(&self, other: &Column, processor: Processor) -> i128 {
        match (self, other) {
            (Column::Small(a), Column::Small(b)) => dispatch!(processor.level, _ => small_dot(a, b)).into(),
            (Column::Wide(a), Column::Wide(b)) => a.iter().zip(&**b).map(|(&a, &b)| a as i128 * b as i128).sum(),
            (Column::Small(a), Column::Wide(b)) | (Column::Wide(b), Column::Small(a)) => {
                a.iter().zip(&**b).map(|(&a, &b)| i128::from(i64::from(a) * b)).sum()
            }
        }
    }

    /// Sets a small column to 1 where two small columns are both set and differ, else to 0.
    pub fn mark_differences(&mut self, a: &Column, b: &Column, processor: Processor) {
        if let (Column::Small(out), Column::Small(a), Column::Small(b)) = (self, a, b) {
            dispatch!(processor.level, _ => for lane in 0..LANES {
                out[lane] = i16::from((a[lane] != 0) & (b[lane] != 0) & (a[lane] != b[lane]));
            })
        }
    }
}

#[inline(always)]
fn small_dot(a: &[i16; LANES], b: &[i16; LANES]) -> i32 {
    let mut sum = 0i32;
    for lane in 0..LANES {
        sum = sum.wrapping_add(i32::from(a[lane]).wrapping_mul(b[lane].into()));
    }
    sum
}
