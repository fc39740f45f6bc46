//! The scrub on x86-64.
#![allow(unsafe_code)]

use core::arch::{asm, naked_asm};

cpufeatures::new!(has_avx, "avx");
cpufeatures::new!(has_avx512, "avx512f", "avx512vl");

/// The lowest address of the frame that this is inlined into.
#[inline(always)]
pub(super) fn stack_pointer() -> usize {
    let pointer: usize;
    // Taking the address of a local makes the compiler set the frame up before this point.
    let local = core::mem::MaybeUninit::<u8>::uninit();
    // SAFETY: it only copies a register.
    unsafe {
        asm!("mov {0}, rsp", inout(reg) local.as_ptr().addr() => pointer, options(nomem, preserves_flags));
    }
    pointer
}

/// Zeroes the stack from the caller's frame down to `depth` bytes under `frame_end`.
///
/// Portable code gets the widest form too, because the `aes` crate and `memcpy` use every register
/// that the CPU has.
#[inline(always)]
pub(super) fn scrub(frame_end: usize, depth: usize) {
    let floor = frame_end.saturating_sub(depth);
    if has_avx::get() {
        // SAFETY: the CPU has AVX, and AVX-512 F and VL if the flag is set.
        unsafe { scrub_avx(floor, has_avx512::get()) }
    } else {
        scrub_sse2(floor);
    }
}

/// The body of the naked function `$name`: `$clear` runs between the start and the end that both
/// forms share, and may move the stack pointer.
///
/// The start is a landing pad for indirect calls, and an ordinary frame that holds only rbp. Its
/// unwind data lets a profiler or a debugger find the caller while the stack pointer moves. The end
/// clears the integer registers that a callee may change.
macro_rules! scrub_routine {
    ($name:ident: $($clear:literal,)+) => {
        naked_asm!(
            ".if {is_coff}", ".seh_proc {name}", ".else", ".cfi_startproc", ".endif",
            "endbr64",
            "push rbp",
            ".if {is_coff}", ".seh_pushreg rbp",
            ".else", ".cfi_def_cfa_offset 16", ".cfi_offset rbp, -16", ".endif",
            "mov rbp, rsp",
            ".if {is_coff}", ".seh_setframe rbp, 0", ".seh_endprologue",
            ".else", ".cfi_def_cfa_register rbp", ".endif",
            $($clear,)+
            ".irp register, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d",
            "xor \\register, \\register",
            ".endr",
            "mov rsp, rbp",
            "pop rbp",
            ".if !{is_coff}", ".cfi_def_cfa rsp, 8", ".cfi_restore rbp", ".endif",
            "ret",
            ".if {is_coff}", ".seh_endproc", ".else", ".cfi_endproc", ".endif",
            name = sym $name,
            is_coff = const crate::target::WINDOWS_ABI as u8,
        )
    };
}

/// # Safety
/// The CPU must have AVX, and with `has_avx512` also AVX-512 F and VL.
// SAFETY: the function is naked so that it writes every byte under its return address. It takes
// the stack as any callee does, by lowering rsp before each store, so it cannot pass a guard page.
// It restores rsp and rbp, and changes only registers that the System V convention lets it change.
#[unsafe(naked)]
unsafe extern "sysv64" fn scrub_avx(floor: usize, has_avx512: bool) {
    scrub_routine!(scrub_avx:
        // These take fewer cycles than `vzeroall`, and zero the upper halves just the same.
        "vzeroupper",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
        "vpxor xmm\\n, xmm\\n, xmm\\n",
        ".endr",
        "test sil, sil",
        "jz 2f",
        ".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31",
        "vpxord xmm\\n, xmm\\n, xmm\\n",
        ".endr",
        // SPRING's output bits pass through the mask registers. This zeroes all 64 bits of each.
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        "kxorw k\\n, k\\n, k\\n",
        ".endr",
        "2:",
        // One unaligned store lets all the others be aligned.
        "sub rsp, 32",
        "vmovups [rsp], ymm0",
        "add rsp, 31",
        "and rsp, -32",
        "3:",
        "sub rsp, 128",
        ".irp offset, 96, 64, 32, 0",
        "vmovaps [rsp + \\offset], ymm0",
        ".endr",
        "cmp rsp, rdi",
        "ja 3b",
    )
}

// SAFETY: as for `scrub_avx`, and every x86-64 CPU has SSE2.
#[unsafe(naked)]
extern "sysv64" fn scrub_sse2(floor: usize) {
    scrub_routine!(scrub_sse2:
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
        "xorps xmm\\n, xmm\\n",
        ".endr",
        "2:",
        "sub rsp, 64",
        ".irp offset, 48, 32, 16, 0",
        "movups [rsp + \\offset], xmm0",
        ".endr",
        "cmp rsp, rdi",
        "ja 2b",
    )
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
#[path = "x86_tests.rs"]
mod tests;
