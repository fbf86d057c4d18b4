//! The total of several columns, run by run, which is how alike players are measured as one.

use crate::machine::{Column, LANES, Shape, with_lanes};
use crate::program::ColumnId;

/// Some columns of one game, and what those that never vary add to them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ColumnSum {
    pub game: usize,
    columns: Vec<ColumnId>,
    constant: i64,
}

impl ColumnSum {
    /// `shapes` has those of all the game's columns.
    pub fn new(game: usize, columns: &[ColumnId], shapes: &[Shape]) -> ColumnSum {
        let (fixed, columns): (Vec<ColumnId>, _) =
            columns.iter().partition(|column| shapes[column.0].low == shapes[column.0].high);
        ColumnSum { game, columns, constant: fixed.iter().map(|column| shapes[column.0].low).sum() }
    }

    pub fn shape(&self, shapes: &[Shape]) -> Shape {
        let end = |end: fn(Shape) -> i64| self.constant + self.columns.iter().map(|id| end(shapes[id.0])).sum::<i64>();
        Shape { low: end(|shape| shape.low), high: end(|shape| shape.high) }
    }

    /// Fills a column of its [`shape`](Self::shape) from those of a batch of this many runs.
    pub fn fill(&self, out: &mut Column, columns: &[Column], runs: usize) {
        let mut totals = [0; LANES];
        totals[..runs].fill(self.constant);
        for column in &self.columns {
            with_lanes!(&columns[column.0], lanes => add(&mut totals, lanes));
        }
        match out {
            Column::Small(lanes) => **lanes = totals.map(|total| total as i16),
            Column::Medium(lanes) => **lanes = totals.map(|total| total as i32),
            Column::Wide(lanes) => **lanes = totals,
        }
    }
}

fn add<T: Copy + Into<i64>>(totals: &mut [i64; LANES], lanes: &[T; LANES]) {
    for lane in 0..LANES {
        totals[lane] = totals[lane].wrapping_add(lanes[lane].into());
    }
}
