//! The sponge's exchange on all 16 bytes of a block at once, for a large CPU.
//!
//! There a write to one byte of the state would stall the cipher's load of the whole of it, so
//! pieces are put together in registers, as little-endian numbers.

use mode_kit::buffer::{Passage, merge};
use mode_kit::sponge::Input;

pub(crate) const BLOCK_LEN: usize = size_of::<u128>();

/// Passes `piece`, which is shorter than the block, through `state` from byte `at` on.
#[inline(always)]
pub(crate) fn exchange(state: &mut [u8], at: usize, mut piece: Passage<'_>, input: Input) {
    // Otherwise the shifts below would drop bytes, or wrap around. The last test implies the one
    // before it, but at a rate of 15 the compiler can prove only that one, and so drop the panic.
    assert!(state.len() == BLOCK_LEN && at < BLOCK_LEN && piece.len() < BLOCK_LEN);
    assert!(piece.len() <= BLOCK_LEN - 1 - at || piece.len() <= BLOCK_LEN - at);
    let (before, given) = (load(state), load(piece.input()));
    // The bits of the state that a ciphertext does not replace.
    let kept = (!(((1u128 << (8 * piece.len())) - 1) << (8 * at))).to_le_bytes();
    merge(state, &(given << (8 * at)).to_le_bytes(), (input == Input::Replaces).then_some(&kept));
    if let Some(output) = piece.output() {
        store(output, (before >> (8 * at)) ^ given);
    }
}

/// Up to 16 bytes as a number.
#[inline(always)]
fn load(bytes: &[u8]) -> u128 {
    let (low, high) = bytes.split_at(bytes.len().min(8));
    u128::from(load_word(low)) | u128::from(load_word(high)) << 64
}

#[inline(always)]
fn load_word(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(word) => u64::from_le_bytes(word),
        Err(_) => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Fills up to 16 bytes from the low end of `number`, and writes each of them once.
#[inline(always)]
fn store(bytes: &mut [u8], number: u128) {
    let (low, high) = bytes.split_at_mut(bytes.len().min(8));
    store_word(low, number as u64);
    store_word(high, (number >> 64) as u64);
}

#[inline(always)]
fn store_word(bytes: &mut [u8], mut word: u64) {
    if let Ok(whole) = <&mut [u8; 8]>::try_from(&mut *bytes) {
        *whole = word.to_le_bytes();
    } else {
        for byte in bytes {
            *byte = word as u8;
            word >>= 8;
        }
    }
}
