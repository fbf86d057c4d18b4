//! `roster = "austria.csv"`: a side's units from a spreadsheet.
//!
//! The key is replaced by entries at the end of the side's `units`, so nothing above this layer knows of rosters.
//! Across layers the two still behave as two keys: a later `roster` replaces only the units that came from a sheet,
//! and a later `units` only those that did not.

use itertools::Itertools;

use super::diagnostic::fold_name;
use super::{Cell, Diagnostic, Node, Problems, Row, Sheet, Sources, Span, Table, Value, mismatch};

/// The optional columns, each with its way of reading a cell.
const COLUMNS: [(&str, Reading); 6] = [
    ("name", |cell| Ok(Value::Text(cell.text.clone()))),
    ("count", amount),
    ("stands", amount),
    ("hits", amount),
    ("morale", amount),
    ("reserve", |cell| cell.truth().map(Value::Bool)),
];

type Reading = fn(&Cell) -> Result<Value, Diagnostic>;

/// Expands rosters, adding their sheets to `sources`.
pub(super) struct Rosters<'a> {
    pub sources: &'a mut Sources,
    pub problems: &'a mut Problems,
}

impl Rosters<'_> {
    /// Expands the rosters of the sides in `root`, which is `before` with one more layer on it.
    pub fn expand_sides(&mut self, root: &mut Node, before: &Node) {
        let troops = root.get("troops").and_then(Node::as_table).cloned().unwrap_or_default();
        for (name, side) in sections(root, "sides") {
            let is_rostered = |unit: &Node| self.sources.is_in_sheet(unit.span);
            let mut listed = units_of(side.get("units")).to_vec();
            let roster = side.remove("roster");
            let span = side.get("units").or(roster.as_ref()).map_or_else(Span::default, |node| node.span);
            let rostered = match roster {
                Some(roster) => {
                    listed.retain(|unit| !is_rostered(unit));
                    self.read(&roster, &troops).unwrap_or_default()
                }
                None => {
                    let earlier = units_of(before.get("sides").and_then(|sides| sides.get(name)?.get("units")));
                    if listed.iter().any(is_rostered) || !earlier.iter().any(is_rostered) {
                        continue;
                    }
                    earlier.iter().filter(|unit| is_rostered(unit)).cloned().collect()
                }
            };
            // A `units` that is not a list is left for the reader of the side to refuse.
            if let Value::Array(units) = &mut side.get_or_insert("units", span, Value::Array(Vec::new())).value {
                *units = listed.into_iter().chain(rostered).collect();
            }
        }
    }

    /// Gives each new variant that changes a side's units the whole list, so that a `run.json` needs no sheet for it.
    pub fn expand_variants(&mut self, root: &mut Node, before: &Node) {
        let mut base = root.clone();
        base.as_table_mut().map(|base| base.remove("variants"));
        let changes_units = |side: &Table| side.get("roster").or(side.get("units")).is_some();
        for (name, variant) in sections(root, "variants") {
            if before.get("variants").and_then(|variants| variants.get(name)?.as_table()) == Some(variant) {
                continue;
            }
            let mut layer = Node { value: Value::Table(variant.clone()), span: Span::default() };
            if !sections(&mut layer, "sides").any(|(_, side)| changes_units(side)) {
                continue;
            }
            let mut varied = base.clone();
            varied.merge(&layer);
            self.expand_sides(&mut varied, &base);
            for (name, side) in sections(&mut layer, "sides").filter(|(_, side)| changes_units(side)) {
                side.remove("roster");
                if let Some(units) = varied.get("sides").and_then(|sides| sides.get(name)?.get("units")) {
                    side.get_or_insert("units", units.span, Value::Bool(false)).clone_from(units);
                }
            }
            *variant = layer.as_table().cloned().unwrap_or_default();
        }
    }

    fn read(&mut self, roster: &Node, troops: &Table) -> Option<Vec<Node>> {
        let file =
            self.problems.keep(roster.as_text().ok_or_else(|| mismatch(roster, "roster", "a file name in quotes")))?;
        if file.is_empty() {
            return Some(Vec::new());
        }
        let sheet = Sheet::open_after(&self.sources.resolve(file, roster.span), self.sources.clone());
        let sheet = self.problems.keep(sheet.map_err(|problem| problem.at(roster.span)))?;
        self.sources.clone_from(&sheet.sources);
        let columns = COLUMNS.map(|(name, _)| name);
        let attributes = troops.iter().filter_map(|(_, kind)| kind.get("attributes")?.as_table()).flat_map(Table::keys);
        let attributes = attributes.unique().filter(|name| *name != "troops" && !columns.contains(name)).collect_vec();
        let rows = sheet.rows(&["troops"], &[&columns[..], &attributes].concat(), self.problems)?;
        if rows.is_empty() {
            let error = Diagnostic::error(format!("`{file}` lists no units")).at(roster.span);
            self.problems.push(error.mend("put a row for each unit under its header"));
        }
        Some(rows.iter().filter_map(|row| self.unit(row, troops, &attributes)).collect())
    }

    fn unit(&mut self, row: &Row, troops: &Table, attributes: &[&str]) -> Option<Node> {
        let typed = self.problems.keep(row.require("troops"))?;
        let mut unit = Table::default();
        unit.insert(
            "troops",
            typed.span,
            Node { value: Value::Text(troops_named(&typed.text, troops)), span: typed.span },
        );
        self.fill(&mut unit, row, COLUMNS);
        let mut own = Table::default();
        self.fill(&mut own, row, attributes.iter().map(|name| (*name, attribute as Reading)));
        if !own.is_empty() {
            unit.insert("attributes", row.span, Node { value: Value::Table(own), span: row.span });
        }
        Some(Node { value: Value::Table(unit), span: row.span })
    }

    fn fill<'c>(&mut self, table: &mut Table, row: &Row, columns: impl IntoIterator<Item = (&'c str, Reading)>) {
        for (column, reading) in columns {
            if let Some(cell) = row.get(column)
                && let Some(value) = self.problems.keep(reading(cell))
            {
                table.insert(column, cell.span, Node { value, span: cell.span });
            }
        }
    }
}

/// The tables `[KEY.NAME]`, each with its name.
fn sections<'a>(root: &'a mut Node, key: &str) -> impl Iterator<Item = (&'a str, &'a mut Table)> + use<'a> {
    let named = root.as_table_mut().and_then(|root| root.get_mut(key)?.as_table_mut());
    named.into_iter().flat_map(Table::iter_mut).filter_map(|(name, node)| Some((name, node.as_table_mut()?)))
}

fn units_of(units: Option<&Node>) -> &[Node] {
    if let Some(Node { value: Value::Array(units), .. }) = units { units } else { &[] }
}

/// The `[troops.NAME]` that a cell means. With no match, or several, it is left as typed for the side to refuse.
fn troops_named(typed: &str, troops: &Table) -> String {
    let folded = fold_name(typed);
    troops.keys().filter(|name| fold_name(name) == folded).exactly_one().unwrap_or(typed).to_owned()
}

/// A whole number, or else a formula.
fn amount(cell: &Cell) -> Result<Value, Diagnostic> {
    Ok(if cell.is_numeric() { Value::Number(cell.whole()?.to_string()) } else { Value::Text(cell.text.clone()) })
}

fn attribute(cell: &Cell) -> Result<Value, Diagnostic> {
    if cell.is_numeric() {
        return cell.decimal().map(Value::Number);
    }
    Ok(cell.truth().map_or_else(|_| Value::Text(cell.text.clone()), Value::Bool))
}
