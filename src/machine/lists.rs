//! Instructions on a list of registers.

use fearless_simd::prelude::*;

use super::registers::{Registers, Vector};
use super::{KeyedTotals, Register, Relation};

#[inline(always)]
pub(super) fn least<S: Simd, V: Vector<S>>(registers: Registers<S>, out: Register, items: &[(Register, Register)]) {
    const N: usize = 2;
    let simd = registers.simd;
    let (zero, one, worst) = (V::all(simd, 0), V::all(simd, 1), V::all(simd, V::WIDTH.largest()));
    for pass in 0..V::CHUNKS / N {
        let (mut best, mut found, mut place) = ([worst; N], [V::all(simd, -1); N], zero);
        for &(flag, key) in items {
            let (flag, key) = (registers.part::<N>(flag, pass), registers.part::<N>(key, pass));
            for part in 0..N {
                let key = V::load(simd, &flag[part]).simd_eq(zero).select(worst, V::load(simd, &key[part]));
                found[part] = key.simd_lt(best[part]).select(place, found[part]);
                best[part] = best[part].min(key);
            }
            place += one;
        }
        registers.store(out, pass, found);
    }
}

/// Where all lanes want one item, as they do under a fixed schedule, that is a copy.
#[inline(always)]
pub(super) fn gather<S: Simd, V: Vector<S>>(
    registers: Registers<S>,
    out: Register,
    index: Register,
    items: &[Register],
) {
    const N: usize = 2;
    let (simd, indexes) = (registers.simd, registers.of::<V>(index));
    let first = V::whole(V::load(simd, &indexes[0]).as_slice()[0]);
    let mut differences = V::all(simd, 0);
    for chunk in indexes {
        differences |= V::load(simd, chunk) ^ V::all(simd, first);
    }
    let only = items.get(first as usize).filter(|_| differences.simd_eq(V::all(simd, 0)).all_true());
    if let Some(&only) = only {
        for pass in 0..V::CHUNKS / N {
            registers.store::<V, N>(out, pass, registers.load(only, pass));
        }
        return;
    }
    // Among each four items the two low bits choose, so only the rest of the index is compared.
    let (zero, last) = (V::all(simd, 0), items.len() - 1);
    for pass in 0..V::CHUNKS / N {
        let (index, mut found): ([V; N], [V; N]) = (registers.load(index, pass), [zero; N]);
        for four in 0..items.len().div_ceil(4) {
            let item = |place: usize| registers.part::<N>(items[(4 * four + place).min(last)], pass);
            let (items, first) = ([item(0), item(1), item(2), item(3)], V::all(simd, 4 * four as i64));
            for part in 0..N {
                let is_even = (index[part] & V::all(simd, 1)).simd_eq(zero);
                let is_low = (index[part] & V::all(simd, 2)).simd_eq(zero);
                let low = is_even.select(V::load(simd, &items[0][part]), V::load(simd, &items[1][part]));
                let high = is_even.select(V::load(simd, &items[2][part]), V::load(simd, &items[3][part]));
                found[part] = index[part].simd_ge(first).select(is_low.select(low, high), found[part]);
            }
        }
        registers.store(out, pass, found);
    }
}

/// Each pass down the list serves as many keys as leave their totals in the processor's own registers.
#[inline(always)]
pub(super) fn sum_where<S: Simd, V: Vector<S>>(registers: Registers<S>, wanted: &KeyedTotals) {
    macro_rules! passes {
        ($keys:literal, $chunks:literal) => {
            match wanted.test {
                Relation::Equal => totals::<S, V, $keys, $chunks, true>(registers, wanted),
                Relation::Less => totals::<S, V, $keys, $chunks, false>(registers, wanted),
                Relation::Unequal | Relation::AtMost => unreachable!("no total is taken by {:?}", wanted.test),
            }
        };
    }
    match wanted.keys.len() {
        1 => passes!(1, 4),
        5.. if const { S::u8s::LEN == 64 } => passes!(8, 1),
        _ => passes!(4, 1),
    }
}

#[inline(always)]
fn totals<S: Simd, V: Vector<S>, const KEYS: usize, const N: usize, const IS_EQUAL: bool>(
    registers: Registers<S>,
    KeyedTotals { outs, keys, items, .. }: &KeyedTotals,
) {
    let zero = V::all(registers.simd, 0);
    // An `out` may be an input, so nothing is stored until every key has been served.
    let mut found = [[zero; N]; KeyedTotals::MOST_KEYS];
    for pass in 0..V::CHUNKS / N {
        for group in 0..keys.len().div_ceil(KEYS) {
            let (mut wanted, mut totals) = ([[zero; N]; KEYS], [[zero; N]; KEYS]);
            for place in 0..KEYS {
                wanted[place] = registers.load(keys[(group * KEYS + place).min(keys.len() - 1)], pass);
            }
            for &(key, amount) in items {
                let (key, amount): ([V; N], [V; N]) = (registers.load(key, pass), registers.load(amount, pass));
                for place in 0..KEYS {
                    for part in 0..N {
                        let (wanted, total) = (wanted[place][part], &mut totals[place][part]);
                        let holds = if IS_EQUAL { key[part].simd_eq(wanted) } else { key[part].simd_lt(wanted) };
                        *total = holds.select(total.saturating_add(amount[part]), *total);
                    }
                }
            }
            found.as_chunks_mut::<KEYS>().0[group] = totals;
        }
        for place in 0..outs.len() {
            registers.store(outs[place], pass, found[place]);
        }
    }
}
