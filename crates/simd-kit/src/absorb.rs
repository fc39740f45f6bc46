//! How a hash of one primitive runs between the AES rounds of another.

use crate::vector::Vector;

/// The vectors that an interleaved loop handles at once. An AES round takes four cycles, and two
/// can start in each, so eight keep the CPU busy.
pub const STRIDE: usize = 8;

/// A hash that can run between the rounds of a cipher whose vectors are `V`.
pub trait Absorb<V: Vector> {
    /// Hashes `bytes`, with zeros added up to a multiple of 16.
    fn absorb_padded(&mut self, bytes: &[u8]);

    /// How many bytes, a multiple of 16, must be absorbed before [`Self::step`] may be used.
    #[cfg_attr(optimised, inline(always))]
    fn lead(&self) -> usize {
        0
    }

    /// Does one share of hashing `stride`, which holds [`STRIDE`] vectors. It is called with each
    /// `step` below [`STRIDE`] in turn.
    #[cfg_attr(optimised, inline(always))]
    fn step(&mut self, step: usize, stride: &[u8]) {
        if step == 0 {
            self.absorb_padded(stride);
        }
    }
}

/// Hashes nothing, which turns an interleaved loop into plain counter mode.
impl<V: Vector> Absorb<V> for () {
    #[cfg_attr(optimised, inline(always))]
    fn absorb_padded(&mut self, _bytes: &[u8]) {}
}
