//! `musterroll sensitivity`.

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::{Inquiry, sensitivity};
use crate::source::Error;

#[derive(clap::Args)]
pub struct SensitivityArguments {
    #[command(flatten)]
    shared: SharedFlags,

    /// More settings to vary, or other ranges for them: recovery.loser=30%..70%
    #[arg(value_name = "KEY=VALUES")]
    dials: Vec<String>,

    /// A measure to follow; may be repeated [default: the first side's win_share and final_strength]
    #[arg(long = "measure", value_name = "NAME")]
    measures: Vec<String>,

    /// Test whether the effect of this variant or file holds whatever the assumptions
    #[arg(long, value_name = "VARIANT")]
    against: Option<String>,

    /// How many times to draw all the assumptions together [default: 100]
    #[arg(long, value_name = "N")]
    worlds: Option<usize>,
}

impl SensitivityArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let mut invocation = self.shared.ask("sensitivity", terminal)?;
        let dials = invocation.dials(self.dials)?;
        let measures = invocation.list("measures", self.measures)?;
        let against = invocation.argument("against", self.against)?;
        let worlds = invocation.or_usual("worlds", self.worlds, Inquiry::default().worlds)?;
        let mut opened = invocation.open()?;
        let against = against.map(|name| opened.other_rules("against", &name, &[])).transpose()?;
        let inquiry = Inquiry { measures, dials, against, worlds };
        let study = opened.analyse(|scenario, options| sensitivity(scenario, &inquiry, options))?;
        opened.deliver(&study, study.base.seed, study.base.runs)
    }
}
