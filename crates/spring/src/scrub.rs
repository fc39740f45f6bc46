//! The scrub, for the copies of SPRING's large keys that a caller makes.

use simd_kit::{Depth, is_optimised, scrubbed};

/// Runs `work`, and then overwrites the stack that it used, as deep as setting up SPRING or LAE needs.
///
/// A key scrubs after itself, but moving one leaves its old bytes on the caller's stack. So put a
/// long-lived key in its place inside this function, and return only a pointer to it:
///
/// ```
/// use spring_prf::{Spring, cipher::KeyInit, scrub_after};
///
/// let spring = scrub_after(|| Box::new(Spring::new(&[7; 32].into())));
/// ```
///
/// The other crates' `scrub_after` does not go deep enough for these keys. This one needs up to 272 KiB
/// of free stack beside what `work` takes, and 632 KiB when the calling crate is not optimised.
///
/// What `work` returns, and what it borrows, are not wiped. Without the feature `zeroize` this only
/// runs `work`.
#[inline]
pub fn scrub_after<R>(work: impl FnOnce() -> R) -> R {
    scrubbed(depth_for(&work), work)
}

#[inline(always)]
fn depth_for<Work>(_: &Work) -> Depth {
    if is_optimised::<Work>() { Depth::SPRING_SET_UP } else { Depth::UNOPTIMISED_SPRING_SET_UP }
}
