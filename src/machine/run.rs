//! The loop that plays a program.

use std::cell::Cell;

use fearless_simd::{dispatch, prelude::*};

use super::link::{Kernel, link};
use super::registers::{self, Chunk, Registers, by_width, fill};
use super::{Code, Column, Instruction, LANES, Luck, Processor, Register, Width};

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
    program: Box<dyn Play + 'a>,
    columns: Vec<Column>,
    /// How many instructions the program has.
    length: usize,
}

trait Play {
    fn play<'b>(
        &self,
        luck: &'b Luck,
        runs: usize,
        watcher: Option<&'b mut dyn Watcher>,
        columns: &'b mut [Column],
        times: Option<&mut [u64]>,
    ) -> Option<Fault>;
}

/// A program with each instruction tied to its kernel for one instruction set.
struct Linked<'a, S: Simd> {
    simd: S,
    instructions: &'a [Instruction],
    kernels: Vec<Kernel<S>>,
    chunks: Vec<Cell<Chunk>>,
}

impl<'a, S: Simd> Linked<'a, S> {
    fn new(simd: S, code: &'a Code) -> Self {
        let chunks = registers::allocate(code.pages);
        for &(width, register, value) in &code.constants {
            by_width!(width, fill(Registers { simd, chunks: &chunks }, register, value));
        }
        Linked { simd, instructions: &code.instructions, kernels: code.instructions.iter().map(link).collect(), chunks }
    }

    /// Plays to the end, showing `see` the place of each instruction.
    #[inline(always)]
    fn go(&self, batch: &mut Batch<S>, mut see: impl FnMut(usize)) {
        while let (Some(kernel), Some(instruction)) = (self.kernels.get(batch.next), self.instructions.get(batch.next))
        {
            see(batch.next);
            batch.next += 1;
            kernel(instruction, batch);
        }
    }
}

impl<S: Simd> Play for Linked<'_, S> {
    fn play<'b>(
        &self,
        luck: &'b Luck,
        runs: usize,
        watcher: Option<&'b mut dyn Watcher>,
        columns: &'b mut [Column],
        times: Option<&mut [u64]>,
    ) -> Option<Fault> {
        let (registers, watcher) =
            (Registers { simd: self.simd, chunks: &self.chunks }, watcher.map(|watcher| watcher as _));
        let mut batch =
            Batch { registers, luck, runs, watcher, fault: None, columns, next: 0, loops: Vec::new(), offset: 0 };
        match times {
            None => self.go(&mut batch, |_| {}),
            Some(times) => self.go(&mut batch, |place| times[place] += 1),
        }
        batch.fault
    }
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Code, processor: Processor) -> Machine<'a> {
        let program = dispatch!(processor.level, simd => Box::new(Linked::new(simd, code)) as Box<dyn Play>);
        let columns = code.columns.iter().map(|&shape| Column::new(shape)).collect();
        Machine { program, columns, length: code.instructions.len() }
    }

    /// Plays the first `runs` lanes of a batch.
    pub fn play(&mut self, luck: &Luck, runs: usize, watcher: Option<&mut dyn Watcher>) -> Result<(), Fault> {
        let fault = self.program.play(luck, runs, watcher.map(|watcher| watcher as _), &mut self.columns, None);
        if runs < LANES {
            self.columns.iter_mut().for_each(|column| column.clear_from(runs));
        }
        fault.map_or(Ok(()), Err)
    }

    /// Plays a whole batch, and gives the number of times that each instruction was played.
    pub fn profile(&mut self, luck: &Luck) -> Vec<u64> {
        let mut times = vec![0; self.length];
        self.program.play(luck, LANES, None, &mut self.columns, Some(&mut times));
        times
    }

    /// The outputs of the last batch.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }
}

/// A batch being played.
pub(super) struct Batch<'a, S> {
    pub registers: Registers<'a, S>,
    pub luck: &'a Luck,
    /// Lanes whose faults count: those before the first that has failed.
    runs: usize,
    watcher: Option<&'a mut dyn Watcher>,
    fault: Option<Fault>,
    pub columns: &'a mut [Column],
    /// The instruction to play next.
    pub next: usize,
    /// For each open loop, its iteration and the `offset` on entering it.
    pub loops: Vec<(u32, u64)>,
    /// What the open loops add to the key of every die.
    pub offset: u64,
}

impl<S: Simd> Batch<'_, S> {
    /// Play goes on after a fault, because an earlier lane may fail later.
    #[inline(never)]
    pub fn fail(&mut self, failing: Register, id: u32) {
        if let Some(lane) = self.registers.read(Width::I8, failing)[..self.runs].iter().position(|&flag| flag != 0) {
            self.fault = Some(Fault { lane, id });
            self.runs = lane;
        }
    }

    #[inline(never)]
    pub fn watch(&mut self, event: u32, live: Register, values: &[(Width, Register)]) {
        let (Some(watcher), registers) = (&mut self.watcher, self.registers) else { return };
        let lane = watcher.lane();
        if lane >= self.runs || registers.read(Width::I8, live)[lane] == 0 {
            return;
        }
        let seen: Vec<i64> = values.iter().map(|&(width, value)| registers.read(width, value)[lane]).collect();
        if let (Some(forced), Some(&(width, first))) = (watcher.see(event, &seen), values.first()) {
            registers.write(width, first, &[forced; LANES]);
        }
    }

    #[inline(always)]
    pub fn exit_unless(&mut self, live: Register, bound: u32, fault: Option<u32>, to: u32) {
        let (iteration, entered_at) = self.loops[self.loops.len() - 1];
        if let Some(fault) = fault.filter(|_| iteration == bound) {
            self.fail(live, fault);
        }
        if self.runs == 0 {
            self.next = usize::MAX;
        } else if iteration == bound || !self.registers.any(live) {
            self.loops.pop();
            (self.next, self.offset) = (to as usize, entered_at);
        }
    }

    pub fn go_round(&mut self, stride: u64, to: u32) {
        self.loops.last_mut().into_iter().for_each(|(iteration, _)| *iteration += 1);
        (self.next, self.offset) = (to as usize, self.offset.wrapping_add(stride));
    }
}
