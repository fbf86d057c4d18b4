//! Instructions on a fixed number of registers.

use fearless_simd::{i8x64, i16x32, i32x16, i64x8, prelude::*};

use super::registers::{Registers, Vector};
use super::{Comparison, Operation, Register, Width};

/// Expands `$body` once for each comparison, with `$choose!(a, b, yes, no)` fixed, so that no loop tests it.
macro_rules! by_comparison {
    ($test:expr, $choose:ident => $body:expr) => {
        match $test {
            Comparison::Equal => {
                macro_rules! $choose {
                    ($a:expr, $b:expr, $yes:expr, $no:expr) => {
                        $a.simd_eq($b).select($yes, $no)
                    };
                }
                $body
            }
            Comparison::Unequal => {
                macro_rules! $choose {
                    ($a:expr, $b:expr, $yes:expr, $no:expr) => {
                        $a.simd_eq($b).select($no, $yes)
                    };
                }
                $body
            }
            Comparison::Less => {
                macro_rules! $choose {
                    ($a:expr, $b:expr, $yes:expr, $no:expr) => {
                        $a.simd_lt($b).select($yes, $no)
                    };
                }
                $body
            }
            Comparison::AtMost => {
                macro_rules! $choose {
                    ($a:expr, $b:expr, $yes:expr, $no:expr) => {
                        $b.simd_lt($a).select($no, $yes)
                    };
                }
                $body
            }
        }
    };
}
pub(super) use by_comparison;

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
    match operation {
        Operation::Add => each_chunk!(registers, out, [a, b] => a + b),
        Operation::Subtract => each_chunk!(registers, out, [a, b] => a - b),
        Operation::Multiply => each_chunk!(registers, out, [a, b] => a * b),
        Operation::Min => each_chunk!(registers, out, [a, b] => a.min(b)),
        Operation::Max => each_chunk!(registers, out, [a, b] => a.max(b)),
        Operation::And => each_chunk!(registers, out, [a, b] => a & b),
        Operation::Or => each_chunk!(registers, out, [a, b] => a | b),
        Operation::Compare(test) => {
            let (one, zero) = (V::all(registers.simd, 1), V::all(registers.simd, 0));
            by_comparison!(test, choose => each_chunk!(registers, out, [a, b] => choose!(a, b, one, zero)))
        }
        Operation::Divide | Operation::SaturatingMultiply | Operation::CommonDivisor => {
            lane_by_lane(registers, operation, V::WIDTH, [out, a, b])
        }
    }
}

#[inline(never)]
fn lane_by_lane<S: Simd>(registers: Registers<S>, operation: Operation, width: Width, [out, a, b]: [Register; 3]) {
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
    by_comparison!(test, choose => each_chunk!(registers, out, [a, b, yes, no] => choose!(a, b, yes, no)))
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
