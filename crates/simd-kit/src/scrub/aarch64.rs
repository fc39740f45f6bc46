//! The scrub on aarch64.
#![allow(unsafe_code)]

use core::arch::{asm, naked_asm};

/// The lowest address of the frame that this is inlined into.
#[inline(always)]
pub(super) fn stack_pointer() -> usize {
    let pointer: usize;
    // Taking the address of a local makes the compiler set the frame up before this point.
    let local = core::mem::MaybeUninit::<u8>::uninit();
    // SAFETY: it only copies a register.
    unsafe {
        asm!("mov {0}, sp", inout(reg) local.as_ptr().addr() => pointer, options(nomem, preserves_flags));
    }
    pointer
}

/// Zeroes the stack from the caller's frame down to `depth` bytes under `frame_end`.
#[inline(always)]
pub(super) fn scrub(frame_end: usize, depth: usize) {
    scrub_down_to(frame_end.saturating_sub(depth));
}

/// v8 to v15 need no clearing: a callee that used one has reloaded the caller's half of it, and that
/// load zeroes the other half. x18 is left alone, because a platform or a shadow call stack may own
/// it, and nothing here can tell.
///
/// The unwind data lets a profiler or a debugger find the caller while the stack pointer moves.
/// Windows can describe that only by a frame pointer. Elsewhere x1 serves, so that the return
/// address stays out of memory.
// SAFETY: the function is naked so that it writes every byte under its caller's frame. It takes the
// stack as any callee does, by lowering sp with each store, so it cannot pass a guard page, and
// without one `floor` is the end of frames that were in use. It restores sp, x29 and x30, and changes
// only registers that the calling convention lets it change.
#[unsafe(naked)]
#[rustfmt::skip]
extern "C" fn scrub_down_to(floor: usize) {
    naked_asm!(
        ".if {is_windows}", ".seh_proc {name}", ".else", ".cfi_startproc", ".endif",
        // This is `bti c`, for a linker that reaches the function by an indirect branch.
        "hint #34",
        ".if {is_windows}",
        ".seh_nop",
        "stp x29, x30, [sp, #-16]!", ".seh_save_fplr_x 16",
        "mov x29, sp", ".seh_set_fp",
        ".seh_endprologue",
        ".else",
        "mov x1, sp", ".cfi_def_cfa_register x1",
        ".endif",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31",
        // Neoverse cores zero for free only in the second form, of which the assembler for iOS warns.
        ".if {is_apple}", "movi v\\n\\().16b, #0", ".else", "movi v\\n\\().2d, #0", ".endif",
        ".endr",
        "2:",
        "stp q0, q0, [sp, #-32]!",
        "stp q0, q0, [sp, #-32]!",
        "cmp sp, x0",
        "b.hi 2b",
        ".if !{is_windows}", "mov sp, x1", ".cfi_def_cfa_register sp", ".endif",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17",
        "mov x\\n, #0",
        ".endr",
        ".if {is_windows}",
        ".seh_startepilogue",
        "mov sp, x29", ".seh_set_fp",
        "ldp x29, x30, [sp], #16", ".seh_save_fplr_x 16",
        ".seh_endepilogue",
        ".endif",
        "ret",
        ".if {is_windows}", ".seh_endproc", ".else", ".cfi_endproc", ".endif",
        name = sym scrub_down_to,
        is_apple = const cfg!(target_vendor = "apple") as u8,
        is_windows = const crate::target::WINDOWS_ABI as u8,
    )
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
#[path = "aarch64_tests.rs"]
mod tests;
