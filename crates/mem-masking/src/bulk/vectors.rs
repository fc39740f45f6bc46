//! The back end on vectors. Whole batches go to `batches`, and the rest is done in groups.

use super::batches;
use super::block::VectorBlock;
use super::groups::{self, Group, group_len, narrow_len};
use super::interface::{BLOCK_LEN, Block, Bulk, SMALL_CODE, Words, read_words};
use super::sponge::VectorSponge;
use super::whole::{Whole, WholeBuffer};
use crate::masking::{Masking, Xor};
use aead::inout::InOutBuf;
use mode_kit::sponge::Sponge;
use simd_kit::{Cpu, Frames, Vector, take};

/// The back end for a CPU that runs `V`.
#[derive(Clone, Copy)]
pub(super) struct Vectors<'a, V: Vector> {
    cpu: Cpu<'a, V>,
    rounds: usize,
}

impl<'a, V: Vector> Vectors<'a, V> {
    #[inline(always)]
    pub(super) fn new(cpu: Cpu<'a, V>, rounds: usize) -> Self {
        Self { cpu, rounds }
    }

    /// Encrypts whole blocks, a group at a time. Making each mask twice is cheaper than keeping it.
    ///
    /// With `SLICED` a constant, a narrow group stays in registers, and its frame is small.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_groups<const SLICED: bool>(
        self,
        mask: &mut VectorBlock<V>,
        blocks: WholeBuffer<'_, '_, VectorBlock<V>>,
        checksum: &mut VectorBlock<V>,
    ) {
        let mut buffer = blocks.into_bytes();
        let (mut group, mut outer_mask) = (self.group(), *mask);
        let group_len = if SLICED { Self::GROUP_LEN } else { narrow_len::<V>() };
        while !buffer.is_empty() {
            let mut bytes = take(&mut buffer, group_len * BLOCK_LEN);
            let inputs = bytes.get_in().as_chunks::<BLOCK_LEN>().0;
            for place in 0..inputs.len() {
                let mut block = self.block(&[0; 16]);
                block.xor_bytes(&inputs[place]);
                checksum.xor_with(&block);
                group.as_mut()[place] = block.xor(mask);
                *mask = mask.alpha();
            }
            if SLICED {
                groups::permute_sliced::<V>(&mut group, self.rounds);
            } else {
                groups::permute::<V>(&mut group, inputs.len(), self.rounds);
            }
            let outputs = bytes.get_out().as_chunks_mut::<BLOCK_LEN>().0;
            for place in 0..outputs.len() {
                group.as_mut()[place].xor(&outer_mask).write(&mut outputs[place]);
                outer_mask = outer_mask.alpha();
            }
        }
    }

    /// Decrypts whole blocks, a group at a time. `SLICED` is as for [`Self::encrypt_groups`].
    #[cfg_attr(not(unoptimised), inline(always))]
    fn decrypt_groups<const SLICED: bool>(
        self,
        mask: &mut VectorBlock<V>,
        blocks: WholeBuffer<'_, '_, VectorBlock<V>>,
        checksum: &mut VectorBlock<V>,
    ) {
        let mut buffer = blocks.into_bytes();
        let (mut group, mut outer_mask) = (self.group(), *mask);
        let group_len = if SLICED { Self::GROUP_LEN } else { narrow_len::<V>() };
        while !buffer.is_empty() {
            let mut bytes = take(&mut buffer, group_len * BLOCK_LEN);
            let inputs = bytes.get_in().as_chunks::<BLOCK_LEN>().0;
            for place in 0..inputs.len() {
                group.as_mut()[place] = *mask;
                group.as_mut()[place].xor_bytes(&inputs[place]);
                *mask = mask.alpha();
            }
            if SLICED {
                groups::invert_sliced::<V>(&mut group, self.rounds);
            } else {
                groups::invert::<V>(&mut group, inputs.len(), self.rounds);
            }
            let outputs = bytes.get_out().as_chunks_mut::<BLOCK_LEN>().0;
            for place in 0..outputs.len() {
                let plaintext = group.as_mut()[place].xor(&outer_mask);
                outer_mask = outer_mask.alpha();
                checksum.xor_with(&plaintext);
                plaintext.write(&mut outputs[place]);
            }
        }
    }

    /// The counter mode, a group at a time. `input` is as for `batches::counter_mode`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode_in_groups(
        self,
        mask: &VectorBlock<V>,
        input: &VectorBlock<V>,
        mut count: u64,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        while !buffer.is_empty() {
            let mut group = V::per_word(*input);
            for place in 0..Self::GROUP_LEN {
                group.as_mut()[place].xor_with(&self.count_block(count));
                count += 1;
            }
            let blocks = buffer.len().div_ceil(BLOCK_LEN).min(Self::GROUP_LEN);
            self.permute_group(&mut group, blocks);
            for place in 0..blocks {
                xor_into(group.as_mut()[place].xor(mask), take(&mut buffer, BLOCK_LEN));
            }
        }
    }

    /// Zeros, and `count` in word 15.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn count_block(self, count: u64) -> VectorBlock<V> {
        let mut words = [0; 16];
        words[15] = count;
        self.block(&words)
    }
}

/// XORs up to a block of `bytes` with `keystream`.
#[cfg_attr(not(unoptimised), inline(always))]
fn xor_into<V: Vector>(mut keystream: VectorBlock<V>, mut bytes: InOutBuf<'_, '_, u8>) {
    keystream.xor_bytes(bytes.get_in());
    keystream.write(bytes.get_out());
}

