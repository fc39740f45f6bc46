//! AES-GCM-SIV, in the order of sections 4 and 5 of RFC 8452.

use crate::sizes::{Nonce, Tag};
use aead::Result;
use aead::inout::InOutBuf;
use aes_polyval::{
    Absorb, AesPolyval, Bits, Block, Cipher, Hash, HashFor, LittleEndian32, MasterKey,
};
use mode_kit::buffer::verify;

/// The top bit of a block's last byte. It keeps the input of the tag apart from the counter blocks.
pub(crate) const TOP_BIT: u128 = 1 << 127;

#[inline(always)]
pub(crate) fn seal(
    master: &impl AesPolyval,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let nonce = nonce_block(nonce);
    let (hash_key, aes_key) = derive_keys(master, master.block(first_key_block(nonce)));

    let mut hash = master.polyval(hash_key);
    hash.absorb_padded(associated_data);
    hash.absorb_padded(buffer.get_in());
    let sum = hash.finish(master.block(length_block(associated_data, buffer.get_in())));

    let aes = master.aes(aes_key);
    let tag = aes.encrypt((sum ^ aes.block(nonce)).clear_bits(TOP_BIT));
    aes.counter_mode::<LittleEndian32>(tag.set_bits(TOP_BIT), buffer);
    aes.bytes(tag).into()
}

#[inline(always)]
pub(crate) fn open(
    master: &impl AesPolyval,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> Result<()> {
    let nonce = nonce_block(nonce);
    let (hash_key, aes_key) = derive_keys(master, master.block(first_key_block(nonce)));
    open_under(
        &master.aes(aes_key),
        master.polyval(hash_key),
        master.block(nonce),
        associated_data,
        buffer,
        tag,
    )
}

/// The rest of [`open`], under the keys of the message.
#[inline(always)]
pub(crate) fn open_under<C: Cipher>(
    aes: &C,
    mut hash: impl HashFor<C>,
    nonce: Block<C>,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> Result<()> {
    let counter = aes.load(&tag.0).set_bits(TOP_BIT);
    hash.absorb_padded(associated_data);
    aes.counter_mode_then_hash::<LittleEndian32>(counter, buffer.reborrow(), &mut hash);
    let sum = hash.finish(aes.block(length_block(associated_data, buffer.get_in())));
    let expected = aes.encrypt((sum ^ nonce).clear_bits(TOP_BIT));
    verify(
        &aes.bytes(expected).into(),
        tag,
        buffer,
        #[inline(always)]
        |buffer| undo(aes, tag, buffer),
    )
}

/// Gives a refused ciphertext back. Counter mode is its own inverse.
#[inline(always)]
pub(crate) fn undo(aes: &impl Cipher, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
    aes.counter_mode_rarely::<LittleEndian32>(aes.load(&tag.0).set_bits(TOP_BIT), buffer);
}

/// The message-authentication key and the message-encryption key: the first halves of the
/// encryptions of `first` and the blocks after it. An encryption key has room for two blocks, and
/// AES-128 ignores the second.
#[inline(always)]
pub(crate) fn derive_keys<M: MasterKey>(master: &M, first: M::Block) -> (M::Block, [M::Block; 2]) {
    const { assert!(matches!(M::KEY_LEN, 16 | 32), "the key must have 16 or 32 bytes") };
    if const { M::KEY_LEN == 16 } {
        let [a, b, c, d] = master.encrypt_counters(first);
        (a.first_halves(b), [c.first_halves(d); 2])
    } else {
        let [a, b, c, d, e, f] = master.encrypt_counters(first);
        (a.first_halves(b), [c.first_halves(d), e.first_halves(f)])
    }
}

/// The nonce and four zero bytes, as a little-endian integer like the two blocks below.
#[inline(always)]
pub(crate) fn nonce_block(nonce: &Nonce) -> u128 {
    let [a, b, c, d, e, f, g, h, i, j, k, l] = nonce.0;
    u128::from(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
        | u128::from(u32::from_le_bytes([i, j, k, l])) << 64
}

/// A 32-bit counter at zero, then the nonce.
#[inline(always)]
fn first_key_block(nonce_block: u128) -> u128 {
    nonce_block << 32
}

/// The lengths of the two in bits. The length limits keep each within its 64 bits.
#[inline(always)]
pub(crate) fn length_block(associated_data: &[u8], message: &[u8]) -> u128 {
    u128::from(8 * associated_data.len() as u64) | u128::from(8 * message.len() as u64) << 64
}
