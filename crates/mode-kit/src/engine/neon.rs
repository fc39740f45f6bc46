//! The engines of little-endian aarch64.

use simd_kit::neon::{Neon, NeonAes, Quad};

/// Whether [`WordEngine`] is clearly ahead of scalar code. Here it holds only two words, and
/// needs up to two instructions for a rotation that scalar code gets in one or none.
pub const WORD_VECTORS_PAY: bool = false;

engine!(AesEngine { NeonAes: Neon, Quad<NeonAes>; });
engine!(WordEngine { Neon: Neon, Quad<Neon>; });
engine!(ClmulEngine { NeonAes: Neon, Quad<NeonAes>; } and portable);
engine!(MixedEngine { NeonAes: Neon, Quad<NeonAes>; Neon: Neon, Quad<Neon>; } and portable);

/// `dispatch!(AesEngine: engine, |cpu| body)` compiles `body` once for each back end, with `cpu` as
/// its `simd_kit::Cpu`, and evaluates the copy that `engine` names.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    (AesEngine: $($rest:tt)+) => { $crate::match_engine!([NeonAes] AesEngine: $($rest)+) };
    (WordEngine: $($rest:tt)+) => { $crate::match_engine!([Neon] WordEngine: $($rest)+) };
    (ClmulEngine: $($rest:tt)+) => { $crate::match_engine!([NeonAes, Portable] ClmulEngine: $($rest)+) };
    (MixedEngine: $($rest:tt)+) => { $crate::match_engine!([NeonAes, Neon, Portable] MixedEngine: $($rest)+) };
}
