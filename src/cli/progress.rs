//! A progress bar that appears only once the work has proved long.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::simulate::Progress;

const PATIENCE: Duration = Duration::from_millis(700);

/// It draws on stderr, if that is a terminal, and is wiped when dropped.
pub struct ProgressMeter {
    began: Instant,
    planned: AtomicU64,
    played: AtomicU64,
    bar: OnceLock<ProgressBar>,
}

impl ProgressMeter {
    pub fn start() -> ProgressMeter {
        ProgressMeter { began: Instant::now(), planned: 0.into(), played: 0.into(), bar: OnceLock::new() }
    }

    pub fn note(&self, progress: Progress) {
        match progress {
            Progress::Planned(runs) => self.planned.fetch_add(runs, Relaxed),
            Progress::Played(runs) => self.played.fetch_add(runs, Relaxed),
        };
        if self.began.elapsed() > PATIENCE {
            let bar = self.bar.get_or_init(|| {
                let style = ProgressStyle::with_template("Playing {wide_bar} {percent:>3}%, {eta} to go");
                ProgressBar::no_length().with_style(style.expect("the template is well formed"))
            });
            bar.update(|state| {
                state.set_len(self.planned.load(Relaxed));
                state.set_pos(self.played.load(Relaxed));
            });
        }
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}
