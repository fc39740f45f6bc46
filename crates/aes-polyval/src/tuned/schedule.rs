//! AES key expansion, which RFC 8452 does for every message.

use crate::Variant;
use mode_kit::simd::Aes;
use mode_kit::unroll;

const ROUND_CONSTANTS: [u8; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36];
/// Multiplying a 32-bit word by this puts it in all four columns.
const EVERY_COLUMN: u128 = 0x1_0000_0001_0000_0001_0000_0001;
const LAST_WORD: u128 = 0x0f0e_0d0c * EVERY_COLUMN;
const LAST_WORD_ROTATED: u128 = 0x0c0f_0e0d * EVERY_COLUMN;

/// Room for the round keys of either variant.
#[derive(Clone)]
#[repr(align(16))]
pub(crate) struct RoundKeys(pub(super) [[u8; 16]; 15]);

impl RoundKeys {
    pub(crate) const ZERO: Self = Self([[0; 16]; 15]);

    /// Expands the key, which for AES-128 is the first of `halves` alone.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn expand<A: Variant, L: Aes>(&mut self, halves: [L; 2]) {
        let [mut even, mut odd] = halves;
        even.store(&mut self.0[0]);
        if const { A::ROUNDS == 10 } {
            unroll!(round in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] {
                even = next_key(even, even, LAST_WORD_ROTATED, ROUND_CONSTANTS[round - 1]);
                even.store(&mut self.0[round]);
            });
        } else {
            unroll!(pair in [1, 2, 3, 4, 5, 6, 7] {
                if pair > 1 {
                    odd = next_key(odd, even, LAST_WORD, 0);
                }
                odd.store(&mut self.0[2 * pair - 1]);
                even = next_key(even, odd, LAST_WORD_ROTATED, ROUND_CONSTANTS[pair - 1]);
                even.store(&mut self.0[2 * pair]);
            });
        }
    }
}

/// The running XOR of the words of `earlier`, plus the substituted word that `pick` takes from
/// `latest`. With that word in every column, `ShiftRows` changes nothing.
#[cfg_attr(optimised, inline(always))]
fn next_key<L: Aes>(earlier: L, latest: L, pick: u128, round_constant: u8) -> L {
    let token = earlier.token();
    let constant = L::constant(token, u128::from(round_constant) * EVERY_COLUMN);
    let word = latest.shuffle8(L::constant(token, pick)).aes_substitute(constant);
    let pairs = earlier ^ L::zero(token).zip64(earlier)[0];
    let shifted = pairs.shuffle8(L::constant(token, 0x0b0a_0908_0706_0504_0302_0100 << 32));
    pairs ^ (shifted & L::constant(token, u128::MAX << 32)) ^ word
}
