//! A buffer for plaintext.

use alloc::boxed::Box;
use core::ops::{Deref, DerefMut};
use zeroize::Zeroize;

/// Bytes that never move, and are wiped when they are dropped.
pub(super) struct Plaintext(Box<[u8]>);

impl Plaintext {
    pub(super) fn zeros(len: usize) -> Self {
        Self(alloc::vec![0; len].into())
    }
}

impl Deref for Plaintext {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Plaintext {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for Plaintext {
    fn drop(&mut self) {
        self.0[..].zeroize();
    }
}
