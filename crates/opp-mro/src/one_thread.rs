//! Stands in for `threads` without `rayon`: everything is left to the caller's thread.

use crate::shared::{Keyed, Tag};
use aead::inout::InOutBuf;
use mem_masking::bulk::Bulk;

#[inline(always)]
pub(crate) fn crypt<'a, B: Bulk<'a>, const OPEN: bool>(
    _key: &Keyed,
    _bulk: &B,
    _mask: &mut B::Block,
    blocks: InOutBuf<'a, 'a, u8>,
    _checksum: &mut B::Block,
) -> InOutBuf<'a, 'a, u8> {
    blocks
}

#[inline(always)]
pub(crate) fn absorb<'a, 'b, B: Bulk<'a>>(
    _key: &Keyed,
    _bulk: &mut B,
    _mask: &mut B::Block,
    blocks: &'b [u8],
) -> &'b [u8] {
    blocks
}

#[inline(always)]
pub(crate) fn counter_mode<'a, 'b, B: Bulk<'a>>(
    _key: &Keyed,
    _mask: &B::Block,
    _tag: &Tag,
    buffer: InOutBuf<'b, 'b, u8>,
) -> InOutBuf<'b, 'b, u8> {
    buffer
}
