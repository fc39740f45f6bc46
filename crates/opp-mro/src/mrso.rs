//! MRSO: the tag of MRS, and the keystream of MRO.

use crate::key::{MemKey, Nonce, Tag};
use crate::mro::apply_keystream;
use crate::mrs;
use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, engine_for_sponge};
use mode_kit::buffer::verify;
use mode_kit::{Frames, enter};

#[inline(always)]
pub(crate) fn seal<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag = mac(bulk.frames(), key, nonce, associated_data, buffer.get_in());
    apply_keystream(bulk, key, &key.base_mask(bulk, nonce), &tag, buffer);
    tag
}

#[inline(always)]
pub(crate) fn open<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    let base_mask = key.base_mask(bulk, nonce);
    apply_keystream(bulk, key, &base_mask, tag, buffer.reborrow());
    let computed = mac(bulk.frames(), key, nonce, associated_data, buffer.get_out());
    verify(
        &computed,
        tag,
        buffer,
        #[inline(always)]
        |buffer| apply_keystream(bulk, key, &base_mask, tag, buffer),
    )
}

/// MRS's tag, on the back end that suits a sponge, which may not be the keystream's.
#[inline(never)]
fn mac(
    frames: Frames<'_>,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    message: &[u8],
) -> Tag {
    enter!(engine_for_sponge(key.engine), within frames, |cpu| {
        mrs::mac(key.on(cpu), key, nonce, associated_data, message)
    })
}
