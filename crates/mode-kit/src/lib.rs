#![no_std]
#![doc = include_str!("../README.md")]

mod backend;
mod limits;

#[doc(hidden)]
pub mod buffer;
#[doc(hidden)]
pub mod passage;
#[doc(hidden)]
pub mod secret;
#[doc(hidden)]
pub mod simd;
#[doc(hidden)]
pub mod sponge;
#[doc(hidden)]
pub mod tag;
#[cfg(aead_valgrind)]
#[doc(hidden)]
pub mod valgrind;

pub use backend::{Backend, WithBackend};
pub use limits::LengthLimits;

/// Whether to choose the smallest code over the fastest.
#[doc(hidden)]
pub const SMALL_CPU: bool = !cfg!(target_pointer_width = "64");
