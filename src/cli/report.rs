//! `musterroll report`.

use super::Finish;
use super::shared::SharedFlags;
use super::terminal::Terminal;
use crate::analysis::report;
use crate::campaign::Scenario;
use crate::source::Error;

#[derive(clap::Args)]
#[command(mut_arg("out", |out| out.help("Write the page, its charts and CSV files to this folder [default: \
    SCENARIO-report]")))]
pub struct ReportArguments {
    #[command(flatten)]
    shared: SharedFlags,
}

impl ReportArguments {
    pub fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        let mut invocation = self.shared.ask("report", terminal)?;
        let page = invocation.choose_folder().join("report.html");
        let opened = invocation.open()?;
        let scenario = Scenario::new(opened.as_played()?, opened.scenario.variant())?;
        let report = opened.analyse(|_, options| report(&scenario, options))?;
        let finish = opened.deliver(&report, report.results.seed, report.results.runs)?;
        terminal.remark(format!("Open {} in a browser", page.display()));
        Ok(finish)
    }
}
