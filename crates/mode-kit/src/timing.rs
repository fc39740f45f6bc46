//! The CPU's own promise of constant time.

/// Runs `work` with Arm's bit for data-independent timing (DIT) set, on a CPU that has it.
///
/// Some Arm cores, Apple's among them, promise that an instruction's time does not depend on its
/// data only while that bit is set. The bit gets its earlier value back when `work` returns or panics,
/// so calls can be nested. On other CPUs, and where the system does not tell of the bit, this only
/// runs `work`.
///
/// ```text
/// let sealed = with_data_independent_timing(|| cipher.encrypt(&nonce, message))?;
/// ```
///
/// The bit belongs to a thread, so it does not reach a `rayon` pool, nor a future that `work` returns.
/// Setting it takes a barrier, so put many short messages into one call.
#[inline]
pub fn with_data_independent_timing<R>(work: impl FnOnce() -> R) -> R {
    simd_kit::with_dit(work)
}
