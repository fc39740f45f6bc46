//! What the routine owes to the CPU's branch checks, to unwinders and to the owner of x18.

use super::{scrub_down_to, stack_pointer};
use core::arch::asm;

const BTI_C: u32 = 0xd503_245f;
const ROUTINE: *const u32 = scrub_down_to as *const u32;

unsafe extern "C" {
    fn _Unwind_FindEnclosingFunction(address: *const u32) -> *const u32;
}

#[test]
fn the_routine_starts_with_a_landing_pad() {
    // SAFETY: code is readable on Linux, and instructions are aligned.
    assert_eq!(u32::from_le(unsafe { ROUTINE.read() }), BTI_C);
}

#[test]
fn the_routine_has_unwind_data() {
    // SAFETY: it only looks the address up.
    assert_eq!(unsafe { _Unwind_FindEnclosingFunction(ROUTINE.wrapping_add(8)) }, ROUTINE);
}

#[test]
fn x18_is_left_alone() {
    const MARK: u64 = 0x1818_1818;
    let after: u64;
    // SAFETY: the call follows the routine's convention. x21 keeps x18 through it, and puts it back.
    unsafe {
        asm!(
            "mov x21, x18", "mov x18, x20", "bl {routine}", "mov x20, x18", "mov x18, x21",
            routine = sym scrub_down_to,
            in("x0") stack_pointer() - 512, inout("x20") MARK => after, out("x21") _, clobber_abi("C"),
        );
    }
    assert_eq!(after, MARK);
}
