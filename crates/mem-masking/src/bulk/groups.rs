//! The permutation of a few blocks, which are too few for a batch.

use super::block::{VectorBlock, each, vectors};
use super::sliced::{Batch, Column, width};
use crate::blake2b::{self, Pairs};
use crate::word::Wide;
use simd_kit::Vector;

/// Room for a group. Four blocks take the three that end an OPP message, and fill the lanes of the
/// widest vector. More would make every short message scrub more stack.
pub(super) type Group<V> = [VectorBlock<V>; 4];

/// The most blocks in a group: four, or a batch where that is less.
pub(super) const fn group_len<V: Vector>() -> usize {
    if width::<V>() < 4 { width::<V>() } else { 4 }
}

/// Permutes one block in vectors of one lane, which have the least latency.
#[cfg_attr(optimised, inline(always))]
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

/// Permutes the first `count` blocks, and perhaps the others.
#[cfg_attr(optimised, inline(always))]
pub(super) fn permute<V: Vector>(group: &mut Group<V>, count: usize, rounds: usize) {
    if count == 1 {
        permute_one(&mut group[0], rounds);
    } else if fits_in_lanes::<V>(count) {
        let mut pairs = to_lanes(group);
        blake2b::permute_pairs(&mut pairs, rounds);
        from_lanes(&pairs, group);
    } else {
        let mut batches = [slice(group)];
        blake2b::permute(&mut batches, rounds);
        unslice(&batches[0], group);
    }
}

/// Undoes [`permute`].
#[cfg_attr(optimised, inline(always))]
pub(super) fn invert<V: Vector>(group: &mut Group<V>, count: usize, rounds: usize) {
    if fits_in_lanes::<V>(count) {
        let mut pairs = to_lanes(group);
        blake2b::invert_pairs(&mut pairs, rounds);
        from_lanes(&pairs, group);
    } else {
        let mut batch = slice(group);
        blake2b::invert(&mut batch, rounds);
        unslice(&batch, group);
    }
}

/// Where every group fits, the constant keeps the sliced form out of the program.
#[cfg_attr(optimised, inline(always))]
fn fits_in_lanes<V: Vector>(count: usize) -> bool {
    (const { group_len::<V>() <= V::LANES }) || count <= V::LANES
}

/// Gives each of the first blocks a lane.
#[cfg_attr(optimised, inline(always))]
fn to_lanes<V: Vector>(group: &Group<V>) -> Pairs<V> {
    let mut pairs = [Wide(group[0].get(0)); 8];
    each!(index < vectors::<V>(), {
        let [a, b, c, d] = group;
        let lanes = V::transpose_lanes([a.get(index), b.get(index), c.get(index), d.get(index)]);
        each!(lane < V::LANES, {
            pairs[index * V::LANES + lane].0 = lanes[lane];
        });
    });
    pairs
}

#[cfg_attr(optimised, inline(always))]
fn from_lanes<V: Vector>(pairs: &Pairs<V>, group: &mut Group<V>) {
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

#[cfg_attr(optimised, inline(always))]
fn slice<V: Vector>(group: &Group<V>) -> Batch<V> {
    let mut batch = [Wide(group[0].get(0)); 16];
    each!(index < vectors::<V>(), {
        let mut column = Column { vectors: [batch[0].0; 8], index };
        each!(block < group_len::<V>(), {
            column.vectors[block] = group[block].get(index);
        });
        column.slice_into(&mut batch);
    });
    batch
}

#[cfg_attr(optimised, inline(always))]
fn unslice<V: Vector>(batch: &Batch<V>, group: &mut Group<V>) {
    each!(index < vectors::<V>(), {
        let column = Column::unslice(batch, index);
        each!(block < group_len::<V>(), {
            group[block].set(index, column.vectors[block]);
        });
    });
}
