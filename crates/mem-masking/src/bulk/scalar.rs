//! The bulk operations, a block at a time and with no block on the stack that is not needed.

use super::{BLOCK_LEN, Bulk, Job, ROTATION, SHIFT, TAP, Words};
use crate::blake2b::{invert, permute};
use aead::inout::InOutBuf;
use mode_kit::buffer::{take, xor_front};
use mode_kit::secret::Secret;
use mode_kit::simd::{Soft, Vector};

/// Never inlined, so that this frame and the wide one are not on the stack together.
#[inline(never)]
pub(super) fn run<'a, J: Job<'a>>(rounds: usize, job: J) -> J::Output {
    job.run(&mut *Secret::new(Scalar { rounds, sum: [0; 16], state: [0; 16] }))
}

struct Scalar {
    rounds: usize,
    sum: Words,
    state: Words,
}

#[cfg_attr(optimised, inline(always))]
fn xor(words: &mut Words, other: &Words) {
    words.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
}

#[cfg_attr(optimised, inline(always))]
fn xor_bytes(words: &mut Words, bytes: &[u8]) {
    words
        .iter_mut()
        .zip(bytes.as_chunks().0)
        .for_each(|(word, bytes)| *word ^= u64::from_le_bytes(*bytes));
}

fn xor_padded(block: &mut Words, short: &[u8]) {
    xor_bytes(block, short);
    let rest = short.as_chunks::<8>().1;
    block[short.len() / 8 % 16] ^=
        rest.iter().rev().fold(1, |word, &byte| word << 8 | u64::from(byte));
}

/// Replaces each word by `mix` of it and the next two of the LFSR's sequence, with no copy.
#[cfg_attr(optimised, inline(always))]
fn step(mask: &mut Words, mix: impl Fn(u64, u64, u64) -> u64) {
    let feedback = |at: usize| mask[at].rotate_left(ROTATION) ^ mask[at + TAP] << SHIFT;
    let (next, after_next) = (feedback(0), feedback(1));
    for at in 0..14 {
        mask[at] = mix(mask[at], mask[at + 1], mask[at + 2]);
    }
    mask[14] = mix(mask[14], mask[15], next);
    mask[15] = mix(mask[15], next, after_next);
}

#[inline(never)]
fn alpha(mask: &mut Words) {
    step(mask, |_, next, _| next);
}

impl Scalar {
    /// Leaves E(`mask`; X), or its inverse, in the state. `add_input` XORs X into its argument.
    #[cfg_attr(optimised, inline(always))]
    fn cipher(
        &mut self,
        mask: &Words,
        add_input: impl FnOnce(&mut Words),
        direction: fn(&mut Words, usize),
    ) {
        self.state = *mask;
        add_input(&mut self.state);
        direction(&mut self.state, self.rounds);
        xor(&mut self.state, mask);
    }

    #[cfg_attr(optimised, inline(always))]
    fn absorb_with(&mut self, mask: &Words, add_input: impl FnOnce(&mut Words)) {
        self.cipher(mask, add_input, permute);
        xor(&mut self.sum, &self.state);
    }

    fn xor_state_into(&self, mut buffer: InOutBuf<'_, '_, u8>) {
        for &[low, high] in self.state.as_chunks().0 {
            xor_front(&mut buffer, Soft::constant((), u128::from(high) << 64 | u128::from(low)));
        }
    }

    #[inline(never)]
    fn crypt(
        &mut self,
        inverse: bool,
        mask: &mut Words,
        mut blocks: InOutBuf<'_, '_, u8>,
        checksum: &mut Words,
    ) {
        while blocks.len() >= BLOCK_LEN {
            let mut block = take(&mut blocks, BLOCK_LEN);
            self.cipher(
                mask,
                |state| xor_bytes(state, block.get_in()),
                if inverse { invert } else { permute },
            );
            if inverse {
                xor(checksum, &self.state);
            } else {
                xor_bytes(checksum, block.get_in());
            }
            for (bytes, word) in block.get_out().as_chunks_mut().0.iter_mut().zip(&self.state) {
                *bytes = word.to_le_bytes();
            }
            alpha(mask);
        }
    }
}

impl<'a> Bulk<'a> for Scalar {
    type Block = Words;

    #[cfg_attr(optimised, inline(always))]
    fn block(&self, words: &Words) -> Words {
        *words
    }

    #[cfg_attr(optimised, inline(always))]
    fn words(block: &Words) -> Words {
        *block
    }

    #[cfg_attr(optimised, inline(always))]
    fn permutation_of(&mut self, fill: impl FnOnce(&mut Words)) -> Words {
        fill(&mut self.state);
        permute(&mut self.state, self.rounds);
        self.state
    }

    #[inline(never)]
    fn beta(mask: &mut Words) {
        step(mask, |word, next, _| word ^ next);
    }

    #[inline(never)]
    fn gamma(mask: &mut Words) {
        step(mask, |word, next, after_next| word ^ next ^ after_next);
    }

    fn absorb_last(&mut self, mask: &Words, block: &Words) -> &Words {
        self.absorb_with(mask, |state| xor(state, block));
        &self.sum
    }

    fn absorb_padded(&mut self, mask: &Words, short: &[u8]) {
        self.absorb_with(mask, |state| xor_padded(state, short));
    }

    fn encrypt_tail(&mut self, mask: &Words, tail: InOutBuf<'a, 'a, u8>, checksum: &mut Words) {
        xor_padded(checksum, tail.get_in());
        self.cipher(mask, |_| {}, permute);
        self.xor_state_into(tail);
    }

    fn decrypt_tail(&mut self, mask: &Words, mut tail: InOutBuf<'_, '_, u8>, checksum: &mut Words) {
        self.cipher(mask, |_| {}, permute);
        self.xor_state_into(tail.reborrow());
        xor_padded(checksum, tail.get_out());
    }

    fn encrypt_sum(&mut self, mask: &Words, last_words: [u64; 2]) -> &Words {
        self.sum[14] ^= last_words[0];
        self.sum[15] ^= last_words[1];
        xor(&mut self.sum, mask);
        permute(&mut self.sum, self.rounds);
        xor(&mut self.sum, mask);
        &self.sum
    }

    fn absorb(&mut self, mask: &mut Words, blocks: &[u8]) {
        for block in blocks.chunks_exact(BLOCK_LEN) {
            self.absorb_with(mask, |state| xor_bytes(state, block));
            alpha(mask);
        }
    }

    #[inline]
    fn encrypt(&mut self, mask: &mut Words, blocks: InOutBuf<'a, 'a, u8>, checksum: &mut Words) {
        self.crypt(false, mask, blocks, checksum);
    }

    #[inline]
    fn decrypt(&mut self, mask: &mut Words, blocks: InOutBuf<'_, '_, u8>, checksum: &mut Words) {
        self.crypt(true, mask, blocks, checksum);
    }

    fn counter_mode(
        &mut self,
        mask: &Words,
        tag: &[u8; 32],
        first: u64,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        let mut count = first;
        while !buffer.is_empty() {
            let add_counter = |state: &mut Words| {
                xor_bytes(state, tag);
                state[15] ^= count;
            };
            self.cipher(mask, add_counter, permute);
            self.xor_state_into(take(&mut buffer, BLOCK_LEN));
            count += 1;
        }
    }

    #[inline]
    fn finish(&mut self) -> &mut Words {
        &mut self.sum
    }
}
