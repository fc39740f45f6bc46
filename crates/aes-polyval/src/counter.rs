//! The ways in which counter blocks follow from the first.

use core::marker::PhantomData;
use simd_kit::{LANE, Vector};

/// A kind of counter mode.
pub trait Counter {
    /// Whether the index is simply added to the first 32-bit word. The running counter block then
    /// needs no index beside it.
    const ADDS: bool = false;

    /// The counter blocks at the indices in the lanes of `index`, with `first` in every lane.
    fn blocks<V: Vector>(first: V, index: V) -> V;

    /// The same for one block, without vectors.
    fn block(first: u128, index: u64) -> u128;
}

/// Adds the index to the first four bytes, modulo 2^32: RFC 8452.
pub struct LittleEndian32;

impl Counter for LittleEndian32 {
    const ADDS: bool = true;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn blocks<V: Vector>(first: V, index: V) -> V {
        // Length limits keep every index in use below 2^32, so the other bytes get zeros.
        first.add32(index)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(first: u128, index: u64) -> u128 {
        first >> 32 << 32 | u128::from((first as u32).wrapping_add(index as u32))
    }
}

/// Puts the index in the last four bytes, which are zero in the first block: the 2015 GCM-SIV.
pub struct BigEndian32;

impl Counter for BigEndian32 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn blocks<V: Vector>(first: V, index: V) -> V {
        // Byte 15 of an index is zero, and fills the rest.
        const TO_THE_END: u128 = 0x0001_0203_0f0f_0f0f_0f0f_0f0f_0f0f_0f0f;
        first ^ index.shuffle8(V::constant(first.token(), TO_THE_END))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(first: u128, index: u64) -> u128 {
        first ^ u128::from((index as u32).swap_bytes()) << 96
    }
}

/// XORs the index into the first eight bytes: RIV.
pub struct Xor64;

impl Counter for Xor64 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn blocks<V: Vector>(first: V, index: V) -> V {
        first ^ index
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(first: u128, index: u64) -> u128 {
        first ^ u128::from(index)
    }
}

/// Counter blocks of the kind `N`, a vector at a time.
pub(crate) struct Counters<N, V> {
    first: V,
    index: V,
    kind: PhantomData<N>,
}

impl<N: Counter, V: Vector> Counters<N, V> {
    /// Starts `done` bytes into the keystream that begins at `first`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new(first: V::Lane, done: usize) -> Self {
        let token = first.token();
        let mut offsets = [first; 4];
        for lane in 0..4 {
            offsets[lane] = V::Lane::constant(token, lane as u128);
        }
        let index = V::from_lanes(offsets).add64(V::constant(token, (done / LANE) as u128));
        Self { first: V::splat(first), index, kind: PhantomData }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn next(&mut self) -> V {
        let blocks = N::blocks(self.first, self.index);
        let step = V::constant(blocks.token(), V::LANES as u128);
        if N::ADDS {
            (self.first, self.index) = (blocks, step);
        } else {
            self.index = self.index.add64(step);
        }
        blocks
    }
}
