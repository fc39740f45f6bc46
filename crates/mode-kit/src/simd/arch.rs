//! The engines of a target that has no tuned code.

/// The lanes of this target's widest tuned vector. It sizes buffers that only tuned code uses.
pub const TUNED_LANES: usize = 0;

/// Whether [`WordEngine`] is clearly ahead of scalar code.
pub const WORD_VECTORS_PAY: bool = false;

engine!(WordEngine runs Kernel {});
engine!(ClmulEngine runs Kernel {} Portable);
engine!(MixedEngine runs Kernel {} Portable);
engine!(AesEngine runs AesKernel {});
