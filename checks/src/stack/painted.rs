//! The one stack that the checks run calls on, in order to measure or search it.
#![allow(unsafe_code)]

use std::cell::RefCell;
use testkit::stack::{PaintedStack, Remains};

/// More than any call needs, even unoptimised.
const STACK_LEN: usize = if cfg!(unoptimised) { 8 << 20 } else { 768 << 10 };

thread_local! {
    static STACK: RefCell<PaintedStack> = RefCell::new(PaintedStack::new(STACK_LEN));
}

/// What `work` leaves on the stack and in the registers.
pub(crate) fn remains_of(work: &mut dyn FnMut()) -> Remains {
    // SAFETY: this program passes only Rust code that calls the ciphers. It probes its large frames,
    // and never asks for its thread's bounds.
    STACK.with_borrow_mut(|stack| unsafe { stack.run(work) })
}

/// The most stack that `work` uses, in bytes. What a scrub overwrites counts as used.
pub(crate) fn peak_stack(work: &mut dyn FnMut()) -> usize {
    remains_of(work).stack.len()
}
