//! Tables from spreadsheets, as people really save them.

mod cell;
mod columns;
mod delimited;
mod workbook;

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

pub use cell::Cell;
pub use columns::Row;

use self::cell::Notation;
use super::sources::Origin;
use super::{Diagnostic, Error, Problems, Sources, Span};

const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 1_000;
const MOST_CELLS: usize = 2_000_000;

/// A CSV, TSV, xlsx, xls or ods file.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// What the spans of its rows and cells point into.
    pub sources: Sources,
    name: String,
    tabs: Vec<Tab>,
}

/// One grid of cells. A text file has one, and a workbook may have several.
#[derive(Clone, Debug)]
struct Tab {
    name: String,
    is_delimited: bool,
    /// The rows that are not blank.
    lines: Vec<Line>,
}

#[derive(Clone, Debug)]
struct Line {
    /// The row of a workbook or the line of a text file, from 1.
    number: usize,
    cells: Vec<Cell>,
    span: Span,
}

impl Sheet {
    /// Reads a file. `armies.xlsx#Austria` means one tab of a workbook.
    pub fn open(path: impl AsRef<Path>) -> Result<Sheet, Error> {
        Ok(Self::open_after(path.as_ref(), Sources::default())?)
    }

    /// Reads a file, whose spans follow those of `sources`.
    pub(super) fn open_after(path: &Path, mut sources: Sources) -> Result<Sheet, Diagnostic> {
        let (path, wanted_tab) = match path.to_str().and_then(|path| path.rsplit_once('#')) {
            Some((file, tab)) if workbook::is_workbook(Path::new(file)) => (Path::new(file), Some(tab)),
            _ => (path, None),
        };
        let mut tabs =
            if workbook::is_workbook(path) { workbook::read(path, wanted_tab)? } else { vec![delimited::read(path)?] };
        let name = path.display().to_string();
        let names_tabs = wanted_tab.is_some() || tabs.len() > 1;
        for tab in &mut tabs {
            tab.place(if names_tabs { format!("{name}#{}", tab.name) } else { name.clone() }, &mut sources);
        }
        Ok(Sheet { sources, name, tabs })
    }

    /// The rows under the header that names these columns, in any order and letter case.
    ///
    /// Other columns are passed over, and so are rows with nothing in these ones. `None` means that an error has
    /// gone to `problems`.
    pub fn rows(&self, required: &[&str], optional: &[&str], problems: &mut Problems) -> Option<Vec<Row>> {
        let wanted = columns::Wanted { required, optional };
        let headers = self.tabs.iter().filter_map(|tab| wanted.header_in(tab)).max_set_by_key(|header| header.is_whole);
        match &headers[..] {
            [first, second, ..] if first.is_whole => {
                let tabs = headers.iter().map(|header| format!("`{}`", header.tab.name)).join(", ");
                let error = Diagnostic::error(format!("more than one tab could be meant: {tabs}"));
                problems
                    .push(error.at(second.span()).mend(format!("name one, as in `{}#{}`", self.name, first.tab.name)));
                None
            }
            [header, ..] => header.rows(problems),
            [] => {
                let first = self.tabs.iter().flat_map(|tab| &tab.lines).next();
                let needed = required.iter().map(|column| format!("`{column}`")).join(", ");
                let fault = if first.is_some() { "has no header row" } else { "is empty" };
                let error = Diagnostic::error(format!("`{}` {fault}", self.name));
                let mend = format!("one row must name the columns, each in a cell of its own, and include {needed}");
                problems.push(error.at(first.map(|line| line.span).unwrap_or_default()).mend(mend));
                None
            }
        }
    }
}

impl Tab {
    /// Gives rows and cells their spans, in a text with a line for each row that shows how it was split into cells.
    fn place(&mut self, name: String, sources: &mut Sources) {
        const DIVIDER: &str = " | ";
        let (mut text, mut number) = (String::new(), 1);
        let whole = sources.next_span();
        for line in &mut self.lines {
            text.extend(std::iter::repeat_n('\n', line.number - number));
            number = line.number;
            let start = text.len();
            for (column, cell) in line.cells.iter_mut().enumerate() {
                text += if column > 0 { DIVIDER } else { "" };
                cell.span = whole.part(text.len()..text.len() + cell.text.len());
                text += &cell.text;
            }
            line.span = whole.part(start..text.len());
        }
        sources.add(Origin::Sheet(name), &text);
    }
}

/// Gathers the cells of a tab, refusing one that is too large before it is held in memory.
struct Grid<'a> {
    path: &'a Path,
    rows: BTreeMap<usize, Vec<Cell>>,
    cells: usize,
}

impl<'a> Grid<'a> {
    fn new(path: &'a Path) -> Self {
        Self { path, rows: BTreeMap::new(), cells: 0 }
    }

    /// Sets the cell in this row and column, which both count from 0.
    fn set(&mut self, row: usize, column: usize, cell: Cell) -> Result<(), Diagnostic> {
        let cells = self.rows.entry(row).or_default();
        self.cells += (column + 1).saturating_sub(cells.len());
        if row >= MOST_ROWS || column >= MOST_COLUMNS || self.cells > MOST_CELLS {
            let message = format!("`{}` is too large at row {}, column {}", self.path.display(), row + 1, column + 1);
            let mend = format!("the limit is {MOST_ROWS} rows, {MOST_COLUMNS} columns and {MOST_CELLS} cells");
            return Err(Diagnostic::error(message).mend(mend));
        }
        cells.resize(cells.len().max(column + 1), Cell::new("", Notation::Unknown));
        cells[column] = cell;
        Ok(())
    }

    fn finish(self, name: String) -> Tab {
        let filled = self.rows.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.text.is_empty()));
        let lines = filled.map(|(row, cells)| Line { number: row + 1, cells, span: Span::default() }).collect();
        Tab { name, is_delimited: !workbook::is_workbook(self.path), lines }
    }
}
