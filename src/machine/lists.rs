//! Instructions on a list of registers.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::arithmetic::by_comparison;
use super::registers::{Chunk, PAGE, Registers, Vector};
use super::{Comparison, Register};

/// Chunks worked on in one pass down a list: as many as leave the running totals in the processor's registers.
const GROUP: usize = 2;

#[inline(always)]
fn group<'a, S: Simd>(registers: Registers<'a, S>, register: Register, group: usize) -> &'a [Cell<Chunk>; GROUP] {
    &registers.chunks.as_chunks().0[register.0 as usize * (PAGE / GROUP) + group]
}

#[inline(always)]
fn load<S: Simd, V: Vector<S>>(registers: Registers<S>, register: Register, index: usize) -> [V; GROUP] {
    let [first, second] = group(registers, register, index);
    [V::load(registers.simd, first), V::load(registers.simd, second)]
}

#[inline(always)]
fn store<S: Simd, V: Vector<S>>(registers: Registers<S>, register: Register, index: usize, values: [V; GROUP]) {
    let [first, second] = group(registers, register, index);
    values[0].store(first);
    values[1].store(second);
}

#[inline(always)]
pub(super) fn sum<S: Simd, V: Vector<S>>(registers: Registers<S>, out: Register, items: &[Register]) {
    for index in 0..V::CHUNKS / GROUP {
        let mut total = [V::all(registers.simd, 0); GROUP];
        for &item in items {
            let item = load::<S, V>(registers, item, index);
            total = [total[0] + item[0], total[1] + item[1]];
        }
        store(registers, out, index, total);
    }
}

#[inline(always)]
pub(super) fn least<S: Simd, V: Vector<S>>(registers: Registers<S>, out: Register, items: &[(Register, Register)]) {
    let [zero, one, none, worst] = [0, 1, -1, V::WIDTH.largest()];
    let (zero, one, worst) = (V::all(registers.simd, zero), V::all(registers.simd, one), V::all(registers.simd, worst));
    for index in 0..V::CHUNKS / GROUP {
        let (mut best, mut found, mut place) = ([worst; GROUP], [V::all(registers.simd, none); GROUP], zero);
        for &(flag, key) in items {
            let (flag, key) = (load::<S, V>(registers, flag, index), load::<S, V>(registers, key, index));
            for part in 0..GROUP {
                let key = flag[part].simd_eq(zero).select(worst, key[part]);
                found[part] = key.simd_lt(best[part]).select(place, found[part]);
                best[part] = best[part].min(key);
            }
            place += one;
        }
        store(registers, out, index, found);
    }
}

#[inline(always)]
pub(super) fn sum_where<S: Simd, V: Vector<S>>(
    registers: Registers<S>,
    test: Comparison,
    [out, key]: [Register; 2],
    items: &[(Register, Register)],
) {
    let zero = V::all(registers.simd, 0);
    by_comparison!(test, choose => for index in 0..V::CHUNKS / GROUP {
        let (wanted, mut total) = (load::<S, V>(registers, key, index), [zero; GROUP]);
        for &(key, amount) in items {
            let (key, amount) = (load::<S, V>(registers, key, index), load::<S, V>(registers, amount, index));
            for part in 0..GROUP {
                total[part] += choose!(key[part], wanted[part], amount[part], zero);
            }
        }
        store(registers, out, index, total);
    })
}
