//! The kernel, which `riv-aead` also runs between the rounds of AES.

use mode_kit::simd::{Absorb, Kernel, LANE, STRIDE, Vector};
use mode_kit::{SMALL_CPU, unroll};

/// A key, laid out for loading.
#[derive(Clone)]
pub struct Key<const M: usize, const T: usize>([Iteration<M>; T]);

/// The key of one output word. Each has its own shifted copy of KN, so that every copy is aligned.
#[derive(Clone, Copy)]
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
struct Iteration<const M: usize> {
    kn: [[u8; 8]; M],
    kp: [u8; LANE],
    ka: [u8; LANE],
    /// One word, and zeros.
    kl: [u8; LANE],
}

impl<const M: usize, const T: usize> Key<M, T> {
    /// A key to be filled in place.
    pub const ZERO: Self = {
        assert!(M > 0 && M.is_multiple_of(2), "a block has an even, positive number of words");
        assert!(T > 0, "the output has at least one word");
        Self([Iteration { kn: [[0; 8]; M], kp: [0; LANE], ka: [0; LANE], kl: [0; LANE] }; T])
    };

    /// Fills it by calls of `read` with an offset in the key's bytes and the place for them.
    pub fn fill(&mut self, mut read: impl FnMut(usize, &mut [u8])) {
        let kn_len = 8 * M + 16 * (T - 1);
        for (index, key) in self.0.iter_mut().enumerate() {
            read(16 * index, key.kn.as_flattened_mut());
            read(kn_len + 16 * index, &mut key.kp);
            key.kp[15] &= 0x3f;
            read(kn_len + 16 * (T + index), &mut key.ka);
            read(kn_len + 32 * T + 8 * index, &mut key.kl[..8]);
        }
    }
}

/// A [`Running`] hash at rest.
#[derive(Clone)]
pub(crate) struct Progress<const T: usize> {
    sums: [[u8; LANE]; T],
    polynomials: [[u8; LANE]; T],
    filled: usize,
}

impl<const T: usize> Progress<T> {
    pub(crate) const START: Self =
        Self { sums: [[0; LANE]; T], polynomials: [[0; LANE]; T], filled: 0 };
}

/// A hash in registers.
#[derive(Clone, Copy)]
pub struct Running<'k, V: Vector, const M: usize, const T: usize> {
    key: &'k Key<M, T>,
    /// The inner product of the current block, in two parts: from vectors and from single lanes.
    wide_sums: [V; T],
    sums: [V::Lane; T],
    /// The polynomial hash of the finished blocks.
    polynomials: [V::Lane; T],
    /// The bytes in the current block: a multiple of 16, and less than a block.
    filled: usize,
}

#[cfg_attr(optimised, inline(always))]
fn pair_product<V: Vector>(words: V, key: &[u8]) -> V {
    let masked = words ^ V::load(words.token(), key);
    masked.clmul::<false, true>(masked)
}

/// a · b modulo x^128 + x² + x, where b has at most 126 bits.
#[cfg_attr(optimised, inline(always))]
fn multiply<L: Vector>(a: L, b: L) -> L {
    let zero = L::zero(a.token());
    let (low, high) = (a.clmul::<false, false>(b), a.clmul::<true, true>(b));
    let middle = (a ^ a.swap64()).clmul::<false, false>(b ^ b.swap64()) ^ low ^ high;
    let high = high ^ middle.zip64(zero)[1];
    let into_high_word = middle ^ high.shr64(63) ^ high.shr64(62);
    low ^ high.shl64(1) ^ high.shl64(2) ^ zero.zip64(into_high_word)[0]
}

impl<'k, V: Vector, const M: usize, const T: usize> Running<'k, V, M, T> {
    const BLOCK_LEN: usize = 8 * M;
    /// Strides are hashed from a multiple of this on, and so a block can end only at one.
    const RUN_LEN: usize =
        if Self::BLOCK_LEN < STRIDE * V::BYTES { Self::BLOCK_LEN } else { STRIDE * V::BYTES };

