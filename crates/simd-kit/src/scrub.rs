//! Overwrites the stack that a call used, and clears the registers.
//!
//! The compiler copies and spills keys wherever it likes, so wiping single locals cannot keep the
//! stack clean. Instead a call notes how far down its frame goes, and when it has returned,
//! everything from the caller's frame down to there is zeroed.

#[cfg_attr(
    all(not(miri), target_arch = "x86_64", target_pointer_width = "64", target_feature = "sse2"),
    path = "scrub/x86.rs"
)]
#[cfg_attr(
    all(not(miri), target_arch = "aarch64", target_pointer_width = "64", target_feature = "neon"),
    path = "scrub/aarch64.rs"
)]
mod target;

use core::cell::Cell;

/// Room for the small library functions that any code may call, such as `memcpy`. They hold no
/// keys of their own, but they save the caller's registers. A build for size leaves more of them
/// as calls, one inside another. `scripts/dead-stack` finds both depths.
const SMALL_CALLEES: usize = if cfg!(for_size) { 512 } else { 128 };

/// Scrubs, when it is dropped, every frame that called [`Self::measure`].
pub(crate) struct Guard {
    /// The lowest address of those frames.
    frame_end: Cell<usize>,
    callees: usize,
}

impl Guard {
    #[inline(always)]
    pub(crate) fn new(callees: usize) -> Self {
        Self { frame_end: Cell::new(usize::MAX), callees }
    }

    #[inline(always)]
    pub(crate) fn measure(&self) {
        let here = target::stack_pointer();
        if here < self.frame_end.get() {
            self.frame_end.set(here);
        }
    }
}

impl Drop for Guard {
    #[inline(always)]
    fn drop(&mut self) {
        target::scrub(self.frame_end.get(), self.callees + SMALL_CALLEES);
    }
}
