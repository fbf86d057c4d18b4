//! The scenario and the flags that every command that plays it takes.

use std::path::PathBuf;

use crate::analysis::{MOST_RUNS, read_figure};
use crate::source::{Document, Error};

const MOST_THREADS: i64 = 1024;

#[derive(clap::Args)]
pub struct SharedFlags {
    /// A scenario file, a run.json, or the name of a built-in scenario
    pub scenario: String,

    /// How many campaigns to play, such as 5000, 100k or 1M [default: 100k]
    #[arg(long, value_name = "N", value_parser = read_runs, display_order = 100)]
    pub runs: Option<u64>,

    /// Play enough campaigns to know the main shares this closely, such as 0.5%
    #[arg(long, value_name = "SHARE", value_parser = read_share, conflicts_with = "runs", display_order = 100)]
    pub precision: Option<f64>,

    /// Chooses the dice; the same seed gives the same results [default: 1]
    #[arg(long, value_name = "S", display_order = 100)]
    pub seed: Option<u64>,

    /// How many threads to play on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS), display_order = 100)]
    pub threads: Option<u16>,

    /// Change one setting, such as recovery.loser=60%; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = read_setting, display_order = 100)]
    pub settings: Vec<(String, String)>,

    /// Play the scenario with one of its [variants] laid on
    #[arg(long, value_name = "NAME", display_order = 100)]
    pub variant: Option<String>,

    /// The least change in a share that a player would notice [default: 1%]
    #[arg(long, value_name = "SHARE", value_parser = read_share, display_order = 100)]
    pub margin: Option<f64>,

    /// Write CSV files, charts and run.json to this folder
    #[arg(long, value_name = "DIR", display_order = 100)]
    pub out: Option<PathBuf>,
}

pub fn read_runs(text: &str) -> Result<u64, String> {
    let (digits, times) = match text.trim().char_indices().last() {
        Some((end, 'k' | 'K')) => (&text.trim()[..end], 1e3),
        Some((end, 'm' | 'M')) => (&text.trim()[..end], 1e6),
        _ => (text.trim(), 1.0),
    };
    // `10.000` and `1,5M` mean one thing in some countries, and another elsewhere.
    let is_plain = digits.split(',').skip(1).all(|group| group.len() == 3) && (times > 1.0 || !digits.contains('.'));
    let runs = digits.replace([',', '_'], "").parse::<f64>().map_or(f64::NAN, |number| number * times);
    let is_allowed = is_plain && (runs - runs.round()).abs() < 1e-6 && (1.0..=MOST_RUNS as f64).contains(&runs);
    is_allowed
        .then_some(runs.round() as u64)
        .ok_or("give a whole number from 1 to 1,000,000,000, such as 5000, 100k or 1M".into())
}

fn read_share(text: &str) -> Result<f64, String> {
    read_figure(text)
        .filter(|&share| share > 0.0 && share < 0.5)
        .ok_or("give a share above 0% and under 50%, such as 0.5%".into())
}

fn read_setting(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("give a key and its value, such as recovery.loser=60%")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl SharedFlags {
    /// A document with every `--set` laid over it.
    pub fn with_settings(&self, document: Document) -> Result<Document, Error> {
        self.settings.iter().try_fold(document, |document, (key, value)| document.with_setting(key, value))
    }
}
