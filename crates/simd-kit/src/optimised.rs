//! Finds out how generic code was compiled.

use core::hint::black_box;
use core::mem::MaybeUninit;

/// Whether code that names the type `Code` was optimised.
///
/// Generic code is compiled in the user's crate, whose `opt-level` no `cfg` of ours can tell. This
/// function is generic too, so it is compiled beside that code, and looks at the very thing that makes
/// unoptimised frames deep: whether two locals that never live together share their place. A compiler
/// that stopped sharing would only make the scrub go deeper than it must.
#[inline(never)]
pub fn is_optimised<Code>() -> bool {
    let first: usize = {
        let local: MaybeUninit<[u64; 4]> = MaybeUninit::uninit();
        black_box(&raw const local).addr()
    };
    let local: MaybeUninit<[u64; 4]> = MaybeUninit::uninit();
    black_box(&raw const local).addr() == first
}
