//! The loops over what whole tiles leave, which go a group at a time.
//!
//! Going a block at a time instead would take up to 1.8 times as long for a message under 2 KiB.

use super::block::VectorBlock;
use super::groups::{self, group_len};
use super::interface::{BLOCK_LEN, Block};
use super::whole::WholeBuffer;
use crate::masking::Xor;
use aead::inout::InOutBuf;
use simd_kit::{Vector, take};

/// Encrypts each block, and XORs its plaintext into `checksum`. Making each mask twice is cheaper
/// than keeping it, and the loops have a fixed length so that they unroll.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn encrypt<V: Vector>(
    rounds: usize,
    mask: &mut VectorBlock<V>,
    blocks: WholeBuffer<'_, '_, VectorBlock<V>>,
    checksum: &mut VectorBlock<V>,
) {
    let mut buffer = blocks.into_bytes();
    while !buffer.is_empty() {
        let mut bytes = take(&mut buffer, group_len::<V>() * BLOCK_LEN);
        let inputs = bytes.get_in().as_chunks::<BLOCK_LEN>().0;
        let (mut group, mut next, mut sum) = (V::per_word(*mask), *mask, *checksum);
        for place in 0..group_len::<V>() {
            let Some(input) = inputs.get(place) else { break };
            let mut block = VectorBlock::zero(mask.token());
            block.xor_bytes(input);
            sum.xor_with(&block);
            group.as_mut()[place] = block.xor(&next);
            next = next.alpha();
        }
        *checksum = sum;
        groups::permute::<V>(&mut group, inputs.len(), rounds);
        let outputs = bytes.get_out().as_chunks_mut::<BLOCK_LEN>().0;
        next = *mask;
        for place in 0..group_len::<V>() {
            let Some(output) = outputs.get_mut(place) else { break };
            group.as_mut()[place].xor(&next).write(output);
            next = next.alpha();
        }
        *mask = next;
    }
}

/// Decrypts each block, and XORs its plaintext into `checksum`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn decrypt<V: Vector>(
    rounds: usize,
    mask: &mut VectorBlock<V>,
    blocks: WholeBuffer<'_, '_, VectorBlock<V>>,
    checksum: &mut VectorBlock<V>,
) {
    let mut buffer = blocks.into_bytes();
    let (mut group, mut outer_mask) = (groups::zeros::<V>(mask.token()), *mask);
    while !buffer.is_empty() {
        let mut bytes = take(&mut buffer, group_len::<V>() * BLOCK_LEN);
        let inputs = bytes.get_in().as_chunks::<BLOCK_LEN>().0;
        for place in 0..inputs.len() {
            group.as_mut()[place] = *mask;
            group.as_mut()[place].xor_bytes(&inputs[place]);
            *mask = mask.alpha();
        }
        groups::invert::<V>(&mut group, inputs.len(), rounds);
        let outputs = bytes.get_out().as_chunks_mut::<BLOCK_LEN>().0;
        for place in 0..outputs.len() {
            let plaintext = group.as_mut()[place].xor(&outer_mask);
            outer_mask = outer_mask.alpha();
            checksum.xor_with(&plaintext);
            plaintext.write(&mut outputs[place]);
        }
    }
}

/// XORs each block, and a tail, with E(`mask`; X). `input` is as for `tiles::counter_mode`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn counter_mode<V: Vector>(
    rounds: usize,
    mask: &VectorBlock<V>,
    input: &VectorBlock<V>,
    mut count: u64,
    mut buffer: InOutBuf<'_, '_, u8>,
) {
    while !buffer.is_empty() {
        let mut group = V::per_word(*input);
        for place in 0..group_len::<V>() {
            group.as_mut()[place].xor_with(&count_block(mask.token(), count));
            count += 1;
        }
        let blocks = buffer.len().div_ceil(BLOCK_LEN).min(group_len::<V>());
        groups::permute::<V>(&mut group, blocks, rounds);
        for place in 0..blocks {
            let (mut bytes, mut block) =
                (take(&mut buffer, BLOCK_LEN), group.as_mut()[place].xor(mask));
            block.xor_bytes(bytes.get_in());
            block.write(bytes.get_out());
        }
    }
}

/// Zeros, and `count` in word 15.
#[cfg_attr(not(unoptimised), inline(always))]
fn count_block<V: Vector>(token: V::Token, count: u64) -> VectorBlock<V> {
    let mut words = [0; 16];
    words[15] = count;
    VectorBlock::from_words(token, &words)
}
