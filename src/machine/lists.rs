//! Instructions on a list of registers.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::arithmetic::choose;
use super::registers::{Chunk, PAGE, Registers, Vector};
use super::{Comparison, Register};

/// `N` chunks of a register. A pass down a list works on as many as leave its running totals in the processor's registers.
#[inline(always)]
fn group<'a, S: Simd, const N: usize>(
    registers: Registers<'a, S>,
    register: Register,
    pass: usize,
) -> &'a [Cell<Chunk>; N] {
    &registers.chunks.as_chunks().0[register.0 as usize * (PAGE / N) + pass]
}

#[inline(always)]
fn store<S: Simd, V: Vector<S>, const N: usize>(registers: Registers<S>, out: Register, pass: usize, values: [V; N]) {
    let out = group::<S, N>(registers, out, pass);
    for part in 0..N {
        values[part].store(&out[part]);
    }
}

#[inline(always)]
pub(super) fn sum<S: Simd, V: Vector<S>>(registers: Registers<S>, out: Register, items: &[Register]) {
    const N: usize = 4;
    for pass in 0..V::CHUNKS / N {
        let mut total = [V::all(registers.simd, 0); N];
        for &item in items {
            let item = group::<S, N>(registers, item, pass);
            for part in 0..N {
                total[part] += V::load(registers.simd, &item[part]);
            }
        }
        store(registers, out, pass, total);
    }
}

#[inline(always)]
pub(super) fn least<S: Simd, V: Vector<S>>(registers: Registers<S>, out: Register, items: &[(Register, Register)]) {
    const N: usize = 2;
    let simd = registers.simd;
    let (zero, one, worst) = (V::all(simd, 0), V::all(simd, 1), V::all(simd, V::WIDTH.largest()));
    for pass in 0..V::CHUNKS / N {
        let (mut best, mut found, mut place) = ([worst; N], [V::all(simd, -1); N], zero);
        for &(flag, key) in items {
            let (flag, key) = (group::<S, N>(registers, flag, pass), group::<S, N>(registers, key, pass));
            for part in 0..N {
                let key = V::load(simd, &flag[part]).simd_eq(zero).select(worst, V::load(simd, &key[part]));
                found[part] = key.simd_lt(best[part]).select(place, found[part]);
                best[part] = best[part].min(key);
            }
            place += one;
        }
        store(registers, out, pass, found);
    }
}

#[inline(always)]
pub(super) fn sum_where<S: Simd, V: Vector<S>>(
    registers: Registers<S>,
    test: Comparison,
    [out, key]: [Register; 2],
    items: &[(Register, Register)],
) {
    const N: usize = 4;
    let (simd, zero) = (registers.simd, V::all(registers.simd, 0));
    for pass in 0..V::CHUNKS / N {
        let (wanted, mut total) = (group::<S, N>(registers, key, pass), [zero; N]);
        for &(key, amount) in items {
            let (key, amount) = (group::<S, N>(registers, key, pass), group::<S, N>(registers, amount, pass));
            for part in 0..N {
                let (key, wanted) = (V::load(simd, &key[part]), V::load(simd, &wanted[part]));
                total[part] += choose(test, [key, wanted, V::load(simd, &amount[part]), zero]);
            }
        }
        store(registers, out, pass, total);
    }
}
