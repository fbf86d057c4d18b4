//! Instructions on a fixed number of registers.

use fearless_simd::{i8x64, i16x32, i32x16, i64x8, prelude::*};

use super::registers::{Registers, Vector};
use super::{Comparison, Operation, Register, Then, Width};

/// `yes` in the lanes where `test` holds, else `no`.
#[inline(always)]
pub(super) fn choose<S: Simd, V: Vector<S>>(test: Comparison, [a, b, yes, no]: [V; 4]) -> V {
    match test {
        Comparison::Equal => a.simd_eq(b).select(yes, no),
        Comparison::Unequal => a.simd_eq(b).select(no, yes),
        Comparison::Less => a.simd_lt(b).select(yes, no),
        Comparison::AtMost => b.simd_lt(a).select(no, yes),
    }
}

/// Only for the operations that are not [`Operation::is_slow`].
#[inline(always)]
fn apply<S: Simd, V: Vector<S>>(simd: S, operation: Operation, a: V, b: V) -> V {
    match operation {
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::Multiply => a * b,
        Operation::Min => a.min(b),
        Operation::Max => a.max(b),
        Operation::And => a & b,
        Operation::Or => a | b,
        Operation::Compare(test) => choose(test, [a, b, V::all(simd, 1), V::all(simd, 0)]),
        Operation::Divide | Operation::SaturatingMultiply | Operation::CommonDivisor => unreachable!(),
    }
}

/// Sets each chunk of `out` to an expression of the same chunk of the named registers.
macro_rules! each_chunk {
    ($registers:ident, $out:ident, [$($input:ident),*] => $value:expr) => {{
        let out = $registers.of::<V>($out);
        $(let $input = $registers.of::<V>($input);)*
        for chunk in 0..V::CHUNKS {
            $(let $input = V::load($registers.simd, &$input[chunk]);)*
            V::store($value, &out[chunk]);
        }
    }};
}

#[inline(always)]
pub(super) fn copy<S: Simd, V: Vector<S>>(registers: Registers<S>, out: Register, a: Register) {
    each_chunk!(registers, out, [a] => a)
}

#[inline(always)]
pub(super) fn binary<S: Simd, V: Vector<S>>(registers: Registers<S>, operation: Operation, [out, a, b]: [Register; 3]) {
    each_chunk!(registers, out, [a, b] => apply(registers.simd, operation, a, b))
}

#[inline(always)]
pub(super) fn chain<S: Simd, V: Vector<S>>(
    registers: Registers<S>,
    first: Operation,
    then: Then,
    operands: [Register; 4],
) {
    let ([out, a, b, c], simd) = (operands, registers.simd);
    each_chunk!(registers, out, [a, b, c] => match (then, apply(simd, first, a, b)) {
        (Then::Add, so_far) => so_far + c,
        (Then::Subtract, so_far) => so_far - c,
        (Then::SubtractFrom, so_far) => c - so_far,
        (Then::Min, so_far) => so_far.min(c),
        (Then::Max, so_far) => so_far.max(c),
        (Then::And, so_far) => so_far & c,
    })
}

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

#[inline(always)]
pub(super) fn shift_right<S: Simd, V: Vector<S>>(registers: Registers<S>, out: Register, a: Register, by: u8) {
    each_chunk!(registers, out, [a] => a >> u32::from(by))
}

#[inline(always)]
pub(super) fn select<S: Simd, V: Vector<S>>(registers: Registers<S>, test: Comparison, operands: [Register; 5]) {
    let [out, a, b, yes, no] = operands;
    each_chunk!(registers, out, [a, b, yes, no] => choose(test, [a, b, yes, no]))
}

#[inline(always)]
pub(super) fn keep<S: Simd, V: Vector<S>>(
    registers: Registers<S>,
    test: Comparison,
    [out, a, b, value]: [Register; 4],
) {
    each_chunk!(registers, out, [a, b, value] => choose(test, [a, b, value, V::all(registers.simd, 0)]))
}

/// Expands `$body` with `$Narrow` as the vector of a width and `$Wide` as that of the next width up.
macro_rules! by_neighbours {
    ($width:expr, $registers:ident, $narrow:ident, $wide:ident => $body:expr) => {
        match $width {
            Width::I8 => by_neighbours!(i8x64, i16x32; $registers, $narrow, $wide => $body),
            Width::I16 => by_neighbours!(i16x32, i32x16; $registers, $narrow, $wide => $body),
            Width::I32 | Width::I64 => by_neighbours!(i32x16, i64x8; $registers, $narrow, $wide => $body),
        }
    };
    ($small:ident, $large:ident; $registers:ident, $narrow:ident, $wide:ident => $body:expr) => {{
        type Narrow<S> = $small<S>;
        type Wide<S> = $large<S>;
        let pairs = $registers.of::<Wide<S>>($wide).as_chunks::<2>().0;
        for ($narrow, $wide) in $registers.of::<Narrow<S>>($narrow).iter().zip(pairs) {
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

#[inline(always)]
pub(super) fn add_small<S: Simd>(registers: Registers<S>, [out, a, small]: [Register; 3]) {
    let (out, a, simd) = (registers.of::<i16x32<S>>(out), registers.of::<i16x32<S>>(a), registers.simd);
    for (chunk, small) in registers.of::<i8x64<S>>(small).iter().enumerate() {
        let (low, high) = i8x64::load(simd, small).widen();
        (low + i16x32::load(simd, &a[2 * chunk])).store(&out[2 * chunk]);
        (high + i16x32::load(simd, &a[2 * chunk + 1])).store(&out[2 * chunk + 1]);
    }
}
