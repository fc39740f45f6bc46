//! Only aarch64 has a bit for data-independent timing.

/// Runs `work`.
#[inline(always)]
pub fn with_dit<R>(work: impl FnOnce() -> R) -> R {
    work()
}
