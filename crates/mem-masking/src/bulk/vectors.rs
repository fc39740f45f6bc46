//! The back end on vectors. Whole tiles go to `tiles`, and the rest to `remainder`.

use super::block::VectorBlock;
use super::groups::{self, Group, group_len};
use super::interface::{BLOCK_LEN, Bulk, Words, read_words};
use super::remainder;
use super::sponge::VectorSponge;
use super::tiles;
use super::whole::{Whole, WholeBuffer};
use crate::masking::{Masking, Xor};
use aead::inout::InOutBuf;
use mode_kit::sponge::Sponge;
use simd_kit::{Cpu, Frames, Vector};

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
        groups::zeros::<V>(self.cpu.token())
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
        self.cpu.apart(
            #[inline(always)]
            move || groups::permute::<V>(group, count, self.rounds),
        );
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_tiles<'a>(
        self,
        mask: &mut Self::Mask,
        bytes: &'a [u8],
        sum: &mut Self::Mask,
    ) -> &'a [u8] {
        let (whole, rest) = Whole::split(bytes);
        if let Some(bytes) = whole {
            self.cpu.apart(
                #[inline(always)]
                move || tiles::absorb(self.rounds, mask, bytes, sum),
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
                move || tiles::encrypt(self.rounds, mask, bytes, checksum),
            );
        }
        if let Some(bytes) = WholeBuffer::take(&mut buffer) {
            self.cpu.apart(
                #[inline(always)]
                move || remainder::encrypt(self.rounds, mask, bytes, checksum),
            );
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
                move || tiles::decrypt(self.rounds, mask, bytes, checksum),
            );
        }
        if let Some(bytes) = WholeBuffer::take(&mut buffer) {
            self.cpu.apart(
                #[inline(always)]
                move || remainder::decrypt(self.rounds, mask, bytes, checksum),
            );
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
        // Lending out a copy of the mask makes MRO a tenth faster at 1500 bytes on AVX2.
        let (mask, input) = (&{ *mask }, &self.block(&words).xor(mask));
        let (mut count, len) = (first, buffer.len());
        if let Some(bytes) = WholeBuffer::take(&mut buffer) {
            count += ((len - buffer.len()) / BLOCK_LEN) as u64;
            self.cpu.apart(
                #[inline(always)]
                move || tiles::counter_mode(self.rounds, mask, input, first, bytes),
            );
        }
        if !buffer.is_empty() {
            self.cpu.apart(
                #[inline(always)]
                move || remainder::counter_mode(self.rounds, mask, input, count, buffer),
            );
        }
    }
}
