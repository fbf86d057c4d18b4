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
use itertools::Itertools;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::registers::{PAGE, Registers};
use super::reroll::{Lanes, SALT};
use super::{DieKey, LANES, Register, Reroll, Width};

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
    reroll: Option<Reroll>,
    pub(super) is_switched: bool,
}

#[derive(Clone, Copy, Default)]
struct RollHash {
    a: u16,
    c: u16,
    b: u16,
    low: u16,
}

impl RollHash {
    #[inline(always)]
    fn from_hash(hash: u64) -> RollHash {
        RollHash { a: hash as u16 | 1, c: (hash >> 16) as u16, b: (hash >> 32) as u16, low: (hash >> 48) as u16 }
    }

    #[inline(always)]
    fn byte(self, keys: &PairKeys, lane: usize) -> u64 {
        let (k0, k1) = (keys.0[0][lane % 64 / 2], keys.0[1][lane % 64 / 2]);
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
        let high = (u16x32::load_array(simd, STAGGER) + self.low) >> 8;
        (high * sides + ((sides * (self.low & 0xFF)) >> 8)) >> 8
    }

    /// Faces from 0, for the 64 lanes of a chunk, given the sides and the carries of its even and its odd lanes.
    #[inline(always)]
    fn faces<S: Simd>(self, simd: S, keys: &PairKeys, sides: [u16x32<S>; 2], carry: [u16x32<S>; 2]) -> u8x64<S> {
        let h = self.draw(simd, keys);
        let (even, odd) = ((h ^ (h >> 8)) & 0xFF, h >> 8);
        (((even * sides[0] + carry[0]) >> 8) | ((odd * sides[1] + carry[1]) & 0xFF00)).bitcast()
    }
}

impl Luck {
    pub fn new(seed: u64, batch: u64) -> Luck {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(mix(mix(seed) ^ batch));
        let mut luck =
            Luck { key: random.next_u64(), chunks: [PairKeys([[0; 32]; 2]); PAGE], reroll: None, is_switched: false };
        for four in luck.chunks.iter_mut().flat_map(|keys| keys.0.as_flattened_mut().as_chunks_mut::<4>().0) {
            let bits = random.next_u64();
            *four = [bits as u16, (bits >> 16) as u16, (bits >> 32) as u16, (bits >> 48) as u16];
        }
        luck
    }

    /// The same dice, for the other of two ways in which a program can be played. That way may lead where the
    /// rules never do, so nothing in it is a fault.
    #[must_use]
    pub fn switched(&self) -> Luck {
        Luck { is_switched: true, reroll: self.reroll.clone(), ..*self }
    }

    /// The same luck, but for some dice.
    #[must_use]
    pub fn but_for(&self, reroll: Reroll) -> Luck {
        Luck { reroll: Some(reroll), ..*self }
    }

    #[inline(always)]
    fn hash(&self, key: u64) -> u64 {
        mix(key ^ self.key)
    }

    /// The face, from 1, that one lane rolls. This defines the dice; the vector code gives the same faces.
    #[inline]
    pub fn face(&self, key: u64, lane: usize, sides: i64) -> i64 {
        let (keys, hash) = (&self.chunks[lane / 64], self.hash(key));
        let roll = RollHash::from_hash(hash);
        let rest = if sides <= Width::I8.largest() {
            u64::from(roll.low.wrapping_add(STAGGER[lane % 64 / 2])) << 40
        } else {
            // A large die tells more of the fraction apart, so all the rest of it differs by lane.
            mix(hash.wrapping_add(lane as u64)) >> 8
        };
        ((u128::from(roll.byte(keys, lane) << 56 | rest) * sides.max(1) as u128) >> 64) as i64 + 1
    }
}

/// A batch's luck, what the open loops add to the key of every die, and how often the outermost has gone round.
#[derive(Clone, Copy)]
pub(super) struct Cup<'a> {
    pub luck: &'a Luck,
    pub offset: u64,
    pub count: u16,
}

impl<'a> Cup<'a> {
    #[inline(always)]
    fn roll(self, key: u64) -> RollHash {
        RollHash::from_hash(self.luck.hash(key))
    }

    #[inline(always)]
    fn keys<const N: usize>(self, pass: usize) -> &'a [PairKeys; N] {
        &self.luck.chunks.as_chunks().0[pass]
    }

    /// A die's whole key, and the reroll if that salts it in some lanes only.
    #[inline(always)]
    fn whole_key(self, key: DieKey) -> (u64, Option<&'a Reroll>) {
        let (bits, reroll) = (key.plus(self.offset).bits, self.luck.reroll.as_ref());
        match reroll.map_or(Lanes::None, |reroll| reroll.lanes(key.bag, self.count)) {
            Lanes::None => (bits, None),
            Lanes::Some => (bits, reroll),
            Lanes::All => (bits.wrapping_add(SALT), None),
        }
    }

    /// What `throw` gives for a die's whole key, lane by lane.
    #[inline(always)]
    fn throw<S: Simd, const N: usize>(
        self,
        simd: S,
        key: DieKey,
        pass: usize,
        throw: impl Fn(u64) -> [u8x64<S>; N],
    ) -> [u8x64<S>; N] {
        let (bits, reroll) = self.whole_key(key);
        let mut faces = throw(bits);
        if let Some(reroll) = reroll {
            let fresh = throw(bits.wrapping_add(SALT));
            for part in 0..N {
                let mask = u8x64::load_array(simd, reroll.mask(key.bag, self.count, pass * N + part));
                faces[part] = mask.simd_eq(0).select(faces[part], fresh[part]);
            }
        }
        faces
    }
}

