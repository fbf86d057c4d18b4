//! Any function of a few small numbers, as a table read by byte shuffles.

use std::sync::Arc;

use fearless_simd::{i8x64, prelude::*, u8x16, u8x64, u16x32};

use super::Register;
use super::registers::{Registers, Vector};

#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    pub register: Register,
    low: u8,
    /// Its number of values, less one.
    last: u8,
    stride: u8,
}

impl Input {
    /// What it adds to the place in the table. Rubbish is held in range, as the entry may not depend on it. No
    /// product reaches 128, so two lanes can share one 16-bit multiplication.
    #[inline(always)]
    fn places<S: Simd>(self, values: u8x64<S>) -> u8x64<S> {
        ((values - self.low).min(self.last).bitcast::<u16x32<S>>() * u16::from(self.stride)).to_bytes()
    }
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct LookupTable {
    entries: [u8; LookupTable::MOST_ENTRIES],
    length: usize,
    pub(super) inputs: Vec<Input>,
    /// One set of entries after another, if there are several to choose from.
    versions: Option<Arc<[i8]>>,
}

impl LookupTable {
    pub const MOST_ENTRIES: usize = 128;

    /// `inputs` are `(register, lowest value, number of values)`, and the last varies fastest in `entries`.
    /// There is at least one. More versions of the entries may follow the first.
    pub fn new(inputs: &[(Register, i8, u8)], entries: &[i8]) -> LookupTable {
        let length: usize = inputs.iter().map(|&(.., size)| usize::from(size)).product();
        let mut stride = length as u8;
        let scaled = |&(register, low, size): &(Register, i8, u8)| {
            stride /= size;
            Input { register, low: low as u8, last: size - 1, stride }
        };
        LookupTable {
            entries: LookupTable::padded(&entries[..length]),
            length,
            inputs: inputs.iter().map(scaled).collect(),
            versions: (entries.len() > length).then(|| entries.into()),
        }
    }

    fn padded(entries: &[i8]) -> [u8; LookupTable::MOST_ENTRIES] {
        std::array::from_fn(|place| entries.get(place).map_or(0, |&entry| entry as u8))
    }

    /// Takes another version of its entries, if it has more than one.
    pub fn turn_to(&mut self, version: usize) {
        if let Some(versions) = &self.versions {
            self.entries = LookupTable::padded(&versions[version * self.length..][..self.length]);
        }
    }

    pub(super) fn registers(&mut self) -> impl Iterator<Item = &mut Register> {
        self.inputs.iter_mut().map(|input| &mut input.register)
    }

    /// Replaces the values of the input at `place` with the table's entries.
    #[inline(always)]
    pub(super) fn look_up<S: Simd, const N: usize>(
        &self,
        registers: Registers<S>,
        pass: usize,
        place: usize,
        values: &mut [u8x64<S>; N],
    ) {
        if let [only] = self.inputs[..] {
            for value in values.iter_mut() {
                *value -= only.low;
            }
        } else {
            for value in values.iter_mut() {
                *value = self.inputs[place].places(*value);
            }
            for other in (0..self.inputs.len()).filter(|&other| other != place) {
                let input = self.inputs[other];
                let others = registers.part::<N>(input.register, pass);
                for part in 0..N {
                    values[part] += input.places(i8x64::load(registers.simd, &others[part]).to_bytes());
                }
            }
        }
        self.read(registers.simd, values);
    }

    #[inline(always)]
    fn read<S: Simd, const N: usize>(&self, simd: S, places: &mut [u8x64<S>; N]) {
        if const { S::u8s::LEN == 64 } {
            let halves = self.entries.as_chunks().0;
            let (front, back) = (u8x64::load_array(simd, halves[0]), u8x64::load_array(simd, halves[1]));
            for place in places {
                *place = front.concat_swizzle_dyn(back, *place);
            }
            return;
        }
        // Narrower processors shuffle 16 entries at a time.
        let rows = &self.entries.as_chunks::<16>().0[..self.length.div_ceil(16)];
        for place in places {
            let column = *place & 15;
            let mut found = u8x64::block_splat(u8x16::load_array(simd, rows[0])).swizzle_dyn_within_blocks(column);
            let mut beyond = place.bitcast::<i8x64<S>>();
            for &row in &rows[1..] {
                beyond -= 16;
                let entries = u8x64::block_splat(u8x16::load_array(simd, row)).swizzle_dyn_within_blocks(column);
                found = beyond.simd_lt(0).select(found, entries);
            }
            *place = found;
        }
    }
}
