//! GCM-SIV as Gueron and Lindell's 2015 paper defines it, with AES-128 and GCM's GHASH.
//!
//! Blocks are written here as big-endian integers, as in the paper.

use crate::sizes::Tag;
use aead::Result;
use aead::inout::InOutBuf;
use aes_polyval::{BigEndian32, Bits, Block, Cipher, HashFor};
use mode_kit::buffer::verify;

/// The last four bytes of a counter block, which hold its index.
const INDEX_BITS: u128 = u32::MAX as u128;
/// The top bit of a block's first byte.
pub(crate) const TOP_BIT: u128 = 1 << 127;

/// AES under the tag key Kt and under the keystream key Ks, on one back end.
pub(crate) struct Ciphers<C> {
    pub(crate) tag: C,
    pub(crate) keystream: C,
    /// Where both have one key, [`TOP_BIT`], which keeps their inputs apart. Otherwise zero.
    pub(crate) flag: u128,
}

impl<C: Cipher> Ciphers<C> {
    #[inline(always)]
    pub(crate) fn seal(
        &self,
        mut hash: impl HashFor<C>,
        nonce: u128,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Tag {
        hash.absorb_padded(associated_data);
        hash.absorb_padded(buffer.get_in());
        let sum = hash.finish(self.length_block(associated_data, buffer.get_in()));
        let tag = self.tag_of(sum, nonce);
        self.keystream.counter_mode::<BigEndian32>(self.first_counter(tag), buffer);
        self.tag.bytes(tag).into()
    }

    #[inline(always)]
    pub(crate) fn open(
        &self,
        mut hash: impl HashFor<C>,
        nonce: u128,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        let counter = self.first_counter(self.tag.load(&tag.0));
        hash.absorb_padded(associated_data);
        self.keystream.counter_mode_then_hash::<BigEndian32>(counter, buffer.reborrow(), &mut hash);
        let sum = hash.finish(self.length_block(associated_data, buffer.get_in()));
        let expected: Tag = self.tag.bytes(self.tag_of(sum, nonce)).into();
        verify(
            &expected,
            tag,
            buffer,
            #[inline(always)]
            |buffer| self.keystream.counter_mode_rarely::<BigEndian32>(counter, buffer),
        )
    }

    #[inline(always)]
    fn tag_of(&self, sum: Block<C>, nonce: u128) -> Block<C> {
        let input = sum ^ self.tag.block(nonce.swap_bytes());
        self.tag.encrypt(input.clear_bits(self.flag.swap_bytes()))
    }

    #[inline(always)]
    fn first_counter(&self, tag: Block<C>) -> Block<C> {
        tag.clear_bits(INDEX_BITS.swap_bytes()).set_bits(self.flag.swap_bytes())
    }

    /// The lengths of the two in bits. The length limits keep each within its 64 bits.
    #[inline(always)]
    fn length_block(&self, associated_data: &[u8], message: &[u8]) -> Block<C> {
        let bits = u128::from(8 * associated_data.len() as u64) << 64
            | u128::from(8 * message.len() as u64);
        self.tag.block(bits.swap_bytes())
    }
}