    /// Starts a hash.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(token: V::Token, key: &'k Key<M, T>) -> Self {
        let zero = [V::Lane::zero(token); T];
        Self { key, wide_sums: [V::zero(token); T], sums: zero, polynomials: zero, filled: 0 }
    }

    #[cfg_attr(optimised, inline(always))]
    fn resume(token: V::Token, key: &'k Key<M, T>, progress: &Progress<T>) -> Self {
        let mut running = Self { filled: progress.filled, ..Self::new(token, key) };
        for index in 0..T {
            running.sums[index] = V::Lane::load(token, &progress.sums[index]);
            running.polynomials[index] = V::Lane::load(token, &progress.polynomials[index]);
        }
        running
    }

    #[cfg_attr(optimised, inline(always))]
    fn token(&self) -> V::Token {
        self.sums[0].token()
    }

    #[cfg_attr(optimised, inline(always))]
    fn sum(&self, index: usize) -> V::Lane {
        self.sums[index] ^ self.wide_sums[index].fold()
    }

    /// Adds a vector of words, which lies `offset` bytes into the block.
    #[cfg_attr(optimised, inline(always))]
    fn add_vector(&mut self, words: V, offset: usize) {
        for index in 0..T {
            let key = &self.key.0[index].kn.as_flattened()[offset..];
            self.wide_sums[index] = self.wide_sums[index] ^ pair_product(words, key);
        }
    }

    /// Hashes a whole block, with none of the bookkeeping that a part of one needs.
    #[cfg_attr(optimised, inline(always))]
    fn add_block(&mut self, block: &[u8]) {
        for index in 0..Self::BLOCK_LEN / V::BYTES {
            let offset = index * V::BYTES;
            self.add_vector(V::load(self.token(), &block[offset..]), offset);
        }
        self.end_block();
    }

    /// Hashes one pair of words.
    #[cfg_attr(optimised, inline(always))]
    pub fn absorb_pair(&mut self, words: V::Lane) {
        for index in 0..T {
            let key =
                &self.key.0[index].kn.as_flattened()[self.filled.min(Self::BLOCK_LEN - LANE)..];
            self.sums[index] = self.sums[index] ^ pair_product(words, key);
        }
        self.advance(LANE);
    }

    #[cfg_attr(optimised, inline(always))]
    fn advance(&mut self, len: usize) {
        self.filled += len;
        if self.filled >= Self::BLOCK_LEN {
            self.end_block();
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn end_block(&mut self) {
        let token = self.token();
        for index in 0..T {
            let point = V::Lane::load(token, &self.key.0[index].kp);
            self.polynomials[index] = multiply(self.polynomials[index], point) ^ self.sum(index);
            (self.sums[index], self.wide_sums[index]) = (V::Lane::zero(token), V::zero(token));
        }
        self.filled = 0;
    }

    /// The output words, each in the low half of a lane. The input had `total_len` bytes.
    #[cfg_attr(optimised, inline(always))]
    pub fn finish(&mut self, total_len: u64) -> [V::Lane; T] {
        let token = self.token();
        let several_blocks = total_len > Self::BLOCK_LEN as u64;
        if several_blocks && self.filled > 0 {
            self.end_block();
        }
        let (len, low_terms) =
            (V::Lane::constant(token, total_len.into()), V::Lane::constant(token, 0b11011));
        let mut output = self.sums;
        for index in 0..T {
            let key = &self.key.0[index];
            let hash = if several_blocks {
                pair_product(self.polynomials[index], &key.ka)
            } else {
                // A lone block is in one of the two, and the other is zero.
                self.polynomials[index] ^ self.sum(index)
            };
            let hash = hash ^ V::Lane::load(token, &key.kl).clmul::<false, false>(len);
            let folded = hash.clmul::<true, false>(low_terms);
            output[index] = hash ^ folded ^ folded.clmul::<true, false>(low_terms);
        }
        output
    }
}

impl<V: Vector, const M: usize, const T: usize> Absorb<V> for Running<'_, V, M, T> {
    type Steps = Self;

    #[cfg_attr(optimised, inline(always))]
    fn absorb_padded(&mut self, mut bytes: &[u8]) {
        let token = self.token();
        while !bytes.is_empty() {
            let start = self.filled.min(Self::BLOCK_LEN);
            let room = Self::BLOCK_LEN - start;
            if const { !SMALL_CPU && Self::BLOCK_LEN.is_multiple_of(V::BYTES) }
                && start == 0
                && bytes.len() >= Self::BLOCK_LEN
            {
                while let Some((block, rest)) = bytes.split_at_checked(Self::BLOCK_LEN) {
                    self.add_block(block);
                    bytes = rest;
                }
            } else if room >= 4 * V::BYTES && bytes.len() >= 4 * V::BYTES {
                // This changes nothing, but shows the compiler that the key is long enough.
                let start = start.min(Self::BLOCK_LEN.saturating_sub(4 * V::BYTES));
                let vectors;
                (vectors, bytes) = bytes.split_at(4 * V::BYTES);
                unroll!(index in [0, 1, 2, 3] {
                    let offset = index * V::BYTES;
                    self.add_vector(V::load(token, &vectors[offset..]), start + offset);
                });
                self.advance(4 * V::BYTES);
            } else if V::LANES > 1 && room >= V::BYTES && bytes.len() >= V::BYTES {
                self.add_vector(V::load(token, bytes), start);
                bytes = &bytes[V::BYTES..];
                self.advance(V::BYTES);
            } else {
                let words = match bytes.split_first_chunk::<LANE>() {
                    Some((pair, rest)) => {
                        bytes = rest;
                        V::Lane::load(token, pair)
                    }
                    None => V::Lane::load_partial(token, core::mem::take(&mut bytes)),
                };
                self.absorb_pair(words);
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn lead(&self) -> usize {
        self.filled.next_multiple_of(Self::RUN_LEN) - self.filled
    }

    #[cfg_attr(optimised, inline(always))]
    fn to_steps(&self) -> Self {
        *self
    }

    #[cfg_attr(optimised, inline(always))]
    fn resume(&mut self, steps: Self) {
        *self = steps;
    }
}

impl<V: Vector, const M: usize, const T: usize> simd_kit::Steps for Running<'_, V, M, T> {
    #[cfg_attr(optimised, inline(always))]
    fn step(&mut self, step: usize, stride: &[u8]) {
        const { assert!(M.is_power_of_two() && Self::BLOCK_LEN >= V::BYTES) };
        let start = self.filled & (Self::BLOCK_LEN - Self::RUN_LEN);
        let offset = step * V::BYTES % Self::RUN_LEN;
        self.add_vector(V::load(self.token(), &stride[step * V::BYTES..]), start + offset);
        if offset + V::BYTES == Self::RUN_LEN {
            self.advance(Self::RUN_LEN);
        }
    }
}

/// Hashes a multiple of 16 bytes.
pub(crate) struct Update<'a, const M: usize, const T: usize>(
    pub(crate) &'a Key<M, T>,
    pub(crate) &'a mut Progress<T>,
    pub(crate) &'a [u8],
);

impl<const M: usize, const T: usize> Kernel for Update<'_, M, T> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(key, progress, bytes) = self;
        let mut running = Running::<V, M, T>::resume(token, key, progress);
        running.absorb_padded(bytes);
        for index in 0..T {
            running.sum(index).store(&mut progress.sums[index]);
            running.polynomials[index].store(&mut progress.polynomials[index]);
        }
        progress.filled = running.filled;
    }
}

/// Hashes the last bytes of an input of the given total length.
pub(crate) struct Finish<'a, const M: usize, const T: usize>(
    pub(crate) &'a Key<M, T>,
    pub(crate) &'a Progress<T>,
    pub(crate) &'a [u8],
    pub(crate) u64,
);

impl<const M: usize, const T: usize> Kernel for Finish<'_, M, T> {
    type Output = [u64; T];

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) -> [u64; T] {
        let Self(key, progress, rest, total_len) = self;
        let mut running = Running::<V, M, T>::resume(token, key, progress);
        running.absorb_padded(rest);
        let (lanes, mut output) = (running.finish(total_len), [0; T]);
        for index in 0..T {
            output[index] = u128::from_le_bytes(lanes[index].to_bytes()) as u64;
        }
        output
    }
}
