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
pub fn permute(state: &mut [u64; 16], rounds: usize) {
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
        #[inline(always)]
        fn $name(self, $b: $other) -> Self {
            let $a = self;
            $body
        }
    };
}

word!([] u64, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a ^ b, a.rotate_right(b));
word!([V: Vector] Sliced<V>, |a, b|
    Self(a.0.add64(b.0)), Self(a.0.sub64(b.0)), Self(a.0 ^ b.0), Self(a.0.rotr64(b)));

/// The words that each G mixes: four columns, then four diagonals.
const QUARTERS: [[usize; 4]; 8] = [
    [0, 4, 8, 12],
    [1, 5, 9, 13],
    [2, 6, 10, 14],
    [3, 7, 11, 15],
    [0, 5, 10, 15],
    [1, 6, 11, 12],
    [2, 7, 8, 13],
    [3, 4, 9, 14],
];

#[inline(always)]
fn half_g<W: Word>(s: &mut [W; 16], [a, b, c, d]: [usize; 4], first: u32, second: u32) {
    s[a] = s[a].plus(s[b]);
    s[d] = s[d].xor(s[a]).rotr(first);
    s[c] = s[c].plus(s[d]);
    s[b] = s[b].xor(s[c]).rotr(second);
}

#[inline(always)]
fn undo_half_g<W: Word>(s: &mut [W; 16], [a, b, c, d]: [usize; 4], first: u32, second: u32) {
    s[b] = s[b].rotr(64 - second).xor(s[c]);
    s[c] = s[c].minus(s[d]);
    s[d] = s[d].rotr(64 - first).xor(s[a]);
    s[a] = s[a].minus(s[b]);
}

/// Permutes `N` states side by side.
#[inline(always)]
pub(crate) fn run<W: Word, const INVERSE: bool, const N: usize>(
    states: &mut [[W; 16]; N],
    rounds: usize,
) {
    for _ in 0..rounds {
        unroll!(step in [0, 1, 2, 3, 4, 5, 6, 7] {
            for state in &mut *states {
                if const { INVERSE } {
                    undo_half_g(state, QUARTERS[7 - step], 16, 63);
                    undo_half_g(state, QUARTERS[7 - step], 32, 24);
                } else {
                    half_g(state, QUARTERS[step], 32, 24);
                    half_g(state, QUARTERS[step], 16, 63);
                }
            }
        });
    }
}
