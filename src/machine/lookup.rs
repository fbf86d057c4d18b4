//! Any function of a few small numbers, as a table read by byte shuffles.

use fearless_simd::{i8x64, prelude::*, u8x16, u8x64, u16x32};

use super::Register;

/// How an input's value counts towards a place in the table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub low: i8,
    /// Its number of values, less one.
    last: u8,
    pub stride: u8,
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Table {
    entries: [u8; Table::MOST_ENTRIES],
    length: usize,
    pub(super) inputs: Vec<(Register, Scale)>,
}

impl Table {
    pub const MOST_ENTRIES: usize = 128;

    /// `inputs` are `(register, lowest value, number of values)`, and the last varies fastest in `entries`.
    /// There is at least one, and each has two values or more.
    pub fn new(inputs: &[(Register, i8, u8)], entries: &[i8]) -> Table {
        let mut stride = entries.len() as u8;
        let scaled = |&(register, low, size): &(Register, i8, u8)| {
            stride /= size;
            (register, Scale { low, last: size - 1, stride })
        };
        Table {
            entries: std::array::from_fn(|place| entries.get(place).map_or(0, |&entry| entry as u8)),
            length: entries.len(),
            inputs: inputs.iter().map(scaled).collect(),
        }
    }

    pub(super) fn registers(&mut self) -> impl Iterator<Item = &mut Register> {
        self.inputs.iter_mut().map(|(register, _)| register)
    }

    /// Replaces each place with its entry.
    #[inline(always)]
    pub(super) fn look_up<S: Simd, const N: usize>(&self, simd: S, places: &mut [u8x64<S>; N]) {
        if const { S::u8s::LEN == 64 } {
            let halves = self.entries.as_chunks().0;
            let (front, back) = (u8x64::load_array(simd, halves[0]), u8x64::load_array(simd, halves[1]));
            for place in places {
                *place = front.concat_swizzle_dyn(back, *place);
            }
            return;
        }
        // Narrower processors shuffle 16 entries at a time.
        let rows = self.entries.as_chunks::<16>().0;
        let first = u8x64::block_splat(u8x16::load_array(simd, rows[0]));
        let asked = *places;
        for place in places.iter_mut() {
            *place = first.swizzle_dyn_within_blocks(*place & 15);
        }
        let mut passed = i8x64::splat(simd, 15);
        for &row in &rows[1..self.length.div_ceil(16)] {
            let row = u8x64::block_splat(u8x16::load_array(simd, row));
            for part in 0..N {
                let is_reached = passed.simd_lt(asked[part].bitcast::<i8x64<S>>());
                places[part] = is_reached.select(row.swizzle_dyn_within_blocks(asked[part] & 15), places[part]);
            }
            passed += 16;
        }
    }
}

impl Scale {
    /// No product reaches 128, so two lanes can share one 16-bit multiplication. Rubbish is held in range, or it
    /// would spill into the next lane.
    #[inline(always)]
    pub fn apply<S: Simd>(self, values: u8x64<S>) -> u8x64<S> {
        ((values - self.low as u8).min(self.last).bitcast::<u16x32<S>>() * u16::from(self.stride)).to_bytes()
    }
}
