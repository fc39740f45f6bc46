//! The scrub, for the copies that a caller makes.

use core::hint::black_box;
use core::mem::MaybeUninit;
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

/// Calls `function` well under the caller's frame. The scrub of a [`ScrubOnDrop`] may start under a
/// frame of its own, in which Windows leaves bytes unwritten, so no key may have lain in that place.
#[inline(never)]
pub fn call_far_below<A, R>(function: impl FnOnce(A) -> R, argument: A) -> R {
    #[inline(never)]
    fn in_own_frame<A, R>(function: impl FnOnce(A) -> R, argument: A) -> R {
        function(argument)
    }

    let gap: MaybeUninit<[u8; 512]> = MaybeUninit::uninit();
    black_box(&gap);
    in_own_frame(function, argument)
}

/// Scrubs so deep when it is dropped, which is after a function has written its result.
///
/// It is for a function that takes a cipher by value, and passes it straight to [`call_far_below`]. A
/// closure for `scrubbed` that owned the cipher would itself be a copy, above the stack that is scrubbed.
/// So would the one that the compiler makes if any call comes first, so give the depth as a `const` block.
pub struct ScrubOnDrop(pub Depth);

impl Drop for ScrubOnDrop {
    #[inline(always)]
    fn drop(&mut self) {
        scrubbed(self.0, || ());
    }
}
