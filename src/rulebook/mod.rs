//! What all rules have in common: the trait that each implements, its steps in a turn, and what it tells a report.

mod advice;
mod list;
mod outcome;
mod rule;
mod step;

pub use advice::{Concern, Exhibit, Judgement, Lever, SharesRow, Shown};
pub(crate) use list::rules;
pub use outcome::{Measured, Outcome, SideFigure, SideSummary, Worst};
pub use rule::{Forecast, Outset, Rule, RuleEnding, SideRule};
pub use step::{Attendance, TurnStep};
