//! The scenario and the flags that every command that plays it takes.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::progress::Meter;
use super::{Finish, terminal};
use crate::analysis::{Dial, MOST_RUNS, MOST_RUNS_FOR_PRECISION, Options, Runs, read_figure};
use crate::campaign::{BUILT_IN, Scenario};
use crate::report::Presentation;
use crate::report::folder::Files;
use crate::report::wording::slug;
use crate::source::{Diagnostic, Document, Error, join_key};

const MOST_THREADS: i64 = 1024;

#[derive(clap::Args)]
pub struct Shared {
    /// A scenario file, a run.json, or the name of a built-in scenario
    scenario: String,

    /// How many campaigns to play, such as 5000, 100k or 1M [default: 100k]
    #[arg(long, value_name = "N", value_parser = read_runs, display_order = 100)]
    runs: Option<u64>,

    /// Play enough campaigns to know the main shares this closely, such as 0.5%
    #[arg(long, value_name = "SHARE", value_parser = read_share, conflicts_with = "runs", display_order = 100)]
    precision: Option<f64>,

    /// Chooses the dice; the same seed gives the same results [default: 1]
    #[arg(long, value_name = "S", display_order = 100)]
    seed: Option<u64>,

    /// How many threads to play on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS), display_order = 100)]
    threads: Option<u16>,

    /// Change one setting, such as recovery.loser=60%; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = read_setting, display_order = 100)]
    settings: Vec<(String, String)>,

    /// Play the scenario with one of its [variants] laid on
    #[arg(long, value_name = "NAME", display_order = 100)]
    variant: Option<String>,

    /// The least change in a share that a player would notice
    #[arg(long, value_name = "SHARE", value_parser = read_share, default_value = "1%", display_order = 100)]
    margin: f64,

    /// Write CSV files, charts and run.json to this folder
    #[arg(long, value_name = "DIR", display_order = 100)]
    out: Option<PathBuf>,
}

pub fn read_runs(text: &str) -> Result<u64, String> {
    let (digits, times) = match text.trim().char_indices().last() {
        Some((end, 'k' | 'K')) => (&text.trim()[..end], 1e3),
        Some((end, 'm' | 'M')) => (&text.trim()[..end], 1e6),
        _ => (text.trim(), 1.0),
    };
    // `10.000` and `1,5M` mean one thing in some countries, and another elsewhere.
    let is_plain = digits.split(',').skip(1).all(|group| group.len() == 3) && (times > 1.0 || !digits.contains('.'));
    let runs = digits.replace([',', '_'], "").parse::<f64>().map_or(f64::NAN, |number| number * times);
    let is_allowed = is_plain && (runs - runs.round()).abs() < 1e-6 && (1.0..=MOST_RUNS as f64).contains(&runs);
    is_allowed
        .then_some(runs.round() as u64)
        .ok_or("give a whole number from 1 to 1,000,000,000, such as 5000, 100k or 1M".into())
}

fn read_share(text: &str) -> Result<f64, String> {
    read_figure(text)
        .filter(|&share| share > 0.0 && share < 0.5)
        .ok_or("give a share above 0% and under 50%, such as 0.5%".into())
}

fn read_setting(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("give a key and its value, such as recovery.loser=60%")?;
    Ok((key.to_owned(), value.to_owned()))
}

/// Where a variant would give the key of a `--set` a value of its own.
fn within_variant(variant: &str, key: &str) -> String {
    format!("{}.{}", join_key("variants", variant), key.trim())
}

/// A scenario opened as the flags ask.
pub struct Opened {
    flags: Shared,
    /// With `--variant` but not yet `--set`, which must lie over any other variant too.
    document: Document,
    pub scenario: Scenario,
}

impl Shared {
    pub fn open(self) -> Result<Opened, Error> {
        self.open_for(&[])
    }

    /// Opens a scenario that may be incomplete until the values of these dials are laid on.
    pub fn open_for(self, dials: &[Dial]) -> Result<Opened, Error> {
        // With this thread as one of the pool, there is one fewer that holds on to the memory it has compiled in.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).use_current_thread();
        pool.build_global().map_err(|cause| Error::new(format!("cannot start the threads: {cause}")))?;
        let mut document = Document::open(&self.scenario, BUILT_IN)?;
        let mut label = document.stored().map_or("base".to_owned(), |stored| stored.variant.clone());
        if let Some(variant) = self.variant.as_ref().filter(|&variant| *variant != label) {
            (document, label) = (document.with_variant(variant)?, variant.clone());
        }
        let checked =
            |document| Scenario::new(document, &label).and_then(|scenario| scenario.verify().map(|()| scenario));
        let set = self.with_settings(document.clone())?;
        let scenario = checked(set.clone()).or_else(|error| {
            let swept = dials.iter().try_fold(set, |set, dial| set.with_setting(&dial.key, &dial.steps.values()[0]));
            if dials.is_empty() { Err(error) } else { swept.and_then(checked) }
        })?;
        scenario.warnings().iter().for_each(terminal::remark);
        Ok(Opened { flags: self, document, scenario })
    }

