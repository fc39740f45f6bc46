//! Memory that is wiped when it goes out of scope.
#![allow(unsafe_code)]

use aead::array::{Array, ArraySize};
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::{Ordering, compiler_fence};

/// Holds a `T`. With the `zeroize` feature, dropping it zeroes every byte that `T` took up.
///
/// That includes padding and the unused part of an enum, where a move can leave stale secrets.
/// The wipe is an ordinary `memset` kept alive by a barrier, so it runs in the widest stores.
#[repr(transparent)]
pub struct Secret<T>(MaybeUninit<T>);

impl<T> Secret<T> {
    /// Takes over `value`. To leave no moved copy, start from zeros and fill it in place.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }
}

impl<T> Deref for Secret<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `new` initialised the value, and only `drop` ends it.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T> DerefMut for Secret<T> {
    #[inline(always)]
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
    #[inline(always)]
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

/// Zeroes `bytes` with the `zeroize` feature, where moving them to a [`Secret`] would take time.
#[inline(always)]
pub fn wipe(bytes: &mut [u8]) {
    #[cfg(feature = "zeroize")]
    {
        bytes.fill(0);
        zeroize::optimization_barrier(bytes);
    }
    _ = bytes;
}

/// Working memory of up to `N` pieces. Only those that are asked for are zeroed and later wiped,
/// so a short message does not pay for the room that a long one needs.
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub struct Scratch<const LEN: usize, const N: usize> {
    pieces: [MaybeUninit<[u8; LEN]>; N],
    /// The pieces before this one are initialised.
    used: usize,
}

impl<const LEN: usize, const N: usize> Scratch<LEN, N> {
    /// With no piece in use.
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "it is only ever a local variable")]
    pub fn new() -> Self {
        // With a constant here, the compiler zeroes the whole value.
        Self { pieces: [const { MaybeUninit::uninit() }; N], used: core::hint::black_box(0) }
    }

    /// The first `count` pieces, or all if there are fewer. They keep what was written before.
    #[inline(always)]
    pub fn first(&mut self, count: usize) -> &mut [[u8; LEN]] {
        let count = count.min(N);
        while self.used < count {
            self.pieces[self.used].write([0; LEN]);
            self.used += 1;
            // Keeps these stores inline: a call to `memset` spills every vector register.
            compiler_fence(Ordering::SeqCst);
        }
        // SAFETY: there are `count` pieces, and the loop has seen to it that all are initialised.
        unsafe { core::slice::from_raw_parts_mut(self.pieces.as_mut_ptr().cast(), count) }
    }

    /// Every piece.
    #[inline(always)]
    pub fn all(&mut self) -> &mut [[u8; LEN]; N] {
        self.first(N).try_into().expect("`N` pieces")
    }
}

impl<const LEN: usize, const N: usize> Drop for Scratch<LEN, N> {
    #[inline(always)]
    fn drop(&mut self) {
        #[cfg(feature = "zeroize")]
        for piece in self.pieces.iter_mut().take(self.used) {
            zeroize::optimization_barrier(piece.write([0; LEN]));
        }
    }
}

/// An array of one byte. `Array::default` builds one a byte at a time, and then calls `memcpy`.
#[inline(always)]
pub fn filled<N: ArraySize>(byte: u8) -> Array<u8, N> {
    let mut array = MaybeUninit::<Array<u8, N>>::uninit();
    // SAFETY: the type is a transparent wrapper of `N` bytes, and all of them are written.
    unsafe {
        array.as_mut_ptr().write_bytes(byte, 1);
        array.assume_init()
    }
}
