//! The portable vector: one lane in two ordinary words.

use crate::vector::{Vector, soft_clmul};
use core::ops::{BitAnd, BitOr, BitXor};

/// One lane, on any CPU. Masks are made a word at a time, so that they cannot become branches.
#[derive(Clone, Copy)]
pub struct Soft([u64; 2]);

const LOW_BITS8: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS8: u64 = LOW_BITS8 << 7;
const LOW_BITS16: u64 = 0x0001_0001_0001_0001;
const HIGH_BITS16: u64 = LOW_BITS16 << 15;
const HIGH_BITS32: u64 = 0x8000_0000_8000_0000;

/// Adds the elements whose top bits are `high`, with no carry between them.
#[inline]
fn add(a: u64, b: u64, high: u64) -> u64 {
    (a & !high).wrapping_add(b & !high) ^ (a ^ b) & high
}

#[inline]
fn sub(a: u64, b: u64, high: u64) -> u64 {
    (a | high).wrapping_sub(b & !high) ^ !(a ^ b) & high
}

/// Fills each byte with its top bit. By shifts: a subtraction would compile to a multiplication.
#[inline]
fn spread_top_bit(word: u64) -> u64 {
    let mut mask = word & HIGH_BITS8;
    mask |= mask >> 1;
    mask |= mask >> 2;
    mask | mask >> 4
}

/// Looks up each byte of `indices` by halving the table four times. In 32 bits, because repeating
/// a byte is a multiplication, and a longer one is not constant-time on every Cortex-M.
#[inline(never)]
fn look_up(table: &[u8; 16], indices: u32) -> u32 {
    let mut entries = [0; 16];
    for (entry, &byte) in entries.iter_mut().zip(table) {
        *entry = u32::from_le_bytes([byte; 4]);
    }
    for bit in 0..4 {
        let odd = spread_top_bit(u64::from(indices << (7 - bit))) as u32;
        for pair in 0..8 >> bit {
            let (first, second) = (entries[2 * pair % 16], entries[(2 * pair + 1) % 16]);
            entries[pair % 16] = first ^ (first ^ second) & odd;
        }
    }
    entries[0]
}

/// Bits `shift..shift + 16` of the signed product of each pair of 16-bit elements.
#[inline]
fn multiply16(a: u64, b: u64, shift: u32) -> u64 {
    let element = |at: u32| {
        let product = i32::from((a >> at) as i16).wrapping_mul(((b >> at) as i16).into());
        u64::from((product >> shift) as u16) << at
    };
    element(0) | element(16) | element(32) | element(48)
}

#[inline]
fn multiply_add8(unsigned: u64, signed: u64) -> u64 {
    let product =
        |at: u32| i32::from((unsigned >> at) as u8).wrapping_mul(((signed >> at) as i8).into());
    let element = |at: u32| u64::from(product(at).wrapping_add(product(at + 8)) as u16) << at;
    element(0) | element(16) | element(32) | element(48)
}

impl Soft {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn each(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }
}

macro_rules! bitwise {
    ($($name:ident::$method:ident),+) => {$(
        impl $name for Soft {
            type Output = Self;

            #[cfg_attr(not(unoptimised), inline(always))]
            fn $method(self, other: Self) -> Self {
                self.each(other, u64::$method)
            }
        }
    )+};
}

bitwise!(BitXor::bitxor, BitAnd::bitand, BitOr::bitor);

/// Defines operations word by word. They are only `#[inline]`, so that firmware can stay small.
macro_rules! wordwise {
    ($($name:ident: $operation:expr;)+) => {$(
        #[inline]
        fn $name(self, other: Self) -> Self {
            self.each(other, $operation)
        }
    )+};
}

impl Vector for Soft {
    type Token = ();
    type Lane = Self;
    lanes!(1);
    const IS_TUNED: bool = false;

    single_lane!();

    wordwise! {
        add8: |a, b| add(a, b, HIGH_BITS8);
        sub8: |a, b| sub(a, b, HIGH_BITS8);
        eq8: |a, b| !spread_top_bit(((a ^ b) & !HIGH_BITS8).wrapping_add(!HIGH_BITS8) | (a ^ b));
        mul_add8: multiply_add8;
        add16: |a, b| add(a, b, HIGH_BITS16);
        sub16: |a, b| sub(a, b, HIGH_BITS16);
        mul_low16: |a, b| multiply16(a, b, 0);
        mul_high16: |a, b| multiply16(a, b, 16);
        add32: |a, b| add(a, b, HIGH_BITS32);
        add64: u64::wrapping_add;
        sub64: u64::wrapping_sub;
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn token(self) {}

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load((): (), bytes: &[u8]) -> Self {
        let mut lane = [0; 16];
        lane.copy_from_slice(&bytes[..16]);
        Self::constant((), u128::from_le_bytes(lane))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store(self, bytes: &mut [u8]) {
        bytes[..8].copy_from_slice(&self.0[0].to_le_bytes());
        bytes[8..16].copy_from_slice(&self.0[1].to_le_bytes());
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant((): (), value: u128) -> Self {
        Self([value as u64, (value >> 64) as u64])
    }

    fn shuffle8(self, indices: Self) -> Self {
        let table = self.to_bytes();
        let half = |indices: u64| u64::from(look_up(&table, indices as u32));
        indices.each(indices, |word, _| half(word) | half(word >> 32) << 32)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn shl16(self, count: u32) -> Self {
        self.each(self, |a, _| (a & (LOW_BITS16 * (0xffff >> count))) << count)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn shr16(self, count: u32) -> Self {
        self.each(self, |a, _| a >> count & (LOW_BITS16 * (0xffff >> count)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn shl64(self, count: u32) -> Self {
        self.each(self, |a, _| a << count)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn shr64(self, count: u32) -> Self {
        self.each(self, |a, _| a >> count)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn swap64(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    #[inline]
    fn signs16(self, other: Self) -> u64 {
        let two = |half: u32| half >> 15 & 1 | half >> 30 & 2;
        let four = |word: u64| two(word as u32) | two((word >> 32) as u32) << 2;
        let eight = |lane: Self| four(lane.0[0]) | four(lane.0[1]) << 4;
        u64::from(eight(self) | eight(other) << 8)
    }

    #[inline]
    fn zip8(self, other: Self) -> [Self; 2] {
        let sources = [self.to_bytes(), other.to_bytes()];
        let zipped: [u8; 32] = core::array::from_fn(|at| sources[at % 2][at / 2]);
        [Self::load((), &zipped), Self::load((), &zipped[16..])]
    }

    #[inline]
    fn zip16(self, other: Self) -> [Self; 2] {
        // With whole pairs alternating already, the middle two elements of each word change places.
        // By halves: the usual XOR trick compiles to a 64-bit multiplication.
        let finish = |word: u64, _: u64| {
            let (low, high) = (word as u32, (word >> 32) as u32);
            u64::from(low & 0xffff | high << 16) | u64::from(low >> 16 | high & 0xffff_0000) << 32
        };
        let [low, high] = self.zip32(other);
        [low.each(low, finish), high.each(high, finish)]
    }

    #[inline]
    fn zip32(self, other: Self) -> [Self; 2] {
        let zip = |a: u64, b: u64| Self([a & 0xffff_ffff | b << 32, a >> 32 | b >> 32 << 32]);
        [zip(self.0[0], other.0[0]), zip(self.0[1], other.0[1])]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn zip64(self, other: Self) -> [Self; 2] {
        [Self([self.0[0], other.0[0]]), Self([self.0[1], other.0[1]])]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self {
        soft_clmul::<Self, HIGH, OTHER_HIGH>(self, other)
    }
}
