//! BLAKE2b's rounds, on words or on vectors that hold one word of several blocks.

use crate::Permutation;
use crate::bulk::{BLOCK_LEN, read_words, write_words};
use mode_kit::secret::Secret;
use mode_kit::simd::Vector;
use mode_kit::unroll;

/// `ROUNDS` rounds of BLAKE2b, with no message words and no constants.
#[derive(Clone, Copy, Debug)]
pub enum Blake2b<const ROUNDS: usize> {}

impl<const ROUNDS: usize> Permutation for Blake2b<ROUNDS> {
    type State = [u64; 16];

    #[inline]
    fn permute(state: &mut [u64; 16]) {
        permute(state, ROUNDS);
    }

    #[inline]
    fn invert(state: &mut [u64; 16]) {
        invert(state, ROUNDS);
    }
}

/// Applies `rounds` rounds to one block.
#[inline(never)]
pub(crate) fn permute(state: &mut [u64; 16], rounds: usize) {
    run::<u64, false, 1>(core::array::from_mut(state), rounds);
}

#[inline(never)]
pub(crate) fn invert(state: &mut [u64; 16], rounds: usize) {
    run::<u64, true, 1>(core::array::from_mut(state), rounds);
}

#[inline(never)]
pub(crate) fn permute_bytes<const INVERSE: bool>(block: &mut [u8; BLOCK_LEN], rounds: usize) {
    let mut state = Secret::new([read_words(block)]);
    run::<u64, INVERSE, 1>(&mut state, rounds);
    write_words(&state[0], block);
}

pub(crate) trait Word: Copy {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn rotr(self, count: u32) -> Self;
}

/// The same word of several blocks.
#[derive(Clone, Copy)]
pub(crate) struct Sliced<V>(pub(crate) V);

macro_rules! word {
    ([$($generic:tt)*] $type:ty, |$a:ident, $b:ident| $plus:expr, $minus:expr, $xor:expr, $rotr:expr) => {
        impl<$($generic)*> Word for $type {
            word!(@ plus(Self) |$a, $b| $plus);
            word!(@ minus(Self) |$a, $b| $minus);
            word!(@ xor(Self) |$a, $b| $xor);
            word!(@ rotr(u32) |$a, $b| $rotr);
        }
    };
    (@ $name:ident($other:ty) |$a:ident, $b:ident| $body:expr) => {
        #[cfg_attr(optimised, inline(always))]
        fn $name(self, $b: $other) -> Self {
            let $a = self;
            $body
        }
    };
}

word!([] u64, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a ^ b, a.rotate_right(b));
word!([V: Vector] Sliced<V>, |a, b|
    Self(a.0.add64(b.0)), Self(a.0.sub64(b.0)), Self(a.0 ^ b.0), Self(a.0.rotr64(b)));

/// The words that each G mixes: four columns, then four diagonals. A G finishes its second word
/// last, so the diagonals come in the order of theirs.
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

#[cfg_attr(optimised, inline(always))]
fn g<W: Word, const INVERSE: bool>(state: &mut [W], quarter: [usize; 4]) {
    if const { INVERSE } {
        undo_half_g(state, quarter, 16, 63);
        undo_half_g(state, quarter, 32, 24);
    } else {
        half_g(state, quarter, 32, 24);
        half_g(state, quarter, 16, 63);
    }
}

#[cfg_attr(optimised, inline(always))]
fn half_g<W: Word>(s: &mut [W], [a, b, c, d]: [usize; 4], first: u32, second: u32) {
    s[a] = s[a].plus(s[b]);
    s[d] = s[d].xor(s[a]).rotr(first);
    s[c] = s[c].plus(s[d]);
    s[b] = s[b].xor(s[c]).rotr(second);
}

#[cfg_attr(optimised, inline(always))]
fn undo_half_g<W: Word>(s: &mut [W], [a, b, c, d]: [usize; 4], first: u32, second: u32) {
    s[b] = s[b].rotr(64 - second).xor(s[c]);
    s[c] = s[c].minus(s[d]);
    s[d] = s[d].rotr(64 - first).xor(s[a]);
    s[a] = s[a].minus(s[b]);
}

/// Permutes a block in each lane, with vector p holding words 2p and 2p + 1. That takes a third
/// less time than a sliced batch, for half as many blocks.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn run_in_lanes<V: Vector, const INVERSE: bool>(pairs: &mut [V; 8], rounds: usize) {
    for _ in 0..rounds {
        if const { INVERSE } {
            turn::<V, true>(pairs);
        }
        mix_columns::<V, INVERSE>(pairs);
        if const { INVERSE } {
            turn::<V, false>(pairs);
        } else {
            turn::<V, true>(pairs);
        }
        mix_columns::<V, INVERSE>(pairs);
        if const { !INVERSE } {
            turn::<V, false>(pairs);
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn mix_columns<V: Vector, const INVERSE: bool>(pairs: &mut [V; 8]) {
    let mut words = [Sliced(pairs[0]); 8];
    for index in 0..8 {
        words[index].0 = pairs[index];
    }
    g::<_, INVERSE>(&mut words, [0, 2, 4, 6]);
    g::<_, INVERSE>(&mut words, [1, 3, 5, 7]);
    for index in 0..8 {
        pairs[index] = words[index].0;
    }
}

/// Turns the diagonals into columns, or back. The second row is ready last, so it stays put.
#[cfg_attr(optimised, inline(always))]
fn turn<V: Vector, const TO_DIAGONALS: bool>(pairs: &mut [V; 8]) {
    let [a0, a1, b0, b1, c0, c1, d0, d1] = *pairs;
    let (a, c) = ([a1.straddle64(a0), a0.straddle64(a1)], [c0.straddle64(c1), c1.straddle64(c0)]);
    *pairs = if TO_DIAGONALS {
        [a[0], a[1], b0, b1, c[0], c[1], d1, d0]
    } else {
        [a[1], a[0], b0, b1, c[1], c[0], d1, d0]
    };
}

/// Permutes `N` states side by side.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn run<W: Word, const INVERSE: bool, const N: usize>(
    states: &mut [[W; 16]; N],
    rounds: usize,
) {
    for _ in 0..rounds {
        // Half a round of one state at a time: its words then come from the stack only once.
        unroll!(half in [0, 4] {
            unroll!(index in [0, 1] {
                if let Some(state) = states.get_mut(index) {
                    unroll!(step in [half, half + 1, half + 2, half + 3] {
                        g::<W, INVERSE>(state, QUARTERS[if INVERSE { 7 - step } else { step }]);
                    });
                }
            });
        });
    }
}
