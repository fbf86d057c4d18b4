//! `musterroll policies`.

use super::Finish;
use super::shared::Shared;
use crate::analysis::policies;
use crate::source::Error;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// What each side tries to raise [default: win_share]
    #[arg(long, value_name = "NAME")]
    measure: Option<String>,
}

impl Arguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let mut asking = self.shared.ask("policies")?;
        let measure = asking.or_usual("measure", self.measure, "win_share".to_owned())?;
        let opened = asking.open()?;
        let tournament = opened.analyse(|scenario, options| policies(scenario, &measure, options))?;
        opened.deliver(&tournament, tournament.seed, tournament.runs)
    }
}