impl<V: Vector> Masking for Vectors<'_, V> {
    type Mask = VectorBlock<V>;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn alpha(mask: &Self::Mask) -> Self::Mask {
        mask.alpha()
    }
}

impl<V: Vector> Bulk for Vectors<'_, V> {
    type Group = Group<V>;
    const GROUP_LEN: usize = group_len::<V>();

    #[cfg_attr(not(unoptimised), inline(always))]
    fn frames(&self) -> Frames<'_> {
        self.cpu.frames()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(self, words: &Words) -> Self::Mask {
        VectorBlock::from_words(self.cpu.token(), words)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn group(self) -> Group<V> {
        V::per_word(VectorBlock::zero(self.cpu.token()))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn sponge(self, state: &mut Words) -> impl Sponge {
        let state = VectorBlock::<V::Lane>::from_words(self.cpu.token(), state);
        VectorSponge { state, rounds: self.rounds }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute(self, block: &mut Self::Mask) {
        groups::permute_one(block, self.rounds);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute_two(self, first: &mut Self::Mask, second: &mut Self::Mask) {
        groups::permute_two(first, second, self.rounds);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute_group(self, group: &mut Group<V>, count: usize) {
        // The sliced rounds have a large frame, which a short message should not have to scrub.
        if groups::needs_slicing::<V>(count) {
            self.cpu.apart(
                #[inline(always)]
                move || groups::permute_sliced::<V>(group, self.rounds),
            );
        } else {
            self.cpu.apart(
                #[inline(always)]
                move || groups::permute::<V>(group, count, self.rounds),
            );
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_batches<'a>(
        self,
        mask: &mut Self::Mask,
        bytes: &'a [u8],
        sum: &mut Self::Mask,
    ) -> &'a [u8] {
        let (whole, rest) = Whole::split(bytes);
        if let Some(bytes) = whole {
            self.cpu.apart(
                #[inline(always)]
                move || batches::absorb(self.rounds, mask, bytes, sum),
            );
        }
        rest
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_blocks<'i, 'o>(
        self,
        mask: &mut Self::Mask,
        mut buffer: InOutBuf<'i, 'o, u8>,
        checksum: &mut Self::Mask,
    ) -> InOutBuf<'i, 'o, u8> {
        if let Some(bytes) = WholeBuffer::take(&mut buffer) {
            let (mask, checksum) = (&mut *mask, &mut *checksum);
            self.cpu.apart(
                #[inline(always)]
                move || batches::encrypt(self.rounds, mask, bytes, checksum),
            );
        }
        let needs_slicing = groups::needs_slicing::<V>(buffer.len() / BLOCK_LEN);
        match WholeBuffer::take(&mut buffer) {
            Some(bytes) if needs_slicing => self.cpu.apart(
                #[inline(always)]
                move || self.encrypt_groups::<true>(mask, bytes, checksum),
            ),
            Some(bytes) => self.cpu.apart(
                #[inline(always)]
                move || self.encrypt_groups::<false>(mask, bytes, checksum),
            ),
            None => {}
        }
        buffer
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn decrypt_blocks<'i, 'o>(
        self,
        mask: &mut Self::Mask,
        mut buffer: InOutBuf<'i, 'o, u8>,
        checksum: &mut Self::Mask,
    ) -> InOutBuf<'i, 'o, u8> {
        if let Some(bytes) = WholeBuffer::take(&mut buffer) {
            let (mask, checksum) = (&mut *mask, &mut *checksum);
            self.cpu.apart(
                #[inline(always)]
                move || batches::decrypt(self.rounds, mask, bytes, checksum),
            );
        }
        let needs_slicing = groups::needs_slicing::<V>(buffer.len() / BLOCK_LEN);
        match WholeBuffer::take(&mut buffer) {
            Some(bytes) if needs_slicing => self.cpu.apart(
                #[inline(always)]
                move || self.decrypt_groups::<true>(mask, bytes, checksum),
            ),
            Some(bytes) => self.cpu.apart(
                #[inline(always)]
                move || self.decrypt_groups::<false>(mask, bytes, checksum),
            ),
            None => {}
        }
        buffer
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode(
        self,
        mask: &Self::Mask,
        tag: &[u8; 32],
        first: u64,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        let mut words = [0; 16];
        read_words(&mut words, tag);
        let (input, mut count) = (self.block(&words).xor(mask), first);
        if !SMALL_CODE && (1..=BLOCK_LEN).contains(&buffer.len()) {
            // A short message spends a quarter of its time on this block, so it stays in registers.
            let mut block = input.xor(&self.count_block(count));
            self.permute(&mut block);
            return xor_into(block.xor(mask), buffer);
        }
        // Lending out copies lets the block above keep the originals in registers.
        let (mask, input, len) = (&{ *mask }, &{ input }, buffer.len());
        if let Some(bytes) = WholeBuffer::take(&mut buffer) {
            count += ((len - buffer.len()) / BLOCK_LEN) as u64;
            self.cpu.apart(
                #[inline(always)]
                move || batches::counter_mode(self.rounds, mask, input, first, bytes),
            );
        }
        if !buffer.is_empty() {
            self.cpu.apart(
                #[inline(always)]
                move || self.counter_mode_in_groups(mask, input, count, buffer),
            );
        }
    }
}
