//! Facts about the target, which size buffers and choose between small and fast code.

/// Whether the target is a microcontroller, where the smallest code is better than the fastest.
///
/// That is a target of 32 bits or fewer that runs on bare metal, or on one of the two systems for
/// microcontrollers. WebAssembly can be bare too, but it runs on large CPUs.
pub const SMALL_CPU: bool = cfg!(all(
    any(target_pointer_width = "16", target_pointer_width = "32"),
    any(target_os = "none", target_os = "espidf", target_os = "nuttx"),
    not(target_family = "wasm"),
));

/// The lanes of the widest vector that this target has, or 0 if it has none. It sizes the tables of
/// SPRING and GHASH. At 0, an entry without `zeroize` also needs no frame of its own.
/// WebAssembly counts as 0, because only MEM uses its vector, and every function there has it.
pub const TUNED_LANES: usize = if cfg!(aead_backend = "portable") {
    0
} else if cfg!(all(target_arch = "x86_64", target_feature = "sse2")) {
    4
} else if cfg!(all(
    not(miri),
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
)) {
    1
} else {
    0
};

/// Whether calls follow the convention of Windows, under which a function saves vector registers and
/// reserves room for its callees.
pub(crate) const WINDOWS_ABI: bool = cfg!(any(windows, target_os = "cygwin", target_os = "uefi"));

/// Whether a write past the end of the stack faults. Without a system it destroys what lies there, so
/// the scrub then keeps to the frames that it has measured.
#[cfg(feature = "zeroize")]
pub(crate) const HAS_GUARD_PAGE: bool = cfg!(not(any(target_os = "none", target_os = "uefi")));