#[inline(always)]
pub(super) fn roll<S: Simd, const N: usize>(
    simd: S,
    cup: Cup,
    key: DieKey,
    pass: usize,
    sides: u8,
    out: &mut [u8x64<S>; N],
) {
    let (keys, sides) = (cup.keys::<N>(pass), u16x32::splat(simd, sides.into()));
    *out = cup.throw(
        simd,
        key,
        pass,
        #[inline(always)]
        |key| {
            let (roll, mut faces) = (cup.roll(key), [u8x64::splat(simd, 0); N]);
            let counted_from_one = roll.carry(simd, sides) + 0x100;
            for part in 0..N {
                faces[part] = roll.faces(simd, &keys[part], [sides; 2], [counted_from_one; 2]);
            }
            faces
        },
    );
}

/// Replaces each lane's number of sides with its face.
#[inline(always)]
pub(super) fn roll_varying<S: Simd, const N: usize>(
    simd: S,
    cup: Cup,
    key: DieKey,
    pass: usize,
    dice: &mut [u8x64<S>; N],
) {
    let (keys, sides) = (cup.keys::<N>(pass), *dice);
    *dice = cup.throw(
        simd,
        key,
        pass,
        #[inline(always)]
        |key| {
            let (roll, mut faces) = (cup.roll(key), sides);
            for part in 0..N {
                let sides: u16x32<S> = sides[part].bitcast();
                let (even, odd) = (sides & 0xFF, sides >> 8);
                let carries = [roll.carry(simd, even), roll.carry(simd, odd)];
                faces[part] = roll.faces(simd, &keys[part], [even, odd], carries) + 1;
            }
            faces
        },
    );
}

#[inline(never)]
pub(super) fn roll_large<S: Simd>(
    registers: Registers<S>,
    cup: Cup,
    key: DieKey,
    width: Width,
    [out, sides]: [Register; 2],
) {
    let ((bits, reroll), sides) = (cup.whole_key(key), registers.read(width, sides));
    let mut faces: [i64; LANES] = std::array::from_fn(|lane| cup.luck.face(bits, lane, sides[lane]));
    if let Some(reroll) = reroll {
        let fresh = (0..PAGE).flat_map(|chunk| reroll.mask(key.bag, cup.count, chunk));
        for lane in fresh.positions(|is_fresh| is_fresh == 1) {
            faces[lane] = cup.luck.face(bits.wrapping_add(SALT), lane, sides[lane]);
        }
    }
    registers.write(width, out, &faces);
}

/// A die shows `target` or more when `byte * sides + carry >= (target - 1) * 256`. With the right side written as
/// `whole * sides + part`, that is when `byte > whole`, or `byte == whole` and `carry >= part`: no face is needed.
#[inline(always)]
pub(super) fn successes<S: Simd>(
    registers: Registers<S>,
    cup: Cup,
    (key, stride): (DieKey, u64),
    [sides, most]: [u8; 2],
    [out, count, target]: [Register; 3],
) {
    const N: usize = 4;
    let (simd, zero) = (registers.simd, i8x64::splat(registers.simd, 0));
    let [wholes, parts] = THRESHOLDS[usize::from(sides)];
    let (wholes, parts) =
        (u8x64::block_splat(u8x16::load_array(simd, wholes)), u8x64::block_splat(u8x16::load_array(simd, parts)));
    for pass in 0..PAGE / N {
        let (target, mut count): ([i8x64<S>; N], [i8x64<S>; N]) =
            (registers.load(target, pass), registers.load(count, pass));
        let (mut whole, mut part) = ([zero; N], [zero; N]);
        for chunk in 0..N {
            let row = (target[chunk] - 1).to_bytes() & 15;
            count[chunk] = target[chunk].simd_le(sides as i8).select(count[chunk], zero);
            whole[chunk] = wholes.swizzle_dyn_within_blocks(row).bitcast();
            part[chunk] = parts.swizzle_dyn_within_blocks(row).bitcast();
        }
        // Counting misses spares the case of a target of 1, which no byte is under.
        let keys = cup.keys::<N>(pass);
        let total = cup.throw(
            simd,
            key,
            pass,
            #[inline(always)]
            |key| {
                let mut total = [u8x64::splat(simd, 0); N];
                for chunk in 0..N {
                    total[chunk] = count[chunk].bitcast();
                }
                for nth in 0..most {
                    let roll = cup.roll(key.wrapping_add(stride.wrapping_mul(nth.into())));
                    let carry: i8x64<S> = (roll.carry(simd, u16x32::splat(simd, sides.into())) * 0x101).bitcast();
                    for chunk in 0..N {
                        let h = roll.draw(simd, &keys[chunk]);
                        let byte: i8x64<S> = (h ^ (h >> 8) ^ 0x8080).bitcast();
                        let needed = whole[chunk] - carry.simd_lt(part[chunk]).select(i8x64::splat(simd, -1), zero);
                        let misses = byte.simd_lt(needed) & count[chunk].simd_gt(nth as i8);
                        total[chunk] += misses.select(i8x64::splat(simd, -1), zero).to_bytes();
                    }
                }
                total
            },
        );
        let mut counted = [zero; N];
        for chunk in 0..N {
            counted[chunk] = total[chunk].bitcast();
        }
        registers.store(out, pass, counted);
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
