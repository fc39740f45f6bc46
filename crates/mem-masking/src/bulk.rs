//! MEM over BLAKE2b and the (1024, 64) LFSR, for `opp-mro`.
//!
//! A mode calls [`enter`], and gets a [`Bulk`]: either [`Scalar`] or [`Vectors`]. The first does
//! a block at a time, and is the one to read first. The second has three ways to run the rounds:
//!
//! | blocks at once | layout | used for |
//! |---|---|---|
//! | one | eight 128-bit vectors | a block that the next step waits for, and the sponge |
//! | a *group*, up to four | a block in each 128-bit lane, or a row in each vector | tails, tags and what fills no batch |
//! | a *batch*, or two | *sliced*: a vector for each word | long inputs |
//!
//! E(δ; X) stands for P(X ⊕ δ) ⊕ δ throughout.

mod batches;
mod block;
mod engine;
mod groups;
mod interface;
mod masks;
mod scalar;
mod sliced;
mod sponge;
mod sum;
mod vectors;
mod whole;

pub use crate::enter;
pub use engine::Engine;
pub use interface::{BLOCK_LEN, Block, Bulk, Map, SMALL_CODE, Words, read_words};
pub use masks::skip_masks;
pub use scalar::Scalar;
pub use sum::Sum;
pub use vectors::Vectors;

// `enter` names these from the mode's crate.
pub use {mode_kit::dispatch, simd_kit::Cpu};
