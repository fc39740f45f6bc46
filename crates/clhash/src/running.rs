//! A hash in progress, on one back end.
//!
//! CLHASH takes its input in pairs of words, and a pair fills one lane of a vector. The products of
//! a block's pairs are summed, and the blocks' sums are the coefficients of a polynomial in KP.

use crate::field::{multiply, pair_product, reduce_to_word};
use crate::key::Key;
use simd_kit::{Absorb, Cpu, LANE, OnCpu, SMALL_CPU, STRIDE, Steps, Vector};

/// Up to this many bytes, a call to the vector loop costs more than it saves.
const SHORT_LEN: usize = 128;

/// What a hash knows of its input so far. `L` is a lane, or between two calls its bytes.
#[derive(Clone, Copy)]
pub(crate) struct State<L, const T: usize> {
    /// The sums over the unfinished block.
    sums: [L; T],
    /// The polynomials over the finished blocks.
    polynomials: [L; T],
    /// The bytes taken in, with their padding.
    len: u64,
}

/// A [`State`] between two calls.
pub(crate) type Saved<const T: usize> = State<[u8; LANE], T>;

impl<const T: usize> Saved<T> {
    pub(crate) const EMPTY: Self =
        Self { sums: [[0; LANE]; T], polynomials: [[0; LANE]; T], len: 0 };
}

/// A running CLHASH\[`M`, `T`\] on vectors `V`.
#[derive(Clone, Copy)]
pub struct Running<'a, V: Vector, const M: usize, const T: usize> {
    cpu: Cpu<'a, V>,
    key: &'a Key<M, T>,
    state: State<V::Lane, T>,
}

/// A running hash on the back end of the cipher `C`.
pub type RunningBeside<'a, C, const M: usize, const T: usize> =
    Running<'a, <C as OnCpu>::Vector, M, T>;

impl<const M: usize, const T: usize> Key<M, T> {
    /// A new hash, on a back end that has been entered.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn on<'a, V: Vector>(&'a self, cpu: Cpu<'a, V>) -> Running<'a, V, M, T> {
        let zeros = [V::Lane::zero(cpu.token()); T];
        Running { cpu, key: self, state: State { sums: zeros, polynomials: zeros, len: 0 } }
    }
}

impl<V: Vector, const M: usize, const T: usize> Running<'_, V, M, T> {
    const BLOCK_LEN: usize = 8 * M;

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn restore(&mut self, saved: &Saved<T>) {
        for i in 0..T {
            self.state.sums[i] = V::Lane::load(self.cpu.token(), &saved.sums[i]);
            self.state.polynomials[i] = V::Lane::load(self.cpu.token(), &saved.polynomials[i]);
        }
        self.state.len = saved.len;
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn save(&self, saved: &mut Saved<T>) {
        for i in 0..T {
            self.state.sums[i].store(&mut saved.sums[i]);
            self.state.polynomials[i].store(&mut saved.polynomials[i]);
        }
        saved.len = self.state.len;
    }

    /// How far the input has come into its block. Counting in pairs shows the compiler that the
    /// block has room for one more.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn position(&self) -> usize {
        LANE * (self.state.len / LANE as u64 % (M / 2) as u64) as usize
    }

    /// Moves the lanes of `wide_sums` into the block's sums.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn gather(&mut self, wide_sums: &mut [V; T]) {
        for i in 0..T {
            self.state.sums[i] = self.state.sums[i] ^ wide_sums[i].fold();
            wide_sums[i] = V::zero(self.cpu.token());
        }
    }

    /// Counts `len` bytes whose products are in the sums, and ends the block if they fill it.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn advance(&mut self, len: usize) {
        self.state.len += len as u64;
        if self.position() == 0 {
            self.end_block();
        }
    }

    /// One step of Horner's rule.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn end_block(&mut self) {
        let State { sums, polynomials, .. } = &mut self.state;
        for i in 0..T {
            let kp = V::Lane::load(self.cpu.token(), &self.key.kp[i]);
            polynomials[i] = multiply(polynomials[i], kp) ^ sums[i];
            sums[i] = V::Lane::zero(self.cpu.token());
        }
    }

    /// Hashes one pair of words.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_pair(&mut self, pair: V::Lane) {
        let kn = self.key.kn(self.position(), LANE);
        add_products(&mut self.state.sums, pair, kn, 0);
        self.advance(LANE);
    }

    /// [`Absorb::absorb_padded`], a pair at a time.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_by_pairs(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let pair: V::Lane;
            (pair, bytes) = match bytes.split_first_chunk::<LANE>() {
                Some((first, rest)) => (V::Lane::load(self.cpu.token(), first), rest),
                None => (V::Lane::load_partial(self.cpu.token(), bytes), &[][..]),
            };
            self.absorb_pair(pair);
        }
    }

    /// [`Absorb::absorb_padded`], a vector at a time.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_by_vectors(&mut self, mut bytes: &[u8]) {
        while bytes.len() >= LANE {
            let position = self.position();
            let piece: &[u8];
            if !SMALL_CPU && position == 0 && bytes.len() >= Self::BLOCK_LEN {
                // The other branch would do, but with constant bounds the compiler unrolls the loop.
                (piece, bytes) = bytes.split_at(Self::BLOCK_LEN);
                self.absorb_within_block(piece, 0);
            } else {
                let len = (Self::BLOCK_LEN - position).min(bytes.len() - bytes.len() % LANE);
                (piece, bytes) = bytes.split_at(len);
                self.absorb_within_block(piece, position);
            }
        }
        self.absorb_by_pairs(bytes);
    }

    /// Hashes one or more whole pairs, which lie in one block from `position` on.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_within_block(&mut self, piece: &[u8], position: usize) {
        let (token, kn) = (self.cpu.token(), self.key.kn(position, piece.len()));
        let mut wide_sums = [V::zero(token); T];
        let mut done: usize = 0;
        while done + V::BYTES <= piece.len() {
            add_products(&mut wide_sums, V::load(token, &piece[done..]), kn, done);
            done += V::BYTES;
        }
        while V::LANES > 1 && done < piece.len() {
            add_products(&mut self.state.sums, V::Lane::load(token, &piece[done..]), kn, done);
            done += LANE;
        }
        self.gather(&mut wide_sums);
        self.advance(piece.len());
    }

    /// The output words, each in the low half of a lane. Without padding, the input had `len` bytes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn finish(mut self, len: u64) -> [V::Lane; T] {
        let token = self.cpu.token();
        let has_several_blocks = len > Self::BLOCK_LEN as u64;
        if has_several_blocks && self.position() > 0 {
            self.end_block();
        }
        let State { sums, polynomials, .. } = self.state;
        let mut output = sums;
        for i in 0..T {
            let h = if has_several_blocks {
                pair_product(polynomials[i], &self.key.ka[i])
            } else {
                // A lone block's sum is in the polynomial if the block is full. The other is zero.
                polynomials[i] ^ sums[i]
            };
            let kl = V::Lane::constant(token, u64::from_le_bytes(self.key.kl[i]).into());
            let length_term = kl.clmul::<false, false>(V::Lane::constant(token, len.into()));
            output[i] = reduce_to_word(h ^ length_term);
        }
        output
    }
}

