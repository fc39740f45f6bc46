//! Arm's bit for data-independent timing.
#![allow(unsafe_code)]

use core::arch::asm;
use core::hint::black_box;

detector!(has_dit: "dit");
detector!(has_sb: "sb");

/// The bit, in the register DIT. An assembler knows that without the feature only as `s3_3_c4_c2_5`.
const SET: u64 = 1 << 24;

/// Holds the register's earlier value, and exists only on a CPU that has the register.
struct Restore(u64);

impl Drop for Restore {
    fn drop(&mut self) {
        // SAFETY: the CPU has the register, whose value changes nothing but timing.
        unsafe { asm!("msr s3_3_c4_c2_5, {}", in(reg) self.0, options(nostack, preserves_flags)) };
    }
}

/// Runs `work` with the bit set, if the CPU has it.
#[inline]
pub fn with_dit<R>(work: impl FnOnce() -> R) -> R {
    let _restore: Option<Restore> = set();
    apart(work)
}

fn set() -> Option<Restore> {
    has_dit::get().then_some(())?;
    let earlier: u64;
    // SAFETY: the CPU has the register, and SB if that is used. A barrier only waits.
    unsafe {
        asm!("mrs {}, s3_3_c4_c2_5", "msr s3_3_c4_c2_5, {}", out(reg) earlier, in(reg) SET, options(nostack, preserves_flags));
        // Without a barrier, later instructions could start before the bit has taken effect.
        if has_sb::get() {
            asm!(".inst 0xd50330ff // sb", options(nostack, preserves_flags));
        } else {
            asm!("dsb nsh", "isb sy", options(nostack, preserves_flags));
        }
    }
    Some(Restore(earlier))
}

/// The compiler could move arithmetic across the assembly, but not out of this call.
#[inline(never)]
fn apart<R>(work: impl FnOnce() -> R) -> R {
    black_box(());
    work()
}
