//! A table of results, for a spreadsheet, a terminal, a page or a blog. Names stay text in all four.

use comfy_table::{CellAlignment, presets};
use itertools::Itertools;
use maud::{Markup, html};

/// The significant digits of a number in CSV and JSON.
pub const DIGITS: usize = 9;

#[derive(Clone, Debug, PartialEq)]
pub enum TableCell {
    Text(String),
    Whole(i64),
    /// Blank when it is not finite.
    Number(f64),
    /// A number that is 0..1 in CSV and a percentage wherever people read it.
    Share(f64),
    Blank,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<String>,
    /// A row with fewer cells than there are columns ends in blanks.
    pub rows: Vec<Vec<TableCell>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Table {
        Table { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = TableCell>) {
        self.rows.push(row.into_iter().collect());
    }

    /// One header row, then the data, with numbers to nine significant digits.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        let header = self.columns.iter().map(|name| inert_in_spreadsheet(name)).collect();
        for record in std::iter::once(header).chain(self.records(TableCell::for_spreadsheet)) {
            writer.write_record(record).expect("writing to memory cannot fail");
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("every field is a string")
    }

    /// Aligned columns with no borders and no final newline.
    pub fn to_terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(self.columns.iter().map(|name| one_line(name)));
        table.add_rows(self.records(TableCell::for_reader));
        for (column, figures) in table.column_iter_mut().zip(self.columns_of_figures()) {
            column.set_padding((0, 2));
            column.set_cell_alignment(if figures { CellAlignment::Right } else { CellAlignment::Left });
        }
        table.trim_fmt()
    }

    /// A `<table>` in which the cells of a column of figures have the class `number`.
    pub fn to_html(&self) -> Markup {
        let classes = self.columns_of_figures().map(|figures| figures.then_some("number")).collect_vec();
        html! {
            table {
                thead { tr { @for (name, class) in self.columns.iter().zip(&classes) {
                    th scope="col" class=[class] { (one_line(name)) }
                } } }
                tbody { @for record in self.records(TableCell::for_reader) {
                    tr { @for (text, class) in record.iter().zip(&classes) { td class=[class] { (text) } } }
                } }
            }
        }
    }

    pub fn to_markdown(&self) -> String {
        let line = |texts: &[String]| format!("| {} |\n", texts.iter().map(|text| inert_in_markdown(text)).join(" | "));
        let rule = self.columns_of_figures().map(|figures| if figures { "--:" } else { "---" }).join("|");
        let body: String = self.records(TableCell::for_reader).map(|record| line(&record)).collect();
        format!("{}|{rule}|\n{body}", line(&self.columns))
    }

    fn records(&self, write: fn(&TableCell) -> String) -> impl Iterator<Item = Vec<String>> {
        self.rows
            .iter()
            .map(move |row| row.iter().map(write).pad_using(self.columns.len(), |_| String::new()).collect())
    }

    fn columns_of_figures(&self) -> impl Iterator<Item = bool> {
        (0..self.columns.len()).map(|index| self.rows.iter().filter_map(|row| row.get(index)).all(TableCell::is_figure))
    }
}

impl TableCell {
    fn for_spreadsheet(&self) -> String {
        match *self {
            TableCell::Text(ref text) => inert_in_spreadsheet(text),
            TableCell::Whole(number) => number.to_string(),
            TableCell::Number(number) | TableCell::Share(number) if number.is_finite() => {
                significant(number, DIGITS).to_string()
            }
            _ => String::new(),
        }
    }

    fn for_reader(&self) -> String {
        match *self {
            TableCell::Text(ref text) => one_line(text),
            TableCell::Number(number) if number.abs() < 1000.0 => significant(number, 4).to_string(),
            TableCell::Number(number) if number.is_finite() => number.round().to_string(),
            TableCell::Share(share) if share.is_finite() => format!("{:.1}%", (share * 1000.0).round() / 10.0 + 0.0),
            _ => self.for_spreadsheet(),
        }
    }

    /// Text such as `41% ± 2` lines up with numbers; `1st Foot` does not.
    fn is_figure(&self) -> bool {
        let TableCell::Text(text) = self else { return true };
        text.split_whitespace().next().is_none_or(|word| !word.contains(char::is_alphabetic))
    }
}

