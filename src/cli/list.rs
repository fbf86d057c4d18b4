//! `musterroll list`.

use super::{Finish, terminal};
use crate::campaign::{BUILT_IN, COOKBOOK, whole_scenarios};
use crate::report::table::{Table, TableCell};
use crate::source::{Document, Error, Node};

pub fn execute() -> Result<Finish, Error> {
    let mut tables = ["Built-in scenario", "Cookbook recipe"].map(|heading| Table::new([heading, "What it is"]));
    for (name, text) in BUILT_IN.iter().filter(|(name, _)| whole_scenarios().any(|whole| whole == *name)) {
        let document = Document::from_text(name, text, BUILT_IN)?;
        let title = document.get("name").and_then(Node::as_text);
        tables[usize::from(name.starts_with(COOKBOOK))].push([Some(*name), title].map(TableCell::from));
    }
    let tables: String =
        tables.iter().filter(|table| !table.rows.is_empty()).map(|table| table.to_terminal() + "\n\n").collect();
    terminal::print(
        tables + "Play one with `musterroll run NAME`, or copy it with `musterroll new FILE --from NAME`.\n",
    )
}
