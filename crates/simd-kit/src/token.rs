//! Proofs that the CPU has some instructions.

/// A zero-sized value that exists only once its CPU features were detected.
///
/// Unsafe code trusts both methods, so no other crate can implement it:
///
/// ```compile_fail,E0277
/// #[derive(Clone, Copy)]
/// struct Forged;
///
/// impl simd_kit::Token for Forged {
///     fn detect() -> Option<Self> {
///         Some(Self)
///     }
///
///     fn call<R>(self, work: impl FnOnce() -> R) -> R {
///         work()
///     }
/// }
/// ```
pub trait Token: Copy + Sealed {
    /// The token, if this CPU has its features.
    fn detect() -> Option<Self>;

    /// Calls `work` in a function that is compiled with the features, and is never inlined.
    fn call<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Other crates cannot name this.
pub trait Sealed {}

impl Sealed for () {}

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
