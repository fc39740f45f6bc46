#![no_std]
#![doc = include_str!("../README.md")]

#[macro_use]
mod macros;

mod absorb;
mod baseline;
mod buffer;
mod clmul;
mod cpu;
mod depth;
mod in_place;
mod partial;
mod passage;
#[cfg(feature = "zeroize")]
mod scrub;
mod secret;
mod soft;
mod target;
mod token;
#[cfg(aead_valgrind)]
#[doc(hidden)]
pub mod valgrind;
mod vector;

#[cfg(all(
    not(aead_backend = "portable"),
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
#[doc(hidden)]
pub mod neon;
#[cfg(all(not(aead_backend = "portable"), target_arch = "wasm32", target_feature = "simd128"))]
#[doc(hidden)]
pub mod wasm;
#[cfg(all(not(aead_backend = "portable"), target_arch = "x86_64", target_feature = "sse2"))]
#[doc(hidden)]
pub mod x86;

#[doc(hidden)]
pub use {
    absorb::{Absorb, STRIDE, Steps},
    baseline::{merge, prefetch},
    buffer::{filled, skip, skip_mut, take, xor_front},
    cpu::{Cpu, Frames, scrubbed},
    depth::Depth,
    in_place::built_in_place,
    passage::Passage,
    secret::Secret,
    soft::Soft,
    target::{SMALL_CPU, TUNED_LANES},
    token::Token,
    vector::{Aes, LANE, Vector},
};
