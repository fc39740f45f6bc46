//! The loops over whole batches.
//!
//! Each instruction of G waits for the one before, and a batch has only four G at a time. So the
//! forward loops run two batches side by side. The inverse has shorter chains, and runs one.

use super::Words;
use super::masks::{Masks, Position};
use super::sliced::{Batch, Checksum, batch_len, load, store};
use aead::inout::InOutBuf;
use mode_kit::buffer::take;
use mode_kit::secret::Secret;
use mode_kit::simd::{Kernel, Vector};
use mode_kit::unroll;

/// Permutes the first batch of some bytes, by a number of rounds.
pub(super) struct Permute<'a, const INVERSE: bool>(pub(super) &'a mut [u8], pub(super) usize);

impl<const INVERSE: bool> Kernel for Permute<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        if let Some(bytes) = self.0.get_mut(..batch_len::<V>()) {
            let mut batch = [Batch::<V>::from_rows(&load(token, bytes))];
            Batch::permute::<INVERSE, 1>(&mut batch, self.1);
            store(&batch[0].to_rows(), bytes);
        }
    }
}

/// Spreads a number of single-block rounds over two batches.
pub(super) struct Bare<'a>(pub(super) &'a mut Words, pub(super) usize);

impl Kernel for Bare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        let mut batches = core::hint::black_box([Batch::<V>::repeat(token, self.0); 2]);
        Batch::permute::<false, 2>(&mut batches, self.1 / (4 * V::LANES));
        core::hint::black_box(batches);
    }
}

/// Enciphers `N` batches under the masks from `position` on, and moves it past them.
#[inline(always)]
fn cipher<V: Vector, const INVERSE: bool, const N: usize>(
    batches: &mut [Batch<V>; N],
    masks: &mut Masks,
    position: &mut Position,
    rounds: usize,
) {
    unroll!(index in [0, 1] {
        if let Some(batch) = batches.get_mut(index) {
            masks.apply(position.after::<V>(index), batch);
            masks.refill::<V>(batch.0[0].0.token(), position.after::<V>(index));
        }
    });
    Batch::permute::<INVERSE, N>(batches, rounds);
    unroll!(index in [0, 1] {
        if let Some(batch) = batches.get_mut(index) {
            masks.apply(position.after::<V>(index), batch);
        }
    });
    *position = position.after::<V>(N);
}

pub(super) struct Absorb<'a> {
    pub(super) rounds: usize,
    pub(super) mask: &'a mut Words,
    pub(super) batches: &'a [u8],
    pub(super) sum: &'a mut Words,
}

impl Kernel for Absorb<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        let mut masks = Secret::new(Masks::EMPTY);
        let mut position = masks.start(self.mask);
        let mut sum = Checksum::zero(token);
        let mut pairs = self.batches.chunks_exact(2 * batch_len::<V>());
        for bytes in &mut pairs {
            let (first, second) = (load(token, bytes), load(token, &bytes[batch_len::<V>()..]));
            let mut pair = [Batch::<V>::from_rows(&first), Batch::from_rows(&second)];
            cipher::<V, false, 2>(&mut pair, &mut masks, &mut position, self.rounds);
            let [mut first, second] = pair;
            first.xor(&second);
            sum.add(&first.to_rows());
        }
        if let Some(bytes) = pairs.remainder().get(..batch_len::<V>()) {
            let mut batch = [Batch::<V>::from_rows(&load(token, bytes))];
            cipher::<V, false, 1>(&mut batch, &mut masks, &mut position, self.rounds);
            sum.add(&batch[0].to_rows());
        }
        sum.xor_into(self.sum);
        *self.mask = masks.mask_at(position);
    }
}

pub(super) struct Crypt<'a, const INVERSE: bool> {
    pub(super) rounds: usize,
    pub(super) mask: &'a mut Words,
    pub(super) batches: InOutBuf<'a, 'a, u8>,
    pub(super) checksum: &'a mut Words,
}

impl<const INVERSE: bool> Crypt<'_, INVERSE> {
    #[inline(always)]
    fn steps<V: Vector, const N: usize>(
        &mut self,
        token: V::Token,
        masks: &mut Masks,
        position: &mut Position,
        checksum: &mut Checksum<V>,
    ) {
        while self.batches.len() >= N * batch_len::<V>() {
            let mut bytes = take(&mut self.batches, N * batch_len::<V>());
            let mut batches = [Batch::repeat(token, &[0; 16]); N];
            unroll!(index in [0, 1] {
                if index < N {
                    let input = load::<V>(token, &bytes.get_in()[index * batch_len::<V>()..]);
                    if !INVERSE {
                        checksum.add(&input);
                    }
                    batches[index % N] = Batch::from_rows(&input);
                }
            });
            cipher::<V, INVERSE, N>(&mut batches, masks, position, self.rounds);
            unroll!(index in [0, 1] {
                if let Some(batch) = batches.get(index) {
                    let output = batch.to_rows();
                    if INVERSE {
                        checksum.add(&output);
                    }
                    store(&output, &mut bytes.get_out()[index * batch_len::<V>()..]);
                }
            });
        }
    }
}

impl<const INVERSE: bool> Kernel for Crypt<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self, token: V::Token) {
        let mut masks = Secret::new(Masks::EMPTY);
        let mut position = masks.start(self.mask);
        let mut checksum = Checksum::zero(token);
        if const { !INVERSE } {
            self.steps::<V, 2>(token, &mut masks, &mut position, &mut checksum);
        }
        self.steps::<V, 1>(token, &mut masks, &mut position, &mut checksum);
        checksum.xor_into(self.checksum);
        *self.mask = masks.mask_at(position);
    }
}

pub(super) struct Keystream<'a> {
    pub(super) rounds: usize,
    pub(super) mask: &'a Words,
    pub(super) counter: &'a mut Words,
    pub(super) batches: InOutBuf<'a, 'a, u8>,
}

impl Keystream<'_> {
    #[inline(always)]
    fn steps<V: Vector, const N: usize>(&mut self, token: V::Token) {
        const OFFSETS: [u64; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
        let offsets = V::load(token, OFFSETS.map(u64::to_le_bytes).as_flattened());
        while self.batches.len() >= N * batch_len::<V>() {
            let mut bytes = take(&mut self.batches, N * batch_len::<V>());
            let mut batches = [Batch::<V>::repeat(token, self.counter); N];
            for batch in &mut batches {
                *batch = Batch::repeat(token, self.counter);
                batch.0[15].0 = batch.0[15].0.add64(offsets);
                batch.xor(&Batch::repeat(token, self.mask));
                self.counter[15] += 2 * V::LANES as u64;
            }
            Batch::permute::<false, N>(&mut batches, self.rounds);
            unroll!(index in [0, 1] {
                if let Some(batch) = batches.get_mut(index) {
                    // Read afresh: sixteen more vectors would not fit in the registers.
                    batch.xor(&Batch::repeat(token, core::hint::black_box(self.mask)));
                    let keystream = batch.to_rows();
                    for row in 0..16 {
                        let at = (16 * index + row) * V::BYTES;
                        let output = V::load(token, &bytes.get_in()[at..]) ^ keystream[row];
                        output.store(&mut bytes.get_out()[at..]);
                    }
                }
            });
        }
    }
}

impl Kernel for Keystream<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self, token: V::Token) {
        self.steps::<V, 2>(token);
        self.steps::<V, 1>(token);
    }
}
