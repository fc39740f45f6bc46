//! The names of x86-64, in a build without its vectors.

pub use crate::absent::{Absent as Xmm, Absent as Ymm, Absent as Zmm};
pub use crate::absent::{Never as Avx512, Never as Vaes};
pub use crate::absent::{Never as Avx2, Never as Avx2Aes, Never as Avx2Clmul};
