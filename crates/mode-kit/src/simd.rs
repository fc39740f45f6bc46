//! The low layer: vector types that are safe to use, and the choice between them.
//!
//! A zero-sized token exists only once its CPU features were detected, and a vector can only be
//! made from a token. So a kernel is safe code, written once over [`Vector`]. An engine holds a
//! token and runs a kernel inside a function that has the token's features.
//!
//! Everything that a kernel calls must be `#[inline(always)]`. Code that stays outside that
//! function is still correct, but calls each instruction as a function.

#[macro_use]
mod macros;

mod baseline;
mod clmul;
mod engine;
mod partial;
mod soft;
mod vector;

#[cfg_attr(
    all(not(aead_backend = "portable"), target_arch = "x86_64", target_feature = "sse2"),
    path = "simd/x86/mod.rs"
)]
#[cfg_attr(
    all(
        not(aead_backend = "portable"),
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ),
    path = "simd/neon.rs"
)]
mod arch;

pub use arch::{AesEngine, ClmulEngine, MixedEngine, TUNED_LANES, WORD_VECTORS_PAY, WordEngine};
pub use baseline::{merge, prefetch};
pub use engine::{AesKernel, Kernel};
pub use soft::Soft;
pub use vector::{Aes, Vector};

/// Bytes in one lane of a vector.
pub const LANE: usize = 16;

/// Vectors that an interleaved loop handles at once: enough to cover the latency of AES.
pub const STRIDE: usize = 8;

/// A hash that can run between the rounds of a cipher whose vectors are `V`.
pub trait Absorb<V: Vector> {
    /// Hashes `bytes`, with zeros added up to a multiple of 16.
    fn absorb(&mut self, bytes: &[u8]);

    /// How many bytes, a multiple of 16, must be absorbed before [`Self::step`] may be used.
    #[inline(always)]
    fn lead(&self) -> usize {
        0
    }

    /// Does one share of hashing `stride`, which holds [`STRIDE`] vectors. It is called with each
    /// `step` below [`STRIDE`] in turn.
    #[inline(always)]
    fn step(&mut self, step: usize, stride: &[u8]) {
        if step == 0 {
            self.absorb(stride);
        }
    }
}

/// Hashes nothing.
impl<V: Vector> Absorb<V> for () {
    #[inline(always)]
    fn absorb(&mut self, _bytes: &[u8]) {}
}

/// Repeats a block for each listed value, where a loop is too long for the compiler to unroll.
#[doc(hidden)]
#[macro_export]
macro_rules! unroll {
    ($index:ident in [$($value:expr),+] $body:block) => {
        $({ let $index: usize = $value; $body })+
    };
}
