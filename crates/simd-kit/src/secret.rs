//! Keys that outlive a call, and are wiped when they are dropped.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// Holds a `T`. With the `zeroize` feature, dropping it zeroes every byte that `T` took up.
///
/// That includes padding and the unused part of an enum, where a move can leave stale secrets.
/// The wipe is an ordinary `memset` kept alive by a barrier, so it runs in the widest stores.
#[repr(transparent)]
pub struct Secret<T>(MaybeUninit<T>);

impl<T> Secret<T> {
    /// Takes over `value`. To leave no moved copy, start from zeros and fill it in place.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub const fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }
}

impl<T> Deref for Secret<T> {
    type Target = T;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref(&self) -> &T {
        // SAFETY: `new` initialised the value, and only `drop` ends it.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T> DerefMut for Secret<T> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: `new` initialised the value, and only `drop` ends it.
        unsafe { self.0.assume_init_mut() }
    }
}

impl<T: Clone> Clone for Secret<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(T::clone(self))
    }
}

impl<T> Drop for Secret<T> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn drop(&mut self) {
        // SAFETY: the value is initialised, and nothing reads it as a `T` after this.
        unsafe { self.0.assume_init_drop() };
        #[cfg(feature = "zeroize")]
        {
            // SAFETY: the pointer covers one `T`, and a `MaybeUninit` may hold any bytes.
            unsafe { self.0.as_mut_ptr().write_bytes(0, 1) };
            zeroize::optimization_barrier(&self.0);
        }
    }
}
