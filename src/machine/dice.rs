//! Keyed dice: a roll depends on the seed, the run and the roll's own key, and on nothing else.
//!
//! A roll hashes its key with the batch's into four 16-bit numbers `a`, `c`, `b` and `low`. Each pair of lanes has
//! two random 16-bit keys and draws `h = a * k0 + c * k1 + b` (mod 2^16). The odd lane takes the high byte of `h`
//! and the even lane both bytes, exclusive-ored. That byte, followed by `low` plus 2048 for each earlier pair among
//! its 64 lanes, is a 24-bit fraction, and the face is that fraction of the die.
//!
//! `b` and `low` make the rolls of one run uniform and independent. `a` and `c` make any two runs independent, which
//! is what the variance of a mean needs. A higher fraction is a higher face on every die, so variants share their
//! luck even when they change the die.

use fearless_simd::{i8x64, prelude::*, u8x16, u8x64, u16x32};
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

/// The keys of 64 lanes, as `[k0 or k1][pair]`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PairKeys([[u16; 32]; 2]);

/// What each pair of a chunk adds to `low`, so that no two of them round alike.
const STAGGER: [u16; 32] = {
    let (mut stagger, mut pair) = ([0; 32], 0);
    while pair < 32 {
        stagger[pair] = pair as u16 * 2048;
        pair += 1;
    }
    stagger
};

/// The luck of one batch of runs.
pub struct Luck {
    key: u64,
    chunks: [PairKeys; PAGE],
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

    fn byte(self, keys: &PairKeys, lane: usize) -> u64 {
        let [k0, k1] = keys.0.each_ref().map(|keys| keys[lane % 64 / 2]);
        let [low, high] =
            self.a.wrapping_mul(k0).wrapping_add(self.c.wrapping_mul(k1)).wrapping_add(self.b).to_le_bytes();
        u64::from(if lane % 2 == 1 { high } else { high ^ low })
    }

    #[inline(always)]
    fn draw<S: Simd>(self, simd: S, keys: &PairKeys) -> u16x32<S> {
        u16x32::load_array(simd, keys.0[0]) * self.a + u16x32::load_array(simd, keys.0[1]) * self.c + self.b
    }

    /// What the low 16 bits of the fraction add to `byte * sides`.
    #[inline(always)]
    fn carry<S: Simd>(self, simd: S, sides: u16x32<S>) -> u16x32<S> {
        let low = u16x32::load_array(simd, STAGGER) + self.low;
        ((low >> 8) * sides + (((low & 0xFF) * sides) >> 8)) >> 8
    }

    /// Faces from 0, for the 64 lanes of a chunk, given the sides and the carries of its even and its odd lanes.
    #[inline(always)]
    fn faces<S: Simd>(self, simd: S, keys: &PairKeys, sides: [u16x32<S>; 2], carry: [u16x32<S>; 2]) -> i8x64<S> {
        let h = self.draw(simd, keys);
        let (even, odd) = ((h ^ (h >> 8)) & 0xFF, h >> 8);
        (((even * sides[0] + carry[0]) >> 8) | ((odd * sides[1] + carry[1]) & 0xFF00)).bitcast()
    }
}

impl Luck {
    pub fn new(seed: u64, batch: u64) -> Luck {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(mix(mix(seed) ^ batch));
        let mut luck = Luck { key: random.next_u64(), chunks: [PairKeys([[0; 32]; 2]); PAGE] };
        for four in luck.chunks.iter_mut().flat_map(|keys| keys.0.as_flattened_mut().as_chunks_mut::<4>().0) {
            let bits = random.next_u64();
            *four = [bits as u16, (bits >> 16) as u16, (bits >> 32) as u16, (bits >> 48) as u16];
        }
        luck
    }

    #[inline(always)]
    fn hash(&self, key: u64) -> u64 {
        mix(key ^ self.key)
    }

    /// The face, from 1, that one lane rolls. This defines the dice; the vector code gives the same faces.
    #[inline]
    pub fn face(&self, key: u64, lane: usize, sides: i64) -> i64 {
        let (keys, hash) = (&self.chunks[lane / 64], self.hash(key));
        let roll = Roll::from_hash(hash);
        let rest = if sides <= Width::I8.largest() {
            u64::from(roll.low.wrapping_add(STAGGER[lane % 64 / 2])) << 40
        } else {
            // A large die tells more of the fraction apart, so all the rest of it differs by lane.
            mix(hash.wrapping_add(lane as u64)) >> 8
        };
        ((u128::from(roll.byte(keys, lane) << 56 | rest) * sides.max(1) as u128) >> 64) as i64 + 1
    }
}

