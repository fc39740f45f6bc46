#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod counter;
mod ghash_key;
mod job;
mod key;
mod portable;
mod tuned;

#[doc(hidden)]
pub use {
    counter::{BigEndian32, Counter, LittleEndian32, Xor64},
    ghash_key::{Ghash, GhashHasher},
    job::{Block, Cipher, Job, Polyval, Rekey, WithKeys},
    key::{Aes, Engine, Variant},
};
