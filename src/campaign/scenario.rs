//! A scenario that has been read and checked.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::built_in::BUILT_IN;
use super::file::{Setup, Variant, migration};
use super::play::{self, Playable, survey};
use super::state::{Plan, bags};
use super::{room, slips};
use crate::program::{agree_on_rolls_from, compile};
use crate::source::{Diagnostic, Disk, Document, Error, FileSystem, LocatedDiagnostic, Problems};

/// A campaign's rules and armies, with every layer applied, checked and ready to play.
#[derive(Clone, Debug)]
pub struct Scenario {
    document: Arc<Document>,
    variant: Variant,
    setup: Arc<Setup>,
    diagnostics: Vec<LocatedDiagnostic>,
    /// The same as text, once that has been asked for.
    warnings: OnceLock<Vec<String>>,
    descent: Descent,
}

/// What a scenario hands down to those that are made from it.
#[derive(Clone, Debug, Default)]
struct Descent {
    /// Whether they are points of a range that is being tried.
    is_swept: bool,
    is_example: bool,
    compilations: Arc<AtomicUsize>,
}

impl Scenario {
    /// Opens a TOML file, a `run.json` or a built-in scenario.
    pub fn open(name_or_path: &str) -> Result<Scenario, Error> {
        Scenario::open_in(Disk, name_or_path)
    }

    /// [`open`](Self::open), with `files` in place of the disk. Its parts and rosters come from them too, as do the
    /// files named to [`with_file`](Self::with_file) and [`fit`](crate::fit).
    pub fn open_in(files: impl FileSystem + 'static, name_or_path: &str) -> Result<Scenario, Error> {
        let document = Document::open(Arc::new(files), name_or_path, BUILT_IN)?;
        let variant = document.stored().map_or(Variant::AsWritten, |stored| Variant::from(&stored.variant));
        Scenario::new(document, variant)
    }

