//! Finding the header row, and reading the rows under it by column name.

use itertools::Itertools;

use super::cell::thousands;
use super::{Cell, Line, Notation, Tab};
use crate::source::diagnostic::fold_name;
use crate::source::{Diagnostic, Problems, Span};

/// How many filled rows may come above the header.
const MOST_TITLE_ROWS: usize = 50;

/// A row under the header.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its file and row.
    pub span: Span,
    cells: Vec<(String, Cell)>,
}

impl Row {
    /// The cell in a column, unless it is blank or the sheet has no such column.
    pub fn get(&self, column: &str) -> Option<&Cell> {
        self.cells.iter().find(|(name, _)| name == column).map(|(_, cell)| cell)
    }

    /// The cell in a column that may not be blank.
    pub fn require(&self, column: &str) -> Result<&Cell, Diagnostic> {
        self.get(column).ok_or_else(|| {
            Diagnostic::error(format!("this row has nothing under `{column}`"))
                .at(self.span)
                .mend("fill it in, or delete the row")
        })
    }
}

/// The columns that a reader knows.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
}

/// The row of a tab that most looks like its header.
pub(super) struct Header<'a> {
    pub tab: &'a Tab,
    /// Whether it has every required column.
    pub is_whole: bool,
    wanted: Wanted<'a>,
    index: usize,
}

impl<'a> Wanted<'a> {
    fn all(self) -> impl Iterator<Item = &'a str> {
        self.required.iter().chain(self.optional).copied()
    }

    pub fn header_in(self, tab: &'a Tab) -> Option<Header<'a>> {
        let scores = tab.lines.iter().take(MOST_TITLE_ROWS + 1).map(|line| {
            let headings = line.cells.iter().map(|cell| fold(&cell.text)).collect_vec();
            self.all().map(fold).filter(|name| headings.iter().any(|heading| resembles(heading, name))).count()
        });
        let (index, _) =
            scores.enumerate().filter(|(_, score)| *score > 0).min_by_key(|(_, score)| std::cmp::Reverse(*score))?;
        let is_whole = self.required.iter().all(|name| tab.lines[index].columns_named(name).next().is_some());
        Some(Header { tab, is_whole, wanted: self, index })
    }
}

impl Line {
    fn columns_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = fold(name);
        self.cells.iter().positions(move |cell| fold(&cell.text) == name)
    }
}

impl Header<'_> {
    fn line(&self) -> &Line {
        &self.tab.lines[self.index]
    }

    pub fn span(&self) -> Span {
        self.line().span
    }

    pub fn rows(&self, problems: &mut Problems) -> Option<Vec<Row>> {
        let found = self.wanted.all().map(|name| problems.keep(self.column(name))).collect_vec();
        let columns = found.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect_vec();
        let lines = &self.tab.lines[self.index + 1..];
        let spilled = lines.iter().filter_map(|line| self.spill(line)).map(|spill| problems.push(spill)).count();
        let rows = lines.iter().map(|line| {
            let cells =
                columns.iter().filter_map(|&(name, column)| Some((name.to_owned(), line.cells.get(column)?.clone())));
            Row { span: line.span, cells: cells.filter(|(_, cell)| !cell.text.is_empty()).collect() }
        });
        (spilled == 0).then(|| rows.filter(|row| !row.cells.is_empty()).collect())
    }

    /// Where the column of this name is, if the sheet has it.
    fn column<'n>(&self, name: &'n str) -> Result<Option<(&'n str, usize)>, Diagnostic> {
        let cells = &self.line().cells;
        let is_slip = |cell: &&Cell| {
            let heading = fold(&cell.text);
            resembles(&heading, &fold(name)) && self.wanted.all().all(|known| fold(known) != heading)
        };
        match (&self.line().columns_named(name).collect_vec()[..], cells.iter().find(is_slip)) {
            (&[only], _) => Ok(Some((name, only))),
            (&[_, second, ..], _) => Err(Diagnostic::error(format!("there are two columns called `{name}`"))
                .at(cells[second].span)
                .mend("rename or delete one")),
            ([], Some(slip)) => Err(Diagnostic::error(format!("unknown column `{}`", slip.text))
                .at(slip.span)
                .mend(format!("did you mean `{name}`? If not, give it a name less like that"))),
            ([], None) if self.wanted.required.contains(&name) => {
                Err(Diagnostic::error(format!("there is no column called `{name}`"))
                    .at(self.span())
                    .mend("add it to this row"))
            }
            ([], None) => Ok(None),
        }
    }

    /// The error for a line of a text file that a stray separator has pushed past the header's last column.
    fn spill(&self, line: &Line) -> Option<Diagnostic> {
        let extra =
            line.cells.get(self.line().cells.len()..).filter(|extra| self.tab.is_delimited && !extra.is_empty())?;
        let error = Diagnostic::error("this row has more cells than the header");
        let is_cut_number = |(left, right): &(&Cell, &Cell)| {
            left.notation == Notation::DecimalPoint && thousands(&format!("{},{}", left.text, right.text)).is_some()
        };
        if let Some((left, right)) = line.cells.iter().tuple_windows().find(is_cut_number) {
            let mend = format!("a comma starts a new cell: if this is one number, write `{}{}`", left.text, right.text);
            return Some(error.at(Span { start: left.span.start, end: right.span.end }).mend(mend));
        }
        let filled = extra.iter().find(|cell| !cell.text.is_empty())?;
        Some(error.at(filled.span).mend("give this column a heading, or put quotes round text that has a comma in it"))
    }
}

fn fold(heading: &str) -> String {
    fold_name(heading.trim_end_matches([':', '?', ' ']))
}

/// Whether a heading is `name` or a slip of the finger for it. Strict, as `game` and `country` are not slips for
/// `name` and `count`.
fn resembles(heading: &str, name: &str) -> bool {
    let most_slips = name.len().div_ceil(7);
    heading == name
        || name.len() >= 4
            && heading.len().abs_diff(name.len()) <= most_slips
            && heading.chars().next() == name.chars().next()
            && strsim::osa_distance(heading, name) <= most_slips
}
