//! CPU features on the Arm systems that `cpufeatures` does not know. The standard library has such a
//! call, but linking it would break programs that go without.
#![allow(unsafe_code)]

/// Whether the CPU has `feature`, by Rust's name. Windows does not tell of DIT or SB.
#[cfg(windows)]
#[inline]
pub(crate) fn has(feature: &str) -> bool {
    const PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE: u32 = 30;
    const PF_ARM_SHA3_INSTRUCTIONS_AVAILABLE: u32 = 64;
    const PF_ARM_SHA512_INSTRUCTIONS_AVAILABLE: u32 = 65;
    // SAFETY: this is the documented signature, and the call gives 0 for a number that it does not know.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn IsProcessorFeaturePresent(feature: u32) -> i32;
    }
    let is_present = |number: u32| IsProcessorFeaturePresent(number) != 0;
    match feature {
        "aes" => is_present(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE),
        "sha3" => {
            is_present(PF_ARM_SHA3_INSTRUCTIONS_AVAILABLE)
                && is_present(PF_ARM_SHA512_INSTRUCTIONS_AVAILABLE)
        }
        _ => false,
    }
}

/// Whether the CPU has `feature`, by Rust's name.
#[cfg(target_os = "freebsd")]
#[inline]
pub(crate) fn has(feature: &str) -> bool {
    const AT_HWCAP: i32 = 25;
    // SAFETY: this is the signature in elf_aux_info(3).
    unsafe extern "C" {
        fn elf_aux_info(entry: i32, value: *mut u64, len: i32) -> i32;
    }
    let needed: u64 = match feature {
        "aes" => 1 << 3 | 1 << 4,                      // AES and PMULL
        "sha3" => 1 << 5 | 1 << 6 | 1 << 17 | 1 << 21, // SHA1, SHA2, SHA3 and SHA512
        "dit" => 1 << 24,
        "sb" => 1 << 29,
        _ => return false,
    };
    let mut found: u64 = 0;
    // SAFETY: it writes at most the eight bytes of `found`.
    unsafe { elf_aux_info(AT_HWCAP, &mut found, 8) == 0 && found & needed == needed }
}
