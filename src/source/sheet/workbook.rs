//! Excel and OpenDocument workbooks.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use calamine::{Data, DataRef, Range, Reader, SheetType, SheetVisible, Sheets, Style, Xlsx};
use itertools::Itertools;

use super::grid::Grid;
use super::markup::{self, CellMarkup};
use super::{Flaw, NumberNotation, SheetCell, Tab};
use crate::source::file::{has_extension, read_bytes};
use crate::source::{Diagnostic, FileSystem, foreign};

pub(super) fn is_workbook(path: &Path) -> bool {
    has_extension(path, &["xlsx", "xlsm", "xls", "ods"])
}

/// The tab of the wanted name, or else all that are visible.
pub(super) fn read(files: &dyn FileSystem, path: &Path, wanted: Option<&str>) -> Result<Vec<Tab>, Diagnostic> {
    let bytes = read_bytes(files, path)?;
    if bytes.is_empty() {
        return Err(Diagnostic::error(format!("`{}` is empty", path.display())).mend("save it again"));
    }
    let file = Workbook { path, bytes: &bytes };
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(file.bytes)).map_err(|error| {
        let kind = foreign::refuse(path, &String::from_utf8_lossy(&bytes)).err().filter(|_| !bytes.starts_with(b"PK"));
        kind.unwrap_or_else(|| file.unreadable(error))
    })?;
    let is_wanted = |tab: &&calamine::Sheet| match wanted {
        Some(name) => tab.name.to_lowercase() == name.to_lowercase(),
        None => tab.visible == SheetVisible::Visible && tab.typ == SheetType::WorkSheet,
    };
    let names = book.sheets_metadata().iter().filter(is_wanted).map(|tab| tab.name.clone()).collect_vec();
    if let Some(name) = wanted.filter(|_| names.is_empty()) {
        return Err(Diagnostic::unknown("tab", name, book.sheet_names()));
    }
    let mut marks = match book {
        Sheets::Ods(_) => markup::of_ods(file.bytes).map_err(|error| file.unreadable(error))?,
        _ => Default::default(),
    };
    names.into_iter().map(|name| file.tab(&mut book, marks.remove(&name).unwrap_or_default(), name)).collect()
}

#[derive(Clone, Copy)]
struct Workbook<'a> {
    path: &'a Path,
    bytes: &'a [u8],
}

impl Workbook<'_> {
    fn tab(self, book: &mut Sheets<Cursor<&[u8]>>, marks: CellMarkup, name: String) -> Result<Tab, Diagnostic> {
        let mut grid = Grid::new(self.path);
        if let Sheets::Xlsx(book) = book {
            self.fill_from_xlsx(&mut grid, book, &name)?;
        } else {
            fill_from_range(&mut grid, &book.worksheet_range(&name).map_err(|error| self.unreadable(error))?)?;
        }
        for area in marks.percentages {
            grid.change(area, |cell| Some(percentage(cell.text.parse().ok()?)))?;
        }
        for (area, formula) in marks.unsaved {
            for (row, column) in (area.start.0..=area.end.0).cartesian_product(area.start.1..=area.end.1) {
                grid.set(row as usize, column as usize, SheetCell::flawed(&formula, Flaw::UnsavedFormula))?;
            }
        }
        let merged = match book {
            Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(&name).map_err(|error| self.unreadable(error))?,
            Sheets::Xls(book) => book.merge_cells_by_sheet_name(&name).map_err(|error| self.unreadable(error))?,
            _ => marks.merged,
        };
        merged.into_iter().try_for_each(|area| grid.merge(area))?;
        Ok(grid.finish(name))
    }

    /// Cell by cell, as a range would first fill memory all the way to one stray cell in a far corner.
    fn fill_from_xlsx(self, grid: &mut Grid, book: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<(), Diagnostic> {
        let unreadable = |error| self.unreadable(error);
        let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some((found, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let cell = match found.get_value().clone().into() {
                Data::Empty => continue,
                Data::Float(share) if cells.styles().get(style).is_some_and(shows_percentage) => percentage(share),
                data => cell(&data),
            };
            grid.set(found.get_position().0 as usize, found.get_position().1 as usize, cell)?;
        }
        drop(cells);

        // A program that cannot work formulas out saves nothing or 0, and asks the spreadsheet to recalculate.
        let is_stale = markup::xlsx_awaits_recalculation(self.bytes);
        let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(found) = cells.next_cell_with_formula().map_err(unreadable)? {
            let is_unsaved = match &found.value {
                DataRef::Float(result) => is_stale && *result == 0.0,
                DataRef::String(result) => is_stale && result.is_empty(),
                result => *result == DataRef::Empty,
            };
            if let Some(formula) = found.formula.filter(|_| is_unsaved) {
                let cell = SheetCell::flawed(&format!("={formula}"), Flaw::UnsavedFormula);
                grid.set(found.pos.0 as usize, found.pos.1 as usize, cell)?;
            }
        }
        Ok(())
    }

    fn unreadable(self, error: impl Display) -> Diagnostic {
        Diagnostic::error(format!("cannot read `{}` as a spreadsheet: {error}", self.path.display()))
            .mend("save it again as xlsx, ods or CSV, with no password")
    }
}

fn fill_from_range(grid: &mut Grid, range: &Range<Data>) -> Result<(), Diagnostic> {
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .try_for_each(|(row, column, data)| grid.set(top as usize + row, left as usize + column, cell(data)))
}

/// A `%` in quotes or after a backslash is only a sign beside the number, and does not multiply it by 100.
fn shows_percentage(style: &Style) -> bool {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    code.split('"').step_by(2).any(|bare| bare.replace("\\%", "").replace("_%", "").contains('%'))
}

fn cell(data: &Data) -> SheetCell {
    match data {
        Data::Float(number) => SheetCell::new(&as_shown(*number), NumberNotation::DecimalPoint),
        Data::DateTime(moment) => SheetCell::flawed(&date(moment), Flaw::Date),
        Data::DateTimeIso(text) | Data::DurationIso(text) => SheetCell::flawed(text, Flaw::Date),
        Data::Error(error) => SheetCell::flawed(&error.to_string(), Flaw::Error),
        other => SheetCell::new(&other.to_string(), NumberNotation::Unknown),
    }
}

fn percentage(share: f64) -> SheetCell {
    SheetCell::new(&format!("{}%", as_shown(share * 100.0)), NumberNotation::DecimalPoint)
}

/// A spreadsheet shows 15 digits, so the sum that it shows as 0.3 is read as 0.3.
fn as_shown(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

fn date(moment: &calamine::ExcelDateTime) -> String {
    /// The day after 31 December 9999, the last that a spreadsheet shows.
    const END_OF_DAYS: f64 = 2_958_466.0;
    if !(0.0..END_OF_DAYS).contains(&moment.as_f64()) {
        return as_shown(moment.as_f64());
    }
    match moment.to_ymd_hms_milli() {
        (.., hour, minute, _, _) if moment.as_f64() < 1.0 => format!("{hour}:{minute:02}"),
        (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, ..) => format!("{year}-{month:02}-{day:02} {hour}:{minute:02}"),
    }
}
