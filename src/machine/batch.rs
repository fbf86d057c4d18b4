//! The loop that plays a program for one batch.

use fearless_simd::prelude::*;

use super::Instruction::{self, *};
use super::dice::Cup;
use super::link::{Linked, Task};
use super::registers::{Registers, Vector, by_width, copy_out, fill};
use super::{
    Column, Fault, LANES, Luck, Register, Sides, Watcher, Width, arithmetic, dice, lists, sequence, with_lanes,
};

pub(super) struct Batch<'a, S> {
    registers: Registers<'a, S>,
    cup: Cup<'a>,
    /// Lanes whose faults count: those before the first that has failed.
    runs: usize,
    watcher: Option<&'a mut dyn Watcher>,
    fault: Option<Fault>,
    columns: &'a mut [Column],
    /// For each open loop, its iteration and the cup's offset on entering it.
    loops: Vec<(u32, u64)>,
}

/// Makes `body` a function of its own, compiled for the instruction set, so that it has every register to itself.
#[inline(never)]
fn apart<S: Simd>(simd: S, body: impl FnOnce()) {
    simd.vectorize(body)
}

macro_rules! kernel {
    ($registers:ident, $body:expr) => {
        apart(
            $registers.simd,
            #[inline(always)]
            move || $body,
        )
    };
    ($registers:ident, $width:expr, $($kernel:ident)::+($($argument:expr),*)) => {
        match $width {
            Width::I8 => kernel!($registers, $($kernel)::+::<S, fearless_simd::i8x64<S>>($($argument),*)),
            Width::I16 => kernel!($registers, $($kernel)::+::<S, fearless_simd::i16x32<S>>($($argument),*)),
            Width::I32 => kernel!($registers, $($kernel)::+::<S, fearless_simd::i32x16<S>>($($argument),*)),
            Width::I64 => kernel!($registers, $($kernel)::+::<S, fearless_simd::i64x8<S>>($($argument),*)),
        }
    };
}

impl<'a, S: Simd> Batch<'a, S> {
    pub fn new(
        registers: Registers<'a, S>,
        luck: &'a Luck,
        runs: usize,
        watcher: Option<&'a mut dyn Watcher>,
        columns: &'a mut [Column],
    ) -> Self {
        Batch {
            registers,
            cup: Cup { luck, offset: 0, count: 0 },
            runs,
            watcher,
            fault: None,
            columns,
            loops: Vec::new(),
        }
    }

    /// Plays to the end, and counts each task in `times`.
    #[inline(always)]
    pub fn play(mut self, program: &Linked, times: &mut [u64]) -> Option<Fault> {
        let mut next = 0;
        while let Some(task) = program.tasks.get(next).filter(|_| self.runs > 0) {
            times[next] += 1;
            next += 1;
            let (registers, cup) = (self.registers, self.cup);
            match task {
                Task::Sequence(width, steps) => kernel!(registers, width, sequence::play(registers, cup, steps)),
                Task::Single(instruction) => {
                    if let Some(to) = self.play_single(instruction) {
                        next = program.landings[to as usize] as usize;
                    }
                }
            }
        }
        self.fault
    }

    /// Gives the instruction to jump to, if any.
    #[inline(always)]
    fn play_single(&mut self, instruction: &Instruction) -> Option<u32> {
        let (registers, cup) = (self.registers, self.cup);
        match *instruction {
            Binary { operation, width, out, a, b } => {
                arithmetic::lane_by_lane(registers, operation, width, [out, a, b])
            }
            Widen { from, out, a } => kernel!(registers, arithmetic::widen(registers, from, out, a)),
            Narrow { to, out, a } => kernel!(registers, arithmetic::narrow(registers, to, out, a)),
            Least { width, out, ref items } => kernel!(registers, width, lists::least(registers, out, items)),
            Gather { width, out, index, ref items } => {
                kernel!(registers, width, lists::gather(registers, out, index, items))
            }
            SumWhere(ref totals) => kernel!(registers, totals.width, lists::sum_where(registers, totals)),
            Die { out, key, sides: Sides::Varying(width, sides) } => {
                dice::roll_large(registers, cup, key, width, [out, sides])
            }
            Successes { out, key, stride, sides, most, count, target } => {
                kernel!(registers, dice::successes(registers, cup, (key, stride), [sides, most], [out, count, target]))
            }
            Switched { out } => by_width!(Width::I8, fill(registers, out, cup.luck.is_switched.into())),
            Iteration { width, out, depth } => {
                by_width!(width, fill(registers, out, self.loops[usize::from(depth)].0.into()))
            }
            Emit { column, width, value } => {
                let column = &mut self.columns[column as usize + usize::from(cup.count)];
                kernel!(registers, width, emit(registers, value, column))
            }
            Check { fault, failing } if registers.any(failing) => self.fail(failing, fault),
            Check { .. } => {}
            Watch { event, live, ref values } => self.watch(event, live, values),
            SkipUnless { live, to } => return (!registers.any(live)).then_some(to),
            EnterLoop => self.loops.push((0, cup.offset)),
            ExitUnless { live, bound, fault, to } => return self.leaves_loop(live, bound, fault).then_some(to),
            Again { stride, to } => {
                self.loops.last_mut().into_iter().for_each(|(iteration, _)| *iteration += 1);
                self.cup.offset = cup.offset.wrapping_add(stride);
                self.cup.count = self.outermost_count();
                return Some(to);
            }
            _ => unreachable!("{instruction:?} is part of a sequence"),
        }
        None
    }

    /// Play goes on after a fault, because an earlier lane may fail later.
    #[inline(never)]
    fn fail(&mut self, failing: Register, id: u32) {
        if self.cup.luck.is_switched {
            return;
        }
        if let Some(lane) = self.registers.read(Width::I8, failing)[..self.runs].iter().position(|&flag| flag != 0) {
            self.fault = Some(Fault { lane, id });
            self.runs = lane;
        }
    }

    #[inline(never)]
    fn watch(&mut self, event: u32, live: Register, values: &[(Width, Register)]) {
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
    fn leaves_loop(&mut self, live: Register, bound: u32, fault: Option<u32>) -> bool {
        let (iteration, entered_at) = self.loops[self.loops.len() - 1];
        if let Some(fault) = fault.filter(|_| iteration == bound) {
            self.fail(live, fault);
        }
        let leaves = iteration == bound || !self.registers.any(live);
        if leaves {
            self.loops.pop();
            self.cup.offset = entered_at;
            self.cup.count = self.outermost_count();
        }
        leaves
    }

    /// A loop that goes round more often than this can count neither emits nor has marks.
    #[inline(always)]
    fn outermost_count(&self) -> u16 {
        self.loops.first().map_or(0, |outermost| outermost.0 as u16)
    }
}

#[inline(always)]
fn emit<S: Simd, V: Vector<S>>(registers: Registers<S>, value: Register, column: &mut Column) {
    with_lanes!(column, lanes => copy_out::<S, V, _>(registers, value, lanes))
}
