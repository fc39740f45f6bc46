//! Runs a call on a stack of its own, and keeps what it leaves there and in the registers.
#![allow(unsafe_code)]

pub(crate) mod arena;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use crate::memory::Fenced;
use std::arch::asm;
#[cfg(windows)]
use windows::Fenced;

/// What a byte of the stack holds until the call writes to it.
pub const PAINT: u8 = 0xa5;

/// Nothing was written below a run of so much paint, and looking further would take most of a search's
/// time. A large frame's probes write to each of its pages, except on Windows, where they only read.
const LONGEST_GAP: usize = if cfg!(windows) { usize::MAX } else { 16 << 10 };

/// The bytes kept for each register, which is the size of the widest.
pub const REGISTER_LEN: usize = 64;
/// Room for 32 vector registers, and after them the integer and mask registers that a callee may change.
/// Arm's x18 is not among them, because the scrub has to leave it alone.
type Registers = [u8; 32 * REGISTER_LEN + 18 * 8];

/// What a call left behind.
pub struct Remains {
    /// The stack from the deepest byte written up to the top.
    pub stack: Vec<u8>,
    /// The address of the top.
    pub top: usize,
    /// 32 vector registers of [`REGISTER_LEN`] bytes each, and then the integer registers.
    pub registers: Vec<u8>,
}

/// A stack for calls to run on. It stays in one place, so equal calls leave equal bytes.
pub struct PaintedStack {
    memory: Fenced,
    len: usize,
}

impl PaintedStack {
    /// A stack of `len` bytes, with an inaccessible page under it.
    pub fn new(len: usize) -> Self {
        let mut memory = Fenced::writable(len);
        memory.slice(len, true).fill(PAINT);
        Self { memory, len }
    }

    /// Runs `work` on this stack, with registers that start as zeros, and with a heap whose addresses
    /// repeat once all that earlier calls allocated has been freed. A panic aborts.
    ///
    /// # Safety
    /// `work` must not depend on the bounds of its thread's stack, and must either fit this one or
    /// probe each page of a large frame, as Rust code does.
    pub unsafe fn run(&mut self, mut work: &mut dyn FnMut()) -> Remains {
        let stack = self.memory.slice(self.len, true);
        let top = stack.as_mut_ptr_range().end;
        let mut registers: Registers = [0; size_of::<Registers>()];
        arena::IS_IN_USE.set(true);
        // SAFETY: the top of a mapping is aligned, and the caller vouches for `work`.
        unsafe { call_on(top, &mut work, &mut registers) };
        arena::IS_IN_USE.set(false);

        let (mut floor, mut gap) = (stack.len(), 0);
        for line in stack.rchunks(256) {
            gap += line.len();
            if line != [PAINT; 256] {
                (floor, gap) = (floor - gap, 0);
            } else if gap > LONGEST_GAP {
                break;
            }
        }
        let rest = &mut stack[floor..];
        let unused = rest.iter().take_while(|&&byte| byte == PAINT).count();
        let used = rest[unused..].to_vec();
        rest.fill(PAINT);
        Remains { stack: used, top: top.addr(), registers: registers.to_vec() }
    }
}

/// This convention keeps no vector register, so on Windows too nothing here restores xmm6 to xmm15.
#[cfg(target_arch = "x86_64")]
extern "sysv64" fn call(work: &mut &mut dyn FnMut()) {
    work();
}

#[cfg(target_arch = "aarch64")]
extern "C" fn call(work: &mut &mut dyn FnMut()) {
    work();
}

/// # Safety
/// `top` must be the aligned end of a stack on which `work` may run.
#[cfg(target_arch = "x86_64")]
unsafe fn call_on(top: *mut u8, work: &mut &mut dyn FnMut(), registers: &mut Registers) {
    let level: usize = usize::from(is_x86_feature_detected!("avx"))
        + usize::from(is_x86_feature_detected!("avx512f"));
    // SAFETY: rbx keeps the old stack pointer through the call, and it and rbp are put back. `level`
    // guards the instructions that need AVX or AVX-512. A panic cannot unwind out of `call`.
    unsafe {
        asm!(
            "push rbx", "push rbp", "push rdx", "push rcx",
            "mov rbx, rsp", "mov rsp, rsi",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "xorps xmm\\n, xmm\\n", ".endr",
            "cmp rcx, 1", "jb 2f", "vzeroall", "je 2f",
            ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "vpxord zmm\\n, zmm\\n, zmm\\n",
            ".endr",
            ".irp n, 0,1,2,3,4,5,6,7", "kxorw k\\n, k\\n, k\\n", ".endr",
            "2:",
            ".irp r, rax,rcx,rdx,rsi,rbp,r8,r9,r10,r11,r12,r13,r14,r15", "xor \\r, \\r", ".endr",
            // A backtrace must stop here, where it could not find the frames above.
            ".if {has_cfi}", ".cfi_remember_state", ".cfi_undefined rip", ".endif",
            "call {call}",
            ".if {has_cfi}", ".cfi_restore_state", ".endif",
            "mov rsp, rbx", "pop r13", "pop r12", "pop rbp", "pop rbx",
            "lea r14, [r12 + 2048]",
            ".irp r, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11", "mov [r14], \\r", "add r14, 8", ".endr",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "movups [r12 + 64 * \\n], xmm\\n", ".endr",
            "cmp r13, 1", "jb 3f",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "vmovups [r12 + 64 * \\n], ymm\\n", ".endr",
            "je 3f",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "vmovups [r12 + 64 * \\n], zmm\\n",
            ".endr",
            ".irp n, 0,1,2,3,4,5,6,7", "kmovw [r14 + 8 * \\n], k\\n", ".endr",
            "3:",
            call = sym call,
            has_cfi = const cfg!(unix) as u8,
            in("rdi") work, in("rsi") top, in("rdx") registers, in("rcx") level,
            out("r12") _, out("r13") _, out("r14") _, out("r15") _, clobber_abi("sysv64"),
        );
    }
}

/// # Safety
/// `top` must be the aligned end of a stack on which `work` may run.
#[cfg(target_arch = "aarch64")]
unsafe fn call_on(top: *mut u8, work: &mut &mut dyn FnMut(), registers: &mut Registers) {
    // SAFETY: x19 keeps the old stack pointer through the call, and is put back. A panic cannot
    // unwind out of `call`.
    unsafe {
        asm!(
            "stp x19, x2, [sp, #-16]!", "mov x19, sp", "mov sp, x1",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "movi v\\n\\().2d, #0",
            ".endr",
            ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,21,22,23,24,25,26,27,28",
            "mov x\\n, #0",
            ".endr",
            // A backtrace must stop here, where it could not find the frames above.
            ".cfi_remember_state", ".cfi_undefined x30", "bl {call}", ".cfi_restore_state",
            "mov sp, x19", "ldp x19, x20, [sp], #16",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "str q\\n, [x20], #64",
            ".endr",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17", "str x\\n, [x20], #8", ".endr",
            call = sym call,
            in("x0") work, in("x1") top, in("x2") registers,
            out("x20") _, out("x21") _, out("x22") _, out("x23") _, out("x24") _, out("x25") _,
            out("x26") _, out("x27") _, out("x28") _, clobber_abi("C"),
        );
    }
}
