//! One block or mask in `N` vectors, for the work around the wide calls.

use super::{BLOCK_LEN, ROTATION, SHIFT, TAP, Words, read_words, write_words};
use crate::Xor;
use crate::blake2b::run_in_lanes;
use aead::inout::InOutBuf;
use mode_kit::buffer::xor_front;
use mode_kit::simd::Vector;
use mode_kit::unroll;

/// Zeros with a 1 in the middle: every window of it marks the end of a short block.
const MARKER: [u8; 2 * BLOCK_LEN] = {
    let mut marker = [0; 2 * BLOCK_LEN];
    marker[BLOCK_LEN] = 1;
    marker
};

/// A block of ones and a block of zeros: every window of it keeps the front of a block.
const FRONT: [[u8; BLOCK_LEN]; 2] = [[0xff; BLOCK_LEN], [0; BLOCK_LEN]];

#[derive(Clone, Copy)]
pub(super) struct Block<V, const N: usize>([V; N]);

impl<V: Vector, const N: usize> Block<V, N> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn zero(token: V::Token) -> Self {
        Self([V::zero(token); N])
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn token(&self) -> V::Token {
        self.0[0].token()
    }

    /// Reads up to a block, and adds zeros.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn read(token: V::Token, bytes: &[u8]) -> Self {
        let mut block = Self::zero(token);
        let (whole, rest) = bytes.split_at(bytes.len() - bytes.len() % V::BYTES);
        let last = if rest.is_empty() { V::zero(token) } else { V::load_partial(token, rest) };
        for index in 0..N {
            if whole.len() >= (index + 1) * V::BYTES {
                block.0[index] = V::load(token, &whole[index * V::BYTES..]);
            } else if whole.len() == index * V::BYTES {
                block.0[index] = last;
            }
        }
        block
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn pad(token: V::Token, short: &[u8]) -> Self {
        let marker = &MARKER[BLOCK_LEN - short.len() % BLOCK_LEN..][..BLOCK_LEN];
        Self::read(token, short).xor(&Self::read(token, marker))
    }

    /// With zeros after the first `len` bytes, which are less than a block.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn truncated(mut self, len: usize) -> Self {
        let front = &FRONT.as_flattened()[BLOCK_LEN - len % BLOCK_LEN..][..BLOCK_LEN];
        for index in 0..N {
            self.0[index] = self.0[index] & V::load(self.token(), &front[index * V::BYTES..]);
        }
        self
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn write(&self, bytes: &mut [u8]) {
        for index in 0..N {
            self.0[index].store(&mut bytes[index * V::BYTES..]);
        }
    }

    /// XORs as much of this block as fits into `buffer`.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn xor_into(&self, mut buffer: InOutBuf<'_, '_, u8>) {
        unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
            if index < N && !buffer.is_empty() {
                xor_front(&mut buffer, self.0[index % N]);
            }
        });
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn from_words(token: V::Token, words: &Words) -> Self {
        let mut bytes = [0; BLOCK_LEN];
        write_words(words, &mut bytes);
        Self::read(token, &bytes)
    }

    /// Zeros, and then two words.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn ending_with(token: V::Token, last_words: [u64; 2]) -> Self {
        let mut words = [0; 16];
        words[14..].copy_from_slice(&last_words);
        Self::from_words(token, &words)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn to_words(self) -> Words {
        let mut bytes = [0; BLOCK_LEN];
        self.write(&mut bytes);
        read_words(&bytes)
    }

    /// Permutes as many of `blocks` as there are lanes.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn permute_in_lanes<const INVERSE: bool>(blocks: &mut [Self; 2], rounds: usize) {
        let mut pairs = [blocks[0].0[0]; 8];
        for index in 0..N {
            let (first, second) = (blocks[0].0[index], blocks[1].0[index]);
            let [low, high, ..] = V::transpose_lanes([first, second, first, second]);
            (pairs[2 * index % 8], pairs[(2 * index + 1) % 8]) = (low, high);
        }
        run_in_lanes::<V, INVERSE>(&mut pairs, rounds);
        for index in 0..N {
            let (low, high) = (pairs[2 * index % 8], pairs[(2 * index + 1) % 8]);
            [blocks[0].0[index], blocks[1].0[index], ..] =
                V::transpose_lanes([low, high, low, high]);
        }
    }

    /// Permutes this block alone, in vectors of one lane.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn permuted(mut self, rounds: usize) -> Self {
        let mut pairs = [self.lane(0); 8];
        for index in 0..8 {
            pairs[index] = self.lane(index);
        }
        run_in_lanes::<V::Lane, false>(&mut pairs, rounds);
        for index in 0..N {
            let mut lanes = [pairs[0]; 4];
            lanes[..V::LANES].copy_from_slice(&pairs[index * V::LANES..][..V::LANES]);
            self.0[index] = V::from_lanes(lanes).opaque();
        }
        self
    }

    /// The lane that holds words 2 · `index` and the next.
    #[cfg_attr(optimised, inline(always))]
    fn lane(&self, index: usize) -> V::Lane {
        self.0[index / V::LANES].lane(index % V::LANES)
    }
}

impl<V: Vector, const N: usize> Xor for Block<V, N> {
    #[cfg_attr(optimised, inline(always))]
    fn xor(&self, other: &Self) -> Self {
        let mut sum = *self;
        for index in 0..N {
            sum.0[index] = sum.0[index] ^ other.0[index];
        }
        sum
    }
}

/// [`Lfsr`](super::Lfsr), without leaving the vector registers.
impl<V: Vector, const N: usize> Block<V, N> {
    /// α and α². Moving words between lanes is slow, and one such move serves for both.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn next_two(&self) -> [Self; 2] {
        let taps = self.lane(TAP / 2).straddle64(self.lane(TAP / 2 + 1));
        let feedback = self.lane(0).rotr64(64 - ROTATION) ^ taps.shl64(SHIFT);
        let [mut next, mut after_next] = [*self; 2];
        for index in 0..N {
            let mut following = [feedback; 4];
            for lane in 0..V::LANES {
                if index * V::LANES + lane < 7 {
                    following[lane] = self.lane(index * V::LANES + lane + 1);
                }
            }
            after_next.0[index] = V::from_lanes(following).opaque();
            next.0[index] = self.0[index].straddle64(after_next.0[index]);
        }
        [next, after_next]
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn alpha(&self) -> Self {
        self.next_two()[0]
    }
}
