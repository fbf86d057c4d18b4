//! Playing batches of runs on every core.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::progress::{Listener, Progress, proceed, tell};
use crate::campaign::{Plan, Playable, Scenario};
use crate::machine::{Fault, LANES, Luck, Machine, Processor};
use crate::program::ColumnId;
use crate::source::Error;

/// Batches that a thread takes at a time: few enough to share the work evenly, enough to keep threads apart.
const STRIDE: u64 = 4;

/// Which runs to play: the first `runs` of the seed's.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub runs: u64,
    pub seed: u64,
    pub progress: Listener<'a>,
}

impl Sample<'_> {
    /// Announces that the sample is about to be played this many times.
    pub fn announce(&self, times: usize) {
        (self.progress)(Progress::Planned(self.runs * times as u64));
    }

    /// Fails if the work has been cancelled.
    pub fn proceed(&self) -> Result<(), Error> {
        proceed(self.progress)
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
}

impl Game {
    pub fn compile(scenario: &Scenario, plan: Plan) -> Result<Game, Error> {
        Ok(Game { scenario: scenario.clone(), playable: scenario.compile(plan)? })
    }

    pub(super) fn fault(&self, id: u32, run: u64, seed: u64) -> Error {
        let rules = if self.scenario.is_as_written() {
            String::new()
        } else {
            format!(", under `{}`", self.scenario.variant())
        };
        self.scenario.fault(&self.playable, id, run).note(format!("this happened with seed {seed}{rules}"))
    }

    pub(super) fn fault_in_twin(&self, failure: Failure, seed: u64) -> Error {
        self.fault(failure.id, failure.run, seed).note(
            "it was in a twin of that run, with some dice rolled afresh; more runs will bring it out in one itself",
        )
    }
}

/// A formula that failed in play. The least is that of the lowest run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Failure {
    /// From 1.
    run: u64,
    game: usize,
    id: u32,
}

impl Failure {
    pub fn of(fault: Fault, batch: u64, game: usize) -> Failure {
        Failure { run: batch * LANES as u64 + fault.lane as u64 + 1, game, id: fault.id }
    }
}

pub(super) fn processor() -> Result<Processor, Error> {
    Processor::chosen().map_err(Error::new)
}

/// How many of the first `runs` runs lie in the batch that follows `before` of them.
pub(super) fn lanes(runs: u64, before: u64) -> usize {
    runs.saturating_sub(before).min(LANES as u64) as usize
}

/// Plays every game on each batch, and shows `visit` a machine for each game with the batch's luck and number. It
/// gives the runs that count as played.
pub(super) fn play_games<T: Send>(
    games: &[&Game],
    sample: Sample,
    start: impl Fn() -> T + Sync,
    visit: impl Fn(&mut T, &mut [Machine], &Luck, u64) -> u64 + Sync,
) -> Result<Vec<T>, Error> {
    let play = |seen: &mut T, machines: &mut [Machine], batch| {
        let (luck, runs) = (Luck::new(sample.seed, batch), lanes(sample.runs, batch * LANES as u64));
        let played = machines.iter_mut().map(|machine| machine.play(&luck, runs, None)).enumerate();
        let failure = played.filter_map(|(game, played)| Some(Failure::of(played.err()?, batch, game))).min();
        failure.map_or_else(|| Ok(visit(seen, machines, &luck, batch)), Err)
    };
    play_batches(games, sample, start, play)?
        .map_err(|Failure { run, game, id }| games[game].fault(id, run, sample.seed))
}

/// Has `play` play each batch by its number, with a machine for each game. It gives the runs that count as played.
///
/// Each thread that takes part gives one `T`. Which batches it saw is left to chance, so they must be combined in a
/// way that no order changes. A failure is that of the lowest failing run.
pub(super) fn play_batches<T: Send>(
    games: &[&Game],
    sample: Sample,
    start: impl Fn() -> T + Sync,
    play: impl Fn(&mut T, &mut [Machine], u64) -> Result<u64, Failure> + Sync,
) -> Result<Result<Vec<T>, Failure>, Error> {
    sample.proceed()?;
    let (processor, cancelled) = (processor()?, OnceLock::new());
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
                match play(seen, machines, batch) {
                    Ok(runs) => played += runs,
                    Err(failure) => {
                        end.fetch_min(batch, Relaxed);
                        return Some(Err(failure));
                    }
                }
            }
            if let Err(error) = tell(sample.progress, Progress::Played(played)) {
                end.store(0, Relaxed);
                cancelled.get_or_init(|| error);
            }
        }
    };
    let outcomes: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).filter_map(work).collect();
    cancelled.into_inner().map_or(Ok(()), Err)?;
    let failure = outcomes.iter().filter_map(|outcome| outcome.as_ref().err().copied()).min();
    Ok(failure.map_or_else(|| Ok(outcomes.into_iter().flatten().collect()), Err))
}

/// The number of the run with the least score, and the first of those that tie.
pub fn least_run<S: Ord + Send>(
    game: &Game,
    sample: Sample,
    score: impl Fn(&dyn Fn(ColumnId) -> i64) -> S + Sync,
) -> Result<u64, Error> {
    let visit = |least: &mut Option<(S, u64)>, machines: &mut [Machine], _: &Luck, batch| {
        let (before, columns) = (batch * LANES as u64, machines[0].columns());
        let runs = lanes(sample.runs, before);
        let scored = (0..runs).map(|lane| (score(&|column| columns[column.0].get(lane)), before + lane as u64 + 1));
        *least = scored.chain(least.take()).min();
        runs as u64
    };
    Ok(play_games(&[game], sample, || None, visit)?.into_iter().flatten().min().map_or(1, |(_, run)| run))
}
