//! `musterroll check`.

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::{Runs, check};
use crate::source::Error;

/// Enough to bring out a fault that strikes one campaign in a thousand.
const USUAL_RUNS: Runs = Runs::Exactly(5000);

#[derive(clap::Args)]
pub struct CheckArguments {
    #[command(flatten)]
    shared: SharedFlags,
}

impl CheckArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let opened = self.shared.ask("check", terminal)?.open()?;
        let (checkup, seed) =
            opened.analyse_by_default(USUAL_RUNS, |scenario, options| Ok((check(scenario, options)?, options.seed)))?;
        opened.deliver(&checkup, seed, checkup.runs)?;
        for failure in checkup.examples.iter().flat_map(|example| &example.failures) {
            terminal.print(format!("\n{failure}\n"))?;
        }
        Ok(if checkup.passed() { Finish::Done } else { Finish::FellShort })
    }
}
