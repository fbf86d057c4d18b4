//! `musterroll run`.

use super::Finish;
use super::shared::SharedFlags;
use crate::analysis::run;
use crate::source::Error;

#[derive(clap::Args)]
pub struct RunArguments {
    #[command(flatten)]
    shared: SharedFlags,
}

impl RunArguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let opened = self.shared.ask("run")?.open()?;
        let results = opened.analyse(run)?;
        opened.deliver(&results, results.seed, results.runs)
    }
}
