//! A checked scenario: playing it as the flags ask, and delivering the result.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::Finish;
use super::invocation::Invocation;
use super::progress::ProgressMeter;
use crate::analysis::{Dial, MOST_RUNS_FOR_PRECISION, Options, Runs};
use crate::campaign::{BUILT_IN, Scenario};
use crate::report::Presentation;
use crate::report::folder::{Files, RUN_FILE, check_free};
use crate::source::{Diagnostic, Document, Error, LocatedDiagnostic, StoredRival, join_key};

/// Where a variant would give the key of a `--set` a value of its own.
fn within_variant(variant: &str, key: &str) -> String {
    format!("{}.{}", join_key("variants", variant), key.trim())
}

/// A scenario opened as the flags ask.
pub struct OpenedScenario<'t> {
    invocation: Invocation<'t>,
    pub scenario: Scenario,
    /// Under `--out`, the scenario as its `run.json` will hold it.
    kept: Option<Document>,
}

impl<'t> Invocation<'t> {
    pub fn open(self) -> Result<OpenedScenario<'t>, Error> {
        self.open_for(&[])
    }

    /// Opens a scenario that may be incomplete until the values of these dials are laid on.
    pub fn open_for(self, dials: &[Dial]) -> Result<OpenedScenario<'t>, Error> {
        let checked =
            |document| Scenario::new(document, &self.label).and_then(|scenario| scenario.verify().map(|()| scenario));
        let set = self.flags.with_settings(self.document.clone())?;
        let scenario = checked(set.clone()).or_else(|error| {
            let swept = dials.iter().try_fold(set, |set, dial| set.with_setting(&dial.key, &dial.steps.values()[0]));
            if dials.is_empty() { Err(error) } else { swept.and_then(checked) }
        })?;
        scenario.diagnostics().iter().for_each(|warning| self.terminal.warn(warning));
        let mut opened = OpenedScenario { invocation: self, scenario, kept: None };
        // Whatever would stop the files from being written is best found before the wait.
        if let Some(folder) = opened.folder() {
            check_free(folder, opened.invocation.command)?;
            opened.kept = Some(opened.as_played()?);
            opened.invocation.keep_swept_units(opened.scenario.document())?;
        }
        Ok(opened)
    }
}

