#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod backend;
mod driver;
mod engine;
mod entry;
mod limits;
mod precompiled;
mod scrub;
mod timing;
mod traits;

#[doc(hidden)]
pub mod buffer;
#[doc(hidden)]
pub mod sponge;
#[doc(hidden)]
pub mod tag;

pub use backend::{Backend, WithBackend};
pub use driver::{AesDriver, DriverError};
pub use limits::LengthLimits;
pub use scrub::scrub_after;
pub use timing::with_data_independent_timing;

#[cfg(aead_valgrind)]
#[doc(hidden)]
pub use simd_kit::valgrind;
#[doc(hidden)]
pub use simd_kit::{Depth, Detected, Frames, SMALL_CPU, Secret, enter_portable, scrubbed};
#[cfg(feature = "zeroize")]
#[doc(hidden)]
pub use zeroize;
#[doc(hidden)]
pub use {
    driver::{LentDriver, with_driver},
    engine::{Backends, Engine},
    entry::Short,
    limits::check_slices,
    precompiled::precompiled,
    scrub::{ScrubOnDrop, call_far_below},
};
