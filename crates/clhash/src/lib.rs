#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod backends;
mod entry;
mod field;
mod hasher;
mod key;
mod running;

pub use hasher::{ClHash, ClHasher, Error};
pub use mode_kit::Backend;

// `riv-aead` runs the hash on its own back end, between the rounds of AES.
#[doc(hidden)]
pub use {key::Key, running::RunningBeside};

/// CLHASH\[128, 1\]: 64-bit outputs, and blocks of 1024 bytes.
pub type ClHash64 = ClHash<128, 1>;
/// CLHASH\[128, 2\]: 128-bit outputs, and blocks of 1024 bytes.
pub type ClHash128 = ClHash<128, 2>;
/// CLHASH\[32, 2\]: 128-bit outputs, and blocks of 256 bytes, which need a smaller key.
pub type ClHash128Small = ClHash<32, 2>;
