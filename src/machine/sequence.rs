//! Plays the steps of a sequence.

use std::cell::Cell;

use fearless_simd::{i8x64, i16x32, prelude::*, u8x64};

use super::dice::{self, Cup};
use super::registers::{Chunk, Registers, Vector};
use super::step::{SequenceStep, StepAction, StepOperand};
use super::{Register, Width};

/// Goes through the steps once for each share of the lanes that eight of the processor's registers can hold.
#[inline(always)]
pub(super) fn play<S: Simd, V: Vector<S>>(registers: Registers<S>, cup: Cup, steps: &[SequenceStep]) {
    if const { S::u8s::LEN == 64 } {
        play_in_passes::<S, V, 8>(registers, cup, steps)
    } else if const { S::u8s::LEN == 32 } {
        play_in_passes::<S, V, 4>(registers, cup, steps)
    } else {
        play_in_passes::<S, V, 2>(registers, cup, steps)
    }
}

#[inline(always)]
fn play_in_passes<S: Simd, V: Vector<S>, const N: usize>(registers: Registers<S>, cup: Cup, steps: &[SequenceStep]) {
    for pass in 0..V::CHUNKS / N {
        let mut value = [V::all(registers.simd, 0); N];
        for step in steps {
            if step.load != Register::HANDED_ON {
                value = registers.load(step.load, pass);
            }
            act(registers, cup, pass, &step.action, &mut value);
            if step.store != Register::HANDED_ON {
                registers.store(step.store, pass, value);
            }
        }
    }
}

/// Where an operand's vectors come from. Each is fetched only as it is used, to spare the processor's registers.
trait LaneSource<S: Simd, V>: Copy {
    fn at(self, simd: S, part: usize) -> V;
}

impl<S: Simd, V: Vector<S>, const N: usize> LaneSource<S, V> for &[Cell<Chunk>; N] {
    #[inline(always)]
    fn at(self, simd: S, part: usize) -> V {
        V::load(simd, &self[part])
    }
}

impl<S: Simd, V: Vector<S>> LaneSource<S, V> for i32 {
    #[inline(always)]
    fn at(self, simd: S, _: usize) -> V {
        V::all(simd, self.into())
    }
}

/// Expands `$body` once for each way in which the operands can be stored or be numbers, with each as a [`LaneSource`].
macro_rules! reading {
    ($registers:ident, $pass:ident, [] => $body:expr) => { $body };
    ($registers:ident, $pass:ident, [$operand:ident $($others:ident)*] => $body:expr) => {
        match $operand {
            StepOperand::Stored(register) => {
                let $operand = $registers.part::<N>(register, $pass);
                reading!($registers, $pass, [$($others)*] => $body)
            }
            StepOperand::Number($operand) => reading!($registers, $pass, [$($others)*] => $body),
        }
    };
}