impl<V: Vector, const M: usize> Running<'_, V, M, 2> {
    /// Hashes one last pair and gives the hash as 16 bytes. The zeros that padding added count in
    /// the length, as RIV's PRF requires.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn finish_with(&mut self, last: V::Lane) -> V::Lane {
        if const { V::IS_TUNED } {
            self.last_steps(last)
        } else {
            // Portable products take much stack, which in the caller's frame would add to AES's.
            self.cpu.apart(
                #[inline(always)]
                || self.last_steps(last),
            )
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn last_steps(&mut self, last: V::Lane) -> V::Lane {
        self.absorb_pair(last);
        let [first, second] = self.finish(self.state.len);
        first.zip64(second)[0]
    }
}

impl<'a, V: Vector, const M: usize, const T: usize> Absorb<V> for Running<'a, V, M, T> {
    type Steps = Interleaved<'a, V, M, T>;
    const HAS_LEAD: bool = true;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_padded(&mut self, bytes: &[u8]) {
        if const { !V::IS_TUNED || cfg!(for_size) } {
            // Firmware, or a build for size, has room for only one copy of the loop.
            self.cpu.apart(
                #[inline(always)]
                || self.absorb_by_vectors(bytes),
            );
        } else if bytes.len() <= SHORT_LEN {
            self.absorb_by_pairs(bytes);
        } else {
            self.absorb_by_vectors(bytes);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn lead(&self) -> usize {
        self.position().next_multiple_of(Self::Steps::RUN_LEN) - self.position()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn to_steps(&self) -> Self::Steps {
        const { assert!(M.is_power_of_two() && Self::BLOCK_LEN >= V::BYTES) };
        assert!(self.lead() == 0, "the lead comes before the strides");
        Interleaved { hash: *self, wide_sums: [V::zero(self.cpu.token()); T] }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn resume(&mut self, mut steps: Self::Steps) {
        *self = steps.hash;
        self.gather(&mut steps.wide_sums);
    }
}

/// A running hash that takes one vector after each round of a cipher.
///
/// It works in runs: a stride or a block, whichever is shorter. A run starts at a multiple of its
/// length, so only its last step has to look for the end of a block.
pub struct Interleaved<'a, V: Vector, const M: usize, const T: usize> {
    hash: Running<'a, V, M, T>,
    /// Products that are not yet in the sums of `hash`.
    wide_sums: [V; T],
}

impl<V: Vector, const M: usize, const T: usize> Interleaved<'_, V, M, T> {
    const RUN_LEN: usize = if 8 * M < STRIDE * V::BYTES { 8 * M } else { STRIDE * V::BYTES };
}

impl<V: Vector, const M: usize, const T: usize> Steps for Interleaved<'_, V, M, T> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn step(&mut self, step: usize, stride: &[u8]) {
        let Self { hash, wide_sums } = self;
        // The position is already a multiple of a run. Rounding it removes the bounds checks.
        let kn = hash.key.kn(hash.position() / Self::RUN_LEN * Self::RUN_LEN, Self::RUN_LEN);
        let offset: usize = step * V::BYTES % Self::RUN_LEN;
        let pairs = V::load(hash.cpu.token(), &stride[step * V::BYTES..]);
        add_products(wide_sums, pairs, kn, offset);
        if offset + V::BYTES == Self::RUN_LEN {
            hash.state.len += Self::RUN_LEN as u64;
            if hash.position() == 0 {
                hash.gather(wide_sums);
                hash.end_block();
            }
        }
    }
}

/// Adds to each of `sums` the products of `pairs`, under its part of `kn` from `offset` on.
#[cfg_attr(not(unoptimised), inline(always))]
fn add_products<V: Vector, const T: usize>(
    sums: &mut [V; T],
    pairs: V,
    kn: [&[u8]; T],
    offset: usize,
) {
    for i in 0..T {
        sums[i] = sums[i] ^ pair_product(pairs, &kn[i][offset..]);
    }
}
