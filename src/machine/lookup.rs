//! Any function of a few small numbers, as a table read by byte shuffles.

use fearless_simd::{i8x64, prelude::*, u8x16, u8x64, u16x32};

use super::Register;
use super::registers::{PAGE, Registers, Vector};

#[derive(Clone, Debug)]
struct Input {
    register: Register,
    low: i8,
    size: u8,
}

#[derive(Clone, Debug)]
pub struct Table {
    first: Input,
    others: Vec<Input>,
    rows: Vec<[u8; 16]>,
}

impl Table {
    pub const MOST_ENTRIES: usize = 128;

    /// `inputs` are `(register, lowest value, number of values)`, and the last varies fastest in `entries`.
    /// There is at least one.
    pub fn new(inputs: &[(Register, i8, u8)], entries: &[i8]) -> Table {
        let mut others: Vec<_> = inputs.iter().map(|&(register, low, size)| Input { register, low, size }).collect();
        let row = |entries: &[i8]| std::array::from_fn(|place| entries.get(place).map_or(0, |&entry| entry as u8));
        Table { first: others.remove(0), others, rows: entries.chunks(16).map(row).collect() }
    }

    pub(super) fn inputs(&mut self) -> impl Iterator<Item = &mut Register> {
        std::iter::once(&mut self.first).chain(&mut self.others).map(|input| &mut input.register)
    }
}

/// Chunks looked up in one pass down the table.
const GROUP: usize = 2;

/// An input's place among its values. Rubbish is held in range, or it would spill into the next lane.
#[inline(always)]
fn places<S: Simd>(registers: Registers<S>, input: &Input, start: usize) -> [u8x64<S>; GROUP] {
    let chunks = &registers.of::<i8x64<S>>(input.register)[start..start + GROUP];
    let mut places = [u8x64::splat(registers.simd, 0); GROUP];
    for part in 0..GROUP {
        places[part] = (i8x64::load(registers.simd, &chunks[part]) - input.low).to_bytes().min(input.size - 1);
    }
    places
}

#[inline(always)]
pub(super) fn lookup<S: Simd>(registers: Registers<S>, out: Register, table: &Table) {
    let simd = registers.simd;
    let out = registers.of::<i8x64<S>>(out);
    for start in (0..PAGE).step_by(GROUP) {
        let mut index = places(registers, &table.first, start);
        for input in &table.others {
            let places = places(registers, input, start);
            for part in 0..GROUP {
                // No product reaches 128, so two lanes can share one 16-bit multiplication.
                index[part] = (index[part].bitcast::<u16x32<S>>() * u16::from(input.size)).to_bytes() + places[part];
            }
        }
        let column = [index[0] & 15, index[1] & 15];
        let row = u8x64::block_splat(u8x16::load_array(simd, table.rows[0]));
        let mut found = [row.swizzle_dyn_within_blocks(column[0]), row.swizzle_dyn_within_blocks(column[1])];
        let mut passed = i8x64::splat(simd, -1);
        for &row in &table.rows[1..] {
            let row = u8x64::block_splat(u8x16::load_array(simd, row));
            passed += 16;
            for part in 0..GROUP {
                let reached = passed.simd_lt(index[part].bitcast::<i8x64<S>>());
                found[part] = reached.select(row.swizzle_dyn_within_blocks(column[part]), found[part]);
            }
        }
        for part in 0..GROUP {
            found[part].bitcast::<i8x64<S>>().store(&out[start + part]);
        }
    }
}
