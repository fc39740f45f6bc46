#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod blake2b;
pub mod lfsr;
mod masking;
mod mem;
mod polynomial;
mod word;

#[doc(hidden)]
pub mod bulk;

pub use blake2b::Blake2b;
pub use masking::{Masking, TweakSpace, Xor};
pub use mem::{InvalidTweak, Mem, Permutation, Tweak};
