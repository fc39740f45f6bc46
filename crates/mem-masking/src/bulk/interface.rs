//! What every back end offers to a mode.

use crate::masking::{Masking, Xor};
use aead::inout::InOutBuf;
use mode_kit::Frames;
use mode_kit::sponge::Sponge;

/// The bytes in a block.
pub const BLOCK_LEN: usize = 128;
/// Whether to leave out the paths that only add speed: on a microcontroller, or in a build for size.
pub const SMALL_CODE: bool = simd_kit::SMALL_CPU || cfg!(for_size);
/// A block or a mask, as the paper writes it.
pub type Words = [u64; 16];

/// A block or a mask, as a back end holds it.
///
/// The methods work in place, because a block is large beside a microcontroller's stack. Those that
/// take bytes panic if there are more than a block of them.
pub trait Block: Xor {
    /// The words of this block.
    fn to_words(&self) -> Words;

    /// XORs `other` into this block.
    fn xor_with(&mut self, other: &Self);

    /// XORs `bytes` into the front of this block.
    fn xor_bytes(&mut self, bytes: &[u8]);

    /// XORs in `tail`, which is shorter than a block, and the byte 1 after it: the paper's `pad`.
    fn xor_padded(&mut self, tail: &[u8]);

    /// Zeroes all but the first `len` bytes.
    fn truncate(&mut self, len: usize);

    /// Fills `bytes` from the front of this block.
    fn write(&self, bytes: &mut [u8]);
}

/// One of the three maps of a [`Masking`].
#[derive(Clone, Copy)]
pub enum Map {
    /// α, which leads to the mask of the next block.
    Alpha,
    /// β = α + 1.
    Beta,
    /// γ = α² + α + 1.
    Gamma,
}

impl Map {
    /// Applies this map of `M` in place.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn apply<M: Masking>(self, mask: &mut M::Mask) {
        *mask = match self {
            Self::Alpha => M::alpha(mask),
            Self::Beta => M::beta(mask),
            Self::Gamma => M::gamma(mask),
        };
    }
}

/// A back end, set to a number of rounds. Its [`Masking`] is the (1024, 64) LFSR.
///
/// Every method has done all of its work when it returns, and writes only final bytes to a buffer.
/// Those that take `&mut mask` use it for the first block, step it by α for each further one, and
/// leave it at the first mask that they did not use.
pub trait Bulk: Copy + Masking<Mask: Block> {
    /// Room for the blocks of one [`Self::permute_group`].
    type Group: AsMut<[Self::Mask]>;
    /// The most blocks that one [`Self::permute_group`] takes.
    const GROUP_LEN: usize;

    /// The frames of the entry, for work that runs within it on another back end.
    fn frames(&self) -> Frames<'_>;

    /// The block with these words.
    fn block(self, words: &Words) -> Self::Mask;

    /// A group of zero blocks.
    fn group(self) -> Self::Group;

    /// A sponge over P that starts from `state`, which it may overwrite.
    fn sponge(self, state: &mut Words) -> impl Sponge;

    /// Applies `map` to `mask`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn step(self, map: Map, mask: &mut Self::Mask) {
        map.apply::<Self>(mask);
    }

    /// Applies P.
    fn permute(self, block: &mut Self::Mask);

    /// Applies P to both. Unlike a group, they need not pass through memory.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute_two(self, first: &mut Self::Mask, second: &mut Self::Mask) {
        self.permute(first);
        self.permute(second);
    }

    /// Applies P to the first `count` blocks of `group`, and perhaps to the others. A count past the
    /// group's end means all of it.
    fn permute_group(self, group: &mut Self::Group, count: usize);

    /// XORs into `sum` the encryptions of as many whole blocks as fill this back end's tiles.
    /// Returns the other bytes, which `Sum::absorb` goes on with.
    fn absorb_tiles<'a>(
        self,
        mask: &mut Self::Mask,
        bytes: &'a [u8],
        sum: &mut Self::Mask,
    ) -> &'a [u8];

    /// Encrypts every whole block, and XORs its plaintext into `checksum`. Returns the tail.
    fn encrypt_blocks<'i, 'o>(
        self,
        mask: &mut Self::Mask,
        buffer: InOutBuf<'i, 'o, u8>,
        checksum: &mut Self::Mask,
    ) -> InOutBuf<'i, 'o, u8>;

    /// Decrypts every whole block, and XORs its plaintext into `checksum`. Returns the tail.
    fn decrypt_blocks<'i, 'o>(
        self,
        mask: &mut Self::Mask,
        buffer: InOutBuf<'i, 'o, u8>,
        checksum: &mut Self::Mask,
    ) -> InOutBuf<'i, 'o, u8>;

    /// XORs all of `buffer` with E(`mask`; X) for the blocks X that have `tag` in words 0 to 3,
    /// then zeros, and in word 15 a count that starts at `first`.
    fn counter_mode(
        self,
        mask: &Self::Mask,
        tag: &[u8; 32],
        first: u64,
        buffer: InOutBuf<'_, '_, u8>,
    );
}

/// Fills the front of `words` from little-endian `bytes`.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn read_words<const LEN: usize>(words: &mut [u64], bytes: &[u8; LEN]) {
    const { assert!(LEN.is_multiple_of(8)) };
    for index in 0..LEN / 8 {
        words[index] = u64::from_le_bytes(bytes.as_chunks().0[index]);
    }
}
