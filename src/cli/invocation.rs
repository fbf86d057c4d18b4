//! A command's arguments: as typed, or else as the `run.json` that it was given holds them.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::{Dial, Options};
use crate::campaign::{BUILT_IN, Variant};
use crate::report::wording::slug;
use crate::source::{Diagnostic, Disk, Document, Error, StoredQuestion};

/// A command whose scenario has been found, but not yet checked.
pub struct Invocation<'t> {
    pub terminal: &'t Terminal,
    pub command: &'static str,
    pub flags: SharedFlags,
    /// With `--variant` but not yet `--set`, which must lie over any other variant too.
    pub document: Document,
    /// What results call the scenario.
    pub label: String,
    /// What this command's `run.json` will hold.
    pub question: StoredQuestion,
    /// The keys of the arguments that were typed.
    typed: Vec<&'static str>,
    dials: Vec<Dial>,
}

impl SharedFlags {
    pub fn ask<'t>(self, command: &'static str, terminal: &'t Terminal) -> Result<Invocation<'t>, Error> {
        // With this thread as one of the pool, there is one fewer that holds on to the memory it has compiled in.
        // Reading a sheet uses the pool, so it comes first.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).use_current_thread();
        pool.build_global().map_err(|cause| Error::new(format!("cannot start the threads: {cause}")))?;
        let mut document = Document::open(Arc::new(Disk), &self.scenario, BUILT_IN)?;
        let mut label = document.stored().map_or(Variant::AsWritten.name(), |stored| &stored.variant).to_owned();
        if let Some(variant) = self.variant.as_ref().filter(|&variant| *variant != label) {
            (document, label) = (document.with_variant(variant)?, variant.clone());
        }
        let margin = self.margin.or(document.question().and_then(|stored| stored.margin));
        let margin = margin.or(Some(Options::default().margin));
        let question = StoredQuestion { command: Some(command.to_owned()), margin, ..StoredQuestion::default() };
        Ok(Invocation {
            terminal,
            command,
            flags: self,
            document,
            label,
            question,
            typed: Vec::new(),
            dials: Vec::new(),
        })
    }
}

impl Invocation<'_> {
    /// The scenario's path or built-in name, as typed.
    pub fn name(&self) -> &str {
        &self.flags.scenario
    }

    /// The folder given to `--out`.
    pub fn folder(&self) -> Option<&Path> {
        self.flags.out.as_deref()
    }

    /// The folder that files will be written to: that of `--out`, or else one named after the scenario and command.
    pub fn choose_folder(&mut self) -> &Path {
        let stem = Path::new(&self.flags.scenario).file_stem().unwrap_or_default().to_string_lossy();
        let usual = match Variant::from(&self.label) {
            Variant::AsWritten => format!("{stem}-{}", self.command),
            Variant::Named(name) => format!("{stem}-{}-{}", slug(&name), self.command),
        };
        self.flags.out.get_or_insert(usual.into())
    }

    /// The question in the `run.json` that was given, if this command put it and the argument `key` was not typed anew.
    pub fn stored_for(&self, key: &str) -> Option<&StoredQuestion> {
        self.document.question().filter(|stored| stored.command == self.question.command && !self.typed.contains(&key))
    }

    /// An argument as typed, or else as stored. Either way it goes into this command's `run.json`.
    pub fn argument<T>(&mut self, key: &'static str, typed: Option<T>) -> Result<Option<T>, Error>
    where
        T: Serialize + DeserializeOwned,
    {
        self.typed.extend(typed.is_some().then_some(key));
        let stored = self.stored_for(key).and_then(|stored| stored.arguments.get(key)).map(T::deserialize);
        let damaged = |cause| Error::new(format!("`arguments.{key}` in `{}` is damaged: {cause}", self.name()));
        let value = typed.or(stored.transpose().map_err(damaged)?);
        value.iter().for_each(|value| self.keep(key, value));
        Ok(value)
    }

    /// An [`argument`](Self::argument) that has a default.
    pub fn or_usual<T>(&mut self, key: &'static str, typed: Option<T>, usual: T) -> Result<T, Error>
    where
        T: Serialize + DeserializeOwned,
    {
        let value = self.argument(key, typed)?.unwrap_or(usual);
        self.keep(key, &value);
        Ok(value)
    }

    fn keep(&mut self, key: &str, value: &impl Serialize) {
        self.question.arguments.insert(key.to_owned(), serde_json::json!(value));
    }

    /// An [`argument`](Self::argument) that may be repeated.
    pub fn list(&mut self, key: &'static str, typed: Vec<String>) -> Result<Vec<String>, Error> {
        Ok(self.argument(key, Some(typed).filter(|typed| !typed.is_empty()))?.unwrap_or_default())
    }

    /// The settings to turn, each as `KEY=VALUES`.
    pub fn dials(&mut self, typed: Vec<String>) -> Result<Vec<Dial>, Error> {
        self.dials = self.list("dials", typed)?.iter().map(|dial| dial.parse()).try_collect()?;
        if self.stored_for("dials").is_some() {
            self.document = self.document.with_swept_units();
        }
        Ok(self.dials.clone())
    }

    /// Keeps the units of each swept value that reads a sheet, so that the `run.json` needs none.
    pub fn keep_swept_units(&mut self, played: &Document) -> Result<(), Error> {
        for Dial { key, steps } in &self.dials {
            for value in steps.values() {
                let Some(units) = played.units_from_sheet(key, value) else { break };
                let sides = self.dials.iter().map(|dial| played.side_mustered_by(&dial.key));
                if sides.filter(|&side| side == played.side_mustered_by(key)).count() > 1 {
                    let message = format!("`run.json` cannot hold `{key}` beside another setting of the same units");
                    return Err(Diagnostic::error(message)
                        .mend("turn one of them at a time, or leave out --out")
                        .into());
                }
                self.question.swept_units.insert(format!("{key}={value}"), units?);
            }
        }
        Ok(())
    }

    /// The error for an argument that was neither typed nor stored.
    pub fn lacks(&self, what: &str, example: &str) -> Error {
        let error = Diagnostic::error(format!("`{}` needs {what}", self.command));
        error.mend(format!("add the like of `{example}` after `{}`", self.name())).into()
    }
}
