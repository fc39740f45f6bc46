//! The tag check.

use aead::array::{Array, ArraySize};
use subtle::ConstantTimeEq;

/// Compares two tags in constant time. This is the one place where a secret becomes a branch.
#[inline]
#[must_use]
pub fn matches<N: ArraySize>(computed: &Array<u8, N>, received: &Array<u8, N>) -> bool {
    // One comparison for the whole tag: `subtle` makes a call for each value that it compares.
    let mut difference: u8 = 0;
    for (ours, theirs) in computed.iter().zip(received) {
        difference |= ours ^ theirs;
    }
    let verdict = difference.ct_eq(&0).unwrap_u8();
    #[cfg(aead_valgrind)]
    let verdict = crate::valgrind::declassify(verdict);
    verdict != 0
}
