//! From the rows of a sheet to the entries of a side's `units`.

use std::collections::HashSet;

use itertools::Itertools;

use super::columns::Columns;
use super::settings::line;
use crate::source::sheet::fold;
use crate::source::{Diagnostic, Named, Node, NodeTable, NodeValue, Problems, Row, SheetCell, Span, closest, join_key};

/// What a unit can have besides its troops, its cost and its attributes.
const FIELDS: [&str; 6] = ["name", "count", "stands", "hits", "morale", "reserve"];

/// The names in a scenario that a sheet can use.
pub(super) struct RosterNames {
    pub attributes: Vec<String>,
    /// Whether the scenario has a use for costs. If not, a column of them is passed over like any other.
    pub has_costs: bool,
    troops: Vec<String>,
    values: Vec<String>,
    /// Each side's key, and its title if it has one.
    sides: Vec<(String, Option<String>)>,
}

impl RosterNames {
    pub fn of(root: &Node) -> RosterNames {
        let keys = |node: &Node, key| node.entries_at(key).map(|(name, _)| name.to_string()).collect_vec();
        let attributes = root.entries_at("troops").flat_map(|(_, kind)| keys(kind, "attributes")).unique();
        let title = |side: &Node| side.get("title")?.as_text().map(str::to_owned);
        let attributes = attributes.filter(|name| name != "troops" && !FIELDS.contains(&name.as_str())).collect_vec();
        let has_any = |section, key| root.entries_at(section).any(|(_, table)| table.get(key).is_some());
        let is_counted = root.get("strength").and_then(Node::as_text).is_some_and(|text| text.contains("unit.cost"));
        let buys = root.get("buying").is_some() || has_any("sides", "buying");
        RosterNames {
            has_costs: (has_any("troops", "cost") || is_counted || buys) && !attributes.contains(&"cost".into()),
            attributes,
            troops: keys(root, "troops"),
            values: keys(root, "values"),
            sides: root.entries_at("sides").map(|(name, side)| (name.to_string(), title(side))).collect(),
        }
    }

    /// What a sheet can give a unit besides its troops and attributes.
    pub fn fields(&self) -> impl Iterator<Item = &'static str> + use<> {
        FIELDS.into_iter().chain(self.has_costs.then_some("cost"))
    }

    /// The key of the side that a cell means, by its key or its title.
    pub fn side(&self, typed: &str) -> Option<&str> {
        let is_typed = |name: &String| fold(name) == fold(typed);
        let by_title = || self.sides.iter().find(|(_, title)| title.as_ref().is_some_and(is_typed));
        self.sides.iter().find(|(key, _)| is_typed(key)).or_else(by_title).map(|(key, _)| key.as_str())
    }

    /// The `[troops.NAME]` that a text means.
    fn troops(&self, typed: &str) -> Option<&String> {
        let alike = || self.troops.iter().filter(|name| fold(name) == fold(typed)).exactly_one().ok();
        self.troops.iter().find(|name| *name == typed).or_else(alike)
    }
}

/// A unit for each row. A text that is wrong in many rows is reported for the first.
pub(super) fn read(rows: &[Row], columns: &Columns, names: &RosterNames, problems: &mut Problems) -> Vec<Node> {
    let reader = Reader { columns, names };
    let mut reported = HashSet::new();
    let mut keep = |field: &str, found: Result<Option<Node>, Diagnostic>| {
        found.unwrap_or_else(|fault| {
            reported.insert((field.to_owned(), fault.message.clone())).then(|| problems.push(fault));
            None
        })
    };
    let mut table_of = |row: &Row, fields: &mut dyn Iterator<Item = &str>| {
        let mut table = NodeTable::default();
        for field in fields {
            let cell = columns.heading(field).and_then(|heading| row.get(heading));
            if let Some(node) = cell.and_then(|cell| keep(field, reader.value(field, cell))) {
                table.insert(field, node.span, node);
            }
        }
        table
    };
    let unit = |row: &Row| {
        let mut unit = table_of(row, &mut ["troops"].into_iter().chain(names.fields()));
        let own = table_of(row, &mut names.attributes.iter().map(String::as_str));
        if !own.is_empty() {
            unit.insert("attributes", row.span, Node { value: NodeValue::Table(own), span: row.span });
        }
        Node { value: NodeValue::Table(unit), span: row.span }
    };
    rows.iter().map(unit).collect()
}

