#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]
#![cfg_attr(
    any(
        aead_backend = "portable",
        not(any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
        ))
    ),
    allow(unused, reason = "this target has no tuned back end")
)]

mod aes_key;
mod counter;
mod entry;
mod ghash_key;
mod operations;
mod portable;
mod tuned;
mod variant;

#[doc(hidden)]
pub use {
    aes_key::Aes,
    counter::{BigEndian32, Counter, LittleEndian32, Xor64},
    entry::{Engine, OnBackend, PORTABLE_CALLEES, is_short},
    ghash_key::{Ghash, GhashAndAes, GhashHasher},
    operations::{AesPolyval, Bits, Block, Cipher, Hash, MasterKey},
    portable::PortableAes,
    simd_kit::Absorb,
    tuned::{RoundKeys, TunedBackend, side_by_side},
    variant::Variant,
};
