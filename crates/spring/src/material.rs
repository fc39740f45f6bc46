//! Key material as a stream, so that it never has to be in memory whole.

use blake2::{Blake2b512, Digest};

/// The bytes of material for one ring element: 128 logarithms and 128 parities.
pub(crate) const ELEMENT_LEN: usize = 144;
const HASH_LEN: usize = 64;

/// Where key material comes from.
#[derive(Clone, Copy)]
pub enum Material<'a> {
    /// The bytes themselves.
    Given(&'a [u8]),
    /// `Expand(label, key)`: BLAKE2b-512 of the label in 16 bytes, the key and a counter.
    Expanded(&'static str, &'a [u8; 32]),
}

impl Material<'_> {
    /// The 16 bytes from `offset`, which is a multiple of 16.
    pub fn block_at(self, offset: usize) -> [u8; 16] {
        Reader::new(self, offset).next_block()
    }
}

/// A place in key material.
pub(crate) struct Reader<'a> {
    material: Material<'a>,
    offset: usize,
    /// The counter of the latest hash of an expansion, and that hash.
    counter: Option<u32>,
    hash: [u8; HASH_LEN],
}

impl<'a> Reader<'a> {
    pub(crate) fn new(material: Material<'a>, offset: usize) -> Self {
        assert!(offset.is_multiple_of(16));
        Self { material, offset, counter: None, hash: [0; HASH_LEN] }
    }

    /// The next 16 bytes. The constructors' array types see to it that given material is enough.
    pub(crate) fn next_block(&mut self) -> [u8; 16] {
        let offset = self.offset;
        self.offset += 16;
        match self.material {
            Material::Given(bytes) => bytes.as_chunks().0[offset / 16],
            Material::Expanded(label, key) => {
                let counter = (offset / HASH_LEN) as u32;
                if self.counter.replace(counter) != Some(counter) {
                    let (mut hasher, padding) = (Blake2b512::new(), &[0; 16][label.len()..]);
                    for part in [label.as_bytes(), padding, key, &counter.to_le_bytes()] {
                        hasher.update(part);
                    }
                    hasher.finalize_into((&mut self.hash).into());
                }
                self.hash.as_chunks().0[offset % HASH_LEN / 16]
            }
        }
    }
}
