//! The heap of a call on a painted stack.
//!
//! Pointers stay on the stack too, so equal calls leave equal bytes only if they get equal addresses.
//! The arena hands out its bytes in order, and starts again when all of them have been given back.

use std::alloc::Layout;
use std::cell::Cell;
use std::sync::Mutex;

const LEN: usize = 4 << 20;

static mut BYTES: [u8; LEN] = [0; LEN];
static USAGE: Mutex<Usage> = Mutex::new(Usage { len: 0, live_blocks: 0 });

struct Usage {
    len: usize,
    live_blocks: usize,
}

thread_local! {
    /// Whether this thread allocates from the arena.
    pub(super) static IS_IN_USE: Cell<bool> = const { Cell::new(false) };
}

fn start() -> *mut u8 {
    (&raw mut BYTES).cast()
}

/// A block that overlaps no live one, if this thread uses the arena and there is room.
pub(crate) fn allocate(layout: Layout) -> Option<*mut u8> {
    IS_IN_USE.get().then_some(())?;
    let mut usage = USAGE.lock().ok()?;
    let offset = (start().addr() + usage.len).next_multiple_of(layout.align()) - start().addr();
    usage.len = offset.checked_add(layout.size()).filter(|&end| end <= LEN)?;
    usage.live_blocks += 1;
    Some(start().wrapping_add(offset))
}

/// Takes `block` back if it is the arena's, and says whether it was.
pub(crate) fn release(block: *mut u8) -> bool {
    let is_ours = (start()..start().wrapping_add(LEN)).contains(&block);
    if is_ours && let Ok(mut usage) = USAGE.lock() {
        usage.live_blocks -= 1;
        if usage.live_blocks == 0 {
            usage.len = 0;
        }
    }
    is_ours
}
