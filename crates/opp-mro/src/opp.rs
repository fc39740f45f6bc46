//! OPP: each block is encrypted under its own mask, and the tag covers the plaintext's checksum.
//!
//! The comments give each mask as its tweak (i, j, k), which stands for γ^k(β^j(α^i(L))). The
//! associated data has h whole blocks, and the message has m.

use crate::key::{MemKey, Nonce, Tag, tag_of};
use crate::spread;
use aead::inout::InOutBuf;
use mem_masking::Xor;
use mem_masking::bulk::Map::{Beta, Gamma};
use mem_masking::bulk::{BLOCK_LEN, Block, Bulk, SMALL_CODE, Sum};
use mode_kit::buffer::{refuse, verify};

#[inline(always)]
pub(crate) fn seal<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let base_mask = key.base_mask(bulk, nonce);
    let mut sum = Sum::new(bulk);
    let mut mask = base_mask; // (0, 0, 0)
    absorb_associated_data(bulk, key, &mut mask, associated_data, &mut sum);

    mask = base_mask;
    bulk.step(Gamma, &mut mask); // (0, 0, 1)
    let mut checksum = bulk.block(&[0; 16]);
    let tail = spread::encrypt_blocks(bulk, key, &mut mask, buffer, &mut checksum);
    if !tail.is_empty() {
        bulk.step(Beta, &mut mask); // (m, 1, 1)
        checksum.xor_padded(tail.get_in());
    }

    // The checksum goes in before the tail is encrypted, so that the two share a permutation call.
    add_checksum(bulk, &mut { mask }, &checksum, &mut sum);
    encrypt_tail(&mask, tail, &mut sum);
    tag_of(sum.total())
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
    let mut sum = Sum::new(bulk);
    let mut mask = base_mask; // (0, 0, 0)
    absorb_associated_data(bulk, key, &mut mask, associated_data, &mut sum);

    mask = base_mask;
    bulk.step(Gamma, &mut mask); // (0, 0, 1)
    let mut checksum = bulk.block(&[0; 16]);
    let mut tail = spread::decrypt_blocks(bulk, key, &mut mask, buffer.reborrow(), &mut checksum);
    if !tail.is_empty() {
        bulk.step(Beta, &mut mask); // (m, 1, 1)
        let block = sum.encrypt_zero_alongside(&mask);
        block.truncate(tail.len());
        block.xor_padded(tail.get_in());
        checksum.xor_with(block);
        block.write(tail.get_out());
    }

    add_checksum(bulk, &mut mask, &checksum, &mut sum);
    let computed = tag_of(sum.total());
    verify(
        &computed,
        tag,
        buffer,
        #[inline(always)]
        |plaintext| {
            // The tag is wrong, so the caller gets the ciphertext back.
            mask = base_mask;
            bulk.step(Gamma, &mut mask); // (0, 0, 1)
            let tail = spread::encrypt_blocks(bulk, key, &mut mask, plaintext, &mut checksum);
            bulk.step(Beta, &mut mask); // (m, 1, 1)
            encrypt_tail(&mask, tail, &mut sum);
        },
    )
}

/// Whether [`open_short`] can take these. Where code is to be small, it takes none.
#[inline(always)]
pub(crate) fn is_short(associated_data: &[u8], message: &[u8]) -> bool {
    !SMALL_CODE && associated_data.len() < BLOCK_LEN && (1..BLOCK_LEN).contains(&message.len())
}

/// [`open`] for a message that is only a tail, with less than a block of associated data.
///
/// Such a message waits for three permutations in a row: the base mask, the keystream and the tag.
/// The order differs from [`open`] so that nothing lengthens that chain. With h = m = 0 every mask
/// follows from the base mask at once, so all three are made first. The associated data is then
/// permuted beside the keystream, even if it is empty, and joins the sum last. No block waits in a
/// [`Sum`], so all stay in registers and there is little stack to scrub. That saves a fifth of the time.
#[inline(always)]
pub(crate) fn open_short<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    mut tail: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    if !is_short(associated_data, tail.get_in()) {
        // The caller has checked this. Refusing here lets the compiler drop every panic below.
        return refuse(tail, |_untouched| {});
    }
    let data_mask = B::beta(&key.base_mask(bulk, nonce)); // (0, 1, 0)
    let tail_mask = B::gamma(&data_mask); // (0, 1, 1), because β and γ commute
    let tag_mask = B::beta(&B::beta(&tail_mask)); // (0, 3, 1)

    let (mut data_term, mut keystream) = (data_mask, tail_mask);
    data_term.xor_padded(associated_data);
    bulk.permute_two(&mut data_term, &mut keystream);
    data_term.xor_with(&data_mask);
    keystream.xor_with(&tail_mask);
    keystream.truncate(tail.len());

    let mut plaintext = keystream;
    plaintext.xor_padded(tail.get_in());
    plaintext.write(tail.get_out());

    let mut sum = plaintext.xor(&tag_mask);
    bulk.permute(&mut sum);
    sum.xor_with(&tag_mask);
    if !associated_data.is_empty() {
        sum.xor_with(&data_term);
    }
    verify(
        &tag_of(&sum),
        tag,
        tail,
        #[inline(always)]
        |mut tail| plaintext.xor(&keystream).write(tail.get_out()),
    )
}

/// Adds the whole blocks under (i, 0, 0), and a padded tail under (h, 1, 0).
#[inline(always)]
fn absorb_associated_data<B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    associated_data: &[u8],
    sum: &mut Sum<B>,
) {
    let tail = spread::absorb(bulk, key, mask, associated_data, sum);
    if !tail.is_empty() {
        bulk.step(Beta, mask);
        sum.add_padded(mask, tail);
    }
}

/// Adds the checksum under (m, 2, 1), or under (m, 3, 1) if a tail has moved `mask` to (m, 1, 1).
#[inline(always)]
fn add_checksum<B: Bulk>(bulk: B, mask: &mut B::Mask, checksum: &B::Mask, sum: &mut Sum<B>) {
    bulk.step(Beta, mask);
    bulk.step(Beta, mask);
    sum.add(mask, checksum);
}

/// XORs a tail, if there is one, with E(`mask`; 0).
#[inline(always)]
fn encrypt_tail<B: Bulk>(mask: &B::Mask, mut tail: InOutBuf<'_, '_, u8>, sum: &mut Sum<B>) {
    if !tail.is_empty() {
        let block = sum.encrypt_zero_alongside(mask);
        block.xor_bytes(tail.get_in());
        block.write(tail.get_out());
    }
}
