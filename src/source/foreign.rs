//! Files that get named as a scenario or a sheet, but are something else.

use std::path::Path;

use serde::de::IgnoredAny;

use super::Diagnostic;
use super::file::has_extension;

const AS_PLAIN_TEXT: &str = "save it as plain text; in TextEdit, choose Format > Make Plain Text first";
const AS_TEXT_OR_SHEET: &str = "save a scenario as plain text, and a sheet as CSV, xlsx or ods";
const AS_A_ROSTER: &str = "musterroll does not read army builders' files: list the units in a spreadsheet with a \
    `troops` column, and name that as the side's `roster`";

/// One error that says what a file is, if its text shows it to be of a kind that is not read.
pub(super) fn refuse(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let start = text.trim_start().chars().take(1000).collect::<String>().to_lowercase();
    let is_markup = ["<?xml", "<!doctype", "<html", "<table", "<roster"].iter().any(|tag| start.starts_with(tag));
    let (kind, mend) = if start.starts_with("{\\rtf") {
        ("rich text (RTF), not plain text", AS_PLAIN_TEXT)
    } else if has_extension(path, &["ros", "rosz"]) || is_markup && start.contains("<roster") {
        ("an army builder's roster, from BattleScribe or New Recruit", AS_A_ROSTER)
    } else if is_markup {
        ("a web page or XML", AS_TEXT_OR_SHEET)
    } else if start.starts_with("```") {
        ("copied from a chat or a web page with its code fence", "delete the lines of ``` at its top and bottom")
    } else if start.starts_with("%pdf") {
        ("a PDF", AS_TEXT_OR_SHEET)
    } else if start.starts_with("pk\u{3}\u{4}") {
        let mend = format!("{AS_TEXT_OR_SHEET}; a workbook's name must end in .xlsx or .ods");
        return Err(error(path, "a word processor's document, a workbook or a zip file, not plain text", &mend));
    } else if is_foreign_json(text) {
        ("JSON, such as an army builder saves, and not a `run.json` that musterroll wrote", AS_A_ROSTER)
    } else {
        return Ok(());
    };
    Err(error(path, kind, mend))
}

fn error(path: &Path, kind: &str, mend: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` is {kind}", path.display())).mend(mend)
}

/// Every `run.json` gives the number of its format.
fn is_foreign_json(text: &str) -> bool {
    #[derive(serde::Deserialize)]
    struct Numbered {
        #[serde(rename = "format")]
        _format: u64,
    }
    let is_run = || text.trim_start().starts_with('{') && serde_json::from_str::<Numbered>(text).is_ok();
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok() && !is_run()
}
