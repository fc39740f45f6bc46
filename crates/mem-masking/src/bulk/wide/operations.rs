//! Each bulk operation, in terms of the kernels and the queue.

use super::{FEW, Wide};
use crate::Xor;
use crate::blake2b::permute;
use crate::bulk::block::Block;
use crate::bulk::kernels::{Absorb, Keystream};
use crate::bulk::{BLOCK_LEN, Bulk, Words};
use aead::inout::InOutBuf;
use mode_kit::buffer::take;
use mode_kit::secret::Secret;
use mode_kit::simd::Vector;

impl<'a, V: Vector, const N: usize> Bulk<'a> for Wide<'_, 'a, V, N> {
    type Block = Block<V, N>;

    #[cfg_attr(optimised, inline(always))]
    fn block(&self, words: &Words) -> Self::Block {
        Block::from_words(self.token, words)
    }

    #[cfg_attr(optimised, inline(always))]
    fn words(block: &Self::Block) -> Words {
        block.to_words()
    }

    #[cfg_attr(optimised, inline(always))]
    fn permutation_of(&mut self, fill: impl FnOnce(&mut Words)) -> Self::Block {
        if const { Self::FEW_IN_LANES } {
            // Not a `Secret`, which would move it from the registers to memory.
            let mut words = [0; 16];
            fill(&mut words);
            return self.block(&words).permuted(self.rounds);
        }
        let mut words = Secret::new([0; 16]);
        fill(&mut words);
        permute(&mut words, self.rounds);
        self.block(&words)
    }

    #[cfg_attr(optimised, inline(always))]
    fn beta(mask: &mut Self::Block) {
        *mask = mask.xor(&mask.alpha());
    }

    #[cfg_attr(optimised, inline(always))]
    fn beta_squared(mask: &mut Self::Block) {
        *mask = mask.xor(&mask.next_two()[1]);
    }

    #[cfg_attr(optimised, inline(always))]
    fn gamma(mask: &mut Self::Block) {
        let [next, after_next] = mask.next_two();
        *mask = mask.xor(&after_next).xor(&next);
    }

    #[cfg_attr(optimised, inline(always))]
    fn absorb_last(&mut self, mask: &Self::Block, block: &Self::Block) -> &Self::Block {
        if Self::FEW_IN_LANES && self.waiting < FEW {
            let result = self.encrypt_now(mask, block);
            *self.sum = self.sum.xor(&result);
        } else {
            self.absorb_one(mask, block);
            self.flush();
        }
        self.sum
    }

    #[cfg_attr(optimised, inline(always))]
    fn absorb_padded(&mut self, mask: &Self::Block, short: &[u8]) {
        self.absorb_one(mask, &Block::pad(self.token, short));
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_tail(
        &mut self,
        mask: &Self::Block,
        mut tail: InOutBuf<'a, 'a, u8>,
        checksum: &mut Self::Block,
    ) {
        *checksum = checksum.xor(&Block::pad(self.token, tail.get_in()));
        mask.xor_into(tail.reborrow());
        self.push(mask, Some(tail.into_out()));
    }

    #[cfg_attr(optimised, inline(always))]
    fn decrypt_tail(
        &mut self,
        mask: &Self::Block,
        tail: InOutBuf<'_, '_, u8>,
        checksum: &mut Self::Block,
    ) {
        // The tag waits for this sum, so the plaintext is not read back from the buffer.
        let sum = checksum.xor(&Block::pad(self.token, tail.get_in()));
        let keystream = self.encrypt_now(mask, &Block::zero(self.token));
        *checksum = sum.xor(&keystream.truncated(tail.len()));
        keystream.xor_into(tail);
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_sum(&mut self, mask: &Self::Block, last_words: [u64; 2]) -> &Self::Block {
        let input = Block::ending_with(self.token, last_words).xor(self.finish());
        *self.sum = self.encrypt_now(mask, &input);
        self.sum
    }

    #[cfg_attr(optimised, inline(always))]
    fn absorb(&mut self, mask: &mut Self::Block, blocks: &[u8]) {
        let (batches, rest) = blocks.split_at(Self::batched(blocks.len()));
        if !batches.is_empty() {
            let sum = self.run_batches(mask, |engine, space| engine.run(Absorb(space, batches)));
            *self.sum = self.sum.xor(&sum);
        }
        for block in rest.chunks_exact(BLOCK_LEN) {
            self.absorb_one(mask, &Block::read(self.token, block));
            *mask = mask.alpha();
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt(
        &mut self,
        mask: &mut Self::Block,
        mut blocks: InOutBuf<'a, 'a, u8>,
        checksum: &mut Self::Block,
    ) {
        self.crypt_batches::<false>(mask, &mut blocks, checksum);
        while blocks.len() >= BLOCK_LEN {
            let mut block = take(&mut blocks, BLOCK_LEN);
            let plaintext = Block::read(self.token, block.get_in());
            *checksum = checksum.xor(&plaintext);
            mask.write(block.get_out());
            self.push(&plaintext.xor(mask), Some(block.into_out()));
            *mask = mask.alpha();
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn decrypt(
        &mut self,
        mask: &mut Self::Block,
        mut blocks: InOutBuf<'_, '_, u8>,
        checksum: &mut Self::Block,
    ) {
        self.crypt_batches::<true>(mask, &mut blocks, checksum);
        let count = blocks.len() / BLOCK_LEN;
        if count == 0 {
            return;
        }
        // The rest needs the slots for a call in the other direction.
        self.flush();
        let mut rest = blocks.reborrow();
        for slot in self.slots.first(count) {
            if rest.len() >= BLOCK_LEN {
                let mut block = take(&mut rest, BLOCK_LEN);
                Block::read(self.token, block.get_in()).xor(mask).write(slot);
                mask.write(block.get_out());
                *mask = mask.alpha();
            }
        }
        self.permute_slots::<true>(count);
        let outputs = blocks.get_out().chunks_exact_mut(BLOCK_LEN);
        for (slot, output) in self.slots.first(count).iter().zip(outputs) {
            let plaintext = Block::read(self.token, slot).xor(&Block::read(self.token, output));
            *checksum = checksum.xor(&plaintext);
            plaintext.write(output);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn counter_mode(
        &mut self,
        mask: &Self::Block,
        tag: &[u8; 32],
        first: u64,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        self.flush();
        let (input, batched) =
            (Block::read(self.token, tag).xor(mask), Self::batched(buffer.len()));
        if batched > 0 {
            let [kept_mask, kept_input] = self.slots.first(2) else { return };
            mask.write(kept_mask);
            input.write(kept_input);
            self.engine.run(Keystream {
                rounds: self.rounds,
                mask: kept_mask,
                input: kept_input,
                count: first,
                batches: take(&mut buffer, batched),
            });
        }
        let (token, count) = (self.token, buffer.len().div_ceil(BLOCK_LEN));
        if count == 0 {
            return;
        }
        for (slot, number) in
            self.slots.first(count).iter_mut().zip(first + (batched / BLOCK_LEN) as u64..)
        {
            input.xor(&Block::ending_with(token, [0, number])).write(slot);
        }
        self.permute_slots::<false>(count);
        for slot in self.slots.first(count) {
            Block::read(token, slot).xor(mask).xor_into(take(&mut buffer, BLOCK_LEN));
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn finish(&mut self) -> &mut Self::Block {
        self.flush();
        self.sum
    }
}
