//! The bulk operations, a block at a time.

use super::{BLOCK_LEN, Bulk, Job, Lfsr, Words, read_words, write_words};
use crate::blake2b::{invert, permute};
use crate::{Masking, Xor};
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

impl Scalar {
    #[inline(always)]
    fn cipher(&mut self, mask: &Words, block: &Words, direction: fn(&mut Words, usize)) {
        self.state = block.xor(mask);
        direction(&mut self.state, self.rounds);
        self.state = self.state.xor(mask);
    }
}

impl<'a> Bulk<'a> for Scalar {
    type Block = Words;
    type Lfsr = Lfsr;

    #[inline(always)]
    fn block(&self, words: &Words) -> Words {
        *words
    }

    #[inline(always)]
    fn words(block: &Words) -> Words {
        *block
    }

    #[inline]
    fn pad(&self, short: &[u8]) -> Words {
        let mut block = read_words(short);
        block[short.len() / 8 % 16] |= 1 << (short.len() % 8 * 8);
        block
    }

    fn xor_into(block: &Words, mut buffer: InOutBuf<'_, '_, u8>) {
        for pair in block.chunks_exact(2) {
            xor_front(
                &mut buffer,
                Soft::constant((), u128::from(pair[1]) << 64 | u128::from(pair[0])),
            );
        }
    }

    #[inline]
    fn encrypt_now(&mut self, mask: &Words, block: &Words) -> Words {
        self.cipher(mask, block, permute);
        self.state
    }

    fn absorb_one(&mut self, mask: &Words, block: &Words) {
        self.cipher(mask, block, permute);
        self.sum = self.sum.xor(&self.state);
    }

    fn xor_one(&mut self, mask: &Words, block: &Words, buffer: InOutBuf<'a, 'a, u8>) {
        self.cipher(mask, block, permute);
        Self::xor_into(&self.state, buffer);
    }

    fn absorb(&mut self, mask: &mut Words, blocks: &[u8]) {
        for block in blocks.chunks_exact(BLOCK_LEN) {
            self.absorb_one(mask, &read_words(block));
            *mask = Lfsr::alpha(mask);
        }
    }

    fn encrypt(
        &mut self,
        mask: &mut Words,
        mut blocks: InOutBuf<'a, 'a, u8>,
        checksum: &mut Words,
    ) {
        while blocks.len() >= BLOCK_LEN {
            let mut block = take(&mut blocks, BLOCK_LEN);
            let plaintext = read_words(block.get_in());
            *checksum = checksum.xor(&plaintext);
            self.cipher(mask, &plaintext, permute);
            write_words(&self.state, block.get_out());
            *mask = Lfsr::alpha(mask);
        }
    }

    fn decrypt(
        &mut self,
        mask: &mut Words,
        mut blocks: InOutBuf<'_, '_, u8>,
        checksum: &mut Words,
    ) {
        while blocks.len() >= BLOCK_LEN {
            let mut block = take(&mut blocks, BLOCK_LEN);
            self.cipher(mask, &read_words(block.get_in()), invert);
            *checksum = checksum.xor(&self.state);
            write_words(&self.state, block.get_out());
            *mask = Lfsr::alpha(mask);
        }
    }

    fn counter_mode(
        &mut self,
        mask: &Words,
        counter: &mut Words,
        mut buffer: InOutBuf<'a, 'a, u8>,
    ) {
        while !buffer.is_empty() {
            self.xor_one(mask, counter, take(&mut buffer, BLOCK_LEN));
            counter[15] += 1;
        }
    }

    fn finish(&mut self) -> &mut Words {
        &mut self.sum
    }
}
