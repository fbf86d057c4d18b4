//! `musterroll compare`.

use itertools::Itertools;

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::compare;
use crate::campaign::Scenario;
use crate::source::Error;

#[derive(clap::Args)]
pub struct CompareArguments {
    #[command(flatten)]
    shared: SharedFlags,

    /// Variants of the scenario, or other files [default: all its variants]
    #[arg(value_name = "VARIANT or FILE")]
    others: Vec<String>,
}

impl CompareArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let mut invocation = self.shared.ask("compare", terminal)?;
        let mut names = invocation.list("others", self.others)?;
        let mut opened = invocation.open()?;
        if names.is_empty() {
            names.extend(
                opened
                    .scenario
                    .variants()
                    .into_iter()
                    .map(|(name, _)| name)
                    .filter(|name| name != opened.scenario.variant()),
            );
        }
        let mut variants: Vec<Scenario> = Vec::new();
        for name in names.iter().unique() {
            variants.push(opened.other_rules("others", name, &variants)?);
        }
        let comparison = opened.analyse(|base, options| compare(base, &variants, options))?;
        opened.deliver(&comparison, comparison.base.seed, comparison.base.runs)
    }
}
