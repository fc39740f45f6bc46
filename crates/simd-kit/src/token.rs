//! Proofs that the CPU has some instructions.

/// A zero-sized value that exists only once its CPU features were detected.
pub trait Token: Copy {
    /// The token, if this CPU has its features.
    fn detect() -> Option<Self>;

    /// Calls `work` in a function that is compiled with the features, and is never inlined.
    fn call<R>(self, work: impl FnOnce() -> R) -> R;
}

/// The token of portable code.
impl Token for () {
    #[inline]
    fn detect() -> Option<Self> {
        Some(())
    }

    #[inline(never)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
