//! One block or mask in `N` vectors, for the work around the wide calls.

use super::{BLOCK_LEN, ROTATION, SHIFT, TAP, Words, read_words, write_words};
use crate::{Masking, Xor};
use aead::inout::InOutBuf;
use mode_kit::buffer::xor_front;
use mode_kit::simd::Vector;

/// Zeros with a 1 in the middle: every window of it marks the end of a short block.
const MARKER: [u8; 2 * BLOCK_LEN] = {
    let mut marker = [0; 2 * BLOCK_LEN];
    marker[BLOCK_LEN] = 1;
    marker
};

#[derive(Clone, Copy)]
pub(super) struct Block<V, const N: usize>([V; N]);

impl<V: Vector, const N: usize> Block<V, N> {
    #[inline(always)]
    pub(super) fn zero(token: V::Token) -> Self {
        Self([V::zero(token); N])
    }

    #[inline(always)]
    pub(super) fn token(&self) -> V::Token {
        self.0[0].token()
    }

    /// Reads up to a block, and adds zeros.
    #[inline(always)]
    pub(super) fn read(token: V::Token, bytes: &[u8]) -> Self {
        let mut block = Self::zero(token);
        for index in 0..N {
            match bytes.get(index * V::BYTES..) {
                Some(rest) if rest.len() >= V::BYTES => block.0[index] = V::load(token, rest),
                Some(rest @ [_, ..]) => block.0[index] = V::load_partial(token, rest),
                _ => {}
            }
        }
        block
    }

    #[inline(always)]
    pub(super) fn pad(token: V::Token, short: &[u8]) -> Self {
        let marker = &MARKER[BLOCK_LEN - short.len() % BLOCK_LEN..][..BLOCK_LEN];
        Self::read(token, short).xor(&Self::read(token, marker))
    }

    #[inline(always)]
    pub(super) fn write(&self, bytes: &mut [u8]) {
        for index in 0..N {
            self.0[index].store(&mut bytes[index * V::BYTES..]);
        }
    }

    /// XORs as much of this block as fits into `buffer`.
    #[inline(always)]
    pub(super) fn xor_into(&self, mut buffer: InOutBuf<'_, '_, u8>) {
        for index in 0..N {
            if !buffer.is_empty() {
                xor_front(&mut buffer, self.0[index]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn from_words(token: V::Token, words: &Words) -> Self {
        let mut bytes = [0; BLOCK_LEN];
        write_words(words, &mut bytes);
        Self::read(token, &bytes)
    }

    #[inline(always)]
    pub(super) fn to_words(self) -> Words {
        let mut bytes = [0; BLOCK_LEN];
        self.write(&mut bytes);
        read_words(&bytes)
    }

    /// The lane that holds words 2 · `index` and the next.
    #[inline(always)]
    fn lane(&self, index: usize) -> V::Lane {
        self.0[index / V::LANES].lane(index % V::LANES)
    }
}

impl<V: Vector, const N: usize> Xor for Block<V, N> {
    #[inline(always)]
    fn xor(&self, other: &Self) -> Self {
        let mut sum = *self;
        for index in 0..N {
            sum.0[index] = sum.0[index] ^ other.0[index];
        }
        sum
    }
}

/// [`Lfsr`](super::Lfsr), without leaving the vector registers.
impl<V: Vector, const N: usize> Masking for Block<V, N> {
    type Mask = Self;

    #[inline(always)]
    fn alpha(x: &Self) -> Self {
        let feedback = x.lane(0).rotr64(64 - ROTATION) ^ x.lane(TAP / 2).swap64().shl64(SHIFT);
        let mut next = *x;
        for index in 0..N {
            let mut following = [feedback; 4];
            for lane in 0..V::LANES {
                if index * V::LANES + lane < 7 {
                    following[lane] = x.lane(index * V::LANES + lane + 1);
                }
            }
            next.0[index] = x.0[index].swap64().zip64(V::from_lanes(following))[0];
        }
        next
    }
}
