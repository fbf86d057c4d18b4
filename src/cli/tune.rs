//! `musterroll tune`.

use super::Finish;
use super::shared::Shared;
use crate::analysis::{Dial, Reach, Target, tune};
use crate::source::Error;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// The setting and the values that a rulebook could print: recovery.loser=30%..70%:5%
    #[arg(value_name = "KEY=LOW..HIGH:STEP")]
    dial: String,

    /// The figure or range wanted of a measure: blue.win_share=50% or battles=3..4
    #[arg(long, value_name = "MEASURE=FIGURE")]
    target: String,
}

impl Arguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let (dial, target): (Dial, Target) = (self.dial.parse()?, self.target.parse()?);
        let opened = self.shared.open_for(std::slice::from_ref(&dial))?;
        let tuning = opened.analyse(|scenario, options| tune(scenario, &dial, &target, options))?;
        opened.warn(&tuning.sweep.warnings);
        opened.deliver(&tuning, tuning.sweep.seed, tuning.sweep.runs)?;
        Ok(if tuning.reach == Reach::Missed { Finish::FellShort } else { Finish::Done })
    }
}
