//! Reading the rows under a header by the names of their columns.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::cell::thousands;
use super::header::{Header, fold, resembles};
use super::{Flaw, Line, NumberNotation, SheetCell};
use crate::source::{Diagnostic, Problems, Span};

/// A header and the rows under it.
pub struct Listing {
    pub headings: Vec<SheetCell>,
    pub rows: Vec<Row>,
}

/// A row under the header.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its file and row.
    pub span: Span,
    cells: Vec<SheetCell>,
    columns: Arc<HashMap<String, usize>>,
}

impl Row {
    /// The cell under a heading, unless it is blank or the sheet has no such column.
    pub fn get(&self, heading: &str) -> Option<&SheetCell> {
        self.cells.get(*self.columns.get(&fold(heading))?).filter(|cell| !cell.text.is_empty())
    }

    /// The cell in a column that may not be blank.
    pub fn require(&self, heading: &str) -> Result<&SheetCell, Diagnostic> {
        self.get(heading).ok_or_else(|| {
            Diagnostic::error(format!("this row has nothing under `{heading}`"))
                .at(self.span)
                .mend("fill it in, or delete the row")
        })
    }

    /// Whether all that it holds is one cell merged across columns, such as the name of a brigade.
    pub fn is_banner(&self) -> bool {
        let is_across = |cell: &SheetCell| cell.flaw == Some(Flaw::MergedAcross) && !cell.text.is_empty();
        let own = self.cells.iter().positions(SheetCell::is_own).exactly_one();
        own.is_ok_and(|own| self.cells.get(own + 1).is_some_and(is_across))
    }

    /// Whether all that it holds under these headings comes from merged cells that start in a row above.
    pub fn only_continues<'h>(&self, headings: impl IntoIterator<Item = &'h str>) -> bool {
        headings.into_iter().filter_map(|heading| self.get(heading)).all(|cell| cell.is_merged_down)
    }

    /// Puts a cell from another row under a heading.
    pub fn put(&mut self, heading: &str, cell: SheetCell) {
        if let Some(&column) = self.columns.get(&fold(heading)) {
            self.cells.resize(self.cells.len().max(column + 1), SheetCell::new("", NumberNotation::Unknown));
            self.cells[column] = cell;
        }
    }
}

impl Header<'_> {
    pub fn listing(&self, problems: &mut Problems) -> Option<Listing> {
        let found = self.wanted.all().map(|name| problems.keep(self.column(name))).collect_vec();
        let read = found.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect_vec();
        let (header, lines) = (self.line(), &self.tab.lines[self.index + 1..]);
        let strays = lines.iter().filter_map(|line| self.spill(line).or_else(|| self.second_value(line, &read)));
        if strays.map(|stray| problems.push(stray)).count() > 0 {
            return None;
        }
        let headings = header.headings().unique_by(|(_, cell)| fold(&cell.text)).collect_vec();
        let columns: Arc<HashMap<_, _>> = Arc::new(headings.iter().map(|(at, cell)| (fold(&cell.text), *at)).collect());
        let is_filled =
            |line: &&Line| read.iter().any(|&at| line.cells.get(at).is_some_and(|cell| !cell.text.is_empty()));
        let repeats_header = |line: &Line| {
            headings.iter().all(|(at, heading)| line.cells.get(*at).is_some_and(|cell| cell.text == heading.text))
        };
        let rows = lines.iter().filter(is_filled).filter(|line| !repeats_header(line));
        let rows =
            rows.map(|line| Row { span: line.span, cells: line.cells.clone(), columns: columns.clone() }).collect();
        Some(Listing { headings: headings.into_iter().map(|(_, cell)| cell.clone()).collect(), rows })
    }

    /// Where the column of this name is, if the sheet has it.
    fn column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        let (header, wanted) = (self.line(), self.wanted);
        let is_slip = |cell: &&SheetCell| {
            let heading = fold(&cell.text);
            let mut known = wanted.all().chain(wanted.known.iter().copied());
            resembles(&heading, &fold(name)) && known.all(|known| fold(known) != heading)
        };
        match (&header.columns_named(name).collect_vec()[..], header.cells.iter().find(is_slip)) {
            (&[only], _) => Ok(Some(only)),
            (&[_, second, ..], _) => Err(Diagnostic::error(format!("there are two columns called `{name}`"))
                .at(header.cells[second].span)
                .mend("rename or delete one")),
            ([], Some(slip)) => {
                let otherwise = match wanted.required.contains(&name) {
                    true => wanted.advice.for_missing(name, &header.cells),
                    false => wanted.advice.for_unwanted(&slip.text),
                };
                let error = Diagnostic::error(format!("unknown column `{}`", slip.text)).at(slip.span);
                Err(error.mend(format!("did you mean `{name}`? If not, {otherwise}")))
            }
            ([], None) if wanted.required.contains(&name) => Err(wanted.missing(self.sheet, name, header)),
            ([], None) => Ok(None),
        }
    }

    /// The error for a value that lies under the further part of a merged heading, where it would not be read.
    fn second_value(&self, line: &Line, read: &[usize]) -> Option<Diagnostic> {
        let header = &self.line().cells;
        let is_across = |at: &usize| header.get(*at).is_some_and(|cell| cell.flaw == Some(Flaw::MergedAcross));
        let mut further = read.iter().flat_map(|&at| (at + 1..).take_while(is_across));
        let at = further.find(|&at| line.cells.get(at).is_some_and(SheetCell::is_own))?;
        let fault = format!("is in a second column under the merged heading `{}`", header[at].text);
        Some(line.cells[at].error(&fault, "unmerge the heading, and give each column its own"))
    }

    /// The error for a line of a text file that a stray separator has pushed past the header's last column.
    fn spill(&self, line: &Line) -> Option<Diagnostic> {
        let extra =
            line.cells.get(self.line().cells.len()..).filter(|extra| self.tab.is_delimited && !extra.is_empty())?;
        let error = Diagnostic::error("this row has more cells than the header");
        let is_cut_number = |(left, right): &(&SheetCell, &SheetCell)| {
            left.notation == NumberNotation::DecimalPoint
                && thousands(&format!("{},{}", left.text, right.text)).is_some()
        };
        if let Some((left, right)) = line.cells.iter().tuple_windows().find(is_cut_number) {
            let mend = format!("a comma starts a new cell: if this is one number, write `{}{}`", left.text, right.text);
            return Some(error.at(Span { start: left.span.start, end: right.span.end }).mend(mend));
        }
        let filled = extra.iter().find(|cell| !cell.text.is_empty())?;
        Some(error.at(filled.span).mend("give this column a heading, or put quotes round text that has a comma in it"))
    }
}
