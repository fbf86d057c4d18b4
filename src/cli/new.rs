//! `musterroll new`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;
use toml_edit::{DocumentMut, Value};

use super::terminal::Terminal;
use super::{Finish, schema};
use crate::campaign::{BUILT_IN, whole_scenarios};
use crate::source::{Diagnostic, Error};

/// It lies beside the scenario, so an editor needs no network. Each version has its own, so none is ever replaced.
const SCHEMA_FILE: &str = concat!("musterroll-", env!("CARGO_PKG_VERSION"), ".schema.json");

#[derive(clap::Args)]
pub struct NewArguments {
    /// The file to make, such as my-campaign.toml
    file: PathBuf,

    /// The built-in scenario to copy
    #[arg(long, value_name = "NAME", default_value = "starter")]
    from: String,
}

impl NewArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let Some((_, text)) = BUILT_IN.iter().find(|(name, _)| *name == self.from) else {
            return Err(Diagnostic::unknown("built-in scenario", &self.from, whole_scenarios()).into());
        };
        let prefix = format!("{}/", self.from);
        let parts = BUILT_IN.iter().filter_map(|(name, text)| Some((name.strip_prefix(&prefix)?, *text))).collect_vec();
        let path = self.file.display();
        let made = if parts.is_empty() {
            create(&self.file, &with_schema(text, 0))?;
            format!("Made {path}. Open it")
        } else {
            let folder = self.copy_with_parts(text, &parts)?;
            parts.iter().for_each(|(part, _)| terminal.wrote(&file_of(&folder, part)));
            format!("Made {path}, and its parts in the folder {}. Open them", folder.display())
        };
        terminal.wrote(&self.file);
        let schema_file = self.file.with_file_name(SCHEMA_FILE);
        if !schema_file.exists() {
            create(&schema_file, &schema::text())?;
            terminal.wrote(&schema_file);
            terminal.remark(format!("Wrote {}, from which an editor can suggest keys", schema_file.display()));
        }
        terminal.answer(&json!({ "file": path.to_string(), "from": self.from }), || {
            format!("{made} in any text editor, and play it with:\n\n  musterroll run {path}\n")
        })
    }

    /// Puts the parts in a new folder beside the file, which extends them in place of the built-in ones.
    fn copy_with_parts(&self, text: &str, parts: &[(&str, &str)]) -> Result<PathBuf, Error> {
        let name = format!("{}-parts", self.file.file_stem().unwrap_or_default().to_string_lossy());
        let folder = self.file.with_file_name(&name);
        let mut scenario: DocumentMut = text.parse().expect("a built-in scenario is TOML");
        for extended in scenario["extends"].as_array_mut().into_iter().flat_map(|names| names.iter_mut()) {
            if let Some(part) = extended.as_str().and_then(|own| own.strip_prefix(&format!("{}/", self.from))) {
                let mut copy = Value::from(format!("{name}/{part}.toml"));
                copy.decor_mut().clone_from(extended.decor());
                *extended = copy;
            }
        }
        let copy_part = |(part, text): &(&str, &str)| {
            let path = file_of(&folder, part);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| refusal(&path, &cause))?;
            create(&path, &with_schema(text, part.split('/').count()))
        };
        let copy_parts = || {
            fs::create_dir(&folder).map_err(|cause| refusal(&folder, &cause))?;
            parts.iter().try_for_each(copy_part).inspect_err(|_| drop(fs::remove_dir_all(&folder)))
        };
        create(&self.file, &with_schema(&scenario.to_string(), 0))?;
        copy_parts().inspect_err(|_| drop(fs::remove_file(&self.file)))?;
        Ok(folder)
    }
}

fn file_of(folder: &Path, part: &str) -> PathBuf {
    folder.join(part).with_added_extension("toml")
}

/// Heads a file, which lies this many folders down, with the line that leads editors to the schema.
fn with_schema(text: &str, depth: usize) -> String {
    format!("#:schema ./{}{SCHEMA_FILE}\n{text}", "../".repeat(depth))
}

fn create(path: &Path, text: &str) -> Result<(), Error> {
    let written = File::create_new(path).and_then(|mut file| {
        // The file is ours, and half of it is worse than none.
        file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
    });
    written.map_err(|cause| refusal(path, &cause))
}

fn refusal(path: &Path, cause: &io::Error) -> Error {
    let path = path.display();
    match cause.kind() {
        ErrorKind::AlreadyExists => {
            Error::new(format!("`{path}` is already there, and was left alone: choose another name"))
        }
        _ => Error::new(format!("cannot write `{path}`: {cause}")),
    }
}
