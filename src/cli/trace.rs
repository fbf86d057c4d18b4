//! `musterroll trace`.

use serde::{Deserialize, Serialize};

use super::Finish;
use super::shared::SharedFlags;
use super::shared::read_runs;
use super::terminal::Terminal;
use crate::analysis::{Pick, follow, trace};
use crate::report::folder::Files;
use crate::source::Error;

#[derive(clap::Args)]
pub struct TraceArguments {
    #[command(flatten)]
    shared: SharedFlags,

    /// The campaign that `run` counts as this number, from 1 [default: 1]
    #[arg(long, value_name = "N", value_parser = read_runs, group = "pick")]
    run: Option<u64>,

    /// Pick a campaign with the commonest result and middling losses
    #[arg(long, group = "pick")]
    typical: bool,

    /// Pick the campaign that goes best for a side
    #[arg(long, groups = ["pick", "extreme"])]
    best: bool,

    /// Pick the campaign that goes worst for a side
    #[arg(long, groups = ["pick", "extreme"])]
    worst: bool,

    /// The side or team for --best or --worst [default: the one followed, or the first]
    #[arg(long, value_name = "NAME", requires = "extreme")]
    side: Option<String>,

    /// Tell only this side's campaign: its pairings, its battles and its rank
    #[arg(long, value_name = "SIDE")]
    follow: Option<String>,

    /// Play the same dice under this variant or file too, and show where the two part
    #[arg(long, value_name = "VARIANT")]
    against: Option<String>,
}

/// A [`Pick`] as `run.json` holds it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Picked {
    Run(u64),
    Typical,
    Best,
    Worst,
}

impl TraceArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let flagged = [(self.typical, Picked::Typical), (self.best, Picked::Best), (self.worst, Picked::Worst)];
        let given = flagged.into_iter().find_map(|(is_given, pick)| is_given.then_some(pick));
        let mut invocation = self.shared.ask("trace", terminal)?;
        let pick = match invocation.or_usual("pick", given.or(self.run.map(Picked::Run)), Picked::Run(1))? {
            Picked::Run(run) => Pick::Run(read_runs(&run.to_string()).map_err(Error::new)?),
            Picked::Typical => Pick::Typical,
            Picked::Best => Pick::Best(invocation.argument("side", self.side)?),
            Picked::Worst => Pick::Worst(invocation.argument("side", self.side)?),
        };
        let followed: Option<String> = invocation.argument("follow", self.follow)?;
        let against = invocation.argument("against", self.against)?;
        let mut opened = invocation.open()?;
        let against = against.map(|name| opened.other_rules("against", &name, &[])).transpose()?;
        let told = opened.analyse(|scenario, options| match &followed {
            Some(side) => follow(scenario, side, &pick, against.as_ref(), options),
            None => trace(scenario, &pick, against.as_ref(), options),
        })?;
        let diary = told.to_string();
        terminal.answer(&told, || &diary)?;
        if let Some(fault) = told.story.fault.or(told.against.and_then(|story| story.fault)) {
            return Err(fault);
        }
        let mut files = Files::default();
        files.add("trace.txt", diary);
        opened.write(|| Ok(files), told.seed, told.runs)
    }
}
