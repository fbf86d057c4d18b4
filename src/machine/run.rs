//! A machine, set up for one program.

use std::cell::Cell;

use fearless_simd::{dispatch, prelude::*};

use super::batch::Batch;
use super::link::{Linked, link};
use super::registers::{self, Chunk, Registers, by_width, fill};
use super::{Code, Column, LANES, Luck, Processor, Width};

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
    program: Linked<'a>,
    processor: Processor,
    chunks: Vec<Cell<Chunk>>,
    columns: Vec<Column>,
    /// How often each task has been played.
    times: Vec<u64>,
}

#[inline(always)]
fn fill_constants<S: Simd>(registers: Registers<S>, code: &Code) {
    for &(width, register, value) in &code.constants {
        by_width!(width, fill(registers, register, value));
    }
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Code, processor: Processor) -> Machine<'a> {
        let (program, chunks) = (link(code), registers::allocate(code.pages));
        dispatch!(processor.level, simd => fill_constants(Registers { simd, chunks: &chunks }, code));
        let columns = code.columns.iter().map(|&shape| Column::new(shape)).collect();
        Machine { times: vec![0; program.tasks.len()], program, processor, chunks, columns }
    }

    /// Plays the first `runs` lanes of a batch.
    pub fn play(&mut self, luck: &Luck, runs: usize, watcher: Option<&mut dyn Watcher>) -> Result<(), Fault> {
        let Machine { program, processor, chunks, columns, times } = self;
        let fault = dispatch!(processor.level, simd => {
            let (registers, watcher) = (Registers { simd, chunks }, watcher.map(|watcher| watcher as _));
            Batch::new(registers, luck, runs, watcher, columns).play(program, times)
        });
        if runs < LANES {
            columns.iter_mut().for_each(|column| column.clear_from(runs));
        }
        fault.map_or(Ok(()), Err)
    }

    /// How often each instruction has been played, over all batches so far.
    pub fn times_played(&self) -> impl Iterator<Item = u64> {
        self.program.spans.iter().zip(&self.times).flat_map(|(span, &times)| span.clone().map(move |_| times))
    }

    /// The outputs of the last batch.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }
}
