//! The memory of a painted stack on Windows.

use std::ffi::c_void;

const PAGE: usize = 1 << 12;
const MEM_COMMIT: u32 = 0x1000;
const MEM_RESERVE: u32 = 0x2000;
const MEM_RELEASE: u32 = 0x8000;
const PAGE_NOACCESS: u32 = 0x01;
const PAGE_READWRITE: u32 = 0x04;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn VirtualAlloc(address: *mut c_void, len: usize, kind: u32, protection: u32) -> *mut c_void;
    fn VirtualFree(address: *mut c_void, len: usize, kind: u32) -> i32;
}

/// Writable pages with an inaccessible one under them.
pub(super) struct Fenced {
    start: *mut u8,
    len: usize,
}

impl Fenced {
    pub(super) fn writable(len: usize) -> Self {
        let len = len.next_multiple_of(PAGE);
        // SAFETY: a new reservation changes no other memory, and the committed part lies in it.
        unsafe {
            let base = VirtualAlloc(std::ptr::null_mut(), PAGE + len, MEM_RESERVE, PAGE_NOACCESS);
            assert!(!base.is_null(), "no room for a stack");
            let start = VirtualAlloc(base.byte_add(PAGE), len, MEM_COMMIT, PAGE_READWRITE);
            assert!(!start.is_null(), "no memory for a stack");
            Self { start: start.cast(), len }
        }
    }

    /// The last `len` bytes if `at_end`, and the first if not.
    pub(super) fn slice(&mut self, len: usize, at_end: bool) -> &mut [u8] {
        let spare = self.len.checked_sub(len).expect("a slice that fits");
        // SAFETY: the range lies in the committed pages, which `self` owns.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(spare * usize::from(at_end)), len) }
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        // SAFETY: this is the start of the reservation, and no slice outlives `self`.
        unsafe { VirtualFree(self.start.sub(PAGE).cast(), 0, MEM_RELEASE) };
    }
}
