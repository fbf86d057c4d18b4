//! Excel and OpenDocument workbooks.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use itertools::Itertools;

use super::{Cell, Grid, Notation, Tab};
use crate::source::Diagnostic;
use crate::source::file::read_bytes;

pub(super) fn is_workbook(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| ["xlsx", "xlsm", "xls", "ods"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// The tab of the wanted name, or else all that are visible.
pub(super) fn read(path: &Path, wanted: Option<&str>) -> Result<Vec<Tab>, Diagnostic> {
    let bytes = read_bytes(path)?;
    let mut book =
        calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(|error| unreadable(path, error))?;
    let is_wanted = |tab: &&calamine::Sheet| match wanted {
        Some(name) => tab.name.to_lowercase() == name.to_lowercase(),
        None => tab.visible == SheetVisible::Visible && tab.typ == SheetType::WorkSheet,
    };
    let names = book.sheets_metadata().iter().filter(is_wanted).map(|tab| tab.name.clone()).collect_vec();
    match wanted {
        Some(name) if names.is_empty() => Err(Diagnostic::unknown("tab", name, book.sheet_names())),
        _ => names.into_iter().map(|name| read_tab(&mut book, path, name)).collect(),
    }
}

fn read_tab(book: &mut Sheets<Cursor<&[u8]>>, path: &Path, name: String) -> Result<Tab, Diagnostic> {
    let mut grid = Grid::new(path);
    let mut set = |row: usize, column: usize, data: &Data| match data {
        Data::Empty => Ok(()),
        _ => grid.set(row, column, cell(data)),
    };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell, as a range would first fill memory all the way to one stray cell in a far corner.
        let mut cells = book.worksheet_cells_reader(&name).map_err(|error| unreadable(path, error))?;
        while let Some(found) = cells.next_cell().map_err(|error| unreadable(path, error))? {
            let (row, column) = found.get_position();
            set(row as usize, column as usize, &found.get_value().clone().into())?;
        }
    } else {
        let range = book.worksheet_range(&name).map_err(|error| unreadable(path, error))?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, data)| set(top as usize + row, left as usize + column, data))?;
    }
    Ok(grid.finish(name))
}

fn cell(data: &Data) -> Cell {
    match data {
        // A spreadsheet shows 15 digits, so the sum that it shows as 0.3 is read as 0.3.
        Data::Float(number) => {
            Cell::new(&format!("{number:.14e}").parse().unwrap_or(*number).to_string(), Notation::DecimalPoint)
        }
        other => Cell::new(&other.to_string(), Notation::Unknown),
    }
}

fn unreadable(path: &Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}` as a spreadsheet: {error}", path.display()))
        .mend("save it again as xlsx, ods or CSV, with no password")
}
