//! AES-128 (FIPS 197), on bit planes that hold both the state and the round key.
//!
//! Plane i has bit i of 32 bytes. Its byte r is row r, whose low four bits are the columns of the
//! state, and whose high four are those of the round key. So one pass through the S-box serves both,
//! and rotating a plane by a byte moves every column up a row.

use super::s_box::substitute;

/// Multiplying a byte by this puts it in every row.
const EVERY_ROW: u32 = 0x0101_0101;
/// The field's modulus, x^8 + x^4 + x^3 + x + 1.
const MODULUS: u32 = 0x11b;
const LAST_ROUND_CONSTANT: u32 = 0x36;

/// A word of the block or of the key is a column.
#[inline(always)]
pub(super) fn encrypt([a, b, c, d]: [u32; 4], [k, l, m, n]: [u32; 4]) -> [u8; 16] {
    let mut planes: [u32; 8] = [a ^ k, b ^ l, c ^ m, d ^ n, k, l, m, n];
    transpose(&mut planes);
    let mut round_constant: u32 = 1;
    loop {
        round(&mut planes, round_constant);
        if round_constant == LAST_ROUND_CONSTANT {
            break;
        }
        round_constant = (round_constant << 1) ^ ((round_constant >> 7) * MODULUS);
    }
    transpose(&mut planes);
    let column = |index: usize| u128::from(planes[index]) << (32 * index);
    (column(0) | column(1) | column(2) | column(3)).to_le_bytes()
}

/// Makes the next round key, and takes the state through its round.
#[inline(always)]
fn round(planes: &mut [u32; 8], round_constant: u32) {
    let substituted = substitute(planes);
    // MixColumns doubles the sum of two rows. That moves each plane of it up into the next.
    let (mut carry, mut constant_bits): (u32, u32) = (0, round_constant << 4);
    for bit in 0..8 {
        let key = next_round_key(planes[bit], substituted[bit], constant_bits);
        let mut state = shift_rows(substituted[bit]);
        if round_constant != LAST_ROUND_CONSTANT {
            let next_row = state.rotate_right(8);
            let sum = state ^ next_row;
            (state, carry) = (carry ^ next_row ^ sum.rotate_right(16), sum);
        }
        planes[bit] = state ^ key >> 4 ^ key;
        constant_bits >>= 1;
    }
    // What left the top plane is reduced by the modulus.
    planes[0] ^= carry;
    planes[1] ^= carry;
    planes[3] ^= carry;
    planes[4] ^= carry;
}

/// One plane of it, with zeros in place of the state. Bit 4 of `constant_bits` is this plane's bit of
/// the round constant.
#[inline(always)]
fn next_round_key(plane: u32, substituted: u32, constant_bits: u32) -> u32 {
    // The last column, substituted and moved up a row, goes into the first.
    let first = (substituted.rotate_right(8 + 3) ^ constant_bits) & (0x10 * EVERY_ROW);
    let key = (plane & (0xf0 * EVERY_ROW)) ^ first;
    // Each column then becomes the sum of all up to it.
    let pairs = key ^ (key << 1 & (0xe0 * EVERY_ROW));
    pairs ^ (pairs << 2 & (0xc0 * EVERY_ROW))
}

/// Rotates row r of the state by r columns, and puts zeros in place of the key.
#[inline(always)]
fn shift_rows(plane: u32) -> u32 {
    // With each row there twice, shifting rotates. Rows 2 and 3 go by two, and then rows 1 and 3 by one.
    let state = plane & (0x0f * EVERY_ROW);
    let twice = state | state << 4;
    let moved = twice & 0x0000_ffff | twice >> 2 & 0xffff_0000;
    moved & 0x000f_000f | moved >> 1 & 0x0f00_0f00
}

/// Turns columns into planes, or back. In each row, bit i of word j changes places with bit j of word i.
#[inline(never)]
fn transpose(words: &mut [u32; 8]) {
    let (mut distance, mut mask): (usize, u32) = (4, 0x0f * EVERY_ROW);
    while distance > 0 {
        for low in 0..8 {
            let high = (low | distance) % 8;
            if high != low {
                let difference = (words[low] >> distance ^ words[high]) & mask;
                words[high] ^= difference;
                words[low] ^= difference << distance;
            }
        }
        distance /= 2;
        mask ^= mask << distance;
    }
}
