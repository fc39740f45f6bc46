//! Hashing in pieces.

use crate::ClHash;
use crate::bulk::Progress;
use core::hash::{BuildHasher, Hasher};
use mode_kit::secret::Secret;

/// A running hash. It holds back at most 15 bytes of input.
#[derive(Clone)]
pub struct ClHasher<'k, const M: usize, const T: usize>(Secret<State<'k, M, T>>);

#[derive(Clone)]
struct State<'k, const M: usize, const T: usize> {
    key: &'k ClHash<M, T>,
    progress: Progress<T>,
    len: u64,
    /// The last `len % 16` bytes.
    pending: [u8; 16],
}

impl<'k, const M: usize, const T: usize> ClHasher<'k, M, T> {
    #[inline]
    pub(crate) fn new(key: &'k ClHash<M, T>) -> Self {
        Self(Secret::new(State { key, progress: Progress::START, len: 0, pending: [0; 16] }))
    }

    /// Adds `bytes` to the input.
    #[inline]
    pub fn update(&mut self, mut bytes: &[u8]) {
        let State { key, progress, len, pending } = &mut *self.0;
        let held = (*len % 16) as usize;
        *len = len.wrapping_add(bytes.len() as u64);
        if held > 0 {
            let Some((completion, rest)) = bytes.split_at_checked(16 - held) else {
                return pending[held..][..bytes.len()].copy_from_slice(bytes);
            };
            pending[held..].copy_from_slice(completion);
            key.update(progress, pending);
            bytes = rest;
        }
        let (pairs, rest) = bytes.as_chunks::<16>();
        if !pairs.is_empty() {
            key.update(progress, pairs.as_flattened());
        }
        pending[..rest.len()].copy_from_slice(rest);
    }

    /// The hash of the input so far. More may be added afterwards.
    #[inline]
    pub fn finalize(&self) -> [u64; T] {
        let State { key, progress, len, pending } = &*self.0;
        key.finish(progress, &pending[..(*len % 16) as usize], *len)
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
