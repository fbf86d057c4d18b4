//! `musterroll policies`.

use super::Finish;
use super::shared::Shared;
use crate::analysis::policies;
use crate::source::Error;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// What each side tries to raise
    #[arg(long, value_name = "NAME", default_value = "win_share")]
    measure: String,
}

impl Arguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let opened = self.shared.open()?;
        let tournament = opened.analyse(|scenario, options| policies(scenario, &self.measure, options))?;
        opened.deliver(&tournament, tournament.seed, tournament.runs)
    }
}
