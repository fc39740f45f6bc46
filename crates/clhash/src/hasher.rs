//! The public types: a key, and a hash whose input comes in pieces.

use crate::backends::Engine;
use crate::entry::Entries;
use crate::key::Key;
use crate::running::Saved;
use core::fmt;
use core::hash::{BuildHasher, Hasher};
use mode_kit::Backend;
use simd_kit::{Depth, LANE, Secret, scrubbed};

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
pub struct ClHash<const M: usize, const T: usize>(Secret<KeyAndEngine<M, T>>);

#[derive(Clone)]
struct KeyAndEngine<const M: usize, const T: usize> {
    key: Key<M, T>,
    engine: Engine,
}

impl<const M: usize, const T: usize> ClHash<M, T> {
    /// The length of a key, which must be uniformly random.
    pub const KEY_LEN: usize = 8 * M + 56 * T - 16;

    /// Sets up `key` on the fastest back end.
    ///
    /// # Errors
    /// If `key` has the wrong length.
    pub fn new(key: &[u8]) -> Result<Self, Error> {
        Self::on(Engine::best(), key)
    }

    /// Sets up `key` on `backend`.
    ///
    /// # Errors
    /// If `key` has the wrong length, or there is no such back end here.
    pub fn with_backend(key: &[u8], backend: Backend) -> Result<Self, Error> {
        Self::on(Engine::new(backend).ok_or(Error::Backend)?, key)
    }

    #[inline(always)]
    fn on(engine: Engine, bytes: &[u8]) -> Result<Self, Error> {
        // This calls only `memcpy`, so nothing under its own frame needs scrubbing.
        scrubbed(
            Depth::OWN,
            #[inline(always)]
            || {
                if bytes.len() != Self::KEY_LEN {
                    return Err(Error::KeyLength);
                }
                let mut key = Key::ZERO;
                key.fill(|offset, part| part.copy_from_slice(&bytes[offset..][..part.len()]));
                Ok(Self(Secret::new(KeyAndEngine { key, engine })))
            },
        )
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.0.engine.backend()
    }

    /// Hashes `input`. As bytes, the output is these words in little-endian order.
    pub fn hash(&self, input: &[u8]) -> [u64; T] {
        self.finish(&Saved::EMPTY, input, input.len() as u64)
    }

    /// Starts a hash whose input comes in pieces.
    pub fn hasher(&self) -> ClHasher<'_, M, T> {
        ClHasher(Secret::new(Progress {
            key: self,
            saved: Saved::EMPTY,
            len: 0,
            pending: [0; LANE],
        }))
    }

    #[inline]
    fn update(&self, saved: &mut Saved<T>, pairs: &[[u8; LANE]]) {
        (Entries::get().update)(self.0.engine, &self.0.key, saved, pairs);
    }

    #[inline]
    fn finish(&self, saved: &Saved<T>, rest: &[u8], len: u64) -> [u64; T] {
        (Entries::get().finish)(self.0.engine, &self.0.key, saved, rest, len)
    }
}

/// A running hash. It holds back at most 15 bytes of input.
#[derive(Clone)]
pub struct ClHasher<'k, const M: usize, const T: usize>(Secret<Progress<'k, M, T>>);

#[derive(Clone)]
struct Progress<'k, const M: usize, const T: usize> {
    key: &'k ClHash<M, T>,
    saved: Saved<T>,
    len: u64,
    /// The last `len % 16` bytes, which wait for the rest of their pair of words.
    pending: [u8; LANE],
}

impl<'k, const M: usize, const T: usize> ClHasher<'k, M, T> {
    /// Adds `bytes` to the input.
    #[inline]
    pub fn update(&mut self, mut bytes: &[u8]) {
        let Progress { key, saved, len, pending } = &mut *self.0;
        let held = (*len % LANE as u64) as usize;
        *len = len.wrapping_add(bytes.len() as u64);
        if bytes.len() < LANE - held {
            return pending[held..][..bytes.len()].copy_from_slice(bytes);
        }
        if held > 0 {
            let completion: &[u8];
            (completion, bytes) = bytes.split_at(LANE - held);
            pending[held..].copy_from_slice(completion);
            key.update(saved, core::slice::from_ref(pending));
        }
        let (pairs, rest) = bytes.as_chunks::<LANE>();
        if !pairs.is_empty() {
            key.update(saved, pairs);
        }
        pending[..rest.len()].copy_from_slice(rest);
    }

    /// The hash of the input so far. More may be added afterwards.
    #[inline]
    pub fn finalize(&self) -> [u64; T] {
        let Progress { key, saved, len, pending } = &*self.0;
        key.finish(saved, &pending[..(*len % LANE as u64) as usize], *len)
    }
}

impl<const M: usize> Hasher for ClHasher<'_, M, 1> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.finalize()[0]
    }
}

impl<'k, const M: usize> BuildHasher for &'k ClHash<M, 1> {
    type Hasher = ClHasher<'k, M, 1>;

    #[inline]
    fn build_hasher(&self) -> Self::Hasher {
        self.hasher()
    }
}

mode_kit::opaque_debug!([const M: usize, const T: usize] ClHasher<'_, M, T>);
mode_kit::opaque_debug!([const M: usize, const T: usize] ClHash<M, T>);

#[cfg(feature = "zeroize")]
impl<const M: usize, const T: usize> mode_kit::zeroize::ZeroizeOnDrop for ClHash<M, T> {}
#[cfg(feature = "zeroize")]
impl<const M: usize, const T: usize> mode_kit::zeroize::ZeroizeOnDrop for ClHasher<'_, M, T> {}
