//! Marks memory for Valgrind's memcheck on x86-64, which then reports any branch or address that
//! depends on a secret. Only the constant-time check builds this, with `--cfg aead_valgrind`.
#![allow(unsafe_code)]

const MAKE_UNDEFINED: u64 = 0x4d43_0001;
const MAKE_DEFINED: u64 = 0x4d43_0002;

fn request(code: u64, bytes: &mut [u8]) {
    let arguments: [u64; 6] = [code, bytes.as_mut_ptr() as u64, bytes.len() as u64, 0, 0, 0];
    // SAFETY: the rotations add up to two whole turns, so on a real CPU this does nothing.
    // Valgrind takes it as a request, and changes only its own records and rdx.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), out("rdx") _, options(nostack),
        );
    }
}

/// Marks `bytes` as secret.
pub fn classify(bytes: &mut [u8]) {
    request(MAKE_UNDEFINED, bytes);
}

/// Marks the verdict on a tag as public.
pub fn declassify(verdict: u8) -> u8 {
    let mut memory = [verdict];
    request(MAKE_DEFINED, &mut memory);
    memory[0]
}
