//! The engines of a target that has no tuned code.

/// Whether [`WordEngine`] is clearly ahead of scalar code.
pub const WORD_VECTORS_PAY: bool = false;

engine!(AesEngine {});
engine!(WordEngine {});
engine!(ClmulEngine {} and portable);
engine!(MixedEngine {} and portable);

/// `dispatch!(AesEngine: engine, |cpu| body)` compiles `body` once for each back end, with `cpu` as
/// its `simd_kit::Cpu`, and evaluates the copy that `engine` names.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    (AesEngine: $($rest:tt)+) => { $crate::match_engine!([] AesEngine: $($rest)+) };
    (WordEngine: $($rest:tt)+) => { $crate::match_engine!([] WordEngine: $($rest)+) };
    (ClmulEngine: $($rest:tt)+) => { $crate::match_engine!([Portable] ClmulEngine: $($rest)+) };
    (MixedEngine: $($rest:tt)+) => { $crate::match_engine!([Portable] MixedEngine: $($rest)+) };
}
