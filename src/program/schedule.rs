//! Moves simple instructions down to the one that first needs their result, which can then be handed straight on.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::lower::{Lowered, LoweredLine};
use crate::machine::{Instruction, Register, Width};

/// A chain that waits keeps its inputs in the cache. It may keep this many that would otherwise be finished with.
const MOST_HELD: usize = 2;

/// Instructions that each hand their result to the next, waiting for the last result to be needed.
#[derive(Default)]
struct Chain {
    instructions: Vec<Instruction>,
    held: usize,
}

struct Scheduler {
    lines: Vec<LoweredLine>,
    widths: Vec<Width>,
    /// For each register, how often it is read in all, and how often still to come.
    reads: Vec<u32>,
    unread: Vec<u32>,
    /// By the register of their result.
    waiting: BTreeMap<u32, Chain>,
}

pub(super) fn schedule(mut lowered: Lowered) -> Lowered {
    let mut reads = vec![0; lowered.widths.len()];
    for line in &mut lowered.lines {
        match line {
            LoweredLine::Do(instruction) => instruction.inputs(|register| reads[register.0 as usize] += 1),
            // What goes round a loop must be stored, and is never finished with.
            LoweredLine::Carry { head, next, .. } => {
                [head, next].into_iter().for_each(|kept| reads[kept.0 as usize] += 2)
            }
            LoweredLine::EndSkip => {}
        }
    }
    let mut schedule =
        Scheduler { lines: Vec::new(), widths: lowered.widths, unread: reads.clone(), reads, waiting: BTreeMap::new() };
    for line in lowered.lines {
        match line {
            LoweredLine::Do(instruction) if !is_barrier(&instruction) => schedule.add(instruction),
            line => {
                schedule.release_all();
                schedule.lines.push(line);
            }
        }
    }
    schedule.release_all();
    Lowered { lines: schedule.lines, widths: schedule.widths, constants: lowered.constants }
}

/// Nothing moves past a jump, or past a watcher who may change a value.
fn is_barrier(instruction: &Instruction) -> bool {
    use Instruction::*;
    matches!(instruction, SkipUnless { .. } | EnterLoop | ExitUnless { .. } | Again { .. } | Watch { .. })
}

impl Scheduler {
    fn release(&mut self, chain: Chain) {
        self.lines.extend(chain.instructions.into_iter().map(LoweredLine::Do));
    }

    fn release_all(&mut self) {
        std::mem::take(&mut self.waiting).into_values().for_each(|chain| self.release(chain));
    }

    fn add(&mut self, mut instruction: Instruction) {
        let width = instruction.sequence_width();
        let (mut needed, mut finished_with) = (SmallVec::<[(u32, Chain); 4]>::new(), 0);
        instruction.inputs(|&mut Register(input)| {
            self.unread[input as usize] -= 1;
            finished_with += usize::from(self.unread[input as usize] == 0);
            needed.extend(self.waiting.remove(&input).map(|chain| (input, chain)));
        });
        let can_hand_on = |input: u32| self.reads[input as usize] == 1 && Some(self.widths[input as usize]) == width;
        needed.sort_by_key(|&(input, _)| (can_hand_on(input), input));
        let handed_on = needed.last().is_some_and(|&(input, _)| can_hand_on(input)).then(|| needed.pop()).flatten();
        let follows_another = handed_on.is_none() && !needed.is_empty();
        needed.into_iter().for_each(|(_, chain)| self.release(chain));

        let mut chain = handed_on.map_or_else(Chain::default, |(input, mut chain)| {
            chain.instructions.last_mut().into_iter().for_each(|last| last.outputs().fill(Register::HANDED_ON));
            instruction.inputs(|read| *read = if read.0 == input { Register::HANDED_ON } else { *read });
            finished_with -= 1;
            chain
        });
        chain.held += finished_with;
        let result = instruction.outputs().first().map(|out| out.0);
        chain.instructions.push(instruction);
        match result.filter(|&out| Some(self.widths[out as usize]) == width && chain.held <= MOST_HELD) {
            // One that must be stored anyway does better to start from the value that has just been worked out.
            Some(out) if !follows_another || self.reads[out as usize] == 1 => drop(self.waiting.insert(out, chain)),
            _ => self.release(chain),
        }
    }
}
