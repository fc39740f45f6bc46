//! Pairs each back end with the vector type that a kind of kernel runs on there.
//!
//! An engine is chosen once for a key, and is one byte. [`dispatch`] is the one `match` between an
//! algorithm and its kernels.
//!
//! | engine | needs, beside AVX2, NEON or simd128 | has a portable form |
//! |---|---|---|
//! | [`AesEngine`] | AES and carry-less multiplication | no: the `aes` crate serves |
//! | [`WordEngine`] | nothing | no: scalar code serves |
//! | [`ClmulEngine`] | carry-less multiplication | yes |
//! | [`MixedEngine`] | the same, which NEON can do without | yes |

#[macro_use]
mod define;

#[cfg_attr(
    all(not(aead_backend = "portable"), target_arch = "x86_64", target_feature = "sse2"),
    path = "engine/x86.rs"
)]
#[cfg_attr(
    all(
        not(aead_backend = "portable"),
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ),
    path = "engine/neon.rs"
)]
#[cfg_attr(
    all(not(aead_backend = "portable"), target_arch = "wasm32", target_feature = "simd128"),
    path = "engine/wasm.rs"
)]
mod target;

pub use crate::dispatch;
pub use target::{AesEngine, ClmulEngine, MixedEngine, WORD_VECTORS_PAY, WordEngine};
