//! Arithmetic that is no part of a sequence: changes of width, and the operations that have no vector form.

use fearless_simd::{i16x32, i32x16, i64x8, prelude::*};

use super::registers::{Registers, Vector};
use super::{Operation, Register, Width};

#[inline(never)]
pub(super) fn lane_by_lane<S: Simd>(
    registers: Registers<S>,
    operation: Operation,
    width: Width,
    [out, a, b]: [Register; 3],
) {
    let mut lanes = registers.read(width, a);
    for (a, b) in lanes.iter_mut().zip(registers.read(width, b)) {
        *a = operation.apply(*a, b);
    }
    registers.write(width, out, &lanes);
}

/// Expands `$body` with `$Narrow` as the vector of a width and `$Wide` as that of the next width up.
macro_rules! by_neighbours {
    ($width:expr, $registers:ident, $narrow:ident, $wide:ident => $body:expr) => {
        match $width {
            Width::I8 => unreachable!("8-bit lanes change width in a sequence"),
            Width::I16 => by_neighbours!(i16x32, i32x16; $registers, $narrow, $wide => $body),
            Width::I32 | Width::I64 => by_neighbours!(i32x16, i64x8; $registers, $narrow, $wide => $body),
        }
    };
    ($small:ident, $large:ident; $registers:ident, $narrow:ident, $wide:ident => $body:expr) => {{
        type Narrow<S> = $small<S>;
        type Wide<S> = $large<S>;
        let pairs = $registers.of::<Wide<S>>($wide).as_chunks::<2>().0;
        let singles = $registers.of::<Narrow<S>>($narrow);
        for chunk in 0..<Narrow<S> as Vector<S>>::CHUNKS {
            let ($narrow, $wide) = (&singles[chunk], &pairs[chunk]);
            $body
        }
    }};
}

#[inline(always)]
pub(super) fn widen<S: Simd>(registers: Registers<S>, from: Width, out: Register, a: Register) {
    by_neighbours!(from, registers, a, out => {
        let (low, high) = Narrow::load(registers.simd, a).widen();
        low.store(&out[0]);
        high.store(&out[1]);
    })
}

#[inline(always)]
pub(super) fn narrow<S: Simd>(registers: Registers<S>, to: Width, out: Register, a: Register) {
    by_neighbours!(to, registers, out, a => {
        Wide::load(registers.simd, &a[0]).narrow(Wide::load(registers.simd, &a[1])).store(out)
    })
}