    fn with_settings(&self, document: Document) -> Result<Document, Error> {
        self.settings.iter().try_fold(document, |document, (key, value)| document.with_setting(key, value))
    }
}

impl Opened {
    /// The scenario's path or built-in name, as typed.
    pub fn name(&self) -> &str {
        &self.flags.scenario
    }

    /// The folder given to `--out`.
    pub fn folder(&self) -> Option<&Path> {
        self.flags.out.as_deref()
    }

    /// The rules under a variant's name or in another file, with `--set` laid over them.
    ///
    /// A file that is a whole scenario stands alone, and any other is laid on this one.
    pub fn other_rules(&self, name: &str) -> Result<Scenario, Error> {
        let variants = self.scenario.variants().into_iter().map(|(name, _)| name).collect_vec();
        let is_file = name.contains(['.', '/', '\\'])
            || Path::new(name).is_file()
            || BUILT_IN.iter().any(|(own, _)| *own == name);
        let (document, label) = if variants.iter().any(|variant| variant == name) {
            let is_its_own = |key: &str| self.document.get(&within_variant(name, key)).is_some();
            for (key, _) in self.flags.settings.iter().filter(|(key, _)| is_its_own(key)) {
                terminal::remark(&format!("warning: `--set {key}` overrides what the variant `{name}` gives it too"));
            }
            // `--set` may have made the variant, or changed it.
            (self.flags.with_settings(self.document.clone())?.with_variant(name)?, name)
        } else if is_file {
            let file = Document::open(name, BUILT_IN)?;
            let is_whole = ["sides", "troops"].iter().all(|key| file.get(key).is_some())
                && Scenario::new(file.clone(), name).is_ok();
            let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str());
            let label = stem.filter(|&stem| stem != self.scenario.variant() && variants.iter().all(|own| own != stem));
            (if is_whole { file } else { self.document.with_file(&file)? }, label.unwrap_or(name))
        } else {
            return Err(Diagnostic::unknown("variant", name, variants).into());
        };
        let scenario = Scenario::new(self.flags.with_settings(document)?, label)?;
        self.warn(scenario.warnings());
        Ok(scenario)
    }

    /// Prints those warnings that the scenario itself has not already given.
    pub fn warn(&self, warnings: &[String]) {
        warnings.iter().filter(|warning| !self.scenario.warnings().contains(warning)).for_each(terminal::remark);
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
        let (flags, stored, meter) = (&self.flags, self.document.stored(), Meter::start());
        let runs = flags.runs.or(stored.map(|stored| stored.runs)).map_or(usual, Runs::Exactly);
        let options = Options {
            runs: flags.precision.map_or(runs, Runs::Precision),
            seed: flags.seed.or(stored.map(|stored| stored.seed)).unwrap_or(Options::default().seed),
            margin: flags.margin,
            progress: &|progress| meter.note(progress),
        };
        analysis(&self.scenario, &options)
    }

    /// Prints a result, and under `--out` writes its files.
    pub fn deliver(&self, result: &impl Presentation, seed: u64, runs: u64) -> Result<Finish, Error> {
        if self.flags.precision.is_some() && runs == MOST_RUNS_FOR_PRECISION {
            terminal::remark(
                &"warning: --precision plays at most 100M campaigns, which may fall short of it; --runs allows more",
            );
        }
        terminal::show(result)?;
        self.write(|| result.files(), seed, runs)
    }

    /// The folder that files will be written to: that of `--out`, or else one named after the scenario and `purpose`.
    pub fn choose_folder(&mut self, purpose: &str) -> &Path {
        let stem = Path::new(&self.flags.scenario).file_stem().unwrap_or_default().to_string_lossy();
        let usual = match self.scenario.variant() {
            "base" => format!("{stem}-{purpose}"),
            variant => format!("{stem}-{}-{purpose}", slug(variant)),
        };
        self.flags.out.get_or_insert(usual.into())
    }

    /// Under `--out`, writes these files and the `run.json` that repeats them.
    pub fn write(&self, files: impl FnOnce() -> Result<Files, Error>, seed: u64, runs: u64) -> Result<Finish, Error> {
        if let Some(folder) = &self.flags.out {
            let mut files = files()?;
            files.add("run.json", self.as_played()?.to_run_json(seed, runs, self.scenario.variant()));
            files.write_to(folder)?;
            terminal::remark(&format!("Wrote {} files to {}", files.iter().count(), folder.display()));
        }
        Ok(Finish::Done)
    }

    /// The scenario with `--set` laid over its variants too, so that comparing them again needs no flags.
    pub fn as_played(&self) -> Result<Document, Error> {
        let mut document = self.scenario.document().clone();
        for ((variant, _), (key, value)) in self.scenario.variants().iter().cartesian_product(&self.flags.settings) {
            let key = within_variant(variant, key);
            if document.get(&key).is_some() {
                document = document.with_setting(&key, value)?;
            }
        }
        Ok(document)
    }
}
