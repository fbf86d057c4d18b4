//! `musterroll list`.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::Finish;
use super::terminal::Terminal;
use crate::campaign::{BUILT_IN, COOKBOOK, whole_scenarios};
use crate::report::table::{Table, TableCell};
use crate::source::{Document, Error, MemoryFiles, Node};

#[derive(Serialize)]
struct Listed {
    name: &'static str,
    title: Option<String>,
    is_recipe: bool,
}

pub fn execute(terminal: &Terminal) -> Result<Finish, Error> {
    let mut all = Vec::new();
    for name in whole_scenarios() {
        let document = Document::open(Arc::new(MemoryFiles::default()), name, BUILT_IN)?;
        let title = document.get("name").and_then(Node::as_text).map(str::to_owned);
        all.push(Listed { name, title, is_recipe: name.starts_with(COOKBOOK) });
    }
    terminal.answer(&json!({ "scenarios": all }), || {
        let mut tables = ["Built-in scenario", "Cookbook recipe"].map(|heading| Table::new([heading, "What it is"]));
        for Listed { name, title, is_recipe } in &all {
            tables[usize::from(*is_recipe)].push([Some(*name), title.as_deref()].map(TableCell::from));
        }
        tables.map(|table| table.to_terminal() + "\n\n").concat()
            + "Play one with `musterroll run NAME`, or copy it with `musterroll new FILE --from NAME`.\n"
    })
}
