//! The names of WebAssembly, in a build without its vectors.

pub use crate::absent::Absent as V128;
