//! A batch of blocks with vector w holding word w of each.

use super::{BLOCK_LEN, Words};
use crate::blake2b::{self, Sliced};
use mode_kit::simd::Vector;
use mode_kit::unroll;

/// A batch in memory order: the vectors of its first block, then of its second, and so on.
pub(super) type Rows<V> = [V; 16];

/// The bytes in a batch.
pub(super) const fn batch_len<V: Vector>() -> usize {
    16 * V::BYTES
}

#[inline(always)]
pub(super) fn load<V: Vector>(token: V::Token, batch: &[u8]) -> Rows<V> {
    let mut rows = [V::zero(token); 16];
    for index in 0..16 {
        rows[index] = V::load(token, &batch[index * V::BYTES..]);
    }
    rows
}

#[inline(always)]
pub(super) fn store<V: Vector>(rows: &Rows<V>, batch: &mut [u8]) {
    for index in 0..16 {
        rows[index].store(&mut batch[index * V::BYTES..]);
    }
}

/// XORs every block of a batch into `sum`. It stays in memory: the registers are all taken.
#[inline(always)]
pub(super) fn add_blocks<V: Vector>(sum: &mut [u8; BLOCK_LEN], rows: &Rows<V>) {
    let vectors = BLOCK_LEN / V::BYTES;
    for column in 0..vectors {
        let bytes = &mut sum[column * V::BYTES..];
        let mut total = V::load(rows[0].token(), bytes);
        for block in 0..16 / vectors {
            total = total ^ rows[block * vectors + column];
        }
        total.store(bytes);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Batch<V>(pub(super) [Sliced<V>; 16]);

impl<V: Vector> Batch<V> {
    /// Where the row lies that, among the even or the odd blocks, is transposed into `piece`.
    const fn row(piece: usize, odd: usize) -> usize {
        (2 * (piece % V::LANES) + odd) * (8 / V::LANES) + piece / V::LANES
    }

    #[inline(always)]
    pub(super) fn from_rows(rows: &Rows<V>) -> Self {
        let mut words = [Sliced(rows[0]); 16];
        unroll!(first in [0, 4] {
            let mut pieces = [[rows[0]; 4]; 2];
            for odd in 0..2 {
                for piece in 0..4 {
                    pieces[odd][piece] = rows[Self::row(first + piece, odd)];
                }
                pieces[odd] = V::transpose_lanes(pieces[odd]);
            }
            for piece in 0..4 {
                let [low, high] = pieces[0][piece].zip64(pieces[1][piece]);
                words[2 * (first + piece)] = Sliced(low);
                words[2 * (first + piece) + 1] = Sliced(high);
            }
        });
        Self(words)
    }

    #[inline(always)]
    pub(super) fn to_rows(self) -> Rows<V> {
        let mut rows = [self.0[0].0; 16];
        unroll!(first in [0, 4] {
            let mut pieces = [[rows[0]; 4]; 2];
            for piece in 0..4 {
                let word = 2 * (first + piece);
                [pieces[0][piece], pieces[1][piece]] = self.0[word].0.zip64(self.0[word + 1].0);
            }
            for odd in 0..2 {
                pieces[odd] = V::transpose_lanes(pieces[odd]);
                for piece in 0..4 {
                    rows[Self::row(first + piece, odd)] = pieces[odd][piece];
                }
            }
        });
        rows
    }

    /// The same block in every place.
    #[inline(always)]
    pub(super) fn repeat(token: V::Token, block: &Words) -> Self {
        let mut words = [Sliced(V::zero(token)); 16];
        for index in 0..16 {
            let word = u128::from(block[index]);
            words[index].0 = V::constant(token, word << 64 | word);
        }
        Self(words)
    }

    #[inline(always)]
    pub(super) fn permute<const INVERSE: bool, const N: usize>(
        batches: &mut [Self; N],
        rounds: usize,
    ) {
        let mut states = [batches[0].0; N];
        for index in 0..N {
            states[index] = batches[index].0;
        }
        blake2b::run::<_, INVERSE, N>(&mut states, rounds);
        for index in 0..N {
            batches[index].0 = states[index];
        }
    }

    #[inline(always)]
    pub(super) fn xor(&mut self, other: &Self) {
        for index in 0..16 {
            self.0[index].0 = self.0[index].0 ^ other.0[index].0;
        }
    }
}
