//! Key material as a stream, so that it never has to be in memory whole.

use blake2::{Blake2b512, Digest};
use mode_kit::secret::Secret;

/// A source of key material.
pub trait Material {
    /// The next 16 bytes. Every part of every key is a multiple of that.
    fn next_block(&mut self) -> [u8; 16];
}

/// The constructors' types make sure that it is long enough.
impl Material for &[u8] {
    fn next_block(&mut self) -> [u8; 16] {
        let (block, rest) = self.split_first_chunk().expect("the length of the key material");
        *self = rest;
        *block
    }
}

/// Pads the name of an algorithm with zeros.
pub const fn label(name: &[u8]) -> [u8; 16] {
    let mut label = [0; 16];
    label.split_at_mut(name.len()).0.copy_from_slice(name);
    label
}

/// The hashes BLAKE2b-512(label ‖ key ‖ LE32(i)), for i from 0.
pub struct Expansion<'a> {
    label: &'a [u8; 16],
    key: &'a [u8; 32],
    blocks_given: u32,
    hash: Secret<[u8; 64]>,
}

impl<'a> Expansion<'a> {
    /// Starts at the first byte.
    pub fn new(label: &'a [u8; 16], key: &'a [u8; 32]) -> Self {
        Self { label, key, blocks_given: 0, hash: Secret::new([0; 64]) }
    }
}

impl Material for Expansion<'_> {
    fn next_block(&mut self) -> [u8; 16] {
        let (index, quarter) = (self.blocks_given / 4, self.blocks_given as usize % 4);
        if quarter == 0 {
            let mut hasher = Blake2b512::new();
            [&self.label[..], self.key, &index.to_le_bytes()]
                .iter()
                .for_each(|part| hasher.update(part));
            hasher.finalize_into((&mut *self.hash).into());
        }
        self.blocks_given += 1;
        self.hash.as_chunks().0[quarter]
    }
}
