//! What a program gives for each run of a batch, and the sums that tallies take of it.

use fearless_simd::dispatch;
use num_traits::{WrappingAdd, WrappingMul, Zero};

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

    /// The products of a batch of such values add up within 32 bits, and within 64.
    const SMALL: i64 = (i32::MAX as i64 / LANES as i64).isqrt();
    const MEDIUM: i64 = (i64::MAX / LANES as i64).isqrt();
}

/// One value for each run of a batch. Lanes past the last run hold 0.
#[derive(Clone, Debug)]
pub enum Column {
    Small(Box<[i16; LANES]>),
    Medium(Box<[i32; LANES]>),
    Wide(Box<[i64; LANES]>),
}

/// Expands `$body` for each size of column, with `$lanes` as its array.
macro_rules! with_lanes {
    ($column:expr, $lanes:ident => $body:expr) => {
        match $column {
            Column::Small($lanes) => $body,
            Column::Medium($lanes) => $body,
            Column::Wide($lanes) => $body,
        }
    };
}
pub(crate) use with_lanes;

impl Column {
    pub fn new(shape: Shape) -> Column {
        match shape.high.max(-shape.low) {
            size if size <= Shape::SMALL => Column::Small(Box::new([0; LANES])),
            size if size <= Shape::MEDIUM => Column::Medium(Box::new([0; LANES])),
            _ => Column::Wide(Box::new([0; LANES])),
        }
    }

    pub fn get(&self, lane: usize) -> i64 {
        with_lanes!(self, lanes => Into::into(lanes[lane]))
    }

    /// The values of a column whose shape is known to be small.
    pub fn as_small(&self) -> &[i16; LANES] {
        let Column::Small(lanes) = self else { unreachable!("this column is not small") };
        lanes
    }

    pub(super) fn clear_from(&mut self, lane: usize) {
        with_lanes!(self, lanes => lanes[lane..].fill(0))
    }

    pub fn sum(&self, processor: Processor) -> i128 {
        static ONES: [i16; LANES] = [1; LANES];
        dispatch!(processor.level, _ => match self {
            Column::Small(lanes) => dot::<i32, _, _>(lanes, &ONES).into(),
            Column::Medium(lanes) => dot::<i64, _, _>(lanes, &ONES).into(),
            Column::Wide(lanes) => dot::<i64, _, _>(lanes, &ONES).into(),
        })
    }

    /// The sum of the products, run by run.
    pub fn dot(&self, other: &Column, processor: Processor) -> i128 {
        use Column::*;
        dispatch!(processor.level, _ => match (self, other) {
            (Small(a), Small(b)) => dot::<i32, _, _>(a, b).into(),
            (Small(a), Medium(b)) | (Medium(b), Small(a)) => dot::<i64, _, _>(a, b).into(),
            (Medium(a), Medium(b)) => dot::<i64, _, _>(a, b).into(),
            (Wide(a), b) | (b, Wide(a)) => with_lanes!(b, b => dot::<i128, _, _>(a, b)),
        })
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

/// Nothing wraps, as `Total` is wide enough; saying so spares the checks of a debug build.
#[inline(always)]
fn dot<Total, A: Copy, B: Copy>(a: &[A; LANES], b: &[B; LANES]) -> Total
where
    Total: From<A> + From<B> + WrappingAdd + WrappingMul + Zero,
{
    let mut total = Total::zero();
    for lane in 0..LANES {
        total = total.wrapping_add(&Total::from(a[lane]).wrapping_mul(&b[lane].into()));
    }
    total
}
