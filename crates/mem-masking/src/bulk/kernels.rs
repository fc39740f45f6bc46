//! The loops over whole batches.
//!
//! Each instruction of G waits for the one before, and a batch has only four G at a time. So the
//! forward loops run two batches side by side. The inverse has shorter chains, and runs one.
//!
//! Loads come in bursts between long computations, so each step asks for the next one's bytes.

use super::masks::{Masks, Position, RingMemory};
use super::sliced::{Batch, add_blocks, batch_len, load, store};
use super::{BLOCK_LEN, Words};
use aead::inout::InOutBuf;
use mode_kit::buffer::take;
use mode_kit::simd::{Kernel, Vector, prefetch};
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
    masks: &mut Masks<'_>,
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

/// Memory that the caller lends, and wipes.
pub(super) struct Workspace<'a> {
    pub(super) rounds: usize,
    /// The first mask, and afterwards the next unused one.
    pub(super) mask: &'a mut [u8; BLOCK_LEN],
    /// Gets the sum of the results, or the checksum of the plaintext.
    pub(super) sum: &'a mut [u8; BLOCK_LEN],
    pub(super) ring: &'a mut RingMemory,
}

pub(super) struct Absorb<'a>(pub(super) Workspace<'a>, pub(super) &'a [u8]);

impl Kernel for Absorb<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(Workspace { rounds, mask, sum, ring }, batches) = self;
        let (mut masks, mut position) = Masks::start(ring, mask);
        *sum = [0; BLOCK_LEN];
        let mut rest = batches;
        while let Some((bytes, later)) = rest.split_at_checked(2 * batch_len::<V>()) {
            rest = later;
            let (first, second) = (load(token, bytes), load(token, &bytes[batch_len::<V>()..]));
            let mut pair = [Batch::<V>::from_rows(&first), Batch::from_rows(&second)];
            prefetch(rest, 2 * batch_len::<V>());
            cipher::<V, false, 2>(&mut pair, &mut masks, &mut position, rounds);
            let [mut first, second] = pair;
            first.xor(&second);
            add_blocks(sum, &first.to_rows());
        }
        if let Some(bytes) = rest.get(..batch_len::<V>()) {
            let mut batch = [Batch::<V>::from_rows(&load(token, bytes))];
            cipher::<V, false, 1>(&mut batch, &mut masks, &mut position, rounds);
            add_blocks(sum, &batch[0].to_rows());
        }
        masks.store(position, mask);
    }
}

pub(super) struct Crypt<'a, const INVERSE: bool>(
    pub(super) Workspace<'a>,
    pub(super) InOutBuf<'a, 'a, u8>,
);

#[inline(always)]
fn crypt<V: Vector, const INVERSE: bool, const N: usize>(
    buffer: &mut InOutBuf<'_, '_, u8>,
    (masks, position): (&mut Masks<'_>, &mut Position),
    rounds: usize,
    token: V::Token,
    checksum: &mut [u8; BLOCK_LEN],
) {
    while buffer.len() >= N * batch_len::<V>() {
        let mut bytes = take(buffer, N * batch_len::<V>());
        let mut batches = [Batch::repeat(token, &[0; 16]); N];
        unroll!(index in [0, 1] {
            if index < N {
                let input = load::<V>(token, &bytes.get_in()[index * batch_len::<V>()..]);
                if !INVERSE {
                    add_blocks(checksum, &input);
                }
                batches[index % N] = Batch::from_rows(&input);
            }
        });
        prefetch(buffer.get_in(), N * batch_len::<V>());
        cipher::<V, INVERSE, N>(&mut batches, masks, position, rounds);
        unroll!(index in [0, 1] {
            if let Some(batch) = batches.get(index) {
                let output = batch.to_rows();
                if INVERSE {
                    add_blocks(checksum, &output);
                }
                store(&output, &mut bytes.get_out()[index * batch_len::<V>()..]);
            }
        });
    }
}

impl<const INVERSE: bool> Kernel for Crypt<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(Workspace { rounds, mask, sum, ring }, mut buffer) = self;
        let (mut masks, mut position) = Masks::start(ring, mask);
        *sum = [0; BLOCK_LEN];
        if const { !INVERSE } {
            crypt::<V, INVERSE, 2>(&mut buffer, (&mut masks, &mut position), rounds, token, sum);
        }
        crypt::<V, INVERSE, 1>(&mut buffer, (&mut masks, &mut position), rounds, token, sum);
        masks.store(position, mask);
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
            prefetch(self.batches.get_in(), N * batch_len::<V>());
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
