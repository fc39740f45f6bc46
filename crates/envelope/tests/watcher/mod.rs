//! An allocator that watches the thread of a test.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]
#![allow(dead_code, reason = "each test program uses a part")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::ManuallyDrop;

/// Every byte of a secret that [`watch`] looks for.
pub(crate) const SECRET: u8 = 0xa7;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Use {
    /// The sum of all allocations.
    pub(crate) allocated: usize,
    /// The most that was held at once, of what was allocated during the call.
    pub(crate) peak: usize,
    held: usize,
    pub(crate) freed_a_secret: bool,
    /// How far under its start the stack was at the deepest allocation.
    pub(crate) stack_depth: usize,
    stack_start: usize,
}

thread_local! {
    static USE: Cell<Option<Use>> = const { Cell::new(None) };
    // An allocator cannot use a thread's variable that has a destructor.
    static FREED: Cell<Option<ManuallyDrop<Vec<u8>>>> = const { Cell::new(None) };
}

#[inline(never)]
fn stack_position() -> usize {
    let local: u8 = 0;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

struct Watcher;

// SAFETY: every call goes on to `System` with its own arguments.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(mut so_far) = USE.get() {
            let depth = so_far.stack_start.saturating_sub(stack_position());
            so_far.stack_depth = so_far.stack_depth.max(depth);
            so_far.allocated += layout.size();
            so_far.held += layout.size();
            so_far.peak = so_far.peak.max(so_far.held);
            USE.set(Some(so_far));
        }
        // SAFETY: the caller keeps the same contract. The zeros hide what earlier users left.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is still allocated, and `alloc` wrote all of it.
        let bytes = || (0..layout.size()).map(|at| unsafe { block.add(at).read_volatile() });
        if let Some(mut so_far) = USE.get() {
            so_far.held = so_far.held.saturating_sub(layout.size());
            let mut run = 0;
            for byte in bytes() {
                run = if byte == SECRET { run + 1 } else { 0 };
                so_far.freed_a_secret |= run == 16;
            }
            USE.set(Some(so_far));
        }
        // The record is taken out while it grows, so that it does not record itself.
        if let Some(mut freed) = FREED.take() {
            freed.extend(bytes());
            FREED.set(Some(freed));
        }
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static WATCHER: Watcher = Watcher;

pub(crate) fn watch(work: impl FnOnce()) -> Use {
    USE.set(Some(Use { stack_start: stack_position(), ..Use::default() }));
    work();
    USE.take().unwrap()
}

/// All that `work` frees, for secrets that are not known beforehand.
pub(crate) fn freed_by(work: impl FnOnce()) -> Vec<u8> {
    FREED.set(Some(ManuallyDrop::new(Vec::new())));
    work();
    ManuallyDrop::into_inner(FREED.take().unwrap())
}
