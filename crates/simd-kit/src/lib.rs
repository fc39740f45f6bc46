#![no_std]
#![doc = include_str!("../README.md")]

#[macro_use]
mod macros;

mod absent;
mod absorb;
#[cfg(all(not(miri), target_arch = "aarch64", any(windows, target_os = "freebsd")))]
mod arm_system;
mod baseline;
mod buffer;
mod clmul;
mod cpu;
mod depth;
#[cfg_attr(any(miri, not(target_arch = "aarch64")), path = "absent/dit.rs")]
mod dit;
mod in_place;
mod optimised;
mod partial;
mod passage;
#[cfg_attr(not(feature = "zeroize"), path = "no_scrub.rs")]
mod scrub;
mod secret;
mod soft;
mod target;
mod token;
#[cfg(aead_valgrind)]
#[doc(hidden)]
pub mod valgrind;
mod vector;

// Each target has its own vectors. The other targets' names are there too, and stand for `Absent`.
// Miri cannot run Arm's AES, which Apple's targets always have.
#[cfg_attr(
    not(all(
        not(any(miri, aead_backend = "portable")),
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    )),
    path = "absent/neon.rs"
)]
#[doc(hidden)]
pub mod neon;
#[cfg_attr(
    not(all(not(aead_backend = "portable"), target_arch = "wasm32", target_feature = "simd128")),
    path = "absent/wasm.rs"
)]
#[doc(hidden)]
pub mod wasm;
#[cfg_attr(
    not(all(not(aead_backend = "portable"), target_arch = "x86_64", target_feature = "sse2")),
    path = "absent/x86.rs"
)]
#[doc(hidden)]
pub mod x86;

#[doc(hidden)]
pub use {
    absent::Absent,
    absorb::{Absorb, STRIDE, Steps},
    baseline::{merge, prefetch},
    buffer::{filled, skip, skip_mut, take, xor_front, xor_whole},
    cpu::{Cpu, Detected, OnCpu, enter_portable, scrubbed},
    depth::Depth,
    dit::with_dit,
    in_place::built_in_place,
    optimised::is_optimised,
    passage::Passage,
    scrub::Frames,
    secret::Secret,
    soft::Soft,
    target::{SMALL_CPU, TUNED_LANES},
    token::Token,
    vector::{AesVector, LANE, Vector},
};