#[inline(always)]
pub(super) fn die<S: Simd>(registers: Registers<S>, luck: &Luck, out: Register, key: u64, sides: Sides) {
    let (simd, roll) = (registers.simd, Roll::from_hash(luck.hash(key)));
    match sides {
        Sides::Fixed(sides) => {
            let sides = u16x32::splat(simd, sides.into());
            let counted_from_one = roll.carry(simd, sides) + 0x100;
            for (keys, out) in luck.chunks.iter().zip(registers.of::<i8x64<S>>(out)) {
                roll.faces(simd, keys, [sides; 2], [counted_from_one; 2]).store(out);
            }
        }
        Sides::Varying(Width::I8, sides) => {
            let sides = registers.of::<i8x64<S>>(sides);
            for ((keys, out), sides) in luck.chunks.iter().zip(registers.of::<i8x64<S>>(out)).zip(sides) {
                let sides: u16x32<S> = i8x64::load(simd, sides).bitcast();
                let (even, odd) = (sides & 0xFF, sides >> 8);
                (roll.faces(simd, keys, [even, odd], [roll.carry(simd, even), roll.carry(simd, odd)]) + 1).store(out);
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

/// A die shows `target` or more when `byte * sides + carry >= (target - 1) * 256`. With the right side written as
/// `whole * sides + part`, that is when `byte > whole`, or `byte == whole` and `carry >= part`: no face is needed.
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
    let zero = i8x64::splat(simd, 0);
    let [wholes, parts] = THRESHOLDS[usize::from(sides)];
    let (wholes, parts) =
        (u8x64::block_splat(u8x16::load_array(simd, wholes)), u8x64::block_splat(u8x16::load_array(simd, parts)));
    // Counting misses spares the case of a target of 1, which no byte is under.
    let mut state = [[zero; 4]; PAGE];
    for chunk in 0..PAGE {
        let (target, count) = (i8x64::load(simd, &target[chunk]), i8x64::load(simd, &count[chunk]));
        let (row, count) = ((target - 1).to_bytes() & 15, target.simd_le(sides as i8).select(count, zero));
        state[chunk] = [
            count,
            count,
            wholes.swizzle_dyn_within_blocks(row).bitcast(),
            parts.swizzle_dyn_within_blocks(row).bitcast(),
        ];
    }
    for nth in 0..most {
        let roll = Roll::from_hash(luck.hash(key.wrapping_add(stride.wrapping_mul(nth.into()))));
        let carry: i8x64<S> = (roll.carry(simd, u16x32::splat(simd, sides.into())) * 0x101).bitcast();
        for (keys, [total, count, whole, part]) in luck.chunks.iter().zip(&mut state) {
            let h = roll.draw(simd, keys);
            let byte: i8x64<S> = (h ^ (h >> 8) ^ 0x8080).bitcast();
            let needed = *whole - carry.simd_lt(*part).select(i8x64::splat(simd, -1), zero);
            *total += (byte.simd_lt(needed) & count.simd_gt(nth as i8)).select(i8x64::splat(simd, -1), zero);
        }
    }
    for ([total, ..], out) in state.into_iter().zip(registers.of::<i8x64<S>>(out)) {
        total.store(out);
    }
}

/// For each die and target, `whole` (less 128, to compare as a signed byte) and `part`.
static THRESHOLDS: [[[u8; 16]; 2]; MOST_SIDES_COUNTED as usize + 1] = {
    let (mut table, mut sides) = ([[[0; 16]; 2]; MOST_SIDES_COUNTED as usize + 1], 1);
    while sides < table.len() {
        let mut misses = 0;
        while misses < sides {
            table[sides][0][misses] = (misses * 256 / sides) as u8 ^ 0x80;
            table[sides][1][misses] = (misses * 256 % sides) as u8;
            misses += 1;
        }
        sides += 1;
    }
    table
};

/// The largest die that the `Successes` instruction rolls.
pub const MOST_SIDES_COUNTED: u8 = 16;

#[cfg(test)]
mod tests;
