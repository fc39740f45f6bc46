//! GCM with a 12-byte nonce, in the order of sections 7.1 and 7.2 of NIST SP 800-38D.

use aead::Result;
use aead::array::Array;
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aes_polyval::{BigEndian32, Block, Cipher, HashFor};
use mode_kit::buffer::verify;

/// A nonce. Under one key, no two messages may have the same.
pub type Nonce = Array<u8, U12>;
/// A tag.
pub type Tag = Array<u8, U16>;

#[inline(always)]
pub(crate) fn seal<C: Cipher>(
    aes: &C,
    mut hash: impl HashFor<C>,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag_mask = aes.encrypt(counter_block(aes, nonce, 1));
    let lengths = length_block(aes, associated_data, buffer.get_in());
    hash.absorb_padded(associated_data);
    aes.counter_mode_then_hash::<BigEndian32>(counter_block(aes, nonce, 2), buffer, &mut hash);
    aes.bytes(hash.finish(lengths) ^ tag_mask).into()
}

#[inline(always)]
pub(crate) fn open<C: Cipher>(
    aes: &C,
    mut hash: impl HashFor<C>,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> Result<()> {
    let tag_mask = aes.encrypt(counter_block(aes, nonce, 1));
    let lengths = length_block(aes, associated_data, buffer.get_in());
    let counter = counter_block(aes, nonce, 2);
    hash.absorb_padded(associated_data);
    aes.hash_then_counter_mode::<BigEndian32>(counter, buffer.reborrow(), &mut hash);
    let expected: Tag = aes.bytes(hash.finish(lengths) ^ tag_mask).into();
    verify(
        &expected,
        tag,
        buffer,
        #[inline(always)]
        |buffer| aes.counter_mode_rarely::<BigEndian32>(counter, buffer),
    )
}

/// H, the key of GHASH.
#[inline(always)]
pub(crate) fn hash_key(aes: &impl Cipher) -> [u8; 16] {
    aes.bytes(aes.encrypt(aes.block(0)))
}

/// The nonce, then `count` as four big-endian bytes.
#[inline(always)]
fn counter_block<C: Cipher>(aes: &C, nonce: &Nonce, count: u32) -> Block<C> {
    let [a, b, c, d, e, f, g, h, i, j, k, l] = nonce.0;
    let low = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
    let high = u64::from(u32::from_le_bytes([i, j, k, l])) | u64::from(count).swap_bytes();
    aes.block(u128::from(high) << 64 | u128::from(low))
}

/// The lengths of the two in bits, big-endian. The length limits keep each within its 64 bits.
#[inline(always)]
fn length_block<C: Cipher>(aes: &C, associated_data: &[u8], message: &[u8]) -> Block<C> {
    let bits =
        u128::from(8 * associated_data.len() as u64) << 64 | u128::from(8 * message.len() as u64);
    aes.block(bits.swap_bytes())
}
