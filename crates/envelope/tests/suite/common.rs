//! Inputs and small helpers.

use aead_envelope::aead::rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng};
use aead_envelope::stream::{self, CHUNK_LEN, GcmSiv256, HEADER_LEN, Key, Sealer, Suite};
use chacha20::ChaCha8Rng;
use std::{fmt, io};

pub(crate) type S = GcmSiv256;
pub(crate) const CHUNK: usize = CHUNK_LEN;
pub(crate) const SEALED_CHUNK: usize = stream::sealed_chunk_len::<S>();
pub(crate) const CONTEXT: &[u8] = b"context";
/// Lengths on both sides of a chunk, and of the four chunks that go to the cipher at once.
pub(crate) const LENGTHS: [usize; 10] =
    [0, 1, 100, CHUNK - 1, CHUNK, CHUNK + 1, 4 * CHUNK - 1, 4 * CHUNK, 5 * CHUNK, 9 * CHUNK + 7];

pub(crate) fn key() -> Key<S> {
    [7; 32].into()
}

pub(crate) struct Dice(pub(crate) ChaCha8Rng);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// A size for one read or write: tiny, about a chunk, or several chunks.
    pub(crate) fn size(&mut self) -> usize {
        let bound = [3, 3000, 2 * CHUNK, 7 * CHUNK][self.below(4)];
        if self.below(4) == 0 { CHUNK * (1 + self.below(5)) } else { 1 + self.below(bound) }
    }
}

/// Bytes that never repeat, so that a misplaced piece shows, and none of which is zero.
pub(crate) fn plaintext(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    Dice::new(1).0.fill_bytes(&mut bytes);
    bytes.iter().map(|&byte| byte.max(1)).collect()
}

/// Seals in one call of the core.
pub(crate) fn seal_with<T: Suite>(mut sealer: Sealer<T>, plain: &[u8]) -> Vec<u8> {
    let mut sealed = sealer.header().to_vec();
    sealed.resize(stream::sealed_len::<T>(plain.len() as u64).unwrap() as usize, 0);
    let len = sealer.seal_last(plain, &mut sealed[HEADER_LEN..]).unwrap();
    assert_eq!(HEADER_LEN + len, sealed.len());
    sealed
}

/// The stream that every writer under test must also produce.
pub(crate) fn sealed(plain: &[u8]) -> Vec<u8> {
    seal_with(Sealer::<S>::with_rng(&key(), CONTEXT, &mut Replay(&[9; 24])).unwrap(), plain)
}

pub(crate) fn chunk_start(chunk: usize) -> usize {
    HEADER_LEN + chunk * SEALED_CHUNK
}

/// The stream's own error inside an `io::Error`.
pub(crate) fn cause(error: io::Error) -> stream::Error {
    error.downcast().unwrap()
}

pub(crate) fn from_hex(text: &str) -> Vec<u8> {
    let digits = text.trim_start_matches('-');
    (0..digits.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
        .collect()
}

/// A generator that gives these bytes, and then fails.
pub(crate) struct Replay<'a>(pub(crate) &'a [u8]);

impl TryRng for Replay<'_> {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_fill_bytes(&mut self, output: &mut [u8]) -> Result<(), fmt::Error> {
        output.copy_from_slice(self.0.split_off(..output.len()).ok_or(fmt::Error)?);
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
