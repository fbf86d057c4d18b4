//! Playing batches of runs on every core.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::campaign::{Plan, Playable, Scenario};
use crate::machine::{LANES, Luck, Machine, Processor};
use crate::program::ColumnId;
use crate::source::Error;

/// The no-carry-over baseline plays no more runs than this.
const MOST_BASELINE_RUNS: u64 = 100_000;

/// Batches that a thread takes at a time: few enough to share the work evenly, enough to keep threads apart.
const STRIDE: u64 = 4;

/// News of long work, counted in runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This many more runs will be played.
    Planned(u64),
    /// This many more have been played.
    Played(u64),
}

/// Which runs to play: the first `runs` of the seed's.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub runs: u64,
    pub seed: u64,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Sample<'_> {
    /// Announces that the sample is about to be played this many times.
    pub fn announce(&self, times: usize) {
        (self.progress)(Progress::Planned(self.runs * times as u64));
    }

    /// As many runs again, on the dice of the next seed.
    #[must_use]
    pub fn fresh(self) -> Self {
        Self { seed: self.seed.wrapping_add(1), ..self }
    }
}

/// A scenario and one program compiled from it.
pub struct Game {
    pub scenario: Scenario,
    pub playable: Playable,
    carry_over: bool,
}

impl Game {
    pub fn compile(scenario: &Scenario, plan: Plan) -> Result<Game, Error> {
        Ok(Game { scenario: scenario.clone(), carry_over: plan.carry_over, playable: scenario.compile(plan)? })
    }

    /// How many of a sample's runs this game plays. One that stops early does so at the end of a batch.
    pub fn runs(&self, wanted: u64) -> u64 {
        if self.carry_over || wanted <= MOST_BASELINE_RUNS {
            wanted
        } else {
            MOST_BASELINE_RUNS - MOST_BASELINE_RUNS % LANES as u64
        }
    }

    pub(super) fn fault(&self, id: u32, run: u64, seed: u64) -> Error {
        let error = self.scenario.fault(&self.playable, id, run);
        let rules = match (self.carry_over, self.scenario.variant()) {
            (true, "base") => String::new(),
            (true, variant) => format!(", under `{variant}`"),
            (false, _) => ", in the replay with no carry-over that snowballing is measured against".to_owned(),
        };
        error.note(format!("this happened with seed {seed}{rules}"))
    }
}

pub(super) fn processor() -> Result<Processor, Error> {
    Processor::chosen().map_err(Error::new)
}

/// How many of the first `runs` runs lie in the batch that follows `before` of them.
pub(super) fn lanes(runs: u64, before: u64) -> usize {
    runs.saturating_sub(before).min(LANES as u64) as usize
}

/// Plays every game on each batch, and shows `visit` the number of runs before the batch and a machine for each game.
///
/// Each thread that takes part gives one `T`. Which batches it saw is left to chance, so they must be combined in a
/// way that no order changes. A fault is that of the lowest failing run.
pub(super) fn play_batches<T: Send>(
    games: &[&Game],
    sample: Sample,
    start: impl Fn() -> T + Sync,
    visit: impl Fn(&mut T, u64, &[Machine]) + Sync,
) -> Result<Vec<T>, Error> {
    let processor = processor()?;
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(sample.runs.div_ceil(LANES as u64)));
    let work = |_| {
        let mut state = None;
        loop {
            let first = next.fetch_add(STRIDE, Relaxed);
            let batches = first..end.load(Relaxed).min(first + STRIDE);
            if batches.is_empty() {
                return state.map(|(_, seen)| Ok(seen));
            }
            let (machines, seen): &mut (Vec<Machine>, T) = state.get_or_insert_with(|| {
                (games.iter().map(|game| Machine::new(&game.playable.program.code, processor)).collect(), start())
            });
            let mut played = 0;
            for batch in batches {
                let (luck, before) = (Luck::new(sample.seed, batch), batch * LANES as u64);
                let faults = machines.iter_mut().zip(games).enumerate().filter_map(|(index, (machine, game))| {
                    let runs = Some(lanes(game.runs(sample.runs), before)).filter(|&runs| runs > 0)?;
                    let fault = machine.play(&luck, runs, None).err()?;
                    Some((before + fault.lane as u64 + 1, index, fault.id))
                });
                if let Some(fault) = faults.min() {
                    end.fetch_min(batch, Relaxed);
                    return Some(Err(fault));
                }
                visit(seen, before, machines);
                played += lanes(sample.runs, before) as u64;
            }
            (sample.progress)(Progress::Played(played));
        }
    };
    let outcomes: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).filter_map(work).collect();
    match outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).min() {
        Some(&(run, game, id)) => Err(games[game].fault(id, run, sample.seed)),
        None => Ok(outcomes.into_iter().flatten().collect()),
    }
}

/// The number of the run with the least score, and the first of those that tie.
pub fn least_run<S: Ord + Send>(
    game: &Game,
    sample: Sample,
    score: impl Fn(&dyn Fn(ColumnId) -> i64) -> S + Sync,
) -> Result<u64, Error> {
    let visit = |least: &mut Option<(S, u64)>, before, machines: &[Machine]| {
        let scored = (0..lanes(sample.runs, before))
            .map(|lane| (score(&|column| machines[0].columns()[column.0].get(lane)), before + lane as u64 + 1));
        *least = scored.chain(least.take()).min();
    };
    Ok(play_batches(&[game], sample, || None, visit)?.into_iter().flatten().min().map_or(1, |(_, run)| run))
}
