//! Looks at memory: after a drop, on the heap, and beside an inaccessible page.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::MaybeUninit;

/// The bytes that `value` leaves behind when it is dropped, padding included.
pub fn bytes_after_drop<T>(value: T) -> Vec<u8> {
    let mut slot = Box::new(MaybeUninit::new(value));
    // SAFETY: the slot holds a value, which is dropped only here.
    unsafe { slot.assume_init_drop() };
    let start = slot.as_mut_ptr().cast::<u8>();
    (0..size_of::<T>())
        .map(|at| start.wrapping_add(at))
        .map(|byte| {
            // Padding that the drop did not overwrite is uninitialised, and Rust may not read that. To
            // the compiler this block stores some value in the byte: the one that the machine holds.
            // Miri runs no assembly, and stops with a report at such a byte.
            // SAFETY: the block has no instructions.
            #[cfg(not(miri))]
            unsafe {
                std::arch::asm!("/* {0} */", in(reg) byte, options(nostack, preserves_flags))
            };
            // SAFETY: the byte is inside the box, and now initialised.
            unsafe { byte.read() }
        })
        .collect()
}

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes unchanged to the arena or the system, and each block goes back to its own.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        #[cfg(any(
            all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
            all(windows, target_arch = "x86_64")
        ))]
        if let Some(block) = crate::stack::arena::allocate(layout) {
            return block;
        }
        // The arena's blocks are not counted, or the count would be left on a painted stack.
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        #[cfg(any(
            all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
            all(windows, target_arch = "x86_64")
        ))]
        if crate::stack::arena::release(pointer) {
            return;
        }
        // SAFETY: the pointer came from `System.alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How many times `work` allocates on this thread. Calls on a painted stack are not counted.
pub fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// Anonymous memory between two inaccessible pages.
#[cfg(unix)]
pub struct Fenced {
    start: *mut u8,
    len: usize,
}

/// A multiple of every page size in use.
#[cfg(unix)]
const PAGE: usize = 1 << 16;

#[cfg(unix)]
impl Fenced {
    /// At least `len` writable bytes.
    pub fn writable(len: usize) -> Self {
        Self::map(len, libc::PROT_READ | libc::PROT_WRITE).expect("a small mapping")
    }

    /// At least `len` bytes that take no memory and kill the process if touched, if there is room.
    ///
    /// # Safety
    /// Of a slice of this memory, only the length may be read.
    pub unsafe fn untouchable(len: usize) -> Option<Self> {
        Self::map(len, libc::PROT_NONE)
    }

    fn map(len: usize, protection: libc::c_int) -> Option<Self> {
        let len = len.checked_next_multiple_of(PAGE)?;
        let total = isize::try_from(len.checked_add(2 * PAGE)?).ok()?.unsigned_abs();
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
        // Miri cannot protect pages, and finds an access outside a slice by itself.
        let fence = if cfg!(miri) { protection } else { libc::PROT_NONE };
        // SAFETY: a new anonymous mapping changes no other memory, and the inner part lies in it.
        unsafe {
            let base = libc::mmap(std::ptr::null_mut(), total, fence, flags, -1, 0);
            if base == libc::MAP_FAILED {
                return None;
            }
            if protection != fence {
                assert_eq!(libc::mprotect(base.add(PAGE), len, protection), 0);
            }
            Some(Self { start: base.add(PAGE).cast(), len })
        }
    }

    /// `len` bytes that end at the last page if `at_end`, and start after the first if not.
    pub fn slice(&mut self, len: usize, at_end: bool) -> &mut [u8] {
        let spare = self.len.checked_sub(len).expect("a slice that fits");
        // SAFETY: the range lies in the mapping, which `self` owns. If it is untouchable, its maker
        // has promised to read only the length.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(spare * usize::from(at_end)), len) }
    }
}

#[cfg(unix)]
impl Drop for Fenced {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping, and no slice outlives `self`.
        unsafe { libc::munmap(self.start.sub(PAGE).cast(), self.len + 2 * PAGE) };
    }
}
