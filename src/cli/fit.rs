//! `musterroll fit`.

use std::io;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::{FITTED_FILE, fit_to_sheet, games_as_rows};
use crate::report::Presentation;
use crate::source::{Error, Sheet};

#[derive(clap::Args)]
pub struct FitArguments {
    #[command(flatten)]
    shared: SharedFlags,

    /// A CSV, TSV, xlsx or ods file with the columns game, side, result, strength and lost
    games: Option<PathBuf>,
}

impl FitArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let mut invocation = self.shared.ask("fit", terminal)?;
        let given = self.games.map(|path| Sheet::open(invocation.document.file_system(), &path)).transpose()?;
        let games = match (invocation.argument("games", given.as_ref().map(games_as_rows))?, given) {
            (_, Some(sheet)) => sheet,
            (Some(rows), None) => Sheet::of_rows("games", &rows)?,
            (None, None) => return Err(invocation.lacks("a sheet of games", "games.csv")),
        };
        let base = match invocation.folder() {
            Some(folder) if Path::new(invocation.name()).is_file() => seen_from(folder, Path::new(invocation.name()))?,
            _ => invocation.name().to_owned(),
        };
        if base == FITTED_FILE && invocation.folder().is_some() {
            return Err(Error::new("the new overlay would replace the scenario itself: give --out another folder"));
        }
        let opened = invocation.open()?;
        let fit = opened.analyse(|scenario, options| fit_to_sheet(scenario, &games, options))?;
        opened.warn(fit.after.scenario.diagnostics());
        if !opened.scenario.document().changed().is_empty() {
            terminal.warn_that("the overlay does not hold --set or --variant: give them again when you play it");
        }
        terminal.show(&fit)?;
        let overlay = fit.overlay(Some(&base));
        let Some(folder) = opened.folder() else {
            return terminal
                .print(format!("\nTo play these battles, save the rest as a file in this folder.\n\n{overlay}"));
        };
        let files = || {
            let mut files = fit.files()?;
            files.add(FITTED_FILE, overlay);
            Ok(files)
        };
        opened.write(files, fit.after.seed, fit.after.runs)?;
        terminal.print(format!("\nPlay these battles with: musterroll run {}\n", folder.join(FITTED_FILE).display()))
    }
}

/// The path to a file from a folder, so that the two can be moved together.
fn seen_from(folder: &Path, file: &Path) -> Result<String, Error> {
    let lost = |cause| Error::new(format!("cannot find `{}` from `{}`: {cause}", file.display(), folder.display()));
    let (from, to) = (real(folder).map_err(lost)?, real(file).map_err(lost)?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return Ok(to.display().to_string());
    }
    let way = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    Ok(way.map(|part| part.as_os_str().to_string_lossy()).join("/"))
}

/// A path with its links followed. Its last parts need not exist yet.
fn real(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match path.parent().zip(path.file_name()) {
        Some((parent, name)) if !path.exists() => Ok(real(parent)?.join(name)),
        _ => path.canonicalize(),
    }
}
