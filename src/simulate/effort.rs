//! How much work a game is, judged from its program and never from the clock, so that it is the same on any machine.
//!
//! The unit is about a nanosecond of one core in a release build.

use std::iter::Sum;

use super::batches::{Game, processor};
use crate::machine::{Instruction, LANES, Luck, Machine};
use crate::source::Error;

/// Reading a scenario, and then writing and compiling one instruction of its program.
const TO_READ: u64 = 300_000;
const TO_BUILD_AN_INSTRUCTION: u64 = 6_000;

/// For a whole batch: reading or writing one byte of every lane, rolling a die, and working lane by lane.
const A_BYTE: u64 = 5;
const A_DIE: u64 = 50;
const LANE_BY_LANE: u64 = 1_000;

/// The work of trying one set of rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    pub to_build: u64,
    pub a_batch: u64,
    /// How many times each run is played again for its twins.
    replays: u64,
}

impl Effort {
    /// Counts what the first batch of a fixed seed plays, since most loops end well before their bounds.
    pub fn of(game: &Game) -> Result<Effort, Error> {
        let code = &game.playable.program.code;
        let mut machine = Machine::new(code, processor()?);
        // A fault is reported when the game itself is played.
        let _ = machine.play(&Luck::new(0, 0), LANES, None);
        let times = machine.times_played();
        Ok(Effort {
            to_build: TO_READ + TO_BUILD_AN_INSTRUCTION * code.instructions.len() as u64,
            a_batch: code.instructions.iter().zip(times).map(|(instruction, times)| weight(instruction) * times).sum(),
            // Under Swiss pairing a run and its first twin are also played with random pairings.
            replays: if game.scenario.is_swiss() { 4 } else { 2 },
        })
    }

    /// The work with the twins of each run.
    pub fn with_twins(self) -> Effort {
        Effort { a_batch: (1 + self.replays) * self.a_batch, ..self }
    }

    /// The work of building it and playing this many runs.
    pub fn for_runs(self, runs: u64) -> u64 {
        self.to_build.saturating_add(self.a_batch.saturating_mul(runs.div_ceil(LANES as u64)))
    }

    /// The most runs that this much work pays for, after building.
    pub fn runs_for(self, work: u64) -> u64 {
        (work.saturating_sub(self.to_build) / self.a_batch.max(1)).saturating_mul(LANES as u64)
    }
}

impl Sum for Effort {
    fn sum<I: Iterator<Item = Effort>>(parts: I) -> Effort {
        let add =
            |a: Effort, b: Effort| Effort { to_build: a.to_build + b.to_build, a_batch: a.a_batch + b.a_batch, ..b };
        parts.fold(Effort::default(), add)
    }
}

fn weight(instruction: &Instruction) -> u64 {
    use Instruction::*;
    let mut registers = 1;
    instruction.clone().inputs(|_| registers += 1);
    match *instruction {
        Binary { operation, .. } if operation.is_slow() => LANE_BY_LANE,
        Die { .. } => A_DIE,
        Successes { most, .. } => A_DIE * u64::from(most),
        // What is output must then be added up.
        Emit { .. } => LANE_BY_LANE / 4,
        Binary { width, .. } | Select { width, .. } | Copy { width, .. } => A_BYTE * registers * width.bytes() as u64,
        _ => A_BYTE * registers,
    }
}
