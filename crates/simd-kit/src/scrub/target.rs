//! The scrub on every other target, in plain Rust.
//!
//! It reaches the measured frames, where a mode keeps its keys, but not the registers, and it
//! ignores the [`Depth`](crate::Depth), so that firmware needs little more stack for it. The padding in the
//! recursion's own frames is not written, so this is a best effort and not a promise.

use core::hint::black_box;
use core::mem::MaybeUninit;
use zeroize::Zeroize;

/// The words that each level of the recursion zeroes. The last level may pass the end by as many.
const PIECE_WORDS: usize = 8;
/// Ends the recursion where locals do not lie on the stack, as under AddressSanitizer. It is enough
/// for 24 KiB with 32-bit words, which is more than any frame here.
const MAX_LEVELS: usize = 768;

/// An address just under the caller's frame.
#[inline(never)]
pub(super) fn stack_pointer() -> usize {
    let local: u8 = 0;
    black_box(&raw const local).addr()
}

/// Zeroes the stack from the caller's frame down to `frame_end`.
#[inline(always)]
pub(super) fn scrub(frame_end: usize, _depth: usize) {
    // Miri has no stack to leave anything on.
    if !cfg!(miri) {
        descend(frame_end, MAX_LEVELS);
    }
}

#[inline(never)]
fn descend(floor: usize, levels: usize) {
    // Starting from zeros would link `memset` into firmware.
    let mut piece = [MaybeUninit::<usize>::uninit(); PIECE_WORDS];
    if black_box(&raw const piece).addr() > floor && levels > 0 {
        descend(floor, levels - 1);
    }
    // Coming after the call, this also keeps the compiler from reusing the frame for it.
    piece.iter_mut().for_each(Zeroize::zeroize);
}
