//! Key material as a stream, so that it never has to be in memory whole.

use blake2::{Blake2b512, Digest};

/// The bytes of material for one ring element: 128 logarithms and 128 parities.
pub(crate) const ELEMENT_LEN: usize = 144;

/// Where key material comes from.
#[derive(Clone, Copy)]
pub enum Material<'a> {
    /// The bytes themselves.
    Given(&'a [u8]),
    /// `Expand(label, key)`: BLAKE2b-512 of the label in 16 bytes, the key and a counter.
    Expanded(&'static str, &'a [u8; 32]),
}

impl<'a> Material<'a> {
    /// Starts at the first byte.
    pub fn reader(self) -> Reader<'a> {
        Reader { material: self, blocks_read: 0, hash: [0; 64] }
    }
}

/// A place in key material.
pub struct Reader<'a> {
    material: Material<'a>,
    blocks_read: usize,
    /// The latest hash of an expansion.
    hash: [u8; 64],
}

impl Reader<'_> {
    /// The next 16 bytes. Every part of every key is a multiple of that.
    ///
    /// # Panics
    /// If given material has run out, which the array types of the constructors rule out.
    pub fn next_block(&mut self) -> [u8; 16] {
        let index = self.blocks_read;
        self.blocks_read += 1;
        match self.material {
            Material::Given(bytes) => bytes.as_chunks().0[index],
            Material::Expanded(label, key) => {
                if index.is_multiple_of(4) {
                    let mut hasher = Blake2b512::new();
                    let counter = (index as u32 / 4).to_le_bytes();
                    for part in [label.as_bytes(), &[0; 16][label.len()..], key, &counter] {
                        hasher.update(part);
                    }
                    hasher.finalize_into((&mut self.hash).into());
                }
                self.hash.as_chunks().0[index % 4]
            }
        }
    }
}
