//! Ties each instruction to a kernel that is compiled for its own width and operation, so that playing it takes
//! one jump and no tests.

use fearless_simd::{Simd, i8x64};

use super::Comparison::{AtMost, Equal, Less, Unequal};
use super::Instruction::{self, *};
use super::Operation::{self, Add, And, Compare, Max, Min, Multiply, Or, Subtract};
use super::registers::{Vector, by_width, copy_out, fill};
use super::run::Batch;
use super::{Column, Comparison, Then, Width, arithmetic, dice, lists, lookup};

pub(super) type Kernel<S> = fn(&Instruction, &mut Batch<S>);

/// A kernel for instructions that match the pattern, compiled for the instruction set `S`.
macro_rules! kernel {
    ($batch:ident, $pattern:pat => $body:expr) => {
        (|instruction, $batch| {
            $batch.registers.simd.vectorize(
                #[inline(always)]
                move || {
                    let $pattern = *instruction else { unreachable!() };
                    $body
                },
            )
        }) as Kernel<S>
    };
}

/// Expands `$body` once for each listed value, with `$name` as that constant, and picks the one for `$value`.
macro_rules! fixing {
    ($name:ident: $type:ty = $value:ident in [$($case:expr),*] => $body:expr) => {
        match $value {
            $(_ if $value == $case => {
                const $name: $type = $case;
                $body
            })*
            _ => unreachable!("no kernel for {:?}", $value),
        }
    };
}

macro_rules! fixing_test {
    ($name:ident = $test:ident => $body:expr) => {
        fixing!($name: Comparison = $test in [Equal, Unequal, Less, AtMost] => $body)
    };
}

/// The operations that are not slow; multiplication is left out unless it is listed.
macro_rules! fixing_operation {
    ($name:ident = $operation:ident $(or $also:ident)? => $body:expr) => {
        fixing!($name: Operation = $operation in [
            Add, Subtract, Min, Max, And, Or, Compare(Equal), Compare(Unequal), Compare(Less), Compare(AtMost) $(, $also)?
        ] => $body)
    };
}

pub(super) fn link<S: Simd>(instruction: &Instruction) -> Kernel<S> {
    match *instruction {
        Binary { operation, .. } if operation.is_slow() => kernel!(batch, Binary { operation, width, out, a, b } => {
            arithmetic::lane_by_lane(batch.registers, operation, width, [out, a, b])
        }),
        Copy { width, .. }
        | Binary { width, .. }
        | ShiftRight { width, .. }
        | Select { width, .. }
        | Keep { width, .. }
        | Sum { width, .. }
        | Least { width, .. }
        | SumWhere { width, .. }
        | Iteration { width, .. }
        | Emit { width, .. } => {
            by_width!(width, link_in_width(instruction))
        }
        Chain { first, then, .. } => fixing_operation!(FIRST = first => {
            fixing!(THEN: Then = then in [Then::Add, Then::Subtract, Then::SubtractFrom, Then::Min, Then::Max, Then::And] => {
                kernel!(batch, Chain { out, a, b, c, .. } => {
                    arithmetic::chain::<S, i8x64<S>>(batch.registers, FIRST, THEN, [out, a, b, c])
                })
            })
        }),
        AddSmall { .. } => {
            kernel!(batch, AddSmall { out, a, small } => arithmetic::add_small(batch.registers, [out, a, small]))
        }
        Widen { .. } => kernel!(batch, Widen { from, out, a } => arithmetic::widen(batch.registers, from, out, a)),
        Narrow { .. } => kernel!(batch, Narrow { to, out, a } => arithmetic::narrow(batch.registers, to, out, a)),
        Lookup { .. } => kernel!(batch, Lookup { out, ref table } => lookup::lookup(batch.registers, out, table)),
        Die { .. } => kernel!(batch, Die { out, key, sides } => {
            dice::die(batch.registers, batch.luck, out, key.wrapping_add(batch.offset), sides)
        }),
        Successes { .. } => kernel!(batch, Successes { out, key, stride, sides, most, count, target } => {
            let keys = [key.wrapping_add(batch.offset), stride];
            dice::successes(batch.registers, batch.luck, keys, [sides, most], [out, count, target])
        }),
        Check { .. } => kernel!(batch, Check { fault, failing } => if batch.registers.any(failing) {
            batch.fail(failing, fault);
        }),
        Watch { .. } => kernel!(batch, Watch { event, live, ref values } => batch.watch(event, live, values)),
        SkipUnless { .. } => kernel!(batch, SkipUnless { live, to } => if !batch.registers.any(live) {
            batch.next = to as usize;
        }),
        EnterLoop => |_, batch| batch.loops.push((0, batch.offset)),
        ExitUnless { .. } => {
            kernel!(batch, ExitUnless { live, bound, fault, to } => batch.exit_unless(live, bound, fault, to))
        }
        Again { .. } => kernel!(batch, Again { stride, to } => batch.go_round(stride, to)),
    }
}

fn link_in_width<S: Simd, V: Vector<S>>(instruction: &Instruction) -> Kernel<S> {
    match *instruction {
        Copy { .. } => kernel!(batch, Copy { out, a, .. } => arithmetic::copy::<S, V>(batch.registers, out, a)),
        Binary { operation, .. } => fixing_operation!(OPERATION = operation or Multiply => {
            kernel!(batch, Binary { out, a, b, .. } => arithmetic::binary::<S, V>(batch.registers, OPERATION, [out, a, b]))
        }),
        ShiftRight { .. } => kernel!(batch, ShiftRight { out, a, by, .. } => {
            arithmetic::shift_right::<S, V>(batch.registers, out, a, by)
        }),
        Select { test, .. } => fixing_test!(TEST = test => kernel!(batch, Select { out, a, b, yes, no, .. } => {
            arithmetic::select::<S, V>(batch.registers, TEST, [out, a, b, yes, no])
        })),
        Keep { test, .. } => fixing_test!(TEST = test => kernel!(batch, Keep { out, a, b, value, .. } => {
            arithmetic::keep::<S, V>(batch.registers, TEST, [out, a, b, value])
        })),
        Sum { .. } => kernel!(batch, Sum { out, ref items, .. } => lists::sum::<S, V>(batch.registers, out, items)),
        Least { .. } => {
            kernel!(batch, Least { out, ref items, .. } => lists::least::<S, V>(batch.registers, out, items))
        }
        SumWhere { test, .. } => fixing_test!(TEST = test => kernel!(batch, SumWhere { out, key, ref items, .. } => {
            lists::sum_where::<S, V>(batch.registers, TEST, [out, key], items)
        })),
        Iteration { .. } => kernel!(batch, Iteration { out, depth, .. } => {
            fill::<S, V>(batch.registers, out, batch.loops[usize::from(depth)].0.into())
        }),
        Emit { .. } => kernel!(batch, Emit { column, value, .. } => {
            match &mut batch.columns[(column + batch.loops.first().map_or(0, |outermost| outermost.0)) as usize] {
                Column::Small(lanes) => copy_out::<S, V>(batch.registers, value, lanes),
                Column::Wide(lanes) => copy_out::<S, V>(batch.registers, value, lanes),
            }
        }),
        _ => unreachable!("this instruction has no width"),
    }
}
