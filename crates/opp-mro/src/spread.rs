//! The four operations on many blocks. Each is the back end's own, except that with `rayon` a long
//! input is spread over threads first, and the back end gets what they leave.
#![cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "only threads need the key"))]

use crate::key::{MemKey, Tag};
#[cfg(feature = "rayon")]
use crate::threads;
use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, Sum};

/// [`Sum::absorb`].
#[inline(always)]
pub(crate) fn absorb<'a, B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    bytes: &'a [u8],
    sum: &mut Sum<B>,
) -> &'a [u8] {
    #[cfg(feature = "rayon")]
    let bytes = threads::absorb(bulk, key, mask, bytes, sum);
    sum.absorb(mask, bytes)
}

/// [`Bulk::encrypt_blocks`].
#[inline(always)]
pub(crate) fn encrypt_blocks<'a, B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    buffer: InOutBuf<'a, 'a, u8>,
    checksum: &mut B::Mask,
) -> InOutBuf<'a, 'a, u8> {
    #[cfg(feature = "rayon")]
    let buffer = threads::transform(bulk, key, mask, buffer, checksum, threads::encrypt_part);
    bulk.encrypt_blocks(mask, buffer, checksum)
}

/// [`Bulk::decrypt_blocks`].
#[inline(always)]
pub(crate) fn decrypt_blocks<'a, B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    buffer: InOutBuf<'a, 'a, u8>,
    checksum: &mut B::Mask,
) -> InOutBuf<'a, 'a, u8> {
    #[cfg(feature = "rayon")]
    let buffer = threads::transform(bulk, key, mask, buffer, checksum, threads::decrypt_part);
    bulk.decrypt_blocks(mask, buffer, checksum)
}

/// [`Bulk::counter_mode`], counting from zero.
#[inline(always)]
pub(crate) fn counter_mode<B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &B::Mask,
    tag: &Tag,
    buffer: InOutBuf<'_, '_, u8>,
) {
    #[cfg(feature = "rayon")]
    if threads::pay_for(buffer.len()) {
        return threads::counter_mode(key, mask, tag, buffer);
    }
    bulk.counter_mode(mask, &tag.0, 0, buffer);
}
