//! The loops over whole batches.
//!
//! Each instruction of G waits for the one before, and a batch has only four G at a time. So the
//! forward loops run two batches side by side. The inverse has shorter chains, and runs one.
//!
//! Loads come in bursts between long computations, so each step asks for the next one's bytes.

use super::BLOCK_LEN;
use super::masks::{Masks, Position, RingMemory};
use super::sliced::{Batch, Column, batch_len, each_column, width};
use aead::inout::InOutBuf;
use core::sync::atomic::{Ordering, compiler_fence};
use mode_kit::buffer::take;
use mode_kit::simd::{Kernel, Vector, prefetch};
use mode_kit::unroll;

/// Keeps loads on their side of this point. The compiler would sooner spill a mask than load it
/// again, and would load every column before it transposes the first.
#[cfg_attr(optimised, inline(always))]
fn fence() {
    compiler_fence(Ordering::SeqCst);
}

/// Permutes the first batch of some bytes, by a number of rounds.
pub(super) struct Permute<'a, const INVERSE: bool>(pub(super) &'a mut [u8], pub(super) usize);

impl<const INVERSE: bool> Kernel for Permute<'_, INVERSE> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        if let Some(bytes) = self.0.get_mut(..batch_len::<V>()) {
            let mut batch = [Batch::<V>::zero(token)];
            each_column!(at of V, { batch[0].set(&Column::load(token, bytes, at)) });
            Batch::permute::<INVERSE, 1>(&mut batch, self.1);
            each_column!(at of V, { batch[0].column(at).store(bytes) });
        }
    }
}

/// Spreads a number of single-block rounds over two batches.
pub(super) struct Bare(pub(super) usize);

impl Kernel for Bare {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let mut batches = core::hint::black_box([Batch::<V>::zero(token); 2]);
        Batch::permute::<false, 2>(&mut batches, self.0 / (2 * width::<V>()));
        core::hint::black_box(batches);
    }
}

/// Memory that the caller lends, and wipes.
pub(super) struct Workspace<'a> {
    pub(super) rounds: usize,
    /// The first mask, and afterwards the next unused one.
    pub(super) mask: &'a mut [u8; BLOCK_LEN],
    /// Gets the sum of the results, or the checksum of the plaintext.
    pub(super) sum: &'a mut [u8; BLOCK_LEN],
    pub(super) ring: &'a mut RingMemory,
}

/// Masks the `N` batches of `input` from `position` on, and permutes them.
#[cfg_attr(optimised, inline(always))]
fn mask_and_permute<V: Vector, const INVERSE: bool, const N: usize>(
    token: V::Token,
    (input, later): (&[u8], &[u8]),
    (masks, position): (&mut Masks<'_>, Position),
    mut checksum: Option<&mut [u8; BLOCK_LEN]>,
    rounds: usize,
) -> [Batch<V>; N] {
    let mut batches = [Batch::zero(token); N];
    unroll!(index in [0, 1] {
        if let Some(batch) = batches.get_mut(index) {
            let position = position.after::<V>(index);
            each_column!(at of V, {
                let column = Column::load(token, &input[index * batch_len::<V>()..], at);
                if let Some(checksum) = &mut checksum {
                    column.add_to(checksum);
                }
                batch.set(&column);
                masks.apply(position, batch, at);
                fence();
            });
            masks.refill::<V>(token, position);
        }
    });
    prefetch(later, N * batch_len::<V>());
    Batch::permute::<INVERSE, N>(&mut batches, rounds);
    fence();
    batches
}

pub(super) struct Absorb<'a>(pub(super) Workspace<'a>, pub(super) &'a [u8]);

#[cfg_attr(optimised, inline(always))]
fn absorb<V: Vector, const N: usize>(
    token: V::Token,
    rest: &mut &[u8],
    (masks, position): (&mut Masks<'_>, &mut Position),
    sum: &mut [u8; BLOCK_LEN],
    rounds: usize,
) {
    while let Some(parts) = rest.split_at_checked(N * batch_len::<V>()) {
        let mut batches =
            mask_and_permute::<V, false, N>(token, parts, (masks, *position), None, rounds);
        each_column!(at of V, {
            masks.apply(*position, &mut batches[0], at);
            if const { N == 2 } {
                masks.apply(position.after::<V>(1), &mut batches[0], at);
                for word in at / 8..at / 8 + width::<V>() {
                    *batches[0].word(word) = *batches[0].word(word) ^ *batches[N - 1].word(word);
                }
            }
            batches[0].column(at).add_to(sum);
        });
        (*rest, *position) = (parts.1, position.after::<V>(N));
    }
}

impl Kernel for Absorb<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(Workspace { rounds, mask, sum, ring }, mut batches) = self;
        let (mut masks, mut position) = Masks::start(ring, mask);
        absorb::<V, 2>(token, &mut batches, (&mut masks, &mut position), sum, rounds);
        absorb::<V, 1>(token, &mut batches, (&mut masks, &mut position), sum, rounds);
        masks.store(position, mask);
    }
}

