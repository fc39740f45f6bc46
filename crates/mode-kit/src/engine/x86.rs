//! The engines of x86-64.

use simd_kit::x86::{Avx2, Avx2Aes, Avx2Clmul, Avx512, Vaes, Xmm, Ymm, Zmm};

/// Whether [`WordEngine`] is clearly ahead of scalar code.
pub const WORD_VECTORS_PAY: bool = true;

engine!(AesEngine {
    Avx512: Avx512, Zmm<Avx512>;
    Vaes: Vaes, Ymm<Vaes>;
    Avx2: Avx2, Xmm<Avx2Aes>;
});
engine!(WordEngine {
    Avx512: Avx512, Zmm<Avx512>;
    Avx2: Avx2, Ymm<Avx2>;
});
engine!(ClmulEngine {
    Avx512: Avx512, Zmm<Avx512>;
    Vaes: Vaes, Ymm<Vaes>;
    Avx2: Avx2, Xmm<Avx2Clmul>;
} and portable);
engine!(MixedEngine {
    Avx512: Avx512, Zmm<Avx512>;
    Vaes: Vaes, Ymm<Vaes>;
    Avx2: Avx2, Ymm<Avx2Clmul>;
} and portable);

/// `dispatch!(AesEngine: engine, |cpu| body)` compiles `body` once for each back end, with `cpu` as
/// its `simd_kit::Cpu`, and evaluates the copy that `engine` names.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    (AesEngine: $($rest:tt)+) => { $crate::match_engine!([Avx512, Vaes, Avx2] AesEngine: $($rest)+) };
    (WordEngine: $($rest:tt)+) => { $crate::match_engine!([Avx512, Avx2] WordEngine: $($rest)+) };
    (ClmulEngine: $($rest:tt)+) => { $crate::match_engine!([Avx512, Vaes, Avx2, Portable] ClmulEngine: $($rest)+) };
    (MixedEngine: $($rest:tt)+) => { $crate::match_engine!([Avx512, Vaes, Avx2, Portable] MixedEngine: $($rest)+) };
}
