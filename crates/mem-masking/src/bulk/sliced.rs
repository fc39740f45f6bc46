//! Tiles of blocks, sliced so that vector w holds word w of each.
//!
//! A tile is transposed a column at a time, a column being the same vector of every block. Each is
//! dealt with before the next is loaded, because a whole tile would not fit in the registers.

use super::block::{VectorBlock, each};
use super::interface::BLOCK_LEN;
use crate::word::Wide;
use simd_kit::{Vector, skip, skip_mut};

/// As many blocks as a vector has words.
pub(super) type Tile<V> = [Wide<V>; 16];

/// The blocks in a tile.
pub(super) const fn width<V: Vector>() -> usize {
    Wide::<V>::LEN
}

/// The bytes in a tile.
pub(super) const fn tile_len<V: Vector>() -> usize {
    width::<V>() * BLOCK_LEN
}

/// Vector `index` of each block of a tile. Places past the tile's width are not used.
pub(super) struct Column<V> {
    pub(super) vectors: [V; 8],
    pub(super) index: usize,
}

impl<V: Vector> Column<V> {
    /// Reads from the tile at the front of `bytes`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn load(token: V::Token, bytes: &[u8], index: usize) -> Self {
        let mut vectors = [V::zero(token); 8];
        each!(block < width::<V>(), {
            vectors[block] = V::load(token, skip(bytes, block * BLOCK_LEN + index * V::BYTES));
        });
        Self { vectors, index }
    }

    /// Writes to the tile at the front of `bytes`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn store(&self, bytes: &mut [u8]) {
        each!(block < width::<V>(), {
            self.vectors[block].store(skip_mut(bytes, block * BLOCK_LEN + self.index * V::BYTES));
        });
    }

    /// XORs every vector into `sum`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn add_to(&self, sum: &mut VectorBlock<V>) {
        let mut total = sum.get(self.index);
        each!(block < width::<V>(), {
            total = total ^ self.vectors[block];
        });
        sum.set(self.index, total);
    }

    /// Transposes this column into its words of `tile`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn slice_into(&self, tile: &mut Tile<V>) {
        let [a, b, c, d, e, f, g, h] = self.vectors;
        let (even, odd) = (V::transpose_lanes([a, c, e, g]), V::transpose_lanes([b, d, f, h]));
        each!(lane < V::LANES, {
            let word = self.index * width::<V>() + 2 * lane;
            [tile[word].0, tile[word + 1].0] = even[lane].zip64(odd[lane]);
        });
    }

    /// Undoes [`Self::slice_into`].
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn unslice(tile: &Tile<V>, index: usize) -> Self {
        let (mut even, mut odd) = ([tile[0].0; 4], [tile[0].0; 4]);
        each!(lane < V::LANES, {
            let word = index * width::<V>() + 2 * lane;
            [even[lane], odd[lane]] = tile[word].0.zip64(tile[word + 1].0);
        });
        let ([a, c, e, g], [b, d, f, h]) = (V::transpose_lanes(even), V::transpose_lanes(odd));
        Self { vectors: [a, b, c, d, e, f, g, h], index }
    }
}
