//! The bulk operations on vectors. Whole batches go straight to a kernel. Other blocks wait in a
//! queue until it is full, so that a header, a tail and a tag share one call.

mod operations;

use super::block::Block;
use super::kernels::{Crypt, Permute, Workspace};
use super::sliced::{batch_len, width};
use super::{BLOCK_LEN, Job};
use crate::Xor;
use crate::blake2b::permute_bytes;
use aead::inout::InOutBuf;
use core::marker::PhantomData;
use mode_kit::buffer::take;
use mode_kit::secret::{Scratch, Secret};
use mode_kit::simd::{Kernel, TUNED_LANES, Vector, WordEngine};

/// The most blocks in a batch.
const MAX_WIDTH: usize = 2 * TUNED_LANES;
/// Enough for the widest batch, and for a kernel's mask, sum and ring of masks.
const SLOTS: usize = 8;
/// Up to this many blocks are done sooner by themselves than in a sliced batch.
const FEW: usize = 2;

#[cfg_attr(optimised, inline(always))]
pub(super) fn run<'a, J: Job<'a>>(engine: WordEngine, rounds: usize, job: J) -> J::Output {
    engine.run(Run(engine, rounds, job, PhantomData))
}

struct Run<'a, J>(WordEngine, usize, J, PhantomData<&'a ()>);

impl<'a, J: Job<'a>> Run<'a, J> {
    #[cfg_attr(optimised, inline(always))]
    fn with_blocks_of<V: Vector, const N: usize>(self, token: V::Token) -> J::Output {
        let Self(engine, rounds, job, _) = self;
        let mut slots = Slots::new();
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

    #[cfg_attr(optimised, inline(always))]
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

type Slots = Scratch<BLOCK_LEN, SLOTS>;

/// Permutes the first `count` of a batch of `slots`, and perhaps more.
#[inline(never)]
fn permute_apart<const INVERSE: bool>(
    slots: &mut [[u8; BLOCK_LEN]],
    engine: WordEngine,
    rounds: usize,
    count: usize,
) {
    if count > FEW {
        engine.run(Permute::<INVERSE>(slots.as_flattened_mut(), rounds));
    } else {
        slots.iter_mut().take(count).for_each(|slot| permute_bytes::<INVERSE>(slot, rounds));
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
    /// Whether [`FEW`] blocks stay in vectors. Some CPUs with wider ones take two cycles for each
    /// vector instruction, and are done sooner in scalar code.
    const FEW_IN_LANES: bool = V::LANES == FEW;

    /// Permutes the first `count` slots, and perhaps more.
    #[cfg_attr(optimised, inline(always))]
    fn permute_slots<const INVERSE: bool>(&mut self, count: usize) {
        if Self::FEW_IN_LANES && count <= FEW {
            let [first, second] = self.slots.first(FEW) else { return };
            let mut blocks = [Block::read(self.token, first), Block::read(self.token, second)];
            Block::<V, N>::permute_in_lanes::<INVERSE>(&mut blocks, self.rounds);
            blocks[0].write(first);
            blocks[1].write(second);
        } else {
            permute_apart::<INVERSE>(
                self.slots.first(width::<V>()),
                self.engine,
                self.rounds,
                count,
            );
        }
    }

    /// The part of `len` bytes that fills whole batches.
    const fn batched(len: usize) -> usize {
        len - len % batch_len::<V>()
    }

    #[cfg_attr(optimised, inline(always))]
    fn push(&mut self, input: &Block<V, N>, target: Option<&'a mut [u8]>) {
        let free = self.waiting % width::<V>();
        input.write(&mut self.slots.first(free + 1)[free]);
        self.targets[free] = target;
        self.waiting += 1;
        if self.waiting == width::<V>() {
            self.flush();
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn flush(&mut self) {
        let waiting = core::mem::take(&mut self.waiting);
        if waiting > 0 {
            self.permute_slots::<false>(waiting);
        }
        for index in 0..waiting.min(width::<V>()) {
            let result = Block::read(self.token, &self.slots.first(index + 1)[index]);
            self.deliver(index, &result);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn deliver(&mut self, slot: usize, result: &Block<V, N>) {
        match &mut self.targets[slot] {
            None => *self.sum = self.sum.xor(result),
            Some(bytes) => result.xor_into((*bytes).into()),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn absorb_one(&mut self, mask: &Block<V, N>, block: &Block<V, N>) {
        *self.sum = self.sum.xor(mask);
        self.push(&block.xor(mask), None);
    }

    /// E(`mask`; `block`) at once.
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_now(&mut self, mask: &Block<V, N>, block: &Block<V, N>) -> Block<V, N> {
        if const { Self::FEW_IN_LANES } {
            if self.waiting == 0 {
                return block.xor(mask).permuted(self.rounds).xor(mask);
            }
            // The other lane is free, so a waiting block comes along.
            self.waiting -= 1;
            let last = self.waiting % width::<V>();
            let mut blocks =
                [block.xor(mask), Block::read(self.token, &self.slots.first(last + 1)[last])];
            Block::permute_in_lanes::<false>(&mut blocks, self.rounds);
            self.deliver(last, &blocks[1]);
            return blocks[0].xor(mask);
        }
        // The queue is never left full, so its next slot is free.
        let free = self.waiting % width::<V>();
        let slot = &mut self.slots.first(free + 1)[free];
        block.xor(mask).write(slot);
        permute_bytes::<false>(slot, self.rounds);
        Block::read(self.token, slot).xor(mask)
    }

    /// Runs a kernel on whole batches, and gives what it summed. It works in the emptied slots.
    #[cfg_attr(optimised, inline(always))]
    fn run_batches(
        &mut self,
        mask: &mut Block<V, N>,
        kernel: impl FnOnce(WordEngine, Workspace<'_>),
    ) -> Block<V, N> {
        self.flush();
        let [first, second, ring @ ..] = self.slots.all();
        mask.write(first);
        *second = [0; BLOCK_LEN];
        kernel(self.engine, Workspace { rounds: self.rounds, mask: first, sum: second, ring });
        *mask = Block::read(self.token, first);
        Block::read(self.token, second)
    }

    /// Runs OPP's kernel on the whole batches at the front of `blocks`.
    #[cfg_attr(optimised, inline(always))]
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
