//! Keyed dice: a roll depends on the seed, the run and the roll's own key, and on nothing else.
//!
//! Each roll hashes its key with the batch's into four 16-bit numbers `a`, `c`, `b` and `low`. Each lane has two
//! random 16-bit keys, and draws `x = a * k0 + c * k1 + b` (mod 2^16). The face is `x:low`, read as a fraction of
//! 2^32, times the number of sides. `b` and `low` make the rolls of one run uniform and independent; `a` and `c`
//! make any two runs independent, which is what the variance of a mean needs. A higher fraction is a higher face
//! on every die, so variants share their luck even when they change the die.

use fearless_simd::{i8x64, prelude::*, u16x32};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::registers::{PAGE, Registers, Vector};
use super::{LANES, Register, Sides, Width};

/// Scrambles a number, one to one (the finaliser of SplitMix64).
#[inline(always)]
pub const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// The keys of 64 lanes, as `[even or odd lanes][k0 or k1][lane / 2]`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneKeys([[[u16; 32]; 2]; 2]);

/// The luck of one batch of runs.
pub struct Luck {
    key: u64,
    lanes: [LaneKeys; PAGE],
}

#[derive(Clone, Copy, Default)]
struct Roll {
    a: u16,
    c: u16,
    b: u16,
    low: u16,
}

impl Roll {
    #[inline(always)]
    fn from_hash(hash: u64) -> Roll {
        Roll { a: hash as u16 | 1, c: (hash >> 16) as u16, b: (hash >> 32) as u16, low: (hash >> 48) as u16 }
    }

    fn draw(self, [k0, k1]: [u16; 2]) -> u64 {
        self.a.wrapping_mul(k0).wrapping_add(self.c.wrapping_mul(k1)).wrapping_add(self.b).into()
    }

    /// Faces from 0, for 32 lanes.
    #[inline(always)]
    fn faces<S: Simd>(self, simd: S, keys: &[[u16; 32]; 2], sides: u16x32<S>) -> u16x32<S> {
        let x = u16x32::load_array(simd, keys[0]) * self.a + u16x32::load_array(simd, keys[1]) * self.c + self.b;
        let spare = !high_half(simd, u16x32::splat(simd, self.low), sides);
        let face = high_half(simd, x, sides);
        face - spare.simd_lt(x * sides).select(u16x32::splat(simd, u16::MAX), u16x32::splat(simd, 0))
    }
}

#[inline(always)]
fn high_half<S: Simd>(simd: S, a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    let (a, b, mut high) = (a.to_array(), b.to_array(), [0; 32]);
    for lane in 0..32 {
        high[lane] = ((u32::from(a[lane]) * u32::from(b[lane])) >> 16) as u16;
    }
    u16x32::load_array(simd, high)
}

impl Luck {
    pub fn new(seed: u64, batch: u64) -> Luck {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(mix(mix(seed) ^ batch));
        let mut luck = Luck { key: random.next_u64(), lanes: [LaneKeys([[[0; 32]; 2]; 2]); PAGE] };
        for keys in &mut luck.lanes {
            for four in keys.0.as_flattened_mut().as_flattened_mut().as_chunks_mut::<4>().0 {
                let bits = random.next_u64();
                *four = [bits as u16, (bits >> 16) as u16, (bits >> 32) as u16, (bits >> 48) as u16];
            }
        }
        luck
    }

    #[inline(always)]
    fn hash(&self, key: u64) -> u64 {
        mix(mix(key) ^ self.key)
    }

    /// The face, from 1, that one lane rolls. This defines the dice; the vector code gives the same faces.
    pub fn face(&self, key: u64, lane: usize, sides: i64) -> i64 {
        let keys = &self.lanes[lane / 64].0[lane % 2];
        let keys = [keys[0][lane % 64 / 2], keys[1][lane % 64 / 2]];
        let hash = self.hash(key);
        let roll = Roll::from_hash(hash);
        let rest = if sides <= Width::I8.largest() {
            u64::from(roll.low) << 32
        } else {
            // A large die tells more of the fraction apart, so its next 16 bits must differ by lane too.
            Roll::from_hash(mix(hash)).draw(keys) << 32 | mix(!hash) >> 32
        };
        ((u128::from(roll.draw(keys) << 48 | rest) * sides.max(1) as u128) >> 64) as i64 + 1
    }

