//! Operations on 127-bit blocks, each the top of a `u128` whose last bit is zero.

use aead::array::Array;
use aead::consts::U15;
use mem_masking::Masking;
use spring_prf::Spring;
use spring_prf::blocks::{self, BLOCK_BITS, GROUP_LEN};

pub(crate) type Nonce = [u8; 12];
pub(crate) type Tag = Array<u8, U15>;

/// Multiplication by x modulo x^127 + x^126 + 1: α doubles, and β triples.
pub(crate) enum Doubling {}

impl Masking for Doubling {
    type Mask = u128;

    #[inline(always)]
    fn alpha(block: &u128) -> u128 {
        // The carry is moved by shifts alone: a mask made from it could become a branch.
        let carry = block & 1 << 127;
        block << 1 ^ carry ^ carry >> 126
    }
}

/// SPRING at a block and a zero bit.
#[inline]
pub(crate) fn prf(spring: &Spring, block: u128) -> u128 {
    spring.chain(0, &[block])
}

/// The nonce, then 31 bits.
#[inline]
pub(crate) fn nonce_block(nonce: &Nonce, number: u32) -> u128 {
    let mut block = [0; 16];
    block[..12].copy_from_slice(nonce);
    u128::from_be_bytes(block) | u128::from(number << 1)
}

/// Keeps the first `bits` bits, and unless they are a whole block adds a one after them.
#[inline]
pub(crate) fn pad(block: u128, bits: usize) -> u128 {
    let marker = 1 << (BLOCK_BITS - bits.min(BLOCK_BITS));
    (block & !(marker - 1) | marker) & !1
}

/// Where a message's last group starts. An empty message is one group with one empty block.
#[inline]
pub(crate) fn last_group_start(len: usize) -> usize {
    len.saturating_sub(1) / GROUP_LEN * GROUP_LEN
}

/// The index of the last block in a group of `len` bytes, and the bits in that block.
#[inline]
pub(crate) fn last_block(len: usize) -> (usize, usize) {
    let index = blocks::count(len).saturating_sub(1) % 8;
    (index, 8 * len - BLOCK_BITS * index)
}

#[inline]
pub(crate) fn tag_of(block: u128) -> Tag {
    let [tag @ .., _] = block.to_be_bytes();
    tag.into()
}
