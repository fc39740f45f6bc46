//! Facts about the target, which size buffers and choose between small and fast code.

/// Whether the target is a microcontroller, where the smallest code is better than the fastest.
///
/// That is any target of 32 bits or fewer without an operating system, WebAssembly excepted.
pub const SMALL_CPU: bool = cfg!(all(
    not(target_pointer_width = "64"),
    not(target_family = "wasm"),
    any(not(any(unix, windows)), target_os = "espidf", target_os = "nuttx"),
));

/// The lanes of the widest tuned vector of this target, or 0 if it has only portable code.
pub const TUNED_LANES: usize = if cfg!(aead_backend = "portable") {
    0
} else if cfg!(all(target_arch = "x86_64", target_feature = "sse2")) {
    4
} else if cfg!(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")) {
    1
} else {
    0
};
