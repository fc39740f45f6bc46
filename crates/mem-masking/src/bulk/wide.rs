//! The bulk operations on vectors. Whole batches go straight to a kernel. Other blocks wait in a
//! queue until it is full, so that a header, a tail and a tag share one call.

use super::block::Block;
use super::kernels::{Absorb, Crypt, Keystream, Permute, Workspace};
use super::sliced::batch_len;
use super::{BLOCK_LEN, Bulk, Job, Words, read_words};
use crate::blake2b::permute_bytes;
use crate::{Masking, Xor};
use aead::inout::InOutBuf;
use core::marker::PhantomData;
use mode_kit::buffer::take;
use mode_kit::secret::Secret;
use mode_kit::simd::{Kernel, TUNED_LANES, Vector, WordEngine};

/// The most blocks in a batch.
const MAX_WIDTH: usize = 2 * TUNED_LANES;
/// Enough for the widest batch, and for a kernel's mask, sum and ring of masks.
const SLOTS: usize = 8;
/// Up to this many blocks, scalar code is done sooner than one wide call.
const FEW: usize = 2;

#[inline(always)]
pub(super) fn run<'a, J: Job<'a>>(engine: WordEngine, rounds: usize, job: J) -> J::Output {
    engine.run(Run(engine, rounds, job, PhantomData))
}

struct Run<'a, J>(WordEngine, usize, J, PhantomData<&'a ()>);

impl<'a, J: Job<'a>> Run<'a, J> {
    #[inline(always)]
    fn with_blocks_of<V: Vector, const N: usize>(self, token: V::Token) -> J::Output {
        let Self(engine, rounds, job, _) = self;
        let mut slots = Secret::new(Slots([[0; BLOCK_LEN]; SLOTS]));
        let mut sum = Secret::new(Block::<V, N>::zero(token));
        let targets = [const { None }; MAX_WIDTH];
        job.run(&mut Wide {
            token,
            engine,
            rounds,
            sum: &mut sum,
            slots: &mut slots,
            targets,
            waiting: 0,
        })
    }
}

impl<'a, J: Job<'a>> Kernel for Run<'a, J> {
    type Output = J::Output;

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) -> J::Output {
        if const { V::LANES == 4 } {
            self.with_blocks_of::<V, 2>(token)
        } else if const { V::LANES == 2 } {
            self.with_blocks_of::<V, 4>(token)
        } else {
            self.with_blocks_of::<V, 8>(token)
        }
    }
}

#[repr(align(64))]
struct Slots([[u8; BLOCK_LEN]; SLOTS]);

impl Slots {
    /// Permutes the first `count` slots, and perhaps more.
    #[inline(never)]
    fn permute<const INVERSE: bool>(&mut self, engine: WordEngine, rounds: usize, count: usize) {
        if count > FEW {
            engine.run(Permute::<INVERSE>(self.0.as_flattened_mut(), rounds));
        } else {
            self.0.iter_mut().take(count).for_each(|slot| permute_bytes::<INVERSE>(slot, rounds));
        }
    }
}

/// The queue. The second XOR with the mask is done up front, so only P's input has to wait.
struct Wide<'s, 'a, V: Vector, const N: usize> {
    token: V::Token,
    engine: WordEngine,
    rounds: usize,
    sum: &'s mut Block<V, N>,
    slots: &'s mut Slots,
    /// What each slot's result is XORed into: some bytes, or else the sum.
    targets: [Option<&'a mut [u8]>; MAX_WIDTH],
    waiting: usize,
}

impl<'a, V: Vector, const N: usize> Wide<'_, 'a, V, N> {
    /// The part of `len` bytes that fills whole batches.
    const fn batched(len: usize) -> usize {
        len - len % batch_len::<V>()
    }

