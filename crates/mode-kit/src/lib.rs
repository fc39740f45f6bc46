#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod backend;
mod limits;
mod scrub;
mod traits;

#[doc(hidden)]
pub mod buffer;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod sponge;
#[doc(hidden)]
pub mod tag;

pub use backend::{Backend, WithBackend};
pub use limits::LengthLimits;
pub use scrub::scrub_after;

#[doc(hidden)]
pub use limits::check_slices;
#[cfg(aead_valgrind)]
#[doc(hidden)]
pub use simd_kit::valgrind;
#[doc(hidden)]
pub use simd_kit::{Depth, SMALL_CPU, Secret, scrubbed};
#[cfg(feature = "zeroize")]
#[doc(hidden)]
pub use zeroize;
