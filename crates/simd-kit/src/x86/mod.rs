//! The tokens and vectors of x86-64.
#![allow(unsafe_code)]

mod shared;
mod tokens;
mod xmm;
mod ymm;
// The tests of the four-lane kernels put a stand-in here, where the CPU lacks AVX-512.
#[cfg_attr(aead_backend = "doubled", path = "../../tests/support/doubled.rs")]
mod zmm;

pub use tokens::{Avx2, Avx2Aes, Avx2Clmul, Avx512, Vaes};
pub use xmm::Xmm;
pub use ymm::Ymm;
pub use zmm::Zmm;
