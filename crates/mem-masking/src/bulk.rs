//! MEM over BLAKE2b and the (1024, 64) LFSR, for `opp-mro`.
//!
//! A mode enters an [`Engine`], and gets a [`Bulk`]: either `Scalar` or `Vectors`. The first does
//! a block at a time, and is the one to read first. The second has three ways to run the rounds:
//!
//! | blocks at once | layout | used for |
//! |---|---|---|
//! | one | eight 128-bit vectors | a block that the next step waits for, and the sponge |
//! | a *group*, up to a tile | a block in each 128-bit lane, three as rows, or else sliced | tails, tags and what fills no tile |
//! | a *tile*, or two | *sliced*: a vector for each word | long inputs |
//!
//! E(δ; X) stands for P(X ⊕ δ) ⊕ δ throughout.

mod backends;
mod block;
mod groups;
mod interface;
mod masks;
mod remainder;
mod scalar;
mod sliced;
mod sponge;
mod sum;
mod tiles;
mod vectors;
mod whole;

pub use backends::{Engine, MemBackend, engine_for_len, engine_for_sponge};
pub use interface::{BLOCK_LEN, Block, Bulk, Map, SMALL_CODE, Words, read_words};
pub use masks::skip_masks;
pub use sum::Sum;
