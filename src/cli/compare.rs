//! `musterroll compare`.

use itertools::Itertools;

use super::Finish;
use super::shared::Shared;
use crate::analysis::compare;
use crate::campaign::Scenario;
use crate::source::Error;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,

    /// Variants of the scenario, or other files [default: all its variants]
    #[arg(value_name = "VARIANT or FILE")]
    others: Vec<String>,
}

impl Arguments {
    pub fn execute(self) -> Result<Finish, Error> {
        let opened = self.shared.open()?;
        let mut names = self.others;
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
            let rules = opened.other_rules(name)?;
            // Two files in different folders may have one name.
            let is_taken = variants.iter().any(|earlier| earlier.variant() == rules.variant());
            variants.push(if is_taken { Scenario::new(rules.document().clone(), name)? } else { rules });
        }
        let comparison = opened.analyse(|base, options| compare(base, &variants, options))?;
        opened.deliver(&comparison, comparison.base.seed, comparison.base.runs)
    }
}
