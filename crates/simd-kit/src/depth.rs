//! The one table of how deep the scrub goes under code that cannot measure its own frames.
//!
//! `scripts/dead-stack` checks each figure in every build that the docs promise. When it fails, it
//! says how far under the scrubbed area the residue lies.

use crate::target::WINDOWS_ABI;

/// Whether this build inlines less than levels 2 and 3 do, or has assertions in its frames. Speed
/// matters less in such a build, so it gets generous figures.
const DEEP_FRAMES: bool = cfg!(any(unoptimised, lightly_optimised, for_size, debug_assertions));

/// A number of bytes to scrub under the deepest measured frame.
#[derive(Clone, Copy)]
pub struct Depth(pub(crate) usize);

impl Depth {
    /// For our own frames, which call only the likes of `memcpy`. Those hold no keys, but they save
    /// their caller's registers, and Windows has them save vector registers too.
    pub const OWN: Self = Self(if DEEP_FRAMES || WINDOWS_ABI { 1024 } else { 128 });

    /// For code that works on one block at a time: a block cipher under SAEB, BLAKE2b, a user's
    /// permutation, and the arithmetic of the portable vector. With AVX-512, the `aes` crate takes 4.2 KiB
    /// in a caller at level "z".
    pub const BLOCK_CIPHER: Self = Self(if DEEP_FRAMES { 16 << 10 } else { 5 << 10 });

    /// For any other code from outside. The deepest that we know is the `aes` crate's AVX-512 code,
    /// which keeps 64 blocks and 15 wide round keys on the stack. At level 3 it takes 7.4 KiB with
    /// the frame that chooses it, which the compiler may leave out of ours. Windows takes 2 KiB more.
    pub const LIBRARY: Self = Self::by_build(10 << 10, 14 << 10, 20 << 10);

    /// For a whole AEAD from outside, whose mode has frames of its own above such a library's. With
    /// AVX-512, `aes-gcm` takes 10 KiB at level 3.
    pub const LIBRARY_AEAD: Self = Self::by_build(14 << 10, 20 << 10, 40 << 10);

    /// The least for generic code that [was not optimised](crate::is_optimised), whatever it calls.
    pub const UNOPTIMISED: Self = Self(40 << 10);

    /// For setting up any of our types but SPRING's and LAE's, and moving it to where it stays.
    pub const SMALL_SET_UP: Self = Self::set_up_of::<[u8; 4 << 10]>();

    /// The same for those. A LAE1 key has two sets of SPRING's tables.
    pub const SPRING_SET_UP: Self = Self::set_up_of::<[u8; 60 << 10]>();

    /// Unoptimised code copies such a key up to nine times on its way into a `OnceLock`.
    pub const UNOPTIMISED_SPRING_SET_UP: Self = Self(624 << 10);

    /// For deriving the keys of a `T`, and for the copies of it that moves leave behind.
    pub const fn set_up_of<T>() -> Self {
        Self(Self::LIBRARY.0 + (4 << 10) + 4 * size_of::<T>())
    }

    const fn by_build(optimised: usize, windows: usize, deep_frames: usize) -> Self {
        Self(match (DEEP_FRAMES, WINDOWS_ABI) {
            (false, false) => optimised,
            (false, true) => windows,
            (true, _) => deep_frames,
        })
    }
}
