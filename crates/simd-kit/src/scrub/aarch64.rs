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

/// Zeroes the stack from the caller's frame down to `callees` bytes under `frame_end`.
#[inline(always)]
pub(super) fn scrub(frame_end: usize, callees: usize) {
    scrub_down_to(frame_end.saturating_sub(callees));
}

/// v8 to v15 need no clearing: a callee that used one has reloaded the caller's half of it, and that
/// load zeroes the other half.
// SAFETY: the function is naked so that it has no frame, which would hide part of the dead one. It
// takes the stack as any callee does, by lowering sp with each store, so it cannot pass a guard
// page. It restores sp, and changes only registers that the calling convention lets it change.
#[unsafe(naked)]
extern "C" fn scrub_down_to(floor: usize) {
    naked_asm!(
        // This is `bti c`, for a linker that reaches the function by an indirect branch.
        "hint #34",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31",
        "movi v\\n\\().2d, #0",
        ".endr",
        "mov x1, sp",
        "2:",
        "stp q0, q0, [sp, #-32]!",
        "stp q0, q0, [sp, #-32]!",
        "cmp sp, x0",
        "b.hi 2b",
        "mov sp, x1",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17",
        "mov x\\n, #0",
        ".endr",
        // x18 is an ordinary temporary on Linux. Other systems keep it for themselves.
        ".if {clears_x18}",
        "mov x18, #0",
        ".endif",
        "ret",
        clears_x18 = const cfg!(all(target_os = "linux", not(target_env = "ohos"))) as u8,
    )
}