impl OpenedScenario<'_> {
    /// The folder given to `--out`.
    pub fn folder(&self) -> Option<&Path> {
        self.invocation.folder()
    }

    /// The rules that the argument `key` names, with `--set` laid over them, under a label that no `earlier` ones have.
    pub fn other_rules(&mut self, key: &str, name: &str, earlier: &[Scenario]) -> Result<Scenario, Error> {
        let (document, label) = match self.stored_rival(key, name)? {
            Some(rival) => (self.invocation.document.of_rival(rival), rival.label.as_str()),
            None => self.find_rules(name)?,
        };
        // Two files in different folders may have one name.
        let label = if earlier.iter().any(|rules| rules.variant() == label) { name } else { label };
        let rules = Scenario::new(self.invocation.flags.with_settings(document)?, label)?;
        self.warn(rules.diagnostics());
        if let Some(kept) = &self.kept {
            let played = |document: &Document| document.root.split(&["variants", "examples"]).1;
            if !kept.with_variant(name).is_ok_and(|variant| played(&variant) == played(rules.document())) {
                let scenario = rules.document().root.clone();
                let rival = StoredRival { name: name.to_owned(), label: rules.variant().to_owned(), scenario };
                self.invocation.question.compared.push(rival);
            }
        }
        Ok(rules)
    }

    fn stored_rival(&self, key: &str, name: &str) -> Result<Option<&StoredRival>, Error> {
        let rivals = self.invocation.stored_for(key).into_iter().flat_map(|stored| &stored.compared);
        let rival = { rivals }.find(|rival| rival.name == name);
        if rival.is_some()
            && self.invocation.document.stored().is_some_and(|stored| stored.variant != self.invocation.label)
        {
            let error =
                Diagnostic::error(format!("`{}` holds `{name}` without this --variant", self.invocation.name()));
            return Err(error.mend(format!("name `{name}` on the command line again")).into());
        }
        Ok(rival)
    }

    /// The rules under a variant's name or in another file, and their label.
    ///
    /// A file that is a whole scenario stands alone, and any other is laid on this one.
    fn find_rules<'n>(&self, name: &'n str) -> Result<(Document, &'n str), Error> {
        let Invocation { flags, document, terminal, .. } = &self.invocation;
        let variants = self.scenario.variants().into_iter().map(|(name, _)| name).collect_vec();
        let is_file = name.contains(['.', '/', '\\'])
            || Path::new(name).is_file()
            || BUILT_IN.iter().any(|(own, _)| *own == name);
        if variants.iter().any(|variant| variant == name) {
            for (key, _) in flags.settings.iter().filter(|(key, _)| document.get(&within_variant(name, key)).is_some())
            {
                terminal.warn_that(format!("`--set {key}` overrides what the variant `{name}` gives it too"));
            }
            // `--set` may have made the variant, or changed it.
            Ok((flags.with_settings(document.clone())?.with_variant(name)?, name))
        } else if is_file {
            let file = Document::open(document.file_system(), name, BUILT_IN)?;
            // `--set` may drop or mend a faulty sheet.
            let alone = if file.check_sheets().is_ok() { Ok(file.clone()) } else { flags.with_settings(file.clone()) };
            let is_whole = ["sides", "troops"].iter().all(|key| file.get(key).is_some())
                && alone.and_then(|alone| Scenario::new(alone, name)).is_ok();
            let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str());
            let label = stem.filter(|&stem| stem != self.scenario.variant() && variants.iter().all(|own| own != stem));
            Ok((if is_whole { file } else { document.with_file(&file)? }, label.unwrap_or(name)))
        } else {
            Err(Diagnostic::unknown("variant", name, variants).into())
        }
    }

    /// Prints those warnings that the scenario itself has not already given.
    pub fn warn(&self, warnings: &[LocatedDiagnostic]) {
        let is_given = |warning: &LocatedDiagnostic| self.scenario.warnings().contains(&warning.to_string());
        warnings.iter().filter(|warning| !is_given(warning)).for_each(|warning| self.invocation.terminal.warn(warning));
    }

    /// Runs an analysis with the options that the flags give, and a progress bar.
    pub fn analyse<T>(&self, analysis: impl FnOnce(&Scenario, &Options) -> Result<T, Error>) -> Result<T, Error> {
        self.analyse_by_default(Options::default().runs, analysis)
    }

    /// [`analyse`](Self::analyse), for a command with a usual number of runs of its own.
    pub fn analyse_by_default<T>(
        &self,
        usual: Runs,
        analysis: impl FnOnce(&Scenario, &Options) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (flags, stored, meter) =
            (&self.invocation.flags, self.invocation.document.stored(), ProgressMeter::start());
        let runs = flags.runs.or(stored.map(|stored| stored.runs)).map_or(usual, Runs::Exactly);
        let options = Options {
            runs: flags.precision.map_or(runs, Runs::Precision),
            seed: flags.seed.or(stored.map(|stored| stored.seed)).unwrap_or(Options::default().seed),
            margin: self.invocation.question.margin.unwrap_or(Options::default().margin),
            progress: &|progress| meter.note(progress),
        };
        analysis(&self.scenario, &options)
    }

    /// Prints a result, and under `--out` writes its files.
    pub fn deliver(&self, result: &(impl Presentation + Serialize), seed: u64, runs: u64) -> Result<Finish, Error> {
        if self.invocation.flags.precision.is_some() && runs == MOST_RUNS_FOR_PRECISION {
            let warning = "--precision plays at most 100M campaigns, which may fall short of it; --runs allows more";
            self.invocation.terminal.warn_that(warning);
        }
        self.invocation.terminal.show(result)?;
        self.write(|| result.files(), seed, runs)
    }

    /// Under `--out`, writes these files and the `run.json` that repeats them.
    pub fn write(&self, files: impl FnOnce() -> Result<Files, Error>, seed: u64, runs: u64) -> Result<Finish, Error> {
        if let Some((folder, kept)) = self.folder().zip(self.kept.as_ref()) {
            let mut files = files()?;
            files.add(RUN_FILE, kept.to_run_json_for(&self.invocation.question, seed, runs, self.scenario.variant()));
            files.write_for(Some(self.invocation.command), folder)?;
            let terminal = self.invocation.terminal;
            files.iter().for_each(|(name, _)| terminal.wrote(&folder.join(name)));
            terminal.remark(format!("Wrote {} files to {}", files.iter().count(), folder.display()));
        }
        Ok(Finish::Done)
    }

    /// The scenario with `--set` laid over its variants too, so that comparing them again needs no flags or sheets.
    pub fn as_played(&self) -> Result<Document, Error> {
        let (flags, mut document) = (&self.invocation.flags, crate::campaign::document_to_save(&self.scenario)?);
        for ((variant, _), (key, value)) in self.scenario.variants().iter().cartesian_product(&flags.settings) {
            let key = within_variant(variant, key);
            if document.get(&key).is_some() {
                document = document.with_setting(&key, value)?;
            }
        }
        document.without_sheets(|varied| flags.with_settings(varied))
    }
}
