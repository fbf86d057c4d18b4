//! `musterroll sweep`.

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::sweep;
use crate::source::Error;

#[derive(clap::Args)]
pub struct SweepArguments {
    #[command(flatten)]
    shared: SharedFlags,

    /// One setting or two, each with a range or a list: recovery.loser=30%..70%:5% or turns=5,8,12
    #[arg(value_name = "KEY=VALUES")]
    dials: Vec<String>,

    /// A measure to show, such as blue.final_strength or snowball; may be repeated
    #[arg(long = "measure", value_name = "NAME")]
    measures: Vec<String>,
}

impl SweepArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let mut invocation = self.shared.ask("sweep", terminal)?;
        let (dials, measures) = (invocation.dials(self.dials)?, invocation.list("measures", self.measures)?);
        if dials.is_empty() {
            return Err(invocation.lacks("a setting and its values", "recovery.loser=30%..70%:5%"));
        }
        let opened = invocation.open_for(&dials)?;
        let swept = opened.analyse(|scenario, options| sweep(scenario, &dials, &measures, options))?;
        opened.warn(&swept.diagnostics);
        opened.deliver(&swept, swept.seed, swept.runs)
    }
}
