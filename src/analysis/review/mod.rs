//! All of the designer's questions at once, with no set-up, and what is found wrong.

mod budget;
mod conclusions;
mod findings;
mod hinges;
mod levers;
mod mends;
mod studies;
mod study_list;

pub use conclusions::Conclusion;
pub use findings::{Finding, is_switched_off};
pub use mends::{Mend, Remedy};
pub(super) use study_list::StudyList;

use super::aims::check_aims;
use super::standards::{self, Reading};
use super::trial::MeasuredGame;
use super::{
    Comparison, Concern, Depth, Options, Pick, Results, Runs, Sensitivity, Sweep, Tournament, Trace, follow, trace,
};
use crate::campaign::Scenario;
use crate::simulate::Effort;
use crate::source::Error;
use budget::Budget;
use studies::Studies;

/// The typical campaign is picked from no more runs than this.
const RUNS_FOR_DIARY: u64 = 2_000;

/// The diary of a campaign with more sides than this follows one of them.
const MOST_IN_DIARY: usize = 4;

/// A whole study of one scenario.
#[derive(Clone)]
pub struct Report {
    /// The rules as written, with how often each house rule, row and option comes into play.
    pub results: Results,
    /// Those results against every standard that applies to them.
    pub readings: Vec<Reading>,
    /// What is wrong or worth a look, the most important first.
    pub findings: Vec<Finding>,
    /// The variants against the rules as written, if there are any.
    pub comparison: Option<Comparison>,
    /// The policies against each other, if there are any.
    pub tournament: Option<Tournament>,
    /// Each rule and assumption varied alone, and all the assumptions together.
    pub sensitivity: Sensitivity,
    /// How many of its measures, from the first, are to be shown as tornadoes.
    pub featured: usize,
    /// One setting turned through its range, if there is one to turn.
    pub sweep: Option<Sweep>,
    /// A typical campaign.
    pub diary: Trace,
    /// The least change in a share that a player would notice.
    pub margin: f64,
    /// What was not studied.
    pub omissions: Vec<Omission>,
}

/// Something that a report had no time for, or could not play.
#[derive(Clone, Debug)]
pub enum Omission {
    /// There was no time for these variants.
    Variants(Vec<String>),
    /// There was no time to try the policies for these sides.
    Seats(Vec<String>),
    /// There was no time to vary these settings.
    Settings(Vec<String>),
    /// There was no time to vary all the assumptions together.
    Worlds,
    /// The policies could not be played against each other.
    Policies(Error),
    /// The sweep could not be played.
    Sweep(Error),
}

impl Report {
    /// For each question, the reading that is furthest from sound.
    pub fn worst(&self) -> Vec<Reading> {
        standards::worst_of_each(&self.readings)
    }

    /// The reading for one concern that is furthest from sound, if the concern applies.
    pub fn worst_for(&self, concern: Concern) -> Option<Reading> {
        self.worst().into_iter().find(|reading| reading.standard.concern == concern)
    }
}

/// Plays the rules as written, then their variants, policies, rules and assumptions, and says what is wrong.
///
/// The runs in `options` are those of the rules as written. Each other study plays as many, up to that number, as a
/// fixed amount of work allows. The work is judged from the scenario's program, so the same scenario, seed and runs
/// give the same report on any machine.
pub fn report(scenario: &Scenario, options: &Options) -> Result<Report, Error> {
    options.cancellable(|options| {
        let entry = MeasuredGame::new(scenario, Depth::Usage)?;
        check_aims(&entry)?;
        let study_list = StudyList::of(scenario, &entry.metrics())?;
        let sample = options.sample(|pilot| Ok(entry.play(pilot)?.widest()))?;
        sample.announce(1);
        let results = entry.play(sample)?;
        let plain = Effort::of(entry.game())?;
        drop(entry);

        let (budget, featured) = (Budget::after(plain.with_twins(), sample.runs), study_list.featured.len());
        let mut studies =
            Studies { written: &results, study_list, options: *options, sample, budget, plain, omissions: Vec::new() };
        let readings = standards::readings(&results);
        let (comparison, tournament) = (studies.variants()?, studies.policies()?);
        let sensitivity = studies.sensitivity(&readings)?;
        let for_diary = Options { runs: Runs::Exactly(sample.runs.min(RUNS_FOR_DIARY)), ..*options };
        let diary = match scenario.sides().len() {
            ..=MOST_IN_DIARY => trace(scenario, &Pick::Typical, None, &for_diary)?,
            _ => follow(scenario, &scenario.players()[0].name, &Pick::Typical, None, &for_diary)?,
        };
        let mut report = Report {
            sweep: studies.sweep(&sensitivity)?,
            diary,
            omissions: std::mem::take(&mut studies.omissions),
            margin: options.margin,
            findings: Vec::new(),
            results: results.clone(),
            readings,
            comparison,
            tournament,
            sensitivity,
            featured,
        };
        let mut findings = findings::findings(&report, studies.idle_rules(&report));
        studies.mend(&report, &mut findings);
        report.findings = findings;
        Ok(report)
    })
}
