//! A Monte Carlo balance analyser for tabletop wargame campaigns.
//!
//! A [`Scenario`] is a campaign's rules, read from TOML and checked. Each of the designer's questions is one function
//! that plays it many times: [`run`], [`compare`], [`sweep`], [`tune`], [`sensitivity`], [`policies`], [`trace`],
//! [`check`], [`fit`] and [`report`](fn@report). They print nothing, and the same seed gives the same figures on any
//! machine. [`Presentation`] turns a result into sentences, tables, CSV files and charts.
//!
//! ```
//! use musterroll::{Options, Presentation, Scenario};
//!
//! let scenario = Scenario::from_text(
//!     "border-war.toml",
//!     r#"
//!     turns = 5
//!     troops.line = { arm = "infantry", stands = 6, hits_per_stand = 3 }
//!     sides.blue.units = [{ troops = "line", count = 6 }]
//!     sides.red.units = [{ troops = "line", count = 6 }]
//!     recovery = { winner = "70%", draw = "60%", loser = "50%" }
//!     variants.generous.recovery.loser = "70%"
//!
//!     [battle]
//!     model = "quick"
//!     roll = "1d6 + floor(side.hits / 30)"
//!     losses = { winner = "1d6 - 1", draw = "1d6", loser = "2d6" }
//!     "#,
//! )?;
//! let options = Options::with_runs(20_000);
//!
//! let results = musterroll::run(&scenario, &options)?;
//! let wins = results.get("blue.win_share").unwrap();
//! assert!((wins.value - 0.5).abs() < 0.02, "even armies win half each");
//!
//! let comparison = musterroll::compare(&scenario, &[scenario.with_variant("generous")?], &options)?;
//! let gain = comparison.variants[0].difference("blue.final_hits").unwrap();
//! assert!(gain.low > 0.0, "kinder recovery surely leaves more of the army");
//! println!("{}", comparison.to_text(None));
//! # Ok::<(), musterroll::Error>(())
//! ```
//!
//! Work is spread over the current rayon thread pool.
//!
//! # Files, errors and JSON
//!
//! [`Scenario::open`] reads the disk. [`Scenario::open_in`] takes any [`FileSystem`], such as [`MemoryFiles`], and then
//! nothing is read from anywhere else. An [`Error`] prints as the command line shows it, and is also data, as are a
//! scenario's [warnings](Scenario::diagnostics):
//!
//! ```
//! use musterroll::{MemoryFiles, Scenario};
//!
//! let files = MemoryFiles::from_iter([("my.toml", "extends = 'starter'\nrecovery.looser = '50%'")]);
//! let error = Scenario::open_in(files, "my.toml").unwrap_err();
//! let slip = &error.diagnostics()[0];
//! let place = slip.location.as_ref().unwrap();
//! assert_eq!((place.line, place.column, place.text()), (2, 10, "looser"));
//! assert_eq!(slip.mend.as_deref(), Some("did you mean `loser`?"));
//! ```
//!
//! Every result and [`Error`] is `serde::Serialize`, in the shapes that `docs/json.md` gives for `--json`.
//!
//! # Features
//!
//! Both are on by default. With `default-features = false` the library has everything else.
//!
//! | Feature | Adds |
//! |---|---|
//! | `png` | `Chart::to_png`, and a PNG beside each SVG in [`Presentation::files`]. It reads the system's fonts for text that the built-in font cannot draw |
//! | `cli` | The `musterroll` command, with `png` |

// The modules are open to this crate's own benchmarks and tests. Only the names below them are its interface.
#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod army;
#[doc(hidden)]
pub mod campaign;
#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod cli;
#[doc(hidden)]
pub mod formula;
#[doc(hidden)]
pub mod machine;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod prose;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod rulebook;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod simulate;
#[doc(hidden)]
pub mod source;

#[doc(inline)]
pub use self::{
    analysis::{Checkup, Comparison, Fit, Report, Results, Sensitivity, Sweep, Tournament, Trace, Tuning},
    analysis::{Dial, Estimate, Inquiry, Options, Pick, Runs, Target},
    analysis::{check, compare, fit, follow, policies, report, run, sensitivity, sweep, trace, tune},
    campaign::Scenario,
    report::Presentation,
    simulate::Progress,
    source::{Disk, Error, FileSystem, LocatedDiagnostic, Location, MemoryFiles, Severity},
};

/// What the results are made of, for a program that reads them in detail.
pub mod parts {
    #[doc(inline)]
    pub use crate::{
        analysis::{
            Answer, Balance, Candidate, Change, Compared, Concern, Conclusion, Contrast, Cost, Course, CoursePoint,
            Field, Figure, Finding, Frequency, Happening, Mend, Metric, Omission, Question, Reach, Reading, Remedy,
            Ruling, Seat, Standard, Standing, Swept, Swing, Verdict, World,
        },
        army::MeasureId,
        campaign::{Likeness, PlayerPool},
        report::{chart::Chart, folder::Files, table::Table},
        simulate::Distribution,
    };
}

#[cfg(test)]
mod tests;
