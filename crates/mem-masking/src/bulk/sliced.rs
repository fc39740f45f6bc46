//! A batch of blocks with vector w holding word w of each.
//!
//! It is transposed a column at a time, a column being the same vector of every block. Each is
//! dealt with before the next is loaded, because a whole batch would not fit in the registers.

use super::BLOCK_LEN;
use crate::blake2b::{self, Sliced};
use mode_kit::simd::Vector;
use mode_kit::unroll;

/// The blocks in a batch, which is also the words in a vector.
pub(super) const fn width<V: Vector>() -> usize {
    2 * V::LANES
}

/// The bytes in a batch.
pub(super) const fn batch_len<V: Vector>() -> usize {
    width::<V>() * BLOCK_LEN
}

/// One vector of each block of a batch, and where in a block it starts.
pub(super) struct Column<V> {
    vectors: [V; 8],
    at: usize,
}

impl<V: Vector> Column<V> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn load(token: V::Token, batch: &[u8], at: usize) -> Self {
        let mut vectors = [V::zero(token); 8];
        for block in 0..width::<V>() {
            vectors[block] = V::load(token, &batch[block * BLOCK_LEN + at..]);
        }
        Self { vectors, at }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn store(&self, batch: &mut [u8]) {
        for block in 0..width::<V>() {
            self.vectors[block].store(&mut batch[block * BLOCK_LEN + self.at..]);
        }
    }

    /// XORs in the same column of `batch`, and of `mask` for every block.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn xor(&mut self, batch: &[u8], mask: &[u8; BLOCK_LEN]) {
        let token = self.vectors[0].token();
        let (other, mask) = (Self::load(token, batch, self.at), V::load(token, &mask[self.at..]));
        for block in 0..width::<V>() {
            self.vectors[block] = self.vectors[block] ^ mask ^ other.vectors[block];
        }
    }

    /// XORs every vector into `sum`, which stays in memory: the registers are all taken.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn add_to(&self, sum: &mut [u8; BLOCK_LEN]) {
        let mut total = V::load(self.vectors[0].token(), &sum[self.at..]);
        for block in 0..width::<V>() {
            total = total ^ self.vectors[block];
        }
        total.store(&mut sum[self.at..]);
    }
}

/// Repeats a block for the offset of each column.
macro_rules! each_column {
    ($at:ident of $vector:ty, $body:block) => {
        mode_kit::unroll!($at in [0, 16, 32, 48, 64, 80, 96, 112] {
            if $at.is_multiple_of(<$vector>::BYTES) $body
        })
    };
}
pub(super) use each_column;

#[derive(Clone, Copy)]
pub(super) struct Batch<V>([Sliced<V>; 16]);

impl<V: Vector> Batch<V> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn zero(token: V::Token) -> Self {
        Self([Sliced(V::zero(token)); 16])
    }

    /// The same block in every place.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn repeat(token: V::Token, block: &[u8; BLOCK_LEN]) -> Self {
        let mut batch = Self::zero(token);
        for index in 0..16 {
            let word = u128::from(u64::from_le_bytes(block.as_chunks().0[index]));
            batch.0[index].0 = V::constant(token, word << 64 | word);
        }
        batch
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn word(&mut self, index: usize) -> &mut V {
        &mut self.0[index].0
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn set(&mut self, column: &Column<V>) {
        let [a, b, c, d, e, f, g, h] = column.vectors;
        let (even, odd) = (V::transpose_lanes([a, c, e, g]), V::transpose_lanes([b, d, f, h]));
        for lane in 0..V::LANES {
            let word = column.at / 8 + 2 * lane;
            [self.0[word].0, self.0[word + 1].0] = even[lane].zip64(odd[lane]);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn column(&self, at: usize) -> Column<V> {
        let (mut even, mut odd) = ([self.0[0].0; 4], [self.0[0].0; 4]);
        for lane in 0..V::LANES {
            let word = at / 8 + 2 * lane;
            [even[lane], odd[lane]] = self.0[word].0.zip64(self.0[word + 1].0);
        }
        let ([a, c, e, g], [b, d, f, h]) = (V::transpose_lanes(even), V::transpose_lanes(odd));
        Column { vectors: [a, b, c, d, e, f, g, h], at }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn permute<const INVERSE: bool, const N: usize>(
        batches: &mut [Self; N],
        rounds: usize,
    ) {
        let mut states = [batches[0].0; N];
        unroll!(index in [0, 1] {
            states[index % N] = batches[index % N].0;
        });
        blake2b::run::<_, INVERSE, N>(&mut states, rounds);
        unroll!(index in [0, 1] {
            batches[index % N].0 = states[index % N];
        });
    }
}
