//! `musterroll policies`.

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::policies;
use crate::source::Error;

#[derive(clap::Args)]
pub struct PoliciesArguments {
    #[command(flatten)]
    shared: SharedFlags,

    /// What each side tries to raise [default: win_share]
    #[arg(long, value_name = "NAME")]
    measure: Option<String>,
}

impl PoliciesArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let mut invocation = self.shared.ask("policies", terminal)?;
        let measure = invocation.or_usual("measure", self.measure, "win_share".to_owned())?;
        let opened = invocation.open()?;
        let tournament = opened.analyse(|scenario, options| policies(scenario, &measure, options))?;
        opened.deliver(&tournament, tournament.seed, tournament.runs)
    }
}
