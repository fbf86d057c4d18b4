//! `musterroll new`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::{Finish, list, terminal};
use crate::campaign::BUILT_IN;
use crate::source::{Diagnostic, Error};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to make, such as my-campaign.toml
    file: PathBuf,

    /// The built-in scenario to copy
    #[arg(long, value_name = "NAME", default_value = "starter")]
    from: String,
}

impl Arguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let Some((_, text)) = BUILT_IN.iter().find(|(name, _)| *name == self.from) else {
            return Err(Diagnostic::unknown("built-in scenario", &self.from, list::whole_scenarios()).into());
        };
        let path = self.file.display();
        let written = File::create_new(&self.file).and_then(|mut file| {
            // The file is ours, and half of it is worse than none.
            file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(&self.file)))
        });
        written.map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => {
                Error::new(format!("`{path}` is already there, and was left alone: choose another name"))
            }
            _ => Error::new(format!("cannot write `{path}`: {cause}")),
        })?;
        terminal::print(format!(
            "Made {path}. Open it in any text editor, and play it with:\n\n  musterroll run {path}\n"
        ))
    }
}
