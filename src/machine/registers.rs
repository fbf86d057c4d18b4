//! The register file, and the vectors that its lanes are loaded into.

use std::cell::Cell;

use fearless_simd::{i8x64, i16x32, i32x16, i64x8, prelude::*, u8x64};
use num_traits::AsPrimitive;

use super::{LANES, Register, Width};

/// One vector's worth of a register.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Chunk([u8; 64]);

/// Chunks in a page.
pub(super) const PAGE: usize = LANES / 64;

pub(super) fn allocate(pages: usize) -> Vec<Cell<Chunk>> {
    vec![Cell::new(Chunk([0; 64])); pages * PAGE]
}

pub(super) trait Vector<S: Simd>: SimdInt<S, ByteVector = u8x64<S>> {
    const WIDTH: Width;
    const CHUNKS: usize = PAGE * Self::WIDTH.bytes();

    fn element(value: i64) -> Self::Element;

    fn whole(element: Self::Element) -> i64;

    #[inline(always)]
    fn all(simd: S, value: i64) -> Self {
        Self::splat(simd, Self::element(value))
    }

    #[inline(always)]
    fn load(simd: S, chunk: &Cell<Chunk>) -> Self {
        Self::from_bytes(u8x64::load_array(simd, chunk.get().0))
    }

    #[inline(always)]
    fn store(self, chunk: &Cell<Chunk>) {
        chunk.set(Chunk(self.to_bytes().to_array()));
    }
}

macro_rules! vectors {
    ($($vector:ident: $element:ty = $width:ident),*) => {$(
        impl<S: Simd> Vector<S> for $vector<S> {
            const WIDTH: Width = Width::$width;

            #[inline(always)]
            fn element(value: i64) -> $element {
                value as $element
            }

            #[inline(always)]
            fn whole(element: $element) -> i64 {
                element as i64
            }
        }
    )*};
}
vectors!(i8x64: i8 = I8, i16x32: i16 = I16, i32x16: i32 = I32, i64x8: i64 = I64);

/// Calls a kernel with the vector type of a width.
macro_rules! by_width {
    ($width:expr, $($kernel:ident)::+($($argument:expr),*)) => {
        match $width {
            Width::I8 => $($kernel)::+::<S, fearless_simd::i8x64<S>>($($argument),*),
            Width::I16 => $($kernel)::+::<S, fearless_simd::i16x32<S>>($($argument),*),
            Width::I32 => $($kernel)::+::<S, fearless_simd::i32x16<S>>($($argument),*),
            Width::I64 => $($kernel)::+::<S, fearless_simd::i64x8<S>>($($argument),*),
        }
    };
}
pub(super) use by_width;

/// Cells let an instruction write the register that it reads.
#[derive(Clone, Copy)]
pub(super) struct Registers<'a, S> {
    pub simd: S,
    pub chunks: &'a [Cell<Chunk>],
}

impl<'a, S: Simd> Registers<'a, S> {
    #[inline(always)]
    pub fn of<V: Vector<S>>(self, register: Register) -> &'a [Cell<Chunk>] {
        let start = register.0 as usize * PAGE;
        &self.chunks[start..start + V::CHUNKS]
    }

    /// The chunks of a register that one of several passes works on, `N` at a time.
    #[inline(always)]
    pub fn part<const N: usize>(self, register: Register, pass: usize) -> &'a [Cell<Chunk>; N] {
        &self.chunks.as_chunks().0[register.0 as usize * (PAGE / N) + pass]
    }

    #[inline(always)]
    pub fn load<V: Vector<S>, const N: usize>(self, register: Register, pass: usize) -> [V; N] {
        let (chunks, mut values) = (self.part::<N>(register, pass), [V::all(self.simd, 0); N]);
        for part in 0..N {
            values[part] = V::load(self.simd, &chunks[part]);
        }
        values
    }

    #[inline(always)]
    pub fn store<V: Vector<S>, const N: usize>(self, register: Register, pass: usize, values: [V; N]) {
        let chunks = self.part::<N>(register, pass);
        for part in 0..N {
            values[part].store(&chunks[part]);
        }
    }

    /// Whether any lane of an 8-bit register is set.
    #[inline(always)]
    pub fn any(self, register: Register) -> bool {
        let mut set = i8x64::splat(self.simd, 0);
        for chunk in self.of::<i8x64<S>>(register) {
            set |= i8x64::load(self.simd, chunk);
        }
        !set.simd_eq(0).all_true()
    }

    #[inline(never)]
    pub fn read(self, width: Width, register: Register) -> [i64; LANES] {
        let mut lanes = [0; LANES];
        self.simd.vectorize(
            #[inline(always)]
            || by_width!(width, read_into(self, register, &mut lanes)),
        );
        lanes
    }

    #[inline(never)]
    pub fn write(self, width: Width, register: Register, lanes: &[i64; LANES]) {
        self.simd.vectorize(
            #[inline(always)]
            || by_width!(width, copy_in(self, register, lanes)),
        );
    }
}

#[inline(always)]
pub(super) fn copy_out<S: Simd, V: Vector<S>, T: Copy + 'static>(
    registers: Registers<S>,
    from: Register,
    lanes: &mut [T; LANES],
) where
    i64: AsPrimitive<T>,
{
    let chunks = registers.of::<V>(from);
    for chunk in 0..V::CHUNKS {
        let vector = V::load(registers.simd, &chunks[chunk]);
        for lane in 0..V::LEN {
            lanes[chunk * V::LEN + lane] = V::whole(vector.as_slice()[lane]).as_();
        }
    }
}

#[inline(always)]
fn read_into<S: Simd, V: Vector<S>>(registers: Registers<S>, from: Register, lanes: &mut [i64; LANES]) {
    copy_out::<S, V, i64>(registers, from, lanes)
}

#[inline(always)]
fn copy_in<S: Simd, V: Vector<S>>(registers: Registers<S>, register: Register, lanes: &[i64; LANES]) {
    let chunks = registers.of::<V>(register);
    for chunk in 0..V::CHUNKS {
        V::from_fn(registers.simd, |lane| V::element(lanes[chunk * V::LEN + lane])).store(&chunks[chunk]);
    }
}

#[inline(always)]
pub(super) fn fill<S: Simd, V: Vector<S>>(registers: Registers<S>, register: Register, value: i64) {
    for chunk in registers.of::<V>(register) {
        V::all(registers.simd, value).store(chunk);
    }
}
