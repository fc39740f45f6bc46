//! MRO: a parallel MAC of the associated data and the message, whose tag starts a counter mode.
//!
//! The comments give each mask as its tweak (i, j, k), which stands for γ^k(β^j(α^i(L))).

use crate::key::{MemKey, Nonce, Tag, tag_of};
use crate::spread;
use aead::inout::InOutBuf;
use core::hint::black_box;
use mem_masking::bulk::Map::{Beta, Gamma};
use mem_masking::bulk::{Block, Bulk, Sum};
use mode_kit::buffer::verify;

#[inline(always)]
pub(crate) fn seal<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let base_mask = key.base_mask(bulk, nonce);
    let tag = mac(bulk, key, &base_mask, associated_data, buffer.get_in());
    apply_keystream(bulk, key, &base_mask, &tag, buffer);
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
    let computed = mac(bulk, key, &base_mask, associated_data, buffer.get_out());
    verify(
        &computed,
        tag,
        buffer,
        #[inline(always)]
        |buffer| apply_keystream(bulk, key, &base_mask, tag, buffer),
    )
}

#[inline(always)]
fn mac<B: Bulk>(
    bulk: B,
    key: &MemKey,
    base_mask: &B::Mask,
    associated_data: &[u8],
    message: &[u8],
) -> Tag {
    // This keeps one mask on the stack. The compiler would make the others early, and spill them all.
    let base_mask = black_box(base_mask);
    let mut sum = Sum::new(bulk);
    let mut mask = *base_mask; // (0, 0, 0)
    absorb_padded(bulk, key, &mut mask, associated_data, &mut sum);
    mask = *base_mask;
    bulk.step(Beta, &mut mask); // (0, 1, 0)
    absorb_padded(bulk, key, &mut mask, message, &mut sum);

    mask = *base_mask;
    bulk.step(Beta, &mut mask);
    bulk.step(Beta, &mut mask); // (0, 2, 0)
    let mut lengths = [0; 16];
    [lengths[14], lengths[15]] = [associated_data.len() as u64, message.len() as u64];
    let block = sum.total();
    block.xor_with(&bulk.block(&lengths));
    block.xor_with(&mask);
    bulk.permute(block);
    block.xor_with(&mask);
    tag_of(block)
}

/// Adds the encryption of each block to `sum`, with `mask` stepped by α from one to the next.
#[inline(always)]
fn absorb_padded<B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    bytes: &[u8],
    sum: &mut Sum<B>,
) {
    let tail = spread::absorb(bulk, key, mask, bytes, sum);
    if !tail.is_empty() {
        sum.add_padded(mask, tail);
    }
}

/// XORs `buffer` with the encryptions of the tag and a count, all under (0, 0, 1).
#[inline(always)]
pub(crate) fn apply_keystream<B: Bulk>(
    bulk: B,
    key: &MemKey,
    base_mask: &B::Mask,
    tag: &Tag,
    buffer: InOutBuf<'_, '_, u8>,
) {
    let mut mask = *base_mask;
    bulk.step(Gamma, &mut mask);
    spread::counter_mode(bulk, key, &mask, tag, buffer);
}
