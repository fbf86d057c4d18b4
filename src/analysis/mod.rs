//! The designer's questions, each answered by one function. Nothing here prints.

mod aims;
mod catalogue;
mod check;
mod compare;
mod factors;
mod fit;
pub mod interval;
mod metric;
mod options;
mod policies;
mod report;
mod results;
mod run;
mod scheme;
mod sensitivity;
mod statistic;
mod sweep;
mod trace;
mod trial;
mod tune;
pub mod verdict;

pub use catalogue::Depth;
pub use check::{Checkup, check};
pub use compare::{Change, Compared, Comparison, compare};
pub use factors::Origin;
pub use fit::{Cost, FITTED_FILE, Fit, Frequency, Happening, fit};
pub use interval::Estimate;
pub use metric::{Figure, Metric, NO_SIDE};
pub use options::{MOST_RUNS, MOST_RUNS_FOR_PRECISION, Options, Runs};
pub use policies::{Field, Seat, Tournament, policies};
pub use report::{
    Concern, Conclusion, Finding, Mend, Omission, Reading, Remedy, Report, Standard, Standing, is_switched_off, report,
};
pub use results::{Course, CoursePoint, PERCENTILES, Results};
pub use run::{run, run_to_depth};
pub use sensitivity::{Inquiry, Sensitivity, Signs, Swing, World, sensitivity};
pub use sweep::{Dial, Sweep, Swept, sweep};
pub use trace::{Parting, Pick, Trace, trace};
pub use trial::Contrast;
pub use tune::{Candidate, Reach, Target, Tuning, read_figure, tune};
pub use verdict::Verdict;
