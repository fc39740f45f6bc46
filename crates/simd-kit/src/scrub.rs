//! Overwrites the stack that a call used, and clears the registers.
//!
//! The compiler copies and spills keys wherever it likes, so wiping single locals cannot keep the
//! stack clean. Instead an entry, and each function that runs `apart` or `within` it, notes where its
//! frame ends. When the call has returned, everything from the caller's frame down to the lowest of
//! those ends is zeroed, and then a [`Depth`] further, for the functions that note nothing.

#[cfg_attr(
    all(not(miri), target_arch = "x86_64", target_pointer_width = "64", target_feature = "sse2"),
    path = "scrub/x86.rs"
)]
#[cfg_attr(
    all(not(miri), target_arch = "aarch64", target_pointer_width = "64", target_feature = "neon"),
    path = "scrub/aarch64.rs"
)]
mod target;

use crate::depth::Depth;
use crate::target::HAS_GUARD_PAGE;
use core::cell::Cell;

/// Scrubs when it is dropped.
pub(crate) struct Guard {
    /// The lowest address of the measured frames.
    frame_end: Cell<usize>,
    /// How many bytes to scrub under that.
    depth: Cell<usize>,
}

impl Guard {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { frame_end: Cell::new(usize::MAX), depth: Cell::new(Depth::OWN.0) }
    }

    #[inline(always)]
    pub(crate) fn frames(&self) -> Frames<'_> {
        Frames(self)
    }
}

impl Drop for Guard {
    #[inline(always)]
    fn drop(&mut self) {
        target::scrub(self.frame_end.get(), if HAS_GUARD_PAGE { self.depth.get() } else { 0 });
    }
}

/// The record of how much stack one entry has used.
#[derive(Clone, Copy)]
pub struct Frames<'a>(&'a Guard);

impl Frames<'_> {
    /// Records the frame that this is inlined into.
    #[inline(always)]
    pub(crate) fn measure(self) {
        let here = target::stack_pointer();
        if here < self.0.frame_end.get() {
            self.0.frame_end.set(here);
        }
    }

    /// Records that code runs which needs `depth` under the measured frames.
    #[inline(always)]
    pub fn cover(self, depth: Depth) {
        if depth.0 > Depth::OWN.0 {
            self.0.depth.set(self.0.depth.get().max(depth.0));
        }
    }
}
