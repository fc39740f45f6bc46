//! GCM, in the order of sections 7.1 and 7.2 of NIST SP 800-38D.

use crate::sizes::{Received, Tag};
use aead::Result;
use aead::inout::InOutBuf;
use aes_polyval::{BigEndian32, Bits, Block, Cipher, Counter, HashFor};
use mode_kit::buffer::verify;

/// Gives the whole tag, of which the caller keeps the first bytes.
#[inline(always)]
pub(crate) fn seal<C: Cipher>(
    aes: &C,
    mut hash: impl HashFor<C>,
    nonce: &[u8],
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let [pre_counter, counter] = first_counters(aes, &hash, nonce);
    let tag_mask = aes.encrypt(pre_counter);
    let lengths = length_block(aes, associated_data, buffer.get_in());
    hash.absorb_padded(associated_data);
    aes.counter_mode_then_hash::<BigEndian32>(counter, buffer, &mut hash);
    aes.bytes(hash.finish(lengths) ^ tag_mask).into()
}

#[inline(always)]
pub(crate) fn open<C: Cipher>(
    aes: &C,
    mut hash: impl HashFor<C>,
    nonce: &[u8],
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Received,
) -> Result<()> {
    let [pre_counter, counter] = first_counters(aes, &hash, nonce);
    let tag_mask = aes.encrypt(pre_counter);
    let lengths = length_block(aes, associated_data, buffer.get_in());
    hash.absorb_padded(associated_data);
    aes.hash_then_counter_mode::<BigEndian32>(counter, buffer.reborrow(), &mut hash);
    let expected = (hash.finish(lengths) ^ tag_mask).clear_bits(tag.cut_off);
    verify(
        &aes.bytes(expected).into(),
        &tag.padded,
        buffer,
        #[inline(always)]
        |buffer| aes.counter_mode_rarely::<BigEndian32>(counter, buffer),
    )
}

/// The pre-counter block J, and the one after it. They are secret unless the nonce has 12 bytes.
#[inline(always)]
fn first_counters<C: Cipher>(aes: &C, hash: &impl HashFor<C>, nonce: &[u8]) -> [Block<C>; 2] {
    if let Ok(nonce) = nonce.try_into() {
        return [counter_block(aes, nonce, 1), counter_block(aes, nonce, 2)];
    }
    let mut hash = hash.clone();
    hash.absorb_padded(nonce);
    let pre_counter = hash.finish(length_block(aes, &[], nonce));
    [pre_counter, aes.block(BigEndian32::block(u128::from_le_bytes(aes.bytes(pre_counter)), 1))]
}

/// The nonce, then `count` as four big-endian bytes.
#[inline(always)]
fn counter_block<C: Cipher>(aes: &C, nonce: &[u8; 12], count: u32) -> Block<C> {
    let [a, b, c, d, e, f, g, h, i, j, k, l] = *nonce;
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
