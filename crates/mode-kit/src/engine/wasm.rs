//! The engines of WebAssembly with simd128, which has neither AES nor carry-less multiplication.

use simd_kit::wasm::V128;

/// Whether [`WordEngine`] is clearly ahead of scalar code.
pub const WORD_VECTORS_PAY: bool = true;

engine!(AesEngine {});
engine!(WordEngine { Simd128: Simd128, V128<()>; });
engine!(ClmulEngine {} and portable);
engine!(MixedEngine {} and portable);

/// `dispatch!(AesEngine: engine, |cpu| body)` compiles `body` once for each back end, with `cpu` as
/// its `simd_kit::Cpu`, and evaluates the copy that `engine` names.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    (AesEngine: $($rest:tt)+) => { $crate::match_engine!([] AesEngine: $($rest)+) };
    (WordEngine: $($rest:tt)+) => { $crate::match_engine!([Simd128] WordEngine: $($rest)+) };
    (ClmulEngine: $($rest:tt)+) => { $crate::match_engine!([Portable] ClmulEngine: $($rest)+) };
    (MixedEngine: $($rest:tt)+) => { $crate::match_engine!([Portable] MixedEngine: $($rest)+) };
}
