//! Working memory that costs nothing until it is used.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::sync::atomic::{Ordering, compiler_fence};

/// Working memory of up to `N` pieces. Only those that are asked for are zeroed,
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
    #[cfg_attr(optimised, inline(always))]
    #[expect(clippy::new_without_default, reason = "it is only ever a local variable")]
    pub fn new() -> Self {
        // With a constant here, the compiler zeroes the whole value.
        Self { pieces: [const { MaybeUninit::uninit() }; N], used: core::hint::black_box(0) }
    }

    /// The first `count` pieces, which keep what was written before. Panics if there are fewer.
    #[cfg_attr(optimised, inline(always))]
    pub fn first(&mut self, count: usize) -> &mut [[u8; LEN]] {
        assert!(count <= N);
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
    #[cfg_attr(optimised, inline(always))]
    pub fn all(&mut self) -> &mut [[u8; LEN]; N] {
        self.first(N).try_into().expect("`N` pieces")
    }
}
