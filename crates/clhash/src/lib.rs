#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

#[doc(hidden)]
pub mod bulk;
mod hasher;

pub use hasher::ClHasher;
pub use mode_kit::Backend;

use bulk::{Key, Progress};
use core::fmt;
use mode_kit::secret::Secret;
use mode_kit::simd::ClmulEngine;

/// CLHASH\[128, 1\].
pub type ClHash64 = ClHash<128, 1>;
/// CLHASH\[128, 2\].
pub type ClHash128 = ClHash<128, 2>;
/// CLHASH\[32, 2\].
pub type ClHash128Small = ClHash<32, 2>;

/// Why a key could not be set up.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The key does not have [`ClHash::KEY_LEN`] bytes.
    KeyLength,
    /// The CPU or the build lacks the back end.
    Backend,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::KeyLength => "wrong length for a CLHASH key",
            Self::Backend => "back end not available",
        })
    }
}

impl core::error::Error for Error {}

/// A key of CLHASH with blocks of `M` 64-bit words and outputs of `T`.
///
/// `M` must be even and positive, and `T` positive:
///
/// ```compile_fail,E0080
/// let _ = clhash::ClHash::<3, 1>::new(&[0; 64]);
/// ```
///
/// ```compile_fail,E0080
/// let _ = clhash::ClHash::<4, 0>::new(&[0; 16]);
/// ```
#[derive(Clone)]
pub struct ClHash<const M: usize, const T: usize>(Secret<(Key<M, T>, ClmulEngine)>);

impl<const M: usize, const T: usize> ClHash<M, T> {
    /// The length of a key, which must be uniformly random.
    pub const KEY_LEN: usize = 8 * M + 56 * T - 16;

    /// Sets up `key` on the fastest back end.
    ///
    /// # Errors
    /// If `key` has the wrong length.
    pub fn new(key: &[u8]) -> Result<Self, Error> {
        Self::on(ClmulEngine::default(), key)
    }

    /// Sets up `key` on `backend`.
    ///
    /// # Errors
    /// If `key` has the wrong length, or there is no such back end here.
    pub fn with_backend(key: &[u8], backend: Backend) -> Result<Self, Error> {
        Self::on(ClmulEngine::new(backend).ok_or(Error::Backend)?, key)
    }

    fn on(engine: ClmulEngine, bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() != Self::KEY_LEN {
            return Err(Error::KeyLength);
        }
        let mut keyed = Secret::new((Key::ZERO, engine));
        keyed.0.fill(|offset, part| part.copy_from_slice(&bytes[offset..][..part.len()]));
        Ok(Self(keyed))
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.0.1.backend()
    }

    /// Hashes `input`. As bytes, the output is these words in little-endian order.
    pub fn hash(&self, input: &[u8]) -> [u64; T] {
        self.finish(&Progress::START, input, input.len() as u64)
    }

    /// Starts a hash whose input comes in pieces.
    pub fn hasher(&self) -> ClHasher<'_, M, T> {
        ClHasher::new(self)
    }

    fn update(&self, progress: &mut Progress<T>, bytes: &[u8]) {
        self.0.1.run(bulk::Update(&self.0.0, progress, bytes));
    }

    #[inline]
    fn finish(&self, progress: &Progress<T>, rest: &[u8], total_len: u64) -> [u64; T] {
        self.0.1.run(bulk::Finish(&self.0.0, progress, rest, total_len))
    }
}

mode_kit::opaque_debug!([const M: usize, const T: usize] ClHash<M, T>);
