//! What the routines owe to the CPU's branch checks and to unwinders.

use super::{has_avx, has_avx512, scrub_avx, scrub_sse2, stack_pointer};
use core::arch::asm;
use core::ffi::{c_int, c_void};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const ENDBR64: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
const SIGTRAP: c_int = 5;
const TRAP_FLAG: i32 = 0x100;

type Visitor = extern "C" fn(frame: *mut c_void, is_found: &mut bool) -> c_int;

unsafe extern "C" {
    fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
    fn _Unwind_Backtrace(visit: Visitor, is_found: &mut bool) -> c_int;
    fn _Unwind_GetRegionStart(frame: *mut c_void) -> usize;
}

static STEPS: AtomicUsize = AtomicUsize::new(0);
static STEPS_WITH_CALLER: AtomicUsize = AtomicUsize::new(0);

/// Stops the backtrace at [`step_through`].
extern "C" fn look_for_caller(frame: *mut c_void, is_found: &mut bool) -> c_int {
    // SAFETY: the unwinder has just passed this frame.
    *is_found = unsafe { _Unwind_GetRegionStart(frame) } == (step_through as *const ()).addr();
    c_int::from(*is_found)
}

extern "C" fn take_backtrace(_signal: c_int) {
    let mut is_found = false;
    // SAFETY: the visitor takes this argument, and the interrupted code holds none of the unwinder's locks.
    unsafe { _Unwind_Backtrace(look_for_caller, &mut is_found) };
    STEPS.fetch_add(1, Relaxed);
    STEPS_WITH_CALLER.fetch_add(usize::from(is_found), Relaxed);
}

/// Calls `routine` with a trap after each instruction.
///
/// # Safety
/// `routine` must be a scrub that this CPU can run, and the trap must have a handler.
#[inline(never)]
unsafe fn step_through(routine: *const ()) {
    let (floor, has_avx512) = (stack_pointer() - 512, usize::from(has_avx512::get()));
    // SAFETY: the call follows the routines' convention, and the trap flag is cleared again.
    unsafe {
        asm!(
            "pushfq", "or qword ptr [rsp], {flag}", "popfq",
            "call rax",
            "pushfq", "xor qword ptr [rsp], {flag}", "popfq",
            flag = const TRAP_FLAG,
            in("rax") routine, in("rdi") floor, in("rsi") has_avx512, clobber_abi("sysv64"),
        );
    }
}

#[test]
fn a_backtrace_from_any_instruction_reaches_the_caller() {
    // SAFETY: the handler only reads the stack and counts.
    unsafe { signal(SIGTRAP, take_backtrace) };
    let routines =
        [Some(scrub_sse2 as *const ()), has_avx::get().then_some(scrub_avx as *const ())];
    for routine in routines.into_iter().flatten() {
        // SAFETY: the AVX routine is listed only if the CPU has AVX, and the handler is set.
        unsafe { step_through(routine) };
        let [steps, with_caller] = [&STEPS, &STEPS_WITH_CALLER].map(|count| count.swap(0, Relaxed));
        assert!(steps > 40, "the routine was not stepped through");
        assert_eq!(with_caller, steps);
    }
}

#[test]
fn each_routine_starts_with_a_landing_pad() {
    for routine in [scrub_sse2 as *const (), scrub_avx as *const ()] {
        // SAFETY: code is readable on Linux, and each routine is longer than this.
        assert_eq!(unsafe { routine.cast::<[u8; 4]>().read() }, ENDBR64);
    }
}
