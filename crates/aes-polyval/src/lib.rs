#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod aes_key;
mod backends;
mod counter;
mod driven;
mod gcm_keys;
mod ghash_key;
mod operations;
mod portable;
mod tuned;
mod variant;

#[doc(hidden)]
pub use {
    aes_key::AesKey,
    backends::{Engine, is_short, is_short_for_ghash},
    counter::{BigEndian32, Counter, LittleEndian32, Xor64},
    driven::DrivenAes,
    gcm_keys::{GcmKeys, PortableGcmKeys},
    ghash_key::{Ghash, GhashHasher},
    operations::{AesPolyval, Bits, Block, Cipher, Hash, HashFor, MasterKey},
    simd_kit::Absorb,
    tuned::{RoundKeys, TunedBackend, side_by_side},
    variant::Variant,
};
