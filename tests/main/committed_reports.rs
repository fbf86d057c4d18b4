//! The committed reports are those of today's scenarios and rules.

use std::fs;

use musterroll::report::trace::diary;
use musterroll::{Options, Pick, Scenario};

use crate::tree::root;

const CAMPAIGNS: [&str; 5] = ["rank-and-file", "tricorne-wars", "sudan", "italy-1809", "germany-1813"];

fn committed(name: &str, file: &str) -> String {
    let path = root().join("reports").join(name).join(file);
    let text =
        fs::read_to_string(&path).unwrap_or_else(|cause| panic!("{}: {cause}; run reports/remake", path.display()));
    text.replace("\r\n", "\n")
}

#[test]
fn each_committed_report_was_made_from_todays_scenario() {
    for name in CAMPAIGNS {
        let today = Scenario::open(name).unwrap().document().to_run_json(1, 100_000, "base");
        let stored = Scenario::from_text("run.json", &committed(name, "run.json")).unwrap();
        let stored =
            stored.document().stored().map(|run| stored.document().to_run_json(run.seed, run.runs, &run.variant));
        assert!(stored == Some(today), "the scenario has changed: run `reports/remake {name}`");
    }
}

/// One campaign, told die by die, shows most changes to the rules' code without playing the whole report again.
#[test]
fn each_committed_diary_is_how_its_campaign_goes_today() {
    for name in CAMPAIGNS {
        let page = committed(name, "report.md");
        let run = page.split_once("This is run ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok()).unwrap();
        let trace =
            musterroll::trace(&Scenario::open(name).unwrap(), &Pick::Run(run), None, &Options::default()).unwrap();
        let today = diary(&trace.story.entries, 0);
        assert!(
            committed(name, "diary.txt") == today.trim_start(),
            "the rules have changed: run `reports/remake {name}`"
        );
    }
}
