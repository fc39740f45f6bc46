//! The format's operations on 127-bit blocks. A block is the top of a `u128` whose last bit is zero,
//! so the same number is also the input `block ‖ 0` of SPRING.

use aead::array::Array;
use aead::consts::U15;
use mem_masking::Masking;
use spring_prf::blocks::{self, BLOCK_BITS};

pub(crate) type Nonce = [u8; 12];
pub(crate) type Tag = Array<u8, U15>;

/// Multiplication by x modulo x^127 + x^126 + 1: α doubles, and β triples.
pub(crate) enum Doubling {}

impl Masking for Doubling {
    type Mask = u128;

    #[inline(always)]
    fn alpha(block: &u128) -> u128 {
        // The carry comes back as x^126 + 1, which are the bits 127 and 1. It is moved by shifts
        // alone, because a mask made from it could become a branch.
        let carry = block & 1 << 127;
        block << 1 ^ carry ^ carry >> 126
    }
}

/// The block `N ‖ BE31(number)`. The limits on lengths keep every number under 2^31.
#[inline]
pub(crate) fn nonce_block(nonce: &Nonce, number: usize) -> u128 {
    assert!((number as u64) < 1 << 31);
    blocks::read_padded(nonce) | (number as u128) << 1
}

/// Keeps the first `bits` bits, and unless they are a whole block adds a one after them.
#[inline]
pub(crate) fn pad(block: u128, bits: usize) -> u128 {
    let marker = 1 << (BLOCK_BITS - bits);
    (block & !(marker - 1) | marker) & !1
}

/// The last block of a message. An empty message is one empty block.
#[derive(Clone, Copy)]
pub(crate) struct LastBlock {
    pub(crate) index: usize,
    pub(crate) bits: usize,
}

impl LastBlock {
    #[inline]
    pub(crate) fn of(message_len: usize) -> Self {
        match blocks::whole_and_rest(message_len) {
            (whole @ 1.., 0) => Self { index: whole - 1, bits: BLOCK_BITS },
            (index, bits) => Self { index, bits },
        }
    }

    #[inline]
    pub(crate) fn is_full(self) -> bool {
        self.bits == BLOCK_BITS
    }
}

/// The first 120 bits.
#[inline]
pub(crate) fn tag_of(block: u128) -> Tag {
    let [tag @ .., _] = block.to_be_bytes();
    tag.into()
}
