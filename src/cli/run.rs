//! `musterroll run`.

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::run;
use crate::source::Error;

#[derive(clap::Args)]
pub struct RunArguments {
    #[command(flatten)]
    shared: SharedFlags,
}

impl RunArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let opened = self.shared.ask("run", terminal)?.open()?;
        let results = opened.analyse(run)?;
        opened.deliver(&results, results.seed, results.runs)
    }
}
