//! A stand-in for 512-bit vectors, made of two of 256 bits. With `--cfg aead_backend="doubled"`, a
//! CPU without AVX-512 can test the kernels in their four-lane form.

use super::tokens::{HasAvx2, HasVaes};
use super::xmm::Xmm;
use super::ymm::Ymm;
use crate::vector::{AesVector, Vector};
use core::ops::{BitAnd, BitOr, BitXor};

/// Four lanes in two registers.
#[derive(Clone, Copy)]
pub struct Zmm<T>([Ymm<T>; 2]);

/// Defines methods that work on each half by itself.
macro_rules! halfwise {
    ($($name:ident),+ with other) => {$(
        #[cfg_attr(not(unoptimised), inline(always))]
        fn $name(self, other: Self) -> Self {
            Self([self.0[0].$name(other.0[0]), self.0[1].$name(other.0[1])])
        }
    )+};
    ($($name:ident),+ with count) => {$(
        #[cfg_attr(not(unoptimised), inline(always))]
        fn $name(self, count: u32) -> Self {
            Self([self.0[0].$name(count), self.0[1].$name(count)])
        }
    )+};
    ($($name:ident),+ into two) => {$(
        #[cfg_attr(not(unoptimised), inline(always))]
        fn $name(self, other: Self) -> [Self; 2] {
            let ([a, b], [c, d]) = (self.0[0].$name(other.0[0]), self.0[1].$name(other.0[1]));
            [Self([a, c]), Self([b, d])]
        }
    )+};
}

impl<T: HasAvx2> BitXor for Zmm<T> {
    type Output = Self;
    halfwise!(bitxor with other);
}

impl<T: HasAvx2> BitAnd for Zmm<T> {
    type Output = Self;
    halfwise!(bitand with other);
}

impl<T: HasAvx2> BitOr for Zmm<T> {
    type Output = Self;
    halfwise!(bitor with other);
}

impl<T: HasAvx2> Vector for Zmm<T> {
    type Token = T;
    type Lane = Xmm<T>;
    lanes!(4);

    halfwise!(shuffle8, add8, sub8, eq8, mul_add8, add16, sub16, mul_low16, mul_high16 with other);
    halfwise!(add32, add64, sub64 with other);
    halfwise!(shl16, shr16, shl64, shr64 with count);
    halfwise!(zip8, zip16, zip32, zip64 into two);

    #[cfg_attr(not(unoptimised), inline(always))]
    fn token(self) -> T {
        self.0[0].token()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load(token: T, bytes: &[u8]) -> Self {
        Self([Ymm::load(token, bytes), Ymm::load(token, &bytes[32..])])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store(self, bytes: &mut [u8]) {
        self.0[0].store(bytes);
        self.0[1].store(&mut bytes[32..]);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(token: T, value: u128) -> Self {
        Self([Ymm::constant(token, value); 2])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(lane: Xmm<T>) -> Self {
        Self([Ymm::splat(lane); 2])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_lanes([a, b, c, d]: [Xmm<T>; 4]) -> Self {
        Self([Ymm::from_lanes([a, b, a, b]), Ymm::from_lanes([c, d, c, d])])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn lane(self, index: usize) -> Xmm<T> {
        self.0[index / 2].lane(index % 2)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold(self) -> Xmm<T> {
        (self.0[0] ^ self.0[1]).fold()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn transpose_lanes([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let mut columns = [a; 4];
        for at in 0..4 {
            columns[at] = Self::from_lanes([a.lane(at), b.lane(at), c.lane(at), d.lane(at)]);
        }
        columns
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn signs16(self, other: Self) -> u64 {
        self.0[0].signs16(other.0[0]) | self.0[1].signs16(other.0[1]) << 32
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn swap64(self) -> Self {
        Self([self.0[0].swap64(), self.0[1].swap64()])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        Self([a.clmul::<HIGH, OTHER_HIGH>(c), b.clmul::<HIGH, OTHER_HIGH>(d)])
    }
}

impl<T: HasVaes> AesVector for Zmm<T> {
    halfwise!(aes_first, aes_round, aes_last, aes_substitute with other);
}
