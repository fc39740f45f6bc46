//! The names of aarch64, in a build without its vectors.

pub use crate::absent::{Absent as Quad, Never as Neon, Never as NeonAes, Never as Sha3};
