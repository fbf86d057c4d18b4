//! CSV and TSV files.

use std::path::Path;

use super::grid::Grid;
use super::{Flaw, NumberNotation, SheetCell, Tab};
use crate::source::file::read_text;
use crate::source::{Diagnostic, FileSystem};

/// The separators that spreadsheets write. The sniffer also knows spaces and slashes, which here are part of names.
const SEPARATORS: &[u8] = b",;\t|";

pub(super) fn read(files: &dyn FileSystem, path: &Path) -> Result<Tab, Diagnostic> {
    let text = read_text(files, path)?;
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(text.as_bytes()).map(|found| found.dialect.delimiter);
    let separator = sniffed.ok().filter(|separator| SEPARATORS.contains(separator)).unwrap_or(b',');
    let notation = match separator {
        b',' => NumberNotation::DecimalPoint,
        b';' => NumberNotation::DecimalComma,
        _ => NumberNotation::Unknown,
    };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut grid, mut record) = (Grid::new(path), csv::StringRecord::new());
    let unreadable = |error| Diagnostic::error(format!("cannot read `{}`: {error}", path.display()));
    let (mut start, mut row) = (0, 0);
    while reader.read_record(&mut record).map_err(unreadable)? {
        // The reader skips blank lines, which still count towards the line number.
        let consumed = &text[start..reader.position().byte() as usize];
        let typed = consumed.trim_start_matches('\n');
        row += consumed.len() - typed.len();
        if typed.trim_end().contains('\n') && typed.matches('"').count() % 2 == 1 {
            let message = format!("a quote on line {} of `{}` is never closed", row + 1, path.display());
            return Err(Diagnostic::error(message).mend("close it, or it swallows the rows below"));
        }
        for (column, field) in record.iter().enumerate() {
            let is_formula = field.strip_prefix('=').is_some_and(|rest| rest.starts_with(|c: char| c != '='));
            let cell = if is_formula {
                SheetCell::flawed(field, Flaw::UnsavedFormula)
            } else {
                SheetCell::new(field, notation)
            };
            grid.set(row, column, cell)?;
        }
        row += typed.matches('\n').count();
        start += consumed.len();
    }
    Ok(grid.finish(String::new()))
}