    /// Reads `text` as if it were in a file called `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Scenario, Error> {
        Scenario::new(Document::from_text(name, text, BUILT_IN)?, Variant::AsWritten)
    }

    /// Checks a document. `variant` is what results call it.
    #[doc(hidden)]
    pub fn new(document: Document, variant: impl Into<Variant>) -> Result<Scenario, Error> {
        Scenario::migrate(document, variant.into(), Descent::default())
    }

    /// The same for a worked example, which may start with more money than any campaign has.
    pub(super) fn for_example(document: Document, variant: &str) -> Result<Scenario, Error> {
        Scenario::migrate(document, variant.into(), Descent { is_example: true, ..Descent::default() })
    }

    fn migrate(mut document: Document, variant: Variant, descent: Descent) -> Result<Scenario, Error> {
        document.check_sheets()?;
        let dropped = migration::drop_baseline_measures(&mut document.root);
        Scenario::check(document, variant, descent, dropped)
    }

    /// `migrated` has the warnings of what has been changed to bring the document up to date.
    fn check(
        mut document: Document,
        variant: Variant,
        descent: Descent,
        mut migrated: Vec<Diagnostic>,
    ) -> Result<Scenario, Error> {
        let mut problems = Problems::default();
        let doubts = slips::find_in_text(&document, &mut problems);
        // Whatever else is wrong may only follow from a name or a line that is astray.
        let mut setup = if problems.has_errors() { None } else { Setup::read(&document.root, &mut problems) };
        if let Some(setup) = &mut setup {
            setup.is_stored = document.stored().is_some();
            let (survey, found) = survey(setup, |_| {});
            setup.survey = survey;
            found.into_iter().for_each(|problem| problems.push(slips::explain_size(setup, problem)));
            let (renamed, refused): (Vec<_>, Vec<_>) = (migration::clashes(setup).into_iter())
                .partition(|name| document.stored().is_some() || migration::is_newly_taken(name));
            if !renamed.is_empty() {
                migrated.extend(renamed.iter().map(|name| migration::rename_measure(&mut document.root, name)));
                return Scenario::check(document, variant, descent, migrated);
            }
            for name in refused {
                let error = Diagnostic::error(format!("`{name}` is already a measure"));
                problems.push(error.at(name.span).mend("choose another name"));
            }
            slips::find(&document, setup, descent.is_swept, doubts, &mut problems);
        }
        slips::explain_strays(&document, &mut problems);
        migrated.into_iter().for_each(|warning| problems.push(warning));
        let (diagnostics, warnings) = (problems.finish(&document.sources)?, OnceLock::new());
        let mut setup = setup.ok_or_else(|| Error::new("the scenario could not be read"))?;
        room::fit(&mut setup, descent.is_example);
        Ok(Scenario { document: document.into(), variant, setup: setup.into(), diagnostics, warnings, descent })
    }

    /// This with one of its `[variants.NAME]` laid over it.
    pub fn with_variant(&self, name: &str) -> Result<Scenario, Error> {
        Scenario::migrate(self.document.with_variant(name)?, name.into(), self.descent.clone())
    }

    /// This with settings changed, each as by `--set KEY=VALUE`.
    pub fn with_settings(&self, settings: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Scenario, Error> {
        Scenario::migrate(self.laid_with(settings)?, self.variant.clone(), self.descent.clone())
    }

    pub(super) fn laid_with(&self, settings: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Document, Error> {
        let Some(((key, value), rest)) = settings.split_first() else { return Ok(self.document().clone()) };
        let first = self.document.with_setting(key.as_ref(), value.as_ref())?;
        rest.iter().try_fold(first, |document, (key, value)| document.with_setting(key.as_ref(), value.as_ref()))
    }

    /// This as the start of ranges, which may run on past where a loss or gain comes to nothing.
    #[doc(hidden)]
    pub fn for_sweeping(&self) -> Scenario {
        Scenario { descent: Descent { is_swept: true, ..self.descent.clone() }, ..self.clone() }
    }

    pub(super) fn is_swept(&self) -> bool {
        self.descent.is_swept
    }

    /// Other rules, that are known to earn the same warnings as these.
    pub(super) fn read_as(&self, document: Document, setup: Setup) -> Scenario {
        Scenario { document: document.into(), setup: setup.into(), ..self.clone() }
    }

    /// This with another file laid over it.
    pub fn with_file(&self, path: &str) -> Result<Scenario, Error> {
        let name = std::path::Path::new(path).file_stem().map_or(path.into(), |stem| stem.to_string_lossy());
        Scenario::new(self.document.with_file(&Document::open(self.document.file_system(), path, BUILT_IN)?)?, &name)
    }

    pub(super) fn refuse(&self, errors: Vec<Diagnostic>) -> Error {
        let mut problems = Problems::default();
        errors.into_iter().for_each(|error| problems.push(slips::explain_size(&self.setup, error)));
        problems.finish(&self.document.sources).err().unwrap_or_else(|| Error::new("the scenario could not be built"))
    }

    /// Builds a program that plays this scenario.
    #[doc(hidden)]
    pub fn compile(&self, plan: Plan) -> Result<Playable, Error> {
        self.compile_setup(&self.setup, plan)
    }

    pub(super) fn compile_setup(&self, setup: &Setup, plan: Plan) -> Result<Playable, Error> {
        self.descent.compilations.fetch_add(1, Relaxed);
        let write = || {
            let outputs = play::declare(setup, plan, |play| play.whole());
            // Twins are played for one turn more if any die is left to roll at the end.
            agree_on_rolls_from(bags::END);
            outputs
        };
        let (program, outputs) = compile(plan.mode, write).map_err(|errors| self.refuse(errors))?;
        Ok(Playable { program, outputs })
    }

    /// How many programs have been built for this, and for those made from it by settings and variants.
    #[doc(hidden)]
    pub fn compilations(&self) -> usize {
        self.descent.compilations.load(Relaxed)
    }

    /// The error for a fault in a run, which counts from 1.
    #[doc(hidden)]
    pub fn fault(&self, playable: &Playable, id: u32, run: u64) -> Error {
        let fault = playable.program.faults[id as usize].clone();
        self.document.sources.error(&Diagnostic { message: format!("in run {run}, {}", fault.message), ..fault })
    }

    pub(super) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Its settings as a tree.
    #[doc(hidden)]
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// `base`, or the name of the variant that has been laid over it.
    pub fn variant(&self) -> &str {
        self.variant.name()
    }

    /// Whether no variant or file has been laid over it.
    pub(crate) fn is_as_written(&self) -> bool {
        self.variant == Variant::AsWritten
    }

    /// What looks like a slip, as finished text.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get_or_init(|| self.diagnostics.iter().map(ToString::to_string).collect())
    }

    /// The same [`warnings`](Self::warnings) as data, each with its file, line and mend.
    pub fn diagnostics(&self) -> &[LocatedDiagnostic] {
        &self.diagnostics
    }
}
