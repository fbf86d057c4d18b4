//! `musterroll run`.

use super::Finish;
use super::shared::Shared;
use crate::analysis::run;
use crate::source::Error;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
}

impl Arguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let opened = self.shared.ask("run")?.open()?;
        let results = opened.analyse(run)?;
        opened.deliver(&results, results.seed, results.runs)
    }
}
