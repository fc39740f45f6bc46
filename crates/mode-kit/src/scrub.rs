//! The scrub, for the copies that a caller makes.

use simd_kit::{Depth, scrubbed};

/// Runs `work`, and then overwrites the stack that it used, as deep as setting up any of our
/// ciphers but LAE needs.
///
/// A cipher scrubs after itself, but moving one leaves its old bytes on the caller's stack. So put
/// a long-lived cipher in its place inside this function, and return only a pointer to it:
///
/// ```text
/// let cipher = scrub_after(|| Arc::new(Aes256GcmSiv::new(&key)));
/// ```
///
/// What `work` returns, and what it borrows, are not wiped. Without the feature `zeroize` this only
/// runs `work`. `docs/security.md` in the repository says on which CPUs the scrub is complete.
///
/// It needs up to 48 KiB of free stack beside what `work` takes. The keys of `lae` and `spring-prf`
/// are too large for that, so those crates have a `scrub_after` of their own.
#[inline]
pub fn scrub_after<R>(work: impl FnOnce() -> R) -> R {
    scrubbed(Depth::SMALL_SET_UP, work)
}

/// Scrubs so deep when it is dropped, which is after a function has written its result.
///
/// It is for a function that takes a cipher by value, and passes it on to one that is never inlined.
/// A closure for `scrubbed` that owned the cipher would itself be a copy, above the stack that is scrubbed.
pub struct ScrubOnDrop(pub Depth);

impl Drop for ScrubOnDrop {
    #[inline(always)]
    fn drop(&mut self) {
        scrubbed(self.0, || ());
    }
}
