//! OPP: each block is encrypted under its own mask, and the tag covers the plaintext's checksum.
//!
//! The comments give each mask as its tweak (i, j, k), which stands for γ^k(β^j(α^i(L))). The
//! associated data has h whole blocks, and the message has m.

use crate::key::{MemKey, Nonce, Tag, tag_of};
use crate::spread;
use aead::inout::InOutBuf;
use mem_masking::bulk::{Block, Bulk, Sum, enter};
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

#[inline(always)]
fn seal<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let mut mask = key.base_mask(bulk, nonce);
    let mut sum = Sum::new(bulk);
    absorb_associated_data(bulk, key, &mask, associated_data, &mut sum);

    mask = B::gamma(&mask); // (0, 0, 1)
    let mut checksum = bulk.block(&[0; 16]);
    let mut tail = spread::encrypt_blocks(bulk, key, &mut mask, buffer, &mut checksum);
    if !tail.is_empty() {
        mask = B::beta(&mask); // (m, 1, 1)
        checksum.xor_padded(tail.get_in());
    }

    // The checksum goes in before the tail is encrypted, so that the two share a permutation call.
    sum.add(&B::beta(&B::beta(&mask)), &checksum); // (m, 2, 1), or (m, 3, 1) after a tail
    if !tail.is_empty() {
        let block = sum.encrypt_zero_alongside(&mask);
        block.xor_bytes(tail.get_in());
        block.write(tail.get_out());
    }
    tag_of(sum.finish())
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
    let computed = {
        let mut mask = key.base_mask(bulk, nonce);
        let mut sum = Sum::new(bulk);
        absorb_associated_data(bulk, key, &mask, associated_data, &mut sum);

        mask = B::gamma(&mask); // (0, 0, 1)
        let mut checksum = bulk.block(&[0; 16]);
        let mut tail =
            spread::decrypt_blocks(bulk, key, &mut mask, buffer.reborrow(), &mut checksum);
        if !tail.is_empty() {
            mask = B::beta(&mask); // (m, 1, 1)
            let block = sum.encrypt_zero_alongside(&mask);
            block.truncate(tail.len());
            block.xor_padded(tail.get_in());
            block.write(tail.get_out());
            checksum.xor_with(block);
        }

        sum.add(&B::beta(&B::beta(&mask)), &checksum); // (m, 2, 1), or (m, 3, 1) after a tail
        tag_of(sum.finish())
    };
    verify(
        &computed,
        tag,
        buffer,
        #[inline(always)]
        |buffer| encrypt_again(bulk, key, nonce, buffer),
    )
}

/// Adds the whole blocks under (i, 0, 0), and a padded tail under (h, 1, 0).
#[inline(always)]
fn absorb_associated_data<B: Bulk>(
    bulk: B,
    key: &MemKey,
    base_mask: &B::Mask,
    associated_data: &[u8],
    sum: &mut Sum<B>,
) {
    let mut mask = *base_mask;
    let tail = spread::absorb(bulk, key, &mut mask, associated_data, sum);
    if !tail.is_empty() {
        sum.add_padded(&B::beta(&mask), tail);
    }
}

/// Turns the plaintext of a failed open back into its ciphertext. No tag is made.
#[inline(always)]
fn encrypt_again<B: Bulk>(bulk: B, key: &MemKey, nonce: &Nonce, buffer: InOutBuf<'_, '_, u8>) {
    let mut mask = B::gamma(&key.base_mask(bulk, nonce));
    let mut tail = spread::encrypt_blocks(bulk, key, &mut mask, buffer, &mut bulk.block(&[0; 16]));
    mask = B::beta(&mask);
    let mut block = mask;
    bulk.permute(&mut block);
    block.xor_with(&mask);
    block.xor_bytes(tail.get_in());
    block.write(tail.get_out());
}
