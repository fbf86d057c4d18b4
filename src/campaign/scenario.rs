//! A scenario that has been read and checked.

use std::sync::Arc;

use itertools::Itertools;

use super::build::{self, Plan, Playable};
use super::rulebook::Rules;
use super::setup::Setup;
use super::{BUILT_IN, slips};
use crate::army::{Survey, Table};
use crate::formula::Formula;
use crate::program::{compile, inspect};
use crate::source::{Diagnostic, Document, Error, Node, Problems, Span, Steps, Value, join_key};

/// A campaign's rules and armies, with every layer applied, checked and ready to play.
#[derive(Clone, Debug)]
pub struct Scenario {
    document: Document,
    variant: String,
    setup: Arc<Setup>,
    warnings: Vec<String>,
}

/// One of a scenario's sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideSummary {
    /// Its key in the file.
    pub name: String,
    /// What prose calls it.
    pub title: String,
    /// The name of the policy that plays it.
    pub policy: Option<String>,
    /// Whether it is raised afresh each turn, as the enemy is in solo play.
    pub afresh: bool,
}

/// A setting that was made up.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// Its dotted key.
    pub key: String,
    /// Why it was set as it is.
    pub why: String,
    /// Its plausible values.
    pub range: Steps,
}

/// Writes the campaign's program once, unplayed, to meet every mistake and learn what the real one needs.
fn survey(setup: &Setup, also: impl FnOnce(build::Campaign)) -> (Survey, Vec<Diagnostic>) {
    inspect(|| {
        build::declare(setup, Plan { usage: true, ..Plan::default() }, |campaign| {
            let outputs = campaign.play();
            also(campaign);
            let names = outputs.measures.iter().map(|measure| (measure.label.side, &measure.label.name));
            for (name, _) in names
                .duplicates()
                .flat_map(|(_, name)| setup.outline.measures.iter().find(|(own, _)| own.value == *name))
            {
                crate::program::report(
                    Diagnostic::error(format!("`{name}` is already a measure"))
                        .at(name.span)
                        .mend("choose another name"),
                );
            }
            campaign.world.take_survey()
        })
    })
}

impl Scenario {
    /// Opens a TOML file, a `run.json` or a built-in scenario.
    pub fn open(name_or_path: &str) -> Result<Scenario, Error> {
        let document = Document::open(name_or_path, BUILT_IN)?;
        let variant = document.stored().map_or("base", |stored| &stored.variant).to_owned();
        Scenario::new(document, &variant)
    }

