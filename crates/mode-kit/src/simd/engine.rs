//! The computations that engines run.

use super::{Aes, Vector};

/// A computation written once for every vector type.
pub trait Kernel {
    /// Its result.
    type Output;
    /// Whether it may spill wide vectors. Aligning the stack for those slows a short kernel down.
    const MAY_SPILL: bool = true;
    /// Computes it. Mark this `#[inline(always)]`.
    fn run<V: Vector>(self, token: V::Token) -> Self::Output;
}

/// A [`Kernel`] that needs AES instructions.
pub trait AesKernel {
    /// Its result.
    type Output;
    /// As [`Kernel::MAY_SPILL`].
    const MAY_SPILL: bool = true;
    /// Computes it. Mark this `#[inline(always)]`.
    fn run<V: Aes<Lane: Aes>>(self, token: V::Token) -> Self::Output;
}
