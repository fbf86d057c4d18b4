//! `musterroll tune`.

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::{Reach, Target, tune};
use crate::source::Error;

#[derive(clap::Args)]
pub struct TuneArguments {
    #[command(flatten)]
    shared: SharedFlags,

    /// The setting and the values that a rulebook could print: recovery.loser=30%..70%:5%
    #[arg(value_name = "KEY=LOW..HIGH:STEP")]
    dial: Option<String>,

    /// The figure or range wanted of a measure: blue.win_share=50% or battles=3..4
    #[arg(long, value_name = "MEASURE=FIGURE")]
    target: Option<String>,
}

impl TuneArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let mut invocation = self.shared.ask("tune", terminal)?;
        let (dials, target) =
            (invocation.dials(self.dial.into_iter().collect())?, invocation.argument("target", self.target)?);
        let [dial] = &dials[..] else {
            return Err(invocation.lacks("one setting and its values", "recovery.loser=30%..70%:5%"));
        };
        let target: Target =
            target.ok_or_else(|| invocation.lacks("a target", "--target blue.win_share=50%"))?.parse()?;
        let opened = invocation.open_for(&dials)?;
        let tuning = opened.analyse(|scenario, options| tune(scenario, dial, &target, options))?;
        opened.warn(&tuning.sweep.diagnostics);
        opened.deliver(&tuning, tuning.sweep.seed, tuning.sweep.runs)?;
        Ok(if tuning.reach == Reach::Missed { Finish::FellShort } else { Finish::Done })
    }
}
