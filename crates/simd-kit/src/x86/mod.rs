//! The tokens and vectors of x86-64.
#![allow(unsafe_code)]

mod shared;
mod tokens;
mod xmm;
mod ymm;
#[cfg_attr(aead_backend = "doubled", path = "doubled.rs")]
mod zmm;

pub use tokens::{Avx2, Avx2Aes, Avx2Clmul, Avx512, Vaes};
pub use xmm::Xmm;
pub use ymm::Ymm;
pub use zmm::Zmm;