    #[inline(always)]
    fn push(&mut self, input: &Block<V, N>, target: Option<&'a mut [u8]>) {
        let free = self.waiting % (2 * V::LANES);
        input.write(&mut self.slots.0[free]);
        self.targets[free] = target;
        self.waiting += 1;
        if self.waiting == 2 * V::LANES {
            self.flush();
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        let waiting = core::mem::take(&mut self.waiting);
        if waiting > 0 {
            self.slots.permute::<false>(self.engine, self.rounds, waiting);
        }
        for (slot, target) in self.slots.0.iter().zip(&mut self.targets).take(waiting) {
            let result = Block::read(self.token, slot);
            match target {
                None => *self.sum = self.sum.xor(&result),
                Some(bytes) => result.xor_into((*bytes).into()),
            }
        }
    }

    #[inline(always)]
    fn xor_one(
        &mut self,
        mask: &Block<V, N>,
        block: &Block<V, N>,
        mut buffer: InOutBuf<'a, 'a, u8>,
    ) {
        mask.xor_into(buffer.reborrow());
        self.push(&block.xor(mask), Some(buffer.into_out()));
    }

    /// E(`mask`; `block`) in scalar code. The queue is never left full, so its next slot is free.
    #[inline(always)]
    fn encrypt_now(&mut self, mask: &Block<V, N>, block: &Block<V, N>) -> Block<V, N> {
        let slot = &mut self.slots.0[self.waiting % (2 * V::LANES)];
        block.xor(mask).write(slot);
        permute_bytes::<false>(slot, self.rounds);
        Block::read(self.token, slot).xor(mask)
    }

    /// Runs a kernel on whole batches, and gives what it summed. It works in the emptied slots.
    #[inline(always)]
    fn run_batches(
        &mut self,
        mask: &mut Block<V, N>,
        kernel: impl FnOnce(WordEngine, Workspace<'_>),
    ) -> Block<V, N> {
        self.flush();
        let [first, second, ring @ ..] = &mut self.slots.0;
        mask.write(first);
        kernel(self.engine, Workspace { rounds: self.rounds, mask: first, sum: second, ring });
        *mask = Block::read(self.token, first);
        Block::read(self.token, second)
    }

    /// Runs OPP's kernel on the whole batches at the front of `blocks`.
    #[inline(always)]
    fn crypt_batches<const INVERSE: bool>(
        &mut self,
        mask: &mut Block<V, N>,
        blocks: &mut InOutBuf<'_, '_, u8>,
        checksum: &mut Block<V, N>,
    ) {
        let batches = take(blocks, Self::batched(blocks.len()));
        if !batches.is_empty() {
            let sum = self
                .run_batches(mask, |engine, space| engine.run(Crypt::<INVERSE>(space, batches)));
            *checksum = checksum.xor(&sum);
        }
    }
}

impl<'a, V: Vector, const N: usize> Bulk<'a> for Wide<'_, 'a, V, N> {
    type Block = Block<V, N>;

    #[inline(always)]
    fn block(&self, words: &Words) -> Self::Block {
        Block::from_words(self.token, words)
    }

    #[inline(always)]
    fn words(block: &Self::Block) -> Words {
        block.to_words()
    }

    #[inline(always)]
    fn block_from(&mut self, fill: impl FnOnce(&mut Words)) -> Self::Block {
        let mut words = Secret::new([0; 16]);
        fill(&mut words);
        self.block(&words)
    }

    #[inline(always)]
    fn beta(mask: &mut Self::Block) {
        *mask = Block::beta(mask);
    }

    #[inline(always)]
    fn gamma(mask: &mut Self::Block) {
        *mask = Block::gamma(mask);
    }

    #[inline(always)]
    fn xor_padded(block: &mut Self::Block, short: &[u8]) {
        *block = block.xor(&Block::pad(block.token(), short));
    }

    #[inline(always)]
    fn absorb_one(&mut self, mask: &Self::Block, block: &Self::Block) {
        *self.sum = self.sum.xor(mask);
        self.push(&block.xor(mask), None);
    }

    #[inline(always)]
    fn absorb_padded(&mut self, mask: &Self::Block, short: &[u8]) {
        self.absorb_one(mask, &Block::pad(self.token, short));
    }

    #[inline(always)]
    fn xor_tail(&mut self, mask: &Self::Block, buffer: InOutBuf<'a, 'a, u8>) {
        self.xor_one(mask, &Block::zero(self.token), buffer);
    }

    #[inline(always)]
    fn xor_tail_now(&mut self, mask: &Self::Block, buffer: InOutBuf<'_, '_, u8>) {
        self.encrypt_now(mask, &Block::zero(self.token)).xor_into(buffer);
    }

    #[inline(always)]
    fn encrypt_sum(&mut self, mask: &Self::Block, last_words: [u64; 2]) {
        let mut words = [0; 16];
        words[14..].copy_from_slice(&last_words);
        let input = self.block(&words).xor(self.finish());
        *self.sum = self.encrypt_now(mask, &input);
    }

    #[inline(always)]
    fn absorb(&mut self, mask: &mut Self::Block, blocks: &[u8]) {
        let (batches, rest) = blocks.split_at(Self::batched(blocks.len()));
        if !batches.is_empty() {
            let sum = self.run_batches(mask, |engine, space| engine.run(Absorb(space, batches)));
            *self.sum = self.sum.xor(&sum);
        }
        for block in rest.chunks_exact(BLOCK_LEN) {
            self.absorb_one(mask, &Block::read(self.token, block));
            *mask = Block::alpha(mask);
        }
    }

    #[inline(always)]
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
            *mask = Block::alpha(mask);
        }
    }

    #[inline(always)]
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
        for slot in &mut self.slots.0 {
            if rest.len() >= BLOCK_LEN {
                let mut block = take(&mut rest, BLOCK_LEN);
                Block::read(self.token, block.get_in()).xor(mask).write(slot);
                mask.write(block.get_out());
                *mask = Block::alpha(mask);
            }
        }
        self.slots.permute::<true>(self.engine, self.rounds, count);
        for (slot, output) in self.slots.0.iter().zip(blocks.get_out().chunks_exact_mut(BLOCK_LEN))
        {
            let plaintext = Block::read(self.token, slot).xor(&Block::read(self.token, output));
            *checksum = checksum.xor(&plaintext);
            plaintext.write(output);
        }
    }

    #[inline(always)]
    fn counter_mode(
        &mut self,
        mask: &Self::Block,
        tag: &[u8; 32],
        first: u64,
        mut buffer: InOutBuf<'a, 'a, u8>,
    ) {
        let counter = &mut read_words(tag);
        counter[15] = first;
        let batched = Self::batched(buffer.len());
        if batched > 0 {
            let (mask, batches) = (&*Secret::new(mask.to_words()), take(&mut buffer, batched));
            self.engine.run(Keystream { rounds: self.rounds, mask, counter, batches });
        }
        while !buffer.is_empty() {
            self.xor_one(mask, &self.block(counter), take(&mut buffer, BLOCK_LEN));
            counter[15] += 1;
        }
    }

    #[inline(always)]
    fn finish(&mut self) -> &mut Self::Block {
        self.flush();
        self.sum
    }
}
