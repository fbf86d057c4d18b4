//! Finding the row that names a sheet's columns, or saying why there is none.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Flaw, Line, Sheet, SheetCell, Tab};
use crate::source::Diagnostic;
use crate::source::diagnostic::fold_name;

/// How many filled rows may come above the header.
const MOST_TITLE_ROWS: usize = 50;

/// The headings that a reader looks for.
#[derive(Clone, Copy)]
pub struct WantedColumns<'a> {
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
    /// Headings that are accounted for, and so are no slips for the others.
    pub known: &'a [&'a str],
    pub advice: &'a dyn Advice,
}

/// The mends that depend on which settings the reader of a sheet has.
pub trait Advice {
    /// What to do when this heading is not in the header.
    fn for_missing(&self, heading: &str, header: &[SheetCell]) -> String;

    /// How to have the column under this heading passed over.
    fn for_unwanted(&self, heading: &str) -> String;
}

/// The row of a tab that most looks like its header.
pub(super) struct Header<'a> {
    pub sheet: &'a Sheet,
    pub tab: &'a Tab,
    pub wanted: WantedColumns<'a>,
    pub index: usize,
}

impl<'a> WantedColumns<'a> {
    pub(super) fn all(self) -> impl Iterator<Item = &'a str> {
        self.required.iter().chain(self.optional).copied()
    }

    pub(super) fn header_of(self, sheet: &'a Sheet) -> Result<Header<'a>, Diagnostic> {
        let headers =
            sheet.tabs.iter().filter_map(|tab| Some(Header { sheet, tab, wanted: self, index: self.best(tab)? }));
        let mut headers = headers.max_set_by_key(|header| self.is_met_by(header.line()));
        match &headers[..] {
            [] => Err(self.no_header(sheet)),
            [first, second, ..] if self.is_met_by(first.line()) => {
                let tabs = headers.iter().map(|header| format!("`{}`", header.tab.name)).join(", ");
                let error = Diagnostic::error(format!("more than one tab could be meant: {tabs}"));
                Err(error.at(second.line().span).mend(format!("name one, as in `{}#{}`", sheet.name, first.tab.name)))
            }
            [first, ..] if self.runs_down(first) => {
                let error = Diagnostic::error(format!("the headings of `{}` run down its first column", sheet.name));
                Err(error.at(first.line().span).mend("turn the table, with Paste Special > Transpose"))
            }
            _ => Ok(headers.swap_remove(0)),
        }
    }

    /// How many of the wanted headings, or slips for them, are among these cells.
    fn score<'c>(self, cells: impl IntoIterator<Item = &'c SheetCell>) -> usize {
        let headings = cells.into_iter().map(|cell| fold(&cell.text)).collect_vec();
        self.all().map(fold).unique().filter(|name| headings.iter().any(|heading| resembles(heading, name))).count()
    }

    /// The first row with most headings; or the last of several in a row, as a header may be two rows deep.
    fn best(self, tab: &Tab) -> Option<usize> {
        let scores = tab.lines.iter().take(MOST_TITLE_ROWS + 1).map(|line| self.score(&line.cells)).collect_vec();
        let first = scores.iter().position_min_by_key(|&score| Reverse(score)).filter(|&first| scores[first] > 0)?;
        let is_as_good = |&index: &usize| scores[index] == scores[first] && self.is_met_by(&tab.lines[index]);
        Some((first + 1..scores.len()).take_while(is_as_good).last().unwrap_or(first))
    }

    fn is_met_by(self, line: &Line) -> bool {
        self.required.iter().all(|name| line.columns_named(name).next().is_some())
    }

    fn runs_down(self, header: &Header) -> bool {
        let first_column = header.tab.lines.iter().take(MOST_TITLE_ROWS).filter_map(|line| line.cells.first());
        self.score(&header.line().cells) == 1 && self.score(first_column) > 1
    }

    /// Why no row near the top of any tab has even one of the headings.
    fn no_header(self, sheet: &Sheet) -> Diagnostic {
        let name = &sheet.name;
        let lines = || sheet.tabs.iter().flat_map(|tab| &tab.lines);
        let top = || lines().take(MOST_TITLE_ROWS + 1);
        let filled = |line: &Line| line.cells.iter().filter(|cell| cell.is_own()).count();
        let needed = self.required.iter().map(|column| format!("`{column}`")).join(", ");
        let add_one = format!("put a row of headings at the top, which includes {needed}");
        let is_unsplit = |line: &&Line| {
            let words = line.cells.iter().flat_map(|cell| cell.text.split(|c: char| !c.is_alphanumeric()));
            let words = words.map(fold).collect_vec();
            filled(line) == 1 && self.all().map(fold).unique().filter(|name| words.contains(name)).count() > 1
        };
        let Some(widest) = top().min_by_key(|line| Reverse(filled(line))) else {
            return Diagnostic::error(format!("`{name}` is empty")).mend(add_one);
        };
        if let Some(late) = lines().find(|line| self.is_met_by(line)) {
            let error = Diagnostic::error(format!("`{name}` has too many rows above its header"));
            error.at(late.span).mend(format!("the limit is {MOST_TITLE_ROWS}: delete the rest"))
        } else if let Some(unsplit) = top().find(is_unsplit) {
            let error = Diagnostic::error(format!("the headings of `{name}` are all in one cell")).at(unsplit.span);
            error.mend("part the cells with commas, semicolons or tabs; in a workbook, use Data > Text to Columns")
        } else if widest.cells.iter().any(SheetCell::is_numeric) {
            let error = Diagnostic::error(format!("`{name}` has no header row: it starts with figures, not headings"));
            error.at(widest.span).mend(add_one)
        } else {
            self.missing(sheet, self.required.first().unwrap_or(&""), widest)
        }
    }

    pub(super) fn missing(self, sheet: &Sheet, heading: &str, header: &Line) -> Diagnostic {
        Diagnostic::error(format!("`{}` has no column called `{heading}`", sheet.name))
            .at(header.span)
            .mend(self.advice.for_missing(heading, &header.cells))
    }
}

impl Header<'_> {
    pub fn line(&self) -> &Line {
        &self.tab.lines[self.index]
    }
}

impl Line {
    /// Its cells that can name a column, each with the place of that column.
    pub(super) fn headings(&self) -> impl Iterator<Item = (usize, &SheetCell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty() && cell.flaw != Some(Flaw::MergedAcross))
    }

    pub(super) fn columns_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = fold(name);
        self.headings().filter(move |(_, cell)| fold(&cell.text) == name).map(|(column, _)| column)
    }
}

/// A heading or a name with the differences that do not count taken out.
pub fn fold(text: &str) -> String {
    fold_name(text.trim().trim_end_matches([':', '?', ' ']))
}

/// Whether a heading is `name` or a slip of the finger for it. Strict, as `game` and `country` are not slips for
/// `name` and `count`.
pub(super) fn resembles(heading: &str, name: &str) -> bool {
    let most_slips = name.len().div_ceil(7);
    heading == name
        || name.len() >= 4
            && heading.len().abs_diff(name.len()) <= most_slips
            && heading.chars().next() == name.chars().next()
            && strsim::osa_distance(heading, name) <= most_slips
}
