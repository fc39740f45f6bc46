//! BLAKE2b's rounds (RFC 7693, sections 3.1 and 3.2), on words and on vectors of words.

use crate::mem::Permutation;
use crate::word::{Wide, Word};
use simd_kit::{Vector, unroll};

/// `ROUNDS` rounds of BLAKE2b, with no message words and no constants.
#[derive(Clone, Copy, Debug)]
pub enum Blake2b<const ROUNDS: usize> {}

impl<const ROUNDS: usize> Permutation for Blake2b<ROUNDS> {
    type State = [u64; 16];

    #[inline(never)]
    fn permute(state: &mut [u64; 16]) {
        permute(core::array::from_mut(state), ROUNDS);
    }

    #[inline(never)]
    fn invert(state: &mut [u64; 16]) {
        invert(state, ROUNDS);
    }
}

/// The words that each G mixes: four columns, then four diagonals. A G finishes its second word
/// last, so the diagonals are ordered by that word. They are independent, so any order gives the
/// result of the RFC's.
const QUARTERS: [[usize; 4]; 8] = [
    [0, 4, 8, 12],
    [1, 5, 9, 13],
    [2, 6, 10, 14],
    [3, 7, 11, 15],
    [3, 4, 9, 14],
    [0, 5, 10, 15],
    [1, 6, 11, 12],
    [2, 7, 8, 13],
];

#[cfg_attr(not(unoptimised), inline(always))]
fn g<W: Word>(s: &mut [W], [a, b, c, d]: [usize; 4]) {
    s[a] = s[a].plus(s[b]);
    s[d] = s[d].xor_rotr(s[a], 32);
    s[c] = s[c].plus(s[d]);
    s[b] = s[b].xor_rotr(s[c], 24);
    s[a] = s[a].plus(s[b]);
    s[d] = s[d].xor_rotr(s[a], 16);
    s[c] = s[c].plus(s[d]);
    s[b] = s[b].xor_rotr(s[c], 63);
}

#[cfg_attr(not(unoptimised), inline(always))]
fn undo_g<W: Word>(s: &mut [W], [a, b, c, d]: [usize; 4]) {
    s[b] = s[b].rotr(64 - 63).xor(s[c]);
    s[c] = s[c].minus(s[d]);
    s[d] = s[d].rotr(64 - 16).xor(s[a]);
    s[a] = s[a].minus(s[b]);
    s[b] = s[b].rotr(64 - 24).xor(s[c]);
    s[c] = s[c].minus(s[d]);
    s[d] = s[d].rotr(64 - 32).xor(s[a]);
    s[a] = s[a].minus(s[b]);
}

/// Permutes one state, or two side by side.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn permute<W: Word, const N: usize>(states: &mut [[W; 16]; N], rounds: usize) {
    const { assert!(N <= 2) };
    for _ in 0..rounds {
        // Taking half a round of one state at a time brings its words from the stack only once.
        unroll!(half in [0, 4] {
            unroll!(index in [0, 1] {
                if let Some(state) = states.get_mut(index) {
                    unroll!(step in [0, 1, 2, 3] { g(state, QUARTERS[half + step]) });
                }
            });
        });
    }
}

/// Undoes [`permute`].
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn invert<W: Word>(state: &mut [W; 16], rounds: usize) {
    for _ in 0..rounds {
        unroll!(step in [7, 6, 5, 4, 3, 2, 1, 0] { undo_g(state, QUARTERS[step]) });
    }
}

/// A block in each 128-bit lane, with vector p holding words 2p and 2p + 1. One G then mixes two
/// columns. Compared with a vector for each word, it takes a third less time for half the blocks.
pub(crate) type Pairs<V> = [Wide<V>; 8];

/// Permutes the block in each lane.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn permute_pairs<V: Vector>(pairs: &mut Pairs<V>, rounds: usize) {
    for _ in 0..rounds {
        g(pairs, [0, 2, 4, 6]);
        g(pairs, [1, 3, 5, 7]);
        *pairs = diagonals_to_columns(pairs);
        g(pairs, [0, 2, 4, 6]);
        g(pairs, [1, 3, 5, 7]);
        *pairs = columns_to_diagonals(pairs);
    }
}

/// Undoes [`permute_pairs`].
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn invert_pairs<V: Vector>(pairs: &mut Pairs<V>, rounds: usize) {
    for _ in 0..rounds {
        *pairs = diagonals_to_columns(pairs);
        undo_g(pairs, [0, 2, 4, 6]);
        undo_g(pairs, [1, 3, 5, 7]);
        *pairs = columns_to_diagonals(pairs);
        undo_g(pairs, [0, 2, 4, 6]);
        undo_g(pairs, [1, 3, 5, 7]);
    }
}

/// Rotates the rows a, c and d by three, one and two words. Row b is ready last, so it stays put.
#[cfg_attr(not(unoptimised), inline(always))]
fn diagonals_to_columns<V: Vector>(&[a0, a1, b0, b1, c0, c1, d0, d1]: &Pairs<V>) -> Pairs<V> {
    [straddle(a1, a0), straddle(a0, a1), b0, b1, straddle(c0, c1), straddle(c1, c0), d1, d0]
}

#[cfg_attr(not(unoptimised), inline(always))]
fn columns_to_diagonals<V: Vector>(&[a0, a1, b0, b1, c0, c1, d0, d1]: &Pairs<V>) -> Pairs<V> {
    [straddle(a0, a1), straddle(a1, a0), b0, b1, straddle(c1, c0), straddle(c0, c1), d1, d0]
}

#[cfg_attr(not(unoptimised), inline(always))]
fn straddle<V: Vector>(first: Wide<V>, second: Wide<V>) -> Wide<V> {
    Wide(first.0.straddle64(second.0))
}

/// Permutes three blocks side by side, in vectors of two lanes with a row in each. One G then mixes
/// all four columns.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn permute_rows<V: Vector>(blocks: &mut [[Wide<V>; 4]; 3], rounds: usize) {
    for _ in 0..rounds {
        // One turn does what `diagonals_to_columns` does, and three undo it.
        unroll!(turns in [1, 3] {
            unroll!(block in [0, 1, 2] {
                g(&mut blocks[block], [0, 1, 2, 3]);
                let [a, _, c, d] = &mut blocks[block];
                (*a, *c, *d) = (a.slide(*a, 4 - turns), c.slide(*c, turns), d.slide(*d, 2));
            });
        });
    }
}