    /// Reads `text` as if it were in a file called `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Scenario, Error> {
        Scenario::new(Document::from_text(name, text, BUILT_IN)?, "base")
    }

    /// Checks a document. `variant` is what results call it.
    #[doc(hidden)]
    pub fn new(document: Document, variant: &str) -> Result<Scenario, Error> {
        let mut problems = Problems::default();
        let setup = Setup::read(&document.root, &mut problems).map(|mut setup| {
            let (survey, found) = survey(&setup, |_| {});
            found.into_iter().for_each(|problem| problems.push(problem));
            setup.survey = survey;
            if !problems.has_errors() {
                slips::find(&document, &setup, &mut problems);
            }
            setup
        });
        let warnings = problems.finish(&document.sources)?;
        let setup = setup.ok_or_else(|| Error::new("the scenario could not be read"))?;
        Ok(Scenario { document, variant: variant.into(), setup: setup.into(), warnings })
    }

    /// This with one of its `[variants.NAME]` laid over it.
    pub fn with_variant(&self, name: &str) -> Result<Scenario, Error> {
        Scenario::new(self.document.with_variant(name)?, name)
    }

    /// This with settings changed, each as by `--set KEY=VALUE`.
    pub fn with_settings(&self, settings: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Scenario, Error> {
        let set =
            |document: Document, (key, value): &(_, _)| document.with_setting(AsRef::as_ref(key), AsRef::as_ref(value));
        Scenario::new(settings.iter().try_fold(self.document.clone(), set)?, &self.variant)
    }

    /// This with another file laid over it.
    pub fn with_file(&self, path: &str) -> Result<Scenario, Error> {
        let name = std::path::Path::new(path).file_stem().map_or(path.into(), |stem| stem.to_string_lossy());
        Scenario::new(self.document.with_file(&Document::open(path, BUILT_IN)?)?, &name)
    }

    /// Also checks what this scenario does not play: its variants, its other policies, and unused terms and tables.
    pub fn verify(&self) -> Result<(), Error> {
        use rayon::prelude::*;
        let played = |policy: &str| self.sides().iter().any(|side| side.policy.as_deref() == Some(policy));
        let seated = |policy: &str| {
            let seat = |side: &SideSummary| {
                self.with_settings(&[(join_key("sides", &side.name) + ".policy", Node::text(policy).to_toml())])
            };
            first_that_works(self.sides().iter().map(seat))
        };
        let (variants, policies) = (self.variants(), self.policies());
        let variants = variants.par_iter().filter(|_| self.variant == "base").map(|(name, _)| self.with_variant(name));
        let others: Vec<_> = variants
            .chain(policies.par_iter().filter(|(name, _)| !played(name)).map(|(name, _)| seated(name)))
            .collect();
        let used = |name: &str| {
            others.iter().flatten().chain([self]).any(|scenario| scenario.setup.survey.used.contains(name))
        };
        let unused = self
            .unused(used)
            .map(|usage| first_that_works((0..self.setup.starts.len()).map(|side| self.try_out(&usage, side))));
        Error::join(
            others.iter().filter_map(|other| other.as_ref().err().cloned()).chain(unused.filter_map(Result::err)),
        )
    }

    /// For each term, table and choice that nothing uses, an action that would.
    fn unused(&self, used: impl Fn(&str) -> bool) -> impl Iterator<Item = (String, bool)> {
        let library = &self.setup.library;
        let terms = library.terms.names().chain(library.decisions.names()).map(|name| (name, name.to_owned(), false));
        let tables = library.tables.iter().map(|(name, table)| match table {
            Table::Values(_) => (name.as_str(), name.to_string(), false),
            Table::Actions(_) => (name.as_str(), format!("roll({name})"), true),
        });
        let choices = library.choices.names().map(|name| (name, format!("choose({name})"), true));
        terms
            .chain(tables)
            .chain(choices)
            .filter(move |(name, ..)| !used(name))
            .map(|(_, usage, is_action)| (usage, is_action))
    }

    fn try_out(&self, (usage, is_action): &(String, bool), side: usize) -> Result<(), Error> {
        let formula = Formula::parse(usage, Span::default())?;
        let (_, found) = survey(&self.setup, |campaign| {
            let (unit, view) = campaign
                .world
                .views()
                .nth(side)
                .into_iter()
                .flat_map(|view| view.units())
                .next()
                .expect("every side has a slot");
            let view = view.against(crate::army::Target::Unit(unit));
            if *is_action { view.take(&formula) } else { drop(formula.value(&view)) }
        });
        if found.iter().any(|problem| problem.is_error) { Err(self.refuse(found)) } else { Ok(()) }
    }

    pub(super) fn refuse(&self, errors: Vec<Diagnostic>) -> Error {
        let mut problems = Problems::default();
        errors.into_iter().for_each(|error| problems.push(error));
        problems.finish(&self.document.sources).err().unwrap_or_else(|| Error::new("the scenario could not be built"))
    }

    /// Builds a program that plays this scenario.
    #[doc(hidden)]
    pub fn compile(&self, plan: Plan) -> Result<Playable, Error> {
        let write = || build::declare(&self.setup, plan, |campaign| campaign.play());
        let (program, outputs) = compile(plan.mode, write).map_err(|errors| self.refuse(errors))?;
        Ok(Playable { program, outputs })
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

    /// What looks like a slip, as finished text.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        self.setup.outline.name.as_deref().unwrap_or("Campaign")
    }

    /// What it is, in a sentence or two.
    pub fn about(&self) -> &str {
        &self.setup.outline.about
    }

    /// `base`, or the name of the variant that has been laid over it.
    pub fn variant(&self) -> &str {
        &self.variant
    }

    /// How many turns are played.
    pub fn turns(&self) -> u32 {
        self.setup.turn_count() as u32
    }

    /// The number of the first of them.
    pub fn first_turn(&self) -> u32 {
        *self.setup.turns.start() as u32
    }

    /// What it calls a turn.
    pub fn turn_noun(&self) -> &str {
        &self.setup.outline.turn_name
    }

    /// What it counts strength in: `hits` or `men`.
    pub fn strength_noun(&self) -> &'static str {
        if self.setup.counts_men() { "men" } else { "hits" }
    }

    /// Its sides, in the order of the file.
    pub fn sides(&self) -> Vec<SideSummary> {
        let policies = self
            .setup
            .outline
            .sides
            .iter()
            .map(|(_, side)| side.army.policy.as_ref().map(|policy| policy.value.clone()));
        let summary = |(side, policy): (&crate::army::SideStart, _)| SideSummary {
            name: side.name.clone(),
            title: side.title.clone(),
            policy,
            afresh: side.afresh,
        };
        self.setup.starts.iter().zip(policies).map(summary).collect()
    }

    /// The name of each variant, and what it is about.
    pub fn variants(&self) -> Vec<(String, String)> {
        let about = |variant: &Node| variant.get("about").and_then(Node::as_text).unwrap_or_default().to_owned();
        self.setup.outline.variants.iter().map(|(name, variant)| (name.to_string(), about(variant))).collect()
    }

    /// The name of each policy, and what it is about.
    pub fn policies(&self) -> Vec<(String, String)> {
        self.setup.library.policies.iter().map(|(name, policy)| (name.to_string(), policy.about.clone())).collect()
    }

    /// The settings that were made up.
    pub fn assumptions(&self) -> Vec<Assumption> {
        let guesses = self.setup.outline.assumptions.iter().filter(|(_, guess)| guess.enabled);
        guesses
            .flat_map(|(key, guess)| {
                guess.settings.iter().map(|guess| Assumption {
                    key: key.to_string(),
                    why: guess.why.clone(),
                    range: guess.range.clone(),
                })
            })
            .collect()
    }

    /// The keys of the sections and house rules that are in play. Setting `KEY.enabled=false` switches one off.
    pub fn switches(&self) -> Vec<String> {
        let within = |path: &str, rules: &Node| {
            let sections = Rules::SWITCHES.iter().map(|&key| key.to_owned());
            let house_rules =
                rules.get("house_rules").and_then(Node::as_table).into_iter().flat_map(|rules| rules.keys());
            let is_on = |key: &String| {
                rules.at(key).is_some_and(|rule| rule.get("enabled").is_none_or(|on| on.value != Value::Bool(false)))
            };
            let is_general = |key: &String| !path.is_empty() && self.document.get(key).is_some();
            let keys = sections.chain(house_rules.map(|name| join_key("house_rules", name)));
            keys.filter(|key| is_on(key) && !is_general(key)).map(|key| format!("{path}{key}")).collect_vec()
        };
        let sides = self.setup.starts.iter().map(|side| join_key("sides", &side.name));
        let own = sides
            .flat_map(|path| self.document.get(&path).map_or(Vec::new(), |side| within(&format!("{path}."), side)));
        within("", &self.document.root).into_iter().chain(own).collect()
    }

    /// The steps of a turn, in order, each with the name that a worked example calls it by.
    pub fn turn_order(&self) -> Vec<String> {
        let switches = self.switches();
        let is_off = |step: &str| {
            let section = if step.starts_with("house_rules.") { step } else { step.split('.').next().unwrap_or(step) };
            let is_switch = section.starts_with("house_rules.") || Rules::SWITCHES.contains(&section);
            is_switch && !switches.iter().any(|key| key.replace('"', "").ends_with(section))
        };
        let steps = self.setup.survey.steps.iter().filter(|(name, _)| !is_off(name));
        steps.map(|(name, words)| if name == words { name.clone() } else { format!("{words} ({name})") }).collect()
    }

    /// Whether a campaign with no carry-over has a meaning: not when victory goes by the state of the armies.
    pub fn has_baseline(&self) -> bool {
        let is_score = |name: &str| {
            let is_track = self.setup.rules.iter().any(|rules| rules.tracks.side.get(name).is_some());
            is_track || ["wins", "draws", "defeats", "battles", "name", "result", "starting_hits"].contains(&name)
        };
        self.setup.survey.scored.iter().all(|name| name.strip_prefix("side.").is_some_and(is_score))
    }
}

/// The first success, or else the first failure.
fn first_that_works<T>(mut attempts: impl Iterator<Item = Result<T, Error>>) -> Result<T, Error> {
    let first = attempts.next().expect("there are at least two sides");
    first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))
}
