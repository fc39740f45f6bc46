//! The permutation of a few blocks, which do not lie side by side in the input as a tile does.

use super::block::{VectorBlock, each, vectors};
use super::interface::SMALL_CODE;
use super::sliced::{Column, Tile, width};
use crate::blake2b::{self, Pairs};
use crate::word::Wide;
use simd_kit::Vector;

/// Room for as many blocks as a tile has.
pub(super) type Group<V> = <V as Vector>::PerWord<VectorBlock<V>>;

/// The most blocks in a group. On x86 and Arm that is as many as a tile has, so a last tile that is
/// not quite whole takes no longer than a whole one. That is up to a fifth faster than one block for
/// each lane.
pub(super) const fn group_len<V: Vector>() -> usize {
    if V::LANES == 1 && !V::IS_NEON || SMALL_CODE { V::LANES } else { width::<V>() }
}

/// A group of zero blocks.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn zeros<V: Vector>(token: V::Token) -> Group<V> {
    // Zeros that the compiler could see would become a call of `memset`, which is slower.
    let (mut block, zero) = (VectorBlock::zero(token), V::zero(token).opaque());
    each!(index < vectors::<V>(), { block.set(index, zero) });
    V::per_word(block)
}

/// Permutes one block in vectors of one lane, which have the least latency.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn permute_one<V: Vector>(block: &mut VectorBlock<V>, rounds: usize) {
    let mut pairs = [Wide(V::Lane::zero(block.token())); 8];
    each!(pair < 8, {
        pairs[pair].0 = block.get(pair / V::LANES).lane(pair % V::LANES);
    });
    blake2b::permute_pairs(&mut pairs, rounds);
    each!(index < vectors::<V>(), {
        let mut lanes = [pairs[0].0; 4];
        each!(lane < V::LANES, {
            lanes[lane] = pairs[index * V::LANES + lane].0;
        });
        block.set(index, V::from_lanes(lanes).opaque());
    });
}

/// Permutes two blocks, side by side if there are lanes for both.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn permute_two<V: Vector>(
    first: &mut VectorBlock<V>,
    second: &mut VectorBlock<V>,
    rounds: usize,
) {
    if const { V::LANES == 1 } {
        permute_one(first, rounds);
        return permute_one(second, rounds);
    }
    let mut group = [*first, *second, *first, *second];
    let mut pairs = to_lanes(&group);
    blake2b::permute_pairs(&mut pairs, rounds);
    from_lanes(&pairs, &mut group);
    (*first, *second) = (group[0], group[1]);
}

/// Permutes the first `count` blocks, and perhaps the others.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn permute<V: Vector>(group: &mut Group<V>, count: usize, rounds: usize) {
    let group = group.as_mut();
    if count == 1 {
        permute_one(&mut group[0], rounds);
    } else if fits_in_lanes::<V>(count) {
        let mut pairs = to_lanes(group);
        blake2b::permute_pairs(&mut pairs, rounds);
        from_lanes(&pairs, group);
    } else if const { V::LANES == 2 } && count == 3 {
        // OPP ends with three blocks. Sliced, they would cost a 1500-byte message 3% on AVX2.
        let mut rows = [[Wide(group[0].get(0)); 4]; 3];
        each!(block < 3, { each!(row < 4, { rows[block][row].0 = group[block].get(row) }) });
        blake2b::permute_rows(&mut rows, rounds);
        each!(block < 3, { each!(row < 4, { group[block].set(row, rows[block][row].0) }) });
    } else {
        let mut tile = [to_tile(group)];
        blake2b::permute(&mut tile, rounds);
        from_tile(&tile[0], group);
    }
}

/// Undoes [`permute`].
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn invert<V: Vector>(group: &mut Group<V>, count: usize, rounds: usize) {
    let group = group.as_mut();
    if fits_in_lanes::<V>(count) {
        let mut pairs = to_lanes(group);
        blake2b::invert_pairs(&mut pairs, rounds);
        from_lanes(&pairs, group);
    } else {
        let mut tile = to_tile(group);
        blake2b::invert(&mut tile, rounds);
        from_tile(&tile, group);
    }
}

/// Where every group fits, the constant keeps the rounds of a tile out of the program.
#[cfg_attr(not(unoptimised), inline(always))]
fn fits_in_lanes<V: Vector>(count: usize) -> bool {
    (const { group_len::<V>() <= V::LANES }) || count <= V::LANES
}

#[cfg_attr(not(unoptimised), inline(always))]
fn to_tile<V: Vector>(group: &[VectorBlock<V>]) -> Tile<V> {
    let mut tile = [Wide(group[0].get(0)); 16];
    each!(index < vectors::<V>(), {
        let mut column = Column { vectors: [tile[0].0; 8], index };
        each!(block < width::<V>(), { column.vectors[block] = group[block].get(index) });
        column.slice_into(&mut tile);
    });
    tile
}

#[cfg_attr(not(unoptimised), inline(always))]
fn from_tile<V: Vector>(tile: &Tile<V>, group: &mut [VectorBlock<V>]) {
    each!(index < vectors::<V>(), {
        let column = Column::unslice(tile, index);
        each!(block < width::<V>(), { group[block].set(index, column.vectors[block]) });
    });
}

/// Gives each of the first blocks a lane.
#[cfg_attr(not(unoptimised), inline(always))]
fn to_lanes<V: Vector>(group: &[VectorBlock<V>]) -> Pairs<V> {
    let mut pairs = [Wide(group[0].get(0)); 8];
    each!(index < vectors::<V>(), {
        let mut rows = [pairs[0].0; 4];
        each!(block < V::LANES, { rows[block] = group[block].get(index) });
        let lanes = V::transpose_lanes(rows);
        each!(lane < V::LANES, {
            pairs[index * V::LANES + lane].0 = lanes[lane];
        });
    });
    pairs
}

#[cfg_attr(not(unoptimised), inline(always))]
fn from_lanes<V: Vector>(pairs: &Pairs<V>, group: &mut [VectorBlock<V>]) {
    each!(index < vectors::<V>(), {
        let mut lanes = [pairs[0].0; 4];
        each!(lane < V::LANES, {
            lanes[lane] = pairs[index * V::LANES + lane].0;
        });
        let blocks = V::transpose_lanes(lanes);
        each!(block < V::LANES, {
            group[block].set(index, blocks[block]);
        });
    });
}
