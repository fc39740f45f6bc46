//! The one table of how deep the scrub goes under code that cannot measure its own frames.
//!
//! `scripts/dead-stack` checks each figure in every build that the docs promise. When it fails, it
//! says how far under the scrubbed area the residue lies.

/// Whether this build inlines less than levels 2 and 3 do. Speed matters less in such a build, so
/// it gets generous figures.
const DEEP_FRAMES: bool = cfg!(any(unoptimised, lightly_optimised, for_size)) || DEV_PROFILE;

/// Whether generic code may be compiled in an unoptimised crate, even if this one is optimised.
const DEV_PROFILE: bool = cfg!(debug_assertions);

/// A number of bytes to scrub under the deepest measured frame.
#[derive(Clone, Copy)]
pub struct Depth(pub(crate) usize);

impl Depth {
    /// For our own frames, which call only the likes of `memcpy`. Those hold no keys, but they save
    /// their caller's registers, and Windows has them save vector registers too.
    pub const OWN: Self = Self(if DEEP_FRAMES || cfg!(windows) { 1024 } else { 128 });

    /// For code that works on one block at a time: a block cipher under SAEB, BLAKE2b, a user's
    /// permutation, and the arithmetic of the portable vector.
    pub const BLOCK_CIPHER: Self = Self(match (DEV_PROFILE, DEEP_FRAMES) {
        (true, _) => 40 << 10,
        (false, true) => 16 << 10,
        (false, false) => 4 << 10,
    });

    /// For any other code from outside. The deepest that we know is the `aes` crate's AVX-512 code,
    /// which keeps 64 blocks and 15 wide round keys on the stack. On Windows it takes 7.5 KiB at
    /// level 3.
    pub const LIBRARY: Self = Self(match (DEEP_FRAMES, cfg!(windows)) {
        (true, _) => 20 << 10,
        (false, true) => 10 << 10,
        (false, false) => 6 << 10,
    });

    /// For a whole AEAD from outside, whose mode has frames of its own above such a library's. With
    /// AVX-512, `aes-gcm` takes 10 KiB at level 3.
    pub const LIBRARY_AEAD: Self = Self(2 * Self::LIBRARY.0);

    /// For setting up any of our types but SPRING's and LAE's, and moving it to where it stays.
    pub const SMALL_SET_UP: Self = Self::set_up_of::<[u8; 4 << 10]>();

    /// The same for any type in the program. A LAE1 key has two sets of SPRING's tables, and
    /// unoptimised code copies it up to nine times on its way into a `OnceLock`.
    pub const ANY_SET_UP: Self = match (cfg!(feature = "large-keys"), DEV_PROFILE) {
        (false, _) => Self::SMALL_SET_UP,
        (true, false) => Self::set_up_of::<[u8; 60 << 10]>(),
        (true, true) => Self::set_up_of::<[u8; 150 << 10]>(),
    };

    /// For deriving the keys of a `T`, and for the copies of it that moves leave behind.
    pub const fn set_up_of<T>() -> Self {
        Self(Self::LIBRARY.0 + (4 << 10) + 4 * size_of::<T>())
    }
}
