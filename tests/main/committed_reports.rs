//! The committed reports are those of today's scenarios and rules.

use std::fs;

use musterroll::{Options, Scenario};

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

/// The same seed and runs give the same figures, so all that may differ is the CSV's rounding to nine digits.
#[test]
fn each_committed_report_has_the_figures_that_its_campaign_gives_today() {
    const TOLERANCE: f64 = 1e-8;
    for name in CAMPAIGNS {
        let today = musterroll::run(&Scenario::open(name).unwrap(), &Options::with_runs(100_000)).unwrap();
        let summary = committed(name, "summary.csv");
        let rows: Vec<(String, String, String, [Option<f64>; 3])> =
            csv::Reader::from_reader(summary.as_bytes()).deserialize().map(Result::unwrap).collect();
        assert!(today.figures.len() > 20, "{name}");
        for figure in &today.figures {
            let (side, metric) = (figure.metric.side.as_deref().unwrap_or("all"), figure.metric.name.as_str());
            let stale = format!("{side}.{metric} has changed: run `reports/remake {name}`");
            let row = rows.iter().find(|row| (&*row.0, &*row.1, &*row.2) == ("base", side, metric)).expect(&stale);
            let now = figure.estimate.map_or([None; 3], |seen| [seen.value, seen.low, seen.high].map(Some));
            let agree = |(then, now): (Option<f64>, Option<f64>)| match then.zip(now) {
                Some((then, now)) => (then - now).abs() <= TOLERANCE * now.abs(),
                None => then == now,
            };
            assert!(row.3.into_iter().zip(now).all(agree), "{stale}");
        }
    }
}