pub(super) struct Crypt<'a, const INVERSE: bool>(
    pub(super) Workspace<'a>,
    pub(super) InOutBuf<'a, 'a, u8>,
);

#[cfg_attr(optimised, inline(always))]
fn crypt<V: Vector, const INVERSE: bool, const N: usize>(
    token: V::Token,
    buffer: &mut InOutBuf<'_, '_, u8>,
    (masks, position): (&mut Masks<'_>, &mut Position),
    checksum: &mut [u8; BLOCK_LEN],
    rounds: usize,
) {
    while buffer.len() >= N * batch_len::<V>() {
        let mut bytes = take(buffer, N * batch_len::<V>());
        let mut batches = mask_and_permute::<V, INVERSE, N>(
            token,
            (bytes.get_in(), buffer.get_in()),
            (masks, *position),
            (!INVERSE).then_some(checksum),
            rounds,
        );
        // The last batch first: it is the one that is still in the registers.
        unroll!(index in [1, 0] {
            if let Some(batch) = batches.get_mut(index) {
                each_column!(at of V, {
                    masks.apply(position.after::<V>(index), batch, at);
                    let column = batch.column(at);
                    if INVERSE {
                        column.add_to(checksum);
                    }
                    column.store(&mut bytes.get_out()[index * batch_len::<V>()..]);
                });
            }
        });
        *position = position.after::<V>(N);
    }
}

impl<const INVERSE: bool> Kernel for Crypt<'_, INVERSE> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(Workspace { rounds, mask, sum, ring }, mut buffer) = self;
        let (mut masks, mut position) = Masks::start(ring, mask);
        if const { !INVERSE } {
            crypt::<V, INVERSE, 2>(token, &mut buffer, (&mut masks, &mut position), sum, rounds);
        }
        crypt::<V, INVERSE, 1>(token, &mut buffer, (&mut masks, &mut position), sum, rounds);
        masks.store(position, mask);
    }
}

pub(super) struct Keystream<'a> {
    pub(super) rounds: usize,
    pub(super) mask: &'a [u8; BLOCK_LEN],
    /// The masked input at a count of zero.
    pub(super) input: &'a [u8; BLOCK_LEN],
    pub(super) count: u64,
    pub(super) batches: InOutBuf<'a, 'a, u8>,
}

impl Keystream<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn steps<V: Vector, const N: usize>(&mut self, token: V::Token) {
        const OFFSETS: [u64; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
        let offsets = V::load(token, OFFSETS.map(u64::to_le_bytes).as_flattened());
        while self.batches.len() >= N * batch_len::<V>() {
            let mut bytes = take(&mut self.batches, N * batch_len::<V>());
            let mut batches = [Batch::<V>::repeat(token, self.input); N];
            for batch in &mut batches {
                let count = u128::from(self.count);
                let counts = V::constant(token, count << 64 | count).add64(offsets);
                *batch.word(15) = *batch.word(15) ^ counts;
                self.count += width::<V>() as u64;
            }
            prefetch(self.batches.get_in(), N * batch_len::<V>());
            Batch::permute::<false, N>(&mut batches, self.rounds);
            unroll!(index in [1, 0] {
                if let Some(batch) = batches.get(index) {
                    each_column!(at of V, {
                        let mut column = batch.column(at);
                        column.xor(&bytes.get_in()[index * batch_len::<V>()..], self.mask);
                        column.store(&mut bytes.get_out()[index * batch_len::<V>()..]);
                    });
                }
            });
        }
    }
}

impl Kernel for Keystream<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(mut self, token: V::Token) {
        self.steps::<V, 2>(token);
        self.steps::<V, 1>(token);
    }
}
