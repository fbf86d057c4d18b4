//! Gathering the cells of a tab.

use std::collections::BTreeMap;
use std::path::Path;

use calamine::Dimensions;

use super::{Flaw, Line, NumberNotation, SheetCell, Tab, workbook};
use crate::source::{Diagnostic, Span};

const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 1_000;
const MOST_CELLS: usize = 2_000_000;

/// A tab in the making. One that is too large is refused before it is held in memory.
pub(super) struct Grid<'a> {
    path: &'a Path,
    rows: BTreeMap<usize, Vec<SheetCell>>,
    width: usize,
    /// How many cells have been set, counting the blanks before them.
    cells: usize,
}

impl<'a> Grid<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, rows: BTreeMap::new(), width: 0, cells: 0 }
    }

    /// Sets the cell in this row and column, which both count from 0.
    pub fn set(&mut self, row: usize, column: usize, cell: SheetCell) -> Result<(), Diagnostic> {
        let cells = self.rows.entry(row).or_default();
        self.cells += column.saturating_sub(cells.len()) + 1;
        if row >= MOST_ROWS || column >= MOST_COLUMNS || self.cells > MOST_CELLS {
            let message = format!("`{}` is too large at row {}, column {}", self.path.display(), row + 1, column + 1);
            let mend = format!("the limit is {MOST_ROWS} rows, {MOST_COLUMNS} columns and {MOST_CELLS} cells");
            return Err(Diagnostic::error(message).mend(mend));
        }
        cells.resize(cells.len().max(column + 1), SheetCell::new("", NumberNotation::Unknown));
        cells[column] = cell;
        self.width = self.width.max(column + 1);
        Ok(())
    }

    /// The places of an area, as far as any cell reaches. Whole rows and columns are often merged or formatted.
    fn places(&self, area: Dimensions) -> impl Iterator<Item = (usize, usize)> + use<> {
        let height = self.rows.last_key_value().map_or(0, |(row, _)| row + 1);
        let columns = area.start.1 as usize..self.width.min(area.end.1 as usize + 1);
        let rows = area.start.0 as usize..if columns.is_empty() { 0 } else { height.min(area.end.0 as usize + 1) };
        rows.flat_map(move |row| columns.clone().map(move |column| (row, column)))
    }

    fn get(&self, row: usize, column: usize) -> Option<&SheetCell> {
        self.rows.get(&row)?.get(column)
    }

    /// Sets each cell of an area to what `change` makes of it, if anything.
    pub fn change(
        &mut self,
        area: Dimensions,
        change: impl Fn(&SheetCell) -> Option<SheetCell>,
    ) -> Result<(), Diagnostic> {
        self.places(area).try_for_each(|(row, column)| match self.get(row, column).and_then(&change) {
            Some(cell) => self.set(row, column, cell),
            None => Ok(()),
        })
    }

    /// Spreads the first cell of a merged area over the rest of it, as it is seen.
    pub fn merge(&mut self, area: Dimensions) -> Result<(), Diagnostic> {
        let (top, left) = (area.start.0 as usize, area.start.1 as usize);
        let first = self.get(top, left).cloned().unwrap_or_else(|| SheetCell::new("", NumberNotation::Unknown));
        self.places(area).skip(1).try_for_each(|(row, column)| {
            let flaw = if column > left { Some(Flaw::MergedAcross) } else { first.flaw };
            self.set(row, column, SheetCell { flaw, is_merged_down: row > top, ..first.clone() })
        })
    }

    pub fn finish(self, name: String) -> Tab {
        let filled = self.rows.into_iter().filter(|(_, cells)| cells.iter().any(SheetCell::is_own));
        let lines = filled.map(|(row, cells)| Line { number: row + 1, cells, span: Span::default() }).collect();
        Tab { name, is_delimited: !workbook::is_workbook(self.path), lines }
    }
}
