//! The permutation of a few blocks, which are too few for a batch.

use super::block::{VectorBlock, each, vectors};
use crate::blake2b::{self, Pairs, Rows};
use crate::word::Wide;
use simd_kit::Vector;

/// Room for a group. Four blocks fill the lanes of the widest vector.
pub(super) type Group<V> = [VectorBlock<V>; 4];

/// The most blocks in a group. That is one for each lane, except that with two lanes three
/// blocks fit in the registers as rows. OPP ends with three: the tail of the associated data, the
/// checksum, and the keystream of the message's tail.
pub(super) const fn group_len<V: Vector>() -> usize {
    if V::LANES == 2 { 3 } else { V::LANES }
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
    if count == 1 {
        permute_one(&mut group[0], rounds);
    } else if fits_in_lanes::<V>(count) {
        let mut pairs = to_lanes(group);
        blake2b::permute_pairs(&mut pairs, rounds);
        from_lanes(&pairs, group);
    } else {
        let mut blocks = to_rows(group);
        blake2b::permute_rows(&mut blocks, rounds);
        from_rows(&blocks, group);
    }
}

/// Undoes [`permute`].
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn invert<V: Vector>(group: &mut Group<V>, count: usize, rounds: usize) {
    if fits_in_lanes::<V>(count) {
        let mut pairs = to_lanes(group);
        blake2b::invert_pairs(&mut pairs, rounds);
        from_lanes(&pairs, group);
    } else {
        let mut blocks = to_rows(group);
        blake2b::invert_rows(&mut blocks, rounds);
        from_rows(&blocks, group);
    }
}

/// Where every group fits, the constant keeps the rows out of the program.
#[cfg_attr(not(unoptimised), inline(always))]
fn fits_in_lanes<V: Vector>(count: usize) -> bool {
    (const { group_len::<V>() <= V::LANES }) || count <= V::LANES
}

/// Gives each of the first blocks a lane.
#[cfg_attr(not(unoptimised), inline(always))]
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

#[cfg_attr(not(unoptimised), inline(always))]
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

#[cfg_attr(not(unoptimised), inline(always))]
fn to_rows<V: Vector>(group: &Group<V>) -> [Rows<V>; 3] {
    let mut blocks = [[Wide(group[0].get(0)); 4]; 3];
    each!(block < 3, { each!(row < 4, { blocks[block][row].0 = group[block].get(row) }) });
    blocks
}

#[cfg_attr(not(unoptimised), inline(always))]
fn from_rows<V: Vector>(blocks: &[Rows<V>; 3], group: &mut Group<V>) {
    each!(block < 3, { each!(row < 4, { group[block].set(row, blocks[block][row].0) }) });
}
