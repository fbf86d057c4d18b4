//! What a scenario can say of how its sheet is kept.

use serde_json::{Value as Json, json};

use crate::source::toml_writing::quote;
use crate::source::{
    Named, Node, NodeTable, NodeValue, OneOrMany, Problems, Read, Spanned, join_key, mismatch, settings,
};

type Texts = OneOrMany<Spanned<String>>;

settings! {
    /// A spreadsheet of units, and how to read it.
    pub struct RosterSettings {
        /// A CSV, TSV, xlsx or ods file. `armies.xlsx#France` is one tab of a workbook, and "" is no sheet.
        file: Spanned<String>,
        /// The sheet's own heading for `troops`, `name`, `count`, `stands`, `hits`, `morale`, `reserve`, `cost`, `side`
        /// or an attribute, as in `{ troops = "Type" }`.
        columns: Named<Spanned<String>> = "{}",
        /// The headings of columns to pass over.
        ignore: Texts = "[]",
        /// What a row must hold under each of these headings to be taken, as in `{ Scenario = "Ford" }`.
        rows: Named<Texts> = "{}",
        /// What leaves a row out, under any of these headings, as in `{ Type = ["Ldr", ""] }`. "" is a blank cell.
        skip: Named<Texts> = "{}",
        /// The headings of columns in which a blank cell means the same as the one above.
        ditto: Texts = "[]",
        /// The `[troops.NAME]` that each of the sheet's own words stands for, as in `{ Inf = "line" }`.
        troops: Named<Spanned<String>> = "{}",
        /// For any other column, what the sheet's own words stand for, as in `{ morale = { Veteran = 2 } }`. "" leaves
        /// the default.
        cells: Named<Named<Node>> = "{}",
    }
}

impl RosterSettings {
    /// Reads a `roster` key in either of its forms.
    pub(super) fn of(roster: &Node, key: &str, problems: &mut Problems) -> Option<Self> {
        match roster.value {
            NodeValue::Table(_) => Self::read(roster, key, problems),
            NodeValue::Text(_) => Self::read(&as_table(roster), key, problems),
            _ => problems.keep(Err(mismatch(roster, key, "a file name in quotes"))),
        }
    }

    /// The JSON Schema of a `roster` key in either of its forms.
    pub fn schema_of_key() -> Json {
        let about = "A spreadsheet of units (CSV, TSV, xlsx or ods), which are added to `units`: its name, or a table \
            that also says how to read it.";
        json!({ "anyOf": [{ "type": "string" }, Self::schema()], "description": about })
    }
}

/// The long form of `roster = "a.csv"`.
pub(super) fn as_table(file: &Node) -> Node {
    let mut table = NodeTable::default();
    table.insert("file", file.span, file.clone());
    Node { value: NodeValue::Table(table), span: file.span }
}

/// `rows.Side = "North"`, as a mend shows it.
pub(super) fn line(setting: &str, key: &str, value: &str) -> String {
    format!("`{} = {}`", join_key(setting, key), quote(value))
}
