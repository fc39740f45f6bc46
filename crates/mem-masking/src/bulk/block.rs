//! One block or mask in vectors.

use super::interface::{BLOCK_LEN, Block, Words, read_words};
use crate::lfsr::Lfsr1024w64;
use crate::masking::Xor;
use crate::word::Wide;
use simd_kit::{Vector, skip, skip_mut};

/// Zeros with a 1 in the middle. A window of it has the padding of a tail.
const PADDING: [u8; 2 * BLOCK_LEN] = {
    let mut padding = [0; 2 * BLOCK_LEN];
    padding[BLOCK_LEN] = 1;
    padding
};

/// A block of ones and a block of zeros. A window of it keeps the front of a block.
const FRONT: [[u8; BLOCK_LEN]; 2] = [[0xff; BLOCK_LEN], [0; BLOCK_LEN]];

/// `for $index in 0..$count`, where the count is a constant up to 8. A build for size would keep the
/// loop, and with it the vectors in memory, which takes more code than the copies do.
macro_rules! each {
    ($index:ident < $count:expr, $body:block) => {{
        const { assert!($count <= 8) };
        #[cfg(unoptimised)]
        for $index in 0..$count $body
        #[cfg(not(unoptimised))]
        each!(@copies [0, 1, 2, 3, 4, 5, 6, 7] $index < $count, $body);
    }};
    (@copies [$($value:literal),+] $index:ident < $count:expr, $body:block) => {$(
        #[allow(unconditional_panic, reason = "the lint does not see which copies are left out")]
        if const { $value < $count } {
            let $index: usize = $value;
            $body
        }
    )+};
}
pub(super) use each;

/// The vectors in a block.
pub(super) const fn vectors<V: Vector>() -> usize {
    BLOCK_LEN / V::BYTES
}

/// A block that is only ever read and written in whole vectors, so that the compiler can keep it in
/// registers. It is declared as bytes because an array's length cannot depend on `V`.
#[derive(Clone, Copy)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub(super) struct VectorBlock<V: Vector> {
    bytes: [u8; BLOCK_LEN],
    token: V::Token,
}

impl<V: Vector> VectorBlock<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn zero(token: V::Token) -> Self {
        Self { bytes: [0; BLOCK_LEN], token }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn from_words(token: V::Token, words: &Words) -> Self {
        let mut block = Self::zero(token);
        each!(index < vectors::<V>(), {
            let mut lanes = [V::Lane::zero(token); 4];
            each!(lane < V::LANES, {
                let at = 2 * (index * V::LANES + lane);
                let pair = u128::from(words[at + 1]) << 64 | u128::from(words[at]);
                lanes[lane] = V::Lane::constant(token, pair);
            });
            block.set(index, V::from_lanes(lanes));
        });
        block
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn token(&self) -> V::Token {
        self.token
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn get(&self, index: usize) -> V {
        V::load(self.token, skip(&self.bytes, index * V::BYTES))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn set(&mut self, index: usize, vector: V) {
        vector.store(skip_mut(&mut self.bytes, index * V::BYTES));
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn xor_at(&mut self, index: usize, vector: V) {
        self.set(index, self.get(index) ^ vector);
    }

    /// α, without leaving the vector registers.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn alpha(&self) -> Self {
        // Only the first word of this vector is used.
        let feedback = Lfsr1024w64::feedback(
            #[inline(always)]
            |word| {
                let index = word / Wide::<V>::LEN;
                slide(self.get(index), self.get(index + 1), word % Wide::<V>::LEN)
            },
        );
        let mut next = *self;
        each!(index < vectors::<V>(), {
            let is_last = (index + 1) * V::BYTES == BLOCK_LEN;
            let following = if is_last { feedback.0 } else { self.get(index + 1) };
            next.set(index, slide(self.get(index), following, 1).0);
        });
        next
    }
}

/// [`Wide::slide`]. AVX-512 does it in one instruction. For AVX2 the compiler would try, and take
/// three where two do.
#[cfg_attr(not(unoptimised), inline(always))]
fn slide<V: Vector>(first: V, second: V, words: usize) -> Wide<V> {
    let (first, second) = (Wide(first), Wide(second));
    if V::LANES != 2 || words.is_multiple_of(2) {
        return first.slide(second, words);
    }
    let (before, after) = (first.slide(second, words - 1), first.slide(second, words + 1));
    Wide(before.0.opaque().straddle64(after.0.opaque()))
}

impl<V: Vector> Xor for VectorBlock<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor(&self, other: &Self) -> Self {
        let mut sum = *self;
        sum.xor_with(other);
        sum
    }
}

impl<V: Vector> Block for VectorBlock<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn to_words(&self) -> Words {
        let mut words = [0; 16];
        read_words(&mut words, &self.bytes);
        words
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_with(&mut self, other: &Self) {
        each!(index < vectors::<V>(), { self.xor_at(index, other.get(index)) });
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_bytes(&mut self, bytes: &[u8]) {
        assert!(bytes.len() <= BLOCK_LEN);
        let (token, whole) = (self.token, bytes.len() / V::BYTES);
        let rest = skip(bytes, whole * V::BYTES);
        let last = if rest.is_empty() { V::zero(token) } else { V::load_partial(token, rest) };
        each!(index < vectors::<V>(), {
            if bytes.len() >= (index + 1) * V::BYTES {
                self.xor_at(index, V::load(token, skip(bytes, index * V::BYTES)));
            } else if index == whole {
                self.xor_at(index, last);
            }
        });
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_padded(&mut self, tail: &[u8]) {
        self.xor_bytes(tail);
        let padding = skip(&PADDING, BLOCK_LEN - tail.len());
        each!(index < vectors::<V>(), {
            self.xor_at(index, V::load(self.token, skip(padding, index * V::BYTES)))
        });
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn truncate(&mut self, len: usize) {
        let front = skip(FRONT.as_flattened(), BLOCK_LEN - len);
        each!(index < vectors::<V>(), {
            self.set(index, self.get(index) & V::load(self.token, skip(front, index * V::BYTES)));
        });
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write(&self, mut bytes: &mut [u8]) {
        assert!(bytes.len() <= BLOCK_LEN);
        let (whole, mut last) = (bytes.len() / V::BYTES, V::zero(self.token));
        each!(index < vectors::<V>(), {
            if bytes.len() >= V::BYTES {
                self.get(index).store(bytes);
                bytes = skip_mut(bytes, V::BYTES);
            } else if index == whole {
                last = self.get(index);
            }
        });
        if !bytes.is_empty() {
            last.store_partial(bytes);
        }
    }
}
