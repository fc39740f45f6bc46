//! MRSO: the tag of MRS, and the keystream of MRO.

use crate::key::{MemKey, Nonce, Tag};
use crate::mro::apply_keystream;
use crate::mrs;
use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, enter};
use mode_kit::buffer::verify;

#[inline(never)]
pub(crate) fn enter_seal(
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    enter!(key.engine, key.rounds, |bulk| seal(bulk, key, nonce, associated_data, buffer))
}

#[inline(never)]
pub(crate) fn enter_open(
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    enter!(key.engine, key.rounds, |bulk| open(bulk, key, nonce, associated_data, buffer, tag))
}

/// The sponge has an entry of its own, because its best back end may not be the keystream's.
#[inline(never)]
fn enter_mac(key: &MemKey, nonce: &Nonce, associated_data: &[u8], message: &[u8]) -> Tag {
    enter!(key.engine.for_sponge(), key.rounds, |bulk| mrs::mac(
        bulk,
        key,
        nonce,
        associated_data,
        message
    ))
}

#[inline(always)]
fn seal<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag = enter_mac(key, nonce, associated_data, buffer.get_in());
    apply_keystream(bulk, key, &key.base_mask(bulk, nonce), &tag, buffer);
    tag
}

#[inline(always)]
fn open<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    let base_mask = key.base_mask(bulk, nonce);
    apply_keystream(bulk, key, &base_mask, tag, buffer.reborrow());
    let computed = enter_mac(key, nonce, associated_data, buffer.get_out());
    verify(
        &computed,
        tag,
        buffer,
        #[inline(always)]
        |buffer| apply_keystream(bulk, key, &base_mask, tag, buffer),
    )
}