impl From<&str> for TableCell {
    fn from(text: &str) -> TableCell {
        TableCell::Text(text.to_owned())
    }
}

impl From<String> for TableCell {
    fn from(text: String) -> TableCell {
        TableCell::Text(text)
    }
}

impl From<i64> for TableCell {
    fn from(number: i64) -> TableCell {
        TableCell::Whole(number)
    }
}

impl From<f64> for TableCell {
    fn from(number: f64) -> TableCell {
        TableCell::Number(number)
    }
}

impl<T: Into<TableCell>> From<Option<T>> for TableCell {
    fn from(value: Option<T>) -> TableCell {
        value.map_or(TableCell::Blank, Into::into)
    }
}

/// A number rounded to so many digits. Adding zero turns -0 into 0.
pub fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number) + 0.0
}

/// The text with a space for each character that would break a line, command a terminal or be illegal in XML.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}'), " ")
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula, other than a signed number.
fn inert_in_spreadsheet(text: &str) -> String {
    // Where the list separator is not the comma, a spreadsheet starts a new cell after any of these, quoted or not.
    let cells = text.split_inclusive([';', '\t', '\r', '\n']);
    let is_formula = |cell: &str| {
        let cell = cell.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '"');
        let is_number = |digits: &str| digits.chars().all(|c| c.is_ascii_digit() || ".%/".contains(c));
        cell.starts_with(['=', '@', '＝', '＠'])
            || cell.strip_prefix(['+', '-', '＋', '－']).is_some_and(|rest| !is_number(rest))
    };
    cells.flat_map(|cell| [if is_formula(cell) { "'" } else { "" }, cell]).collect()
}

/// Text that reads as typed within a line of Markdown.
pub fn inert_in_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        match c {
            // Some dialects ignore a backslash before these, and would let HTML through.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wins(side: &str) -> Table {
        let mut table = Table::new(["side", "win", "hits"]);
        table.push([side.into(), TableCell::Share(0.41234), 108.into()]);
        table.push(["red".into(), TableCell::Share(0.05)]);
        table
    }

    #[test]
    fn csv_has_one_header_and_full_rows() {
        assert_eq!(wins("Württemberg, 1st").to_csv(), "side,win,hits\n\"Württemberg, 1st\",0.41234,108\nred,0.05,\n");
    }

    #[test]
    fn csv_numbers_are_plain_decimals() {
        let written =
            [2.0 / 3.0, 1.25e-9, 3e15, -0.0, 0.1 + 0.2, f64::NAN].map(|n| TableCell::Number(n).for_spreadsheet());
        assert_eq!(written, ["0.666666667", "0.00000000125", "3000000000000000", "0", "0.3", ""]);
    }

    #[test]
    fn a_name_never_becomes_a_formula() {
        for name in ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1"] {
            assert_eq!(inert_in_spreadsheet(name), format!("'{name}"));
        }
        assert_eq!(inert_in_spreadsheet("a;=1\t=2"), "a;'=1\t'=2");
        assert_eq!(Table::new(["=A1"]).to_csv(), "'=A1\n");
    }

    #[test]
    fn ordinary_names_and_key_values_stay_as_typed() {
        for text in ["-1", "+2", "55%", "-0.5", "-10%", "2/3", "3+", "1d6 - 1", "Saxe-Coburg", "l'Armée; garde"] {
            assert_eq!(inert_in_spreadsheet(text), text);
        }
    }

    #[test]
    fn a_terminal_gets_figures_to_the_right_and_no_control_characters() {
        assert_eq!(wins("a\u{1b}b").to_terminal(), "side    win  hits\na b   41.2%   108\nred    5.0%");
    }

    #[test]
    fn a_name_stays_text_in_a_page() {
        let page = wins("<b>&").to_html().into_string();
        assert!(page.contains(r#"<td>&lt;b&gt;&amp;</td><td class="number">41.2%</td>"#), "{page}");
    }

    #[test]
    fn a_name_stays_text_in_markdown() {
        let expected =
            "| side | win | hits |\n|---|--:|--:|\n| \\[a\\](b) \\| &lt;i&gt; | 41.2% | 108 |\n| red | 5.0% |  |\n";
        assert_eq!(wins("[a](b)\n| <i>").to_markdown(), expected);
    }
}
