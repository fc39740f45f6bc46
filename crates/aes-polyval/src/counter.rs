//! The ways in which counter blocks follow from the first.

use core::marker::PhantomData;
use simd_kit::{LANE, Vector};

/// A kind of counter mode. Each lane keeps a count, from which its next block is made.
pub trait Counter {
    /// The count of the block `first`.
    fn start<V: Vector>(first: V) -> V;

    /// The count so many blocks later.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add<V: Vector>(count: V, blocks: V) -> V {
        // Length limits keep every index in use below 2^32, so the other words get zeros.
        count.add32(blocks)
    }

    /// The block of `count`.
    fn blocks<V: Vector>(first: V, count: V) -> V;

    /// The block at `index`, without vectors.
    fn block(first: u128, index: u64) -> u128;
}

/// Adds the index to the first four bytes, modulo 2^32: RFC 8452.
pub struct LittleEndian32;

impl Counter for LittleEndian32 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn start<V: Vector>(first: V) -> V {
        first
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn blocks<V: Vector>(_: V, count: V) -> V {
        count
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(first: u128, index: u64) -> u128 {
        first >> 32 << 32 | u128::from((first as u32).wrapping_add(index as u32))
    }
}

/// Adds the index to the last four bytes, which are big-endian: GCM and the 2015 GCM-SIV.
pub struct BigEndian32;

/// The count is the reversed block. NEON reverses each word in its place, which takes one instruction.
impl Counter for BigEndian32 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn start<V: Vector>(first: V) -> V {
        const WORDS_REVERSED: u128 = 0x0c0d_0e0f_0809_0a0b_0405_0607_0001_0203;
        if const { V::IS_NEON } {
            first.shuffle8(V::constant(first.token(), WORDS_REVERSED))
        } else {
            reverse_bytes(first)
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add<V: Vector>(count: V, blocks: V) -> V {
        count.add32(if const { V::IS_NEON } { blocks.swap64().shl64(32) } else { blocks })
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn blocks<V: Vector>(_: V, count: V) -> V {
        Self::start(count)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(first: u128, index: u64) -> u128 {
        LittleEndian32::block(first.swap_bytes(), index).swap_bytes()
    }
}

/// XORs the index into the first eight bytes: RIV.
pub struct Xor64;

impl Counter for Xor64 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn start<V: Vector>(first: V) -> V {
        V::zero(first.token())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add<V: Vector>(count: V, blocks: V) -> V {
        count.add64(blocks)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn blocks<V: Vector>(first: V, count: V) -> V {
        first ^ count
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(first: u128, index: u64) -> u128 {
        first ^ u128::from(index)
    }
}

/// Reverses the block in each lane.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn reverse_bytes<V: Vector>(blocks: V) -> V {
    blocks.shuffle8(V::constant(blocks.token(), 0x0001_0203_0405_0607_0809_0a0b_0c0d_0e0f))
}

const LANE_NUMBERS: [[u8; LANE]; 4] =
    [0u128.to_le_bytes(), 1u128.to_le_bytes(), 2u128.to_le_bytes(), 3u128.to_le_bytes()];

/// Counter blocks of the kind `N`, a vector at a time.
pub(crate) struct Counters<N, V> {
    first: V,
    count: V,
    kind: PhantomData<N>,
}

impl<N: Counter, V: Vector> Counters<N, V> {
    /// Starts `done` bytes into the keystream that begins at `first`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new(first: V::Lane, done: usize) -> Self {
        let token = first.token();
        let index = V::load(token, LANE_NUMBERS.as_flattened())
            .add64(V::constant(token, (done / LANE) as u128));
        let first = V::splat(first);
        Self { first, count: N::add(N::start(first), index), kind: PhantomData }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn next(&mut self) -> V {
        let blocks = N::blocks(self.first, self.count);
        self.count = N::add(self.count, V::constant(blocks.token(), V::LANES as u128));
        if const { V::IS_NEON } {
            // The compiler would keep a register for each multiple of the step, and then spill.
            self.count = self.count.opaque();
        }
        blocks
    }
}
