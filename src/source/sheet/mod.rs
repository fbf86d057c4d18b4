//! Tables from spreadsheets, as people really save them.

mod cell;
mod columns;
mod delimited;
mod grid;
mod header;
mod markup;
mod workbook;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use cell::SheetCell;
pub(super) use columns::Listing;
pub use columns::Row;
pub(super) use header::{Advice, WantedColumns, fold};

use self::cell::{Flaw, NumberNotation};
use self::grid::Grid;
use super::sources::TextOrigin;
use super::{Diagnostic, Error, FileSystem, Problems, Sources, Span};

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
    cells: Vec<SheetCell>,
    span: Span,
}

/// The sheets that have been read, so that every side, variant and swept value sees a file as it first was.
#[derive(Clone, Debug, Default)]
pub(super) struct SheetCache(Arc<Mutex<HashMap<PathBuf, Tabs>>>);

type Tabs = Result<Vec<Tab>, Diagnostic>;

impl SheetCache {
    /// The sheet at a path, whose spans follow those of `sources`.
    pub fn open(&self, path: &Path, sources: Sources) -> Result<Sheet, Diagnostic> {
        let (file, wanted_tab) = match path.to_str().and_then(|path| path.rsplit_once('#')) {
            Some((file, tab)) if workbook::is_workbook(Path::new(file)) => (Path::new(file), Some(tab)),
            _ => (path, None),
        };
        let read = || match workbook::is_workbook(file) {
            true => workbook::read(&*sources.file_system, file, wanted_tab),
            false => Ok(vec![delimited::read(&*sources.file_system, file)?]),
        };
        // The lock is not held while reading: that runs on rayon, which may meanwhile start another job that needs it.
        let shelved = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shelved().get(path).cloned();
        let tabs = known.unwrap_or_else(|| {
            let tabs = read();
            shelved().entry(path.into()).or_insert(tabs).clone()
        });
        Ok(Sheet::new(file, tabs?, wanted_tab.is_some(), sources))
    }
}

impl Sheet {
    /// Reads a file. `armies.xlsx#Austria` means one tab of a workbook.
    pub fn open(files: Arc<dyn FileSystem>, path: &Path) -> Result<Sheet, Error> {
        Ok(SheetCache::default().open(path, Sources::new(files))?)
    }

    /// A sheet of these rows, whose numbers have decimal points. Messages call it `name`.
    pub fn of_rows(name: &str, rows: &[Vec<String>]) -> Result<Sheet, Error> {
        let mut grid = Grid::new(Path::new(name));
        for (row, cells) in rows.iter().enumerate() {
            let mut cells = cells.iter().map(|text| SheetCell::new(text, NumberNotation::DecimalPoint)).enumerate();
            cells.try_for_each(|(column, cell)| grid.set(row, column, cell))?;
        }
        Ok(Sheet::new(Path::new(name), vec![grid.finish(String::new())], false, Sources::default()))
    }

    fn new(path: &Path, mut tabs: Vec<Tab>, is_one_of_several: bool, mut sources: Sources) -> Sheet {
        let (name, names_tabs) = (path.display().to_string(), is_one_of_several || tabs.len() > 1);
        for tab in &mut tabs {
            tab.place(if names_tabs { format!("{name}#{}", tab.name) } else { name.clone() }, &mut sources);
        }
        Sheet { sources, name, tabs }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rows under the header that names these columns, in any order and letter case.
    ///
    /// Other columns are passed over, and so are rows with nothing in these ones. `None` means that an error has
    /// gone to `problems`.
    pub fn rows(&self, required: &[&str], problems: &mut Problems) -> Option<Vec<Row>> {
        Some(self.listing(WantedColumns { required, optional: &[], known: &[], advice: &EditTheSheet }, problems)?.rows)
    }

    /// The header that best matches `wanted`, and the rows under it.
    pub(super) fn listing(&self, wanted: WantedColumns, problems: &mut Problems) -> Option<Listing> {
        problems.keep(wanted.header_of(self))?.listing(problems)
    }
}

/// For a sheet whose columns no setting can name.
struct EditTheSheet;

impl Advice for EditTheSheet {
    fn for_missing(&self, heading: &str, _: &[SheetCell]) -> String {
        format!("add that column, or change the heading of one that is there to `{heading}`")
    }

    fn for_unwanted(&self, _: &str) -> String {
        "give it a name less like that".to_owned()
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
        sources.add(TextOrigin::Sheet(name), &text);
    }
}