#[inline(always)]
fn act<S: Simd, V: Vector<S>, const N: usize>(
    registers: Registers<S>,
    cup: Cup,
    pass: usize,
    action: &StepAction,
    value: &mut [V; N],
) {
    /// Sets each vector of the value from its old self, some operands and, after `;`, a register.
    macro_rules! set {
        (|$old:tt $(, $operand:ident)* $(; $stored:ident)?| $new:expr) => {{
            $(let $stored = registers.part::<N>($stored, pass);)?
            reading!(registers, pass, [$($operand)*] => for part in 0..N {
                let $old = value[part];
                $(let $operand: V = $operand.at(registers.simd, part);)*
                $(let $stored: V = $stored.at(registers.simd, part);)?
                value[part] = $new;
            })
        }};
    }
    macro_rules! as_bytes {
        (|$bytes:ident| $change:expr) => {{
            let $bytes = &mut recast::<S, V, u8x64<S>, N>(registers.simd, value);
            $change;
            *value = recast(registers.simd, $bytes);
        }};
    }
    let simd = registers.simd;
    match *action {
        StepAction::Become(y) => set!(|_, y| y),
        StepAction::Add(y) => set!(|x, y| x + y),
        StepAction::AddOthers { place, items } => {
            for &y in items[..place as usize].iter().chain(&items[place as usize + 1..]) {
                set!(|x; y| x + y)
            }
        }
        StepAction::Subtract(y) => set!(|x, y| x - y),
        StepAction::SubtractFrom(y) => set!(|x, y| y - x),
        StepAction::Multiply(y) => set!(|x, y| x * y),
        StepAction::Min(y) => set!(|x, y| x.min(y)),
        StepAction::Max(y) => set!(|x, y| x.max(y)),
        StepAction::And(y) => set!(|x, y| x & y),
        StepAction::Or(y) => set!(|x, y| x | y),
        StepAction::ShiftRight(by) => set!(|x| x >> u32::from(by)),
        StepAction::IfEqual([y, yes, no]) => set!(|x, y, yes, no| x.simd_eq(y).select(yes, no)),
        StepAction::IfLess([y, yes, no]) => set!(|x, y, yes, no| x.simd_lt(y).select(yes, no)),
        StepAction::IfGreater([y, yes, no]) => set!(|x, y, yes, no| y.simd_lt(x).select(yes, no)),
        StepAction::WhereEqual(a, [b, other]) => set!(|x, b, other; a| a.simd_eq(b).select(other, x)),
        StepAction::WhereUnequal(a, [b, other]) => set!(|x, b, other; a| a.simd_eq(b).select(x, other)),
        StepAction::WhereLess(a, [b, other]) => set!(|x, b, other; a| a.simd_lt(b).select(other, x)),
        StepAction::WhereAtLeast(a, [b, other]) => set!(|x, b, other; a| a.simd_lt(b).select(x, other)),
        _ if const { !matches!(V::WIDTH, Width::I8) } => unreachable!("this step works on 8-bit lanes only"),
        StepAction::Roll { sides, key } => as_bytes!(|faces| dice::roll(simd, cup, key, pass, sides, faces)),
        StepAction::RollVarying { key } => as_bytes!(|sides| dice::roll_varying(simd, cup, key, pass, sides)),
        StepAction::LookUp { place, table } => as_bytes!(|input| table.look_up(registers, pass, place.into(), input)),
        StepAction::Narrow(wide) => *value = recast(simd, &narrow::<S, N>(registers, pass, wide)),
        StepAction::AddTo { wide, out } => add_to::<S, N>(registers, pass, recast(simd, value), wide, out),
    }
}

#[inline(always)]
fn recast<S: Simd, From, To, const N: usize>(simd: S, values: &[From; N]) -> [To; N]
where
    From: SimdInt<S, ByteVector = u8x64<S>>,
    To: SimdInt<S, ByteVector = u8x64<S>>,
{
    let mut recast = [To::from_bytes(u8x64::splat(simd, 0)); N];
    for part in 0..N {
        recast[part] = To::from_bytes(values[part].to_bytes());
    }
    recast
}

#[inline(always)]
fn add_to<S: Simd, const N: usize>(
    registers: Registers<S>,
    pass: usize,
    small: [i8x64<S>; N],
    wide: StepOperand,
    out: Register,
) {
    let simd = registers.simd;
    for half in 0..2 {
        let (pass, small) = (2 * pass + half, &small[half * N / 2..]);
        let out = registers.part::<N>(out, pass);
        reading!(registers, pass, [wide] => for part in 0..N / 2 {
            let totals: [i16x32<S>; 2] = [wide.at(simd, 2 * part), wide.at(simd, 2 * part + 1)];
            let (low, high) = small[part].widen();
            (totals[0] + low).store(&out[2 * part]);
            (totals[1] + high).store(&out[2 * part + 1]);
        })
    }
}

#[inline(always)]
fn narrow<S: Simd, const N: usize>(registers: Registers<S>, pass: usize, wide: Register) -> [i8x64<S>; N] {
    let mut small = [i8x64::splat(registers.simd, 0); N];
    for part in 0..N {
        let (small, place) = (&mut small[part], pass * N + part);
        let [front, back]: [i16x32<S>; 2] = registers.load(wide, place);
        *small = front.narrow(back);
    }
    small
}
