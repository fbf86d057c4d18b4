//! The loop that plays a program.

use std::cell::Cell;

use fearless_simd::{dispatch, prelude::*};

use super::registers::{self, Chunk, Registers, by_width, copy_out, fill};
use super::{Code, Column, Instruction, LANES, Luck, Processor, Register, Width, arithmetic, dice, lists, lookup};

/// A check that failed, and the first lane in which one did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub lane: usize,
    pub id: u32,
}

/// Follows one lane through a program's `Watch` instructions.
pub trait Watcher {
    fn lane(&self) -> usize;

    /// Called only while the lane is live. A number returned replaces the first value.
    fn see(&mut self, event: u32, values: &[i64]) -> Option<i64>;
}

/// The registers and outputs for one program on one thread.
pub struct Machine<'a> {
    code: &'a Code,
    processor: Processor,
    chunks: Vec<Cell<Chunk>>,
    columns: Vec<Column>,
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Code, processor: Processor) -> Machine<'a> {
        let chunks = registers::allocate(code.pages);
        dispatch!(processor.level, simd => load_constants(Registers { simd, chunks: &chunks }, code));
        Machine { code, processor, chunks, columns: code.columns.iter().map(|&shape| Column::new(shape)).collect() }
    }

    /// Plays the first `runs` lanes of a batch.
    pub fn play(&mut self, luck: &Luck, runs: usize, watcher: Option<&mut dyn Watcher>) -> Result<(), Fault> {
        let mut batch = Batch { luck, runs, watcher: watcher.map(|w| w as _), fault: None, columns: &mut self.columns };
        let (chunks, instructions) = (&self.chunks[..], &self.code.instructions[..]);
        dispatch!(self.processor.level, simd => execute(Registers { simd, chunks }, instructions, &mut batch));
        let fault = batch.fault;
        if runs < LANES {
            self.columns.iter_mut().for_each(|column| column.clear_from(runs));
        }
        fault.map_or(Ok(()), Err)
    }

    /// The outputs of the last batch.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }
}

#[inline(always)]
fn load_constants<S: Simd>(registers: Registers<S>, code: &Code) {
    for &(width, register, value) in &code.constants {
        by_width!(width, fill(registers, register, value));
    }
}

struct Batch<'a> {
    luck: &'a Luck,
    /// Lanes whose faults count: those before the first that has failed.
    runs: usize,
    watcher: Option<&'a mut dyn Watcher>,
    fault: Option<Fault>,
    columns: &'a mut [Column],
}

impl Batch<'_> {
    /// Play goes on after a fault, because an earlier lane may fail later.
    #[inline(never)]
    fn fail<S: Simd>(&mut self, registers: Registers<S>, failing: Register, id: u32) {
        if let Some(lane) = registers.read(Width::I8, failing)[..self.runs].iter().position(|&flag| flag != 0) {
            self.fault = Some(Fault { lane, id });
            self.runs = lane;
        }
    }

    #[inline(never)]
    fn watch<S: Simd>(&mut self, registers: Registers<S>, event: u32, live: Register, values: &[(Width, Register)]) {
        let Some(watcher) = &mut self.watcher else { return };
        let lane = watcher.lane();
        if lane >= self.runs || registers.read(Width::I8, live)[lane] == 0 {
            return;
        }
        let seen: Vec<i64> = values.iter().map(|&(width, value)| registers.read(width, value)[lane]).collect();
        if let (Some(forced), Some(&(width, first))) = (watcher.see(event, &seen), values.first()) {
            registers.write(width, first, &[forced; LANES]);
        }
    }
}

#[inline(always)]
fn execute<S: Simd>(registers: Registers<S>, instructions: &[Instruction], batch: &mut Batch) {
    // For each open loop, its iteration and the dice offset on entering it.
    let mut loops: Vec<(u32, u64)> = Vec::new();
    let (mut next, mut offset) = (0, 0u64);
    while let Some(instruction) = instructions.get(next) {
        next += 1;
        match *instruction {
            Instruction::Copy { width, out, a } => by_width!(width, arithmetic::copy(registers, out, a)),
            Instruction::Binary { operation, width, out, a, b } => {
                by_width!(width, arithmetic::binary(registers, operation, [out, a, b]))
            }
            Instruction::ShiftRight { width, out, a, by } => {
                by_width!(width, arithmetic::shift_right(registers, out, a, by))
            }
            Instruction::Select { test, width, out, a, b, yes, no } => {
                by_width!(width, arithmetic::select(registers, test, [out, a, b, yes, no]))
            }
            Instruction::Widen { from, out, a } => arithmetic::widen(registers, from, out, a),
            Instruction::Narrow { to, out, a } => arithmetic::narrow(registers, to, out, a),
            Instruction::Lookup { out, ref table } => lookup::lookup(registers, out, table),
            Instruction::Sum { width, out, ref items } => by_width!(width, lists::sum(registers, out, items)),
            Instruction::Least { width, out, ref items } => by_width!(width, lists::least(registers, out, items)),
            Instruction::SumWhere { test, width, out, key, ref items } => {
                by_width!(width, lists::sum_where(registers, test, [out, key], items))
            }
            Instruction::Die { out, key, sides } => {
                dice::die(registers, batch.luck, out, key.wrapping_add(offset), sides)
            }
            Instruction::Successes { out, key, stride, sides, most, count, target } => {
                let keys = [key.wrapping_add(offset), stride];
                dice::successes(registers, batch.luck, keys, [sides, most], [out, count, target])
            }
            Instruction::Iteration { width, out, depth } => {
                by_width!(width, fill(registers, out, loops[usize::from(depth)].0.into()))
            }
            Instruction::Check { fault, failing } => {
                if registers.any(failing) {
                    batch.fail(registers, failing, fault);
                }
            }
            Instruction::Emit { column, width, value } => {
                match &mut batch.columns[(column + loops.first().map_or(0, |outermost| outermost.0)) as usize] {
                    Column::Small(lanes) => by_width!(width, copy_out(registers, value, lanes)),
                    Column::Wide(lanes) => by_width!(width, copy_out(registers, value, lanes)),
                }
            }
            Instruction::Watch { event, live, ref values } => batch.watch(registers, event, live, values),
            Instruction::SkipUnless { live, to } => {
                if !registers.any(live) {
                    next = to as usize;
                }
            }
            Instruction::EnterLoop => loops.push((0, offset)),
            Instruction::ExitUnless { live, bound, fault, to } => {
                let (iteration, entered_at) = loops[loops.len() - 1];
                if let Some(fault) = fault.filter(|_| iteration == bound) {
                    batch.fail(registers, live, fault);
                }
                if batch.runs == 0 {
                    return;
                }
                if iteration == bound || !registers.any(live) {
                    loops.pop();
                    (next, offset) = (to as usize, entered_at);
                }
            }
            Instruction::Again { stride, to } => {
                let innermost = loops.len() - 1;
                loops[innermost].0 += 1;
                (next, offset) = (to as usize, offset.wrapping_add(stride));
            }
        }
    }
}
