//! The tag check.

use aead::array::{Array, ArraySize};
use subtle::ConstantTimeEq;

/// Compares two tags in constant time. This is the one place where a secret becomes a branch.
#[inline]
#[must_use]
pub fn matches<N: ArraySize>(computed: &Array<u8, N>, received: &Array<u8, N>) -> bool {
    // One comparison for the whole tag: `subtle` makes a call for each value that it compares.
    let mut difference: usize = 0;
    let (mut ours, mut theirs) = (computed.as_slice(), received.as_slice());
    // Words are faster, and bytes take less flash.
    if !simd_kit::SMALL_CPU {
        let (our_words, their_words);
        ((our_words, ours), (their_words, theirs)) = (ours.as_chunks(), theirs.as_chunks());
        for (ours, theirs) in our_words.iter().zip(their_words) {
            difference |= usize::from_ne_bytes(*ours) ^ usize::from_ne_bytes(*theirs);
        }
    }
    for (ours, theirs) in ours.iter().zip(theirs) {
        difference |= usize::from(ours ^ theirs);
    }
    let verdict = difference.ct_eq(&0).unwrap_u8();
    #[cfg(aead_valgrind)]
    let verdict = simd_kit::valgrind::declassify(verdict);
    verdict & 1 == 1
}