    /// Faces from 0, for the 64 lanes of a chunk. `sides` are those of its even and its odd lanes.
    #[inline(always)]
    fn faces<S: Simd>(&self, simd: S, roll: Roll, chunk: usize, sides: [u16x32<S>; 2]) -> i8x64<S> {
        let [even, odd] = &self.lanes[chunk].0;
        (roll.faces(simd, even, sides[0]) | roll.faces(simd, odd, sides[1]) << 8).bitcast()
    }
}

#[inline(always)]
pub(super) fn die<S: Simd>(registers: Registers<S>, luck: &Luck, out: Register, key: u64, sides: Sides) {
    let (simd, roll) = (registers.simd, Roll::from_hash(luck.hash(key)));
    match sides {
        Sides::Fixed(sides) => {
            let sides = [u16x32::splat(simd, sides.into()); 2];
            for (chunk, out) in registers.of::<i8x64<S>>(out).iter().enumerate() {
                (luck.faces(simd, roll, chunk, sides) + 1).store(out);
            }
        }
        Sides::Varying(Width::I8, sides) => {
            let sides = registers.of::<i8x64<S>>(sides);
            for (chunk, out) in registers.of::<i8x64<S>>(out).iter().enumerate() {
                let sides: u16x32<S> = i8x64::load(simd, &sides[chunk]).bitcast();
                (luck.faces(simd, roll, chunk, [sides & 0xFF, sides >> 8]) + 1).store(out);
            }
        }
        Sides::Varying(width, sides) => large_die(registers, luck, key, width, [out, sides]),
    }
}

#[inline(never)]
fn large_die<S: Simd>(registers: Registers<S>, luck: &Luck, key: u64, width: Width, [out, sides]: [Register; 2]) {
    let sides = registers.read(width, sides);
    registers.write(width, out, &std::array::from_fn::<_, LANES, _>(|lane| luck.face(key, lane, sides[lane])));
}

/// Dice rolled in one pass over the lanes.
const HANDFUL: usize = 8;

#[inline(always)]
pub(super) fn successes<S: Simd>(
    registers: Registers<S>,
    luck: &Luck,
    [key, stride]: [u64; 2],
    [sides, most]: [u8; 2],
    [out, count, target]: [Register; 3],
) {
    let simd = registers.simd;
    let (count, target) = (registers.of::<i8x64<S>>(count), registers.of::<i8x64<S>>(target));
    let (zero, sides) = (i8x64::splat(simd, 0), [u16x32::splat(simd, sides.into()); 2]);
    let mut totals = [zero; PAGE];
    for first in (0..usize::from(most)).step_by(HANDFUL) {
        let mut rolls = [Roll::default(); HANDFUL];
        let rolls = &mut rolls[..HANDFUL.min(usize::from(most) - first)];
        for (place, roll) in rolls.iter_mut().enumerate() {
            *roll = Roll::from_hash(luck.hash(key.wrapping_add(stride.wrapping_mul((first + place) as u64))));
        }
        for chunk in 0..PAGE {
            let mut left = i8x64::load(simd, &count[chunk]) - first as i8;
            let (highest_miss, mut total) = (i8x64::load(simd, &target[chunk]) - 2, totals[chunk]);
            for &roll in &*rolls {
                let hit = highest_miss.simd_lt(luck.faces(simd, roll, chunk, sides)) & zero.simd_lt(left);
                total -= hit.select(i8x64::splat(simd, -1), zero);
                left -= 1;
            }
            totals[chunk] = total;
        }
    }
    for (total, out) in totals.into_iter().zip(registers.of::<i8x64<S>>(out)) {
        total.store(out);
    }
}

#[cfg(test)]
mod tests;
