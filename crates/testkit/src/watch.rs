//! Sees every state that a buffer goes through during a call, on x86-64 Linux.
//!
//! The buffer's pages are read-only, so an instruction that writes to them faults. The handler
//! opens the page and sets the trap flag. That one instruction runs and traps, and a second handler
//! looks at the page and closes it. This sees as much as trapping after every instruction does. It
//! is far quicker, and it follows the work onto other threads, unless two share a page at once.
#![allow(unsafe_code)]

use crate::memory::Fenced;
use libc::{PROT_READ, PROT_WRITE, SIGSEGV, SIGTRAP, c_int, siginfo_t, ucontext_t};
use std::cell::Cell;
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock, PoisonError};

const PAGE: usize = 4096;
/// Bit 8 of RFLAGS makes the CPU trap after one instruction.
const TRAP_FLAG: i64 = 1 << 8;

/// A byte that held none of its allowed values.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Stray {
    /// Its index in the buffer.
    pub at: usize,
    /// What it held.
    pub value: u8,
    /// The address of the instruction after the one that wrote it.
    pub next_instruction: usize,
}

/// What a call did to its buffer.
pub struct Seen {
    /// How many instructions wrote to the buffer.
    pub writes: usize,
    /// The first byte that was not allowed.
    pub stray: Option<Stray>,
}

struct Watch {
    start: *mut u8,
    allowed: [Vec<u8>; 3],
    writes: AtomicUsize,
    stray: OnceLock<Stray>,
}

static CURRENT: AtomicPtr<Watch> = AtomicPtr::new(null_mut());

thread_local! {
    /// The offsets of the pages that this thread's instruction needs. A store may straddle two.
    static OPEN_PAGES: Cell<Option<Range<usize>>> = const { Cell::new(None) };
}

impl Watch {
    fn len(&self) -> usize {
        self.allowed[0].len()
    }

    fn protect(&self, pages: &Range<usize>, protection: c_int) {
        // SAFETY: the pages belong to the mapping that `watch` made for the buffer.
        let status =
            unsafe { libc::mprotect(self.start.add(pages.start).cast(), pages.len(), protection) };
        assert_eq!(status, 0);
    }

    fn inspect(&self, page: usize, next_instruction: usize) {
        let range = page..self.len().min(page + PAGE);
        let mut copy: [u8; PAGE] = [0; PAGE];
        // SAFETY: the range lies in the buffer, and the thread that writes there is interrupted.
        unsafe { self.start.add(page).copy_to_nonoverlapping(copy.as_mut_ptr(), range.len()) };
        let [a, b, c] = self.allowed.each_ref().map(|bytes| &bytes[range.clone()]);
        let mut strays = (copy.iter().zip(a).zip(b).zip(c))
            .map(|(((byte, a), b), c)| (byte != a) & (byte != b) & (byte != c));
        // A pass with no early exit is vectorised, and nearly always the only one.
        if strays.clone().fold(false, |any, stray| any | stray) {
            let at = strays.position(|stray| stray).expect("the first pass saw one");
            _ = self.stray.set(Stray { at: page + at, value: copy[at], next_instruction });
        }
    }
}

extern "C" fn before_write(_: c_int, info: &siginfo_t, context: &mut ucontext_t) {
    // SAFETY: the handler is installed only while `CURRENT` is valid, and a fault has an address.
    let (watch, address) = unsafe { (&*CURRENT.load(SeqCst), info.si_addr()) };
    let page = address.addr().wrapping_sub(watch.start.addr()) / PAGE * PAGE;
    if page >= watch.len() {
        // SAFETY: this is a real fault. It happens again on return, and ends the process.
        unsafe { libc::signal(SIGSEGV, libc::SIG_DFL) };
        return;
    }
    let open = OPEN_PAGES.take().unwrap_or(page..page);
    let open = open.start.min(page)..open.end.max(page + PAGE);
    watch.protect(&open, PROT_READ | PROT_WRITE);
    OPEN_PAGES.set(Some(open));
    context.uc_mcontext.gregs[libc::REG_EFL as usize] |= TRAP_FLAG;
}

extern "C" fn after_write(_: c_int, _: &siginfo_t, context: &mut ucontext_t) {
    // SAFETY: the handler is installed only while `CURRENT` is valid.
    let watch = unsafe { &*CURRENT.load(SeqCst) };
    let registers = &mut context.uc_mcontext.gregs;
    let open = OPEN_PAGES.take().expect("only `before_write` sets the trap flag");
    watch.protect(&open, PROT_READ);
    for page in open.step_by(PAGE) {
        watch.inspect(page, registers[libc::REG_RIP as usize] as usize);
    }
    watch.writes.fetch_add(1, SeqCst);
    registers[libc::REG_EFL as usize] &= !TRAP_FLAG;
}

/// A signal's handler, until this is dropped.
struct Handler {
    signal: c_int,
    previous: libc::sigaction,
}

impl Handler {
    fn install(signal: c_int, handler: extern "C" fn(c_int, &siginfo_t, &mut ucontext_t)) -> Self {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the type that the flag asks for.
        unsafe {
            let [mut action, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) = (handler as usize, libc::SA_SIGINFO);
            assert_eq!(libc::sigaction(signal, &action, &mut previous), 0);
            Self { signal, previous }
        }
    }
}

impl Drop for Handler {
    fn drop(&mut self) {
        // SAFETY: this puts back the action that `install` found.
        unsafe { libc::sigaction(self.signal, &self.previous, null_mut()) };
    }
}

/// Runs `work` on a buffer that starts as `allowed[0]`. After every write, each byte must be what
/// one of the three strings has in that place.
pub fn watch(allowed: [&[u8]; 3], work: impl FnOnce(&mut [u8])) -> Seen {
    watch_sample(1, allowed, work)
}

/// As [`watch`], but only in one page of every `step`, and in the last. A watched write takes
/// thousands of times as long as another, which is too long for a buffer of megabytes.
pub fn watch_sample(step: usize, allowed: [&[u8]; 3], work: impl FnOnce(&mut [u8])) -> Seen {
    // Signal handlers belong to the whole process.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);

    let len = allowed[0].len();
    assert!(allowed.iter().all(|bytes| bytes.len() == len));
    let mut memory = Fenced::writable(len);
    let buffer = memory.slice(len, false);
    buffer.copy_from_slice(allowed[0]);
    let watch = Watch {
        start: buffer.as_mut_ptr(),
        allowed: allowed.map(Vec::from),
        writes: AtomicUsize::new(0),
        stray: OnceLock::new(),
    };
    CURRENT.store((&raw const watch).cast_mut(), SeqCst);
    let _handlers =
        [Handler::install(SIGSEGV, before_write), Handler::install(SIGTRAP, after_write)];
    let pages = (0..len).step_by(PAGE);
    for page in pages.clone().step_by(step).chain(pages.clone().next_back()) {
        watch.protect(&(page..page + PAGE), PROT_READ);
    }
    work(std::hint::black_box(buffer));
    Seen { writes: watch.writes.load(SeqCst), stray: watch.stray.get().copied() }
}
