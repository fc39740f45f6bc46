#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod counter;
mod ghash_key;
mod job;
mod key;
mod portable;
mod tuned;

pub use ghash_key::{Ghash, GhashHasher};
pub use mode_kit::Backend;

#[doc(hidden)]
pub use {
    counter::{BigEndian32, Counter, LittleEndian32, Xor64},
    job::{Block, Cipher, Job, Polyval, Rekey, WithKeys},
    key::{Aes, Engine, Variant},
};
