//! `musterroll sensitivity`.

use super::Finish;
use super::shared::Shared;
use crate::analysis::{Dial, Inquiry, sensitivity};
use crate::source::Error;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// More settings to vary, or other ranges for them: recovery.loser=30%..70%
    #[arg(value_name = "KEY=VALUES")]
    dials: Vec<String>,

    /// A measure to follow; may be repeated [default: the first side's win_share and final_strength]
    #[arg(long = "measure", value_name = "NAME")]
    measures: Vec<String>,

    /// Test whether the effect of this variant or file holds whatever the assumptions
    #[arg(long, value_name = "VARIANT")]
    against: Option<String>,

    /// How many times to draw all the assumptions together
    #[arg(long, value_name = "N", default_value_t = Inquiry::default().worlds)]
    worlds: usize,
}

impl Arguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let dials = self.dials.iter().map(|dial| dial.parse()).collect::<Result<Vec<Dial>, _>>()?;
        let opened = self.shared.open()?;
        let against = self.against.map(|name| opened.other_rules(&name)).transpose()?;
        let inquiry = Inquiry { measures: self.measures, dials, against, worlds: self.worlds };
        let study = opened.analyse(|scenario, options| sensitivity(scenario, &inquiry, options))?;
        opened.deliver(&study, study.base.seed, study.base.runs)
    }
}