struct Reader<'a> {
    columns: &'a Columns<'a>,
    names: &'a RosterNames,
}

/// What the scenario says that a cell's text stands for.
fn meaning<'m, T>(cell: &SheetCell, meanings: &'m Named<T>) -> Option<&'m T> {
    let alike = || meanings.iter().find(|(typed, _)| fold(typed) == fold(&cell.text)).map(|(_, meant)| meant);
    meanings.get(&cell.text).or_else(alike)
}

impl Reader<'_> {
    /// What a cell gives a field, unless it leaves the default.
    fn value(&self, field: &str, cell: &SheetCell) -> Result<Option<Node>, Diagnostic> {
        if let Some(meant) = self.columns.settings.cells.get(field).and_then(|meanings| meaning(cell, meanings)) {
            return Ok(Some(meant.clone()).filter(|meant| meant.as_text() != Some("")));
        }
        let (text, number) = (cell.words()?, cell.without_footnote());
        let is_field = self.names.fields().any(|own| own == field);
        let value = match field {
            "troops" => NodeValue::Text(self.troops(cell)?),
            "name" => NodeValue::Text(text.to_owned()),
            "reserve" => {
                NodeValue::Bool(cell.truth().map_err(|error| self.explain(error, "`yes` or `no`", field, cell))?)
            }
            _ if is_field && number.is_numeric() => NodeValue::Number(number.whole()?.to_string()),
            _ if number.is_numeric() => NodeValue::Number(number.decimal()?),
            _ => match cell.truth() {
                Ok(truth) if !is_field => NodeValue::Bool(truth),
                _ => NodeValue::Text(self.formula(field, cell)?),
            },
        };
        Ok(Some(Node { value, span: cell.span }))
    }

    fn troops(&self, cell: &SheetCell) -> Result<String, Diagnostic> {
        let (columns, known) = (self.columns, &self.names.troops);
        let unknown = |typed: &str, span: Span| Diagnostic::unknown("troops", typed, known).at(span);
        if let Some(meant) = meaning(cell, &columns.settings.troops) {
            return self.names.troops(meant).cloned().ok_or_else(|| unknown(meant, meant.span));
        }
        self.names.troops(&cell.text).cloned().ok_or_else(|| {
            let error = unknown(&cell.text, cell.span);
            let map = line("troops", &cell.text, closest(&cell.text, known).map_or("NAME", |near| near));
            let (choices, skip) = (error.mend.clone().unwrap_or_default(), line("skip", columns.troops(), &cell.text));
            let stop = if choices.ends_with('?') { "" } else { "." };
            error.mend(format!("{choices}{stop} To keep the sheet as it is, {}, or {skip}", columns.add(&map)))
        })
    }

    /// A sum or product of whole numbers, or a formula of the scenario's `[values]`. Anything else that a formula could
    /// be made of means other things in a sheet: `18/18` is hits out of 18, `2-4` a range and `(1)` minus one.
    fn formula(&self, field: &str, cell: &SheetCell) -> Result<String, Diagnostic> {
        let text = cell.text.as_str();
        let is_figures = |part: &str| !part.trim().is_empty() && part.trim().bytes().all(|byte| byte.is_ascii_digit());
        let parts = |marks: &[char]| text.split(marks).all(is_figures).then(|| text.split(marks).count());
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        if parts(&['+', '*']).is_some() || words.any(|word| self.names.values.iter().any(|name| name == word)) {
            return Ok(text.to_owned());
        }
        let fault = match (parts(&['/']), parts(&['-', '–'])) {
            _ if cell.percentage().is_some() => "is a percentage, not a whole number",
            (Some(3), _) | (_, Some(3)) => "looks like a date",
            (Some(_), _) => "could be one number out of another, a division or a date",
            (_, Some(_)) => "could be a range, a subtraction or a date",
            _ if text.starts_with('(') && is_figures(text.trim_matches(['(', ')'])) => {
                "is in brackets, which may mean minus"
            }
            _ => "is not a number",
        };
        Err(self.explain(cell.error(fault, ""), "one number in plain digits", field, cell))
    }

    fn explain(&self, error: Diagnostic, wanted: &str, field: &str, cell: &SheetCell) -> Diagnostic {
        let setting = format!("`{} = ...`", join_key(&join_key("cells", field), &cell.text));
        error.mend(format!("write {wanted}; or, to say what it stands for, {}", self.columns.add(&setting)))
    }
}
