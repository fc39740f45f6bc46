#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

// `docs/spring.md` explains the method of the kernels, and says which file does which step.
mod backends;
mod batch;
#[doc(hidden)]
pub mod blocks;
mod counter;
mod element;
mod entry;
mod key;
mod keystream;
#[doc(hidden)]
pub mod material;
mod parity;
mod prf;
mod round;
mod scrub;
mod select;
mod stream;
mod transform;

pub use cipher;
pub use mode_kit::{Backend, WithBackend, with_data_independent_timing};
pub use prf::Spring;
pub use scrub::scrub_after;
pub use stream::SpringCtr;

#[doc(hidden)]
pub use {
    backends::Engine,
    entry::{BATCH_LEN, Spr},
    key::SpringKeys,
    keystream::Keystream,
    simd_kit::built_in_place,
};
