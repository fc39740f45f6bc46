//! How a hash of one primitive runs between the AES rounds of another.

use crate::vector::Vector;

/// The vectors that an interleaved loop handles at once. An AES round takes four cycles, and two
/// can start in each, so eight keep the CPU busy.
pub const STRIDE: usize = 8;

/// A running hash that can take turns with the rounds of a cipher whose vectors are `V`.
pub trait Absorb<V: Vector>: Clone {
    /// The form that it takes for whole strides, which may need more of its key.
    type Steps: Steps;

    /// From this many strides on, that form saves more time than it takes to set up.
    const FEWEST_STRIDES: usize = 2;

    /// Whether [`Self::lead`] can be above zero.
    const HAS_LEAD: bool = false;

    /// Hashes `bytes`, with zeros added up to a multiple of 16.
    fn absorb_padded(&mut self, bytes: &[u8]);

    /// How many bytes, a multiple of 16, must be absorbed before [`Self::to_steps`] may be used.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn lead(&self) -> usize {
        0
    }

    /// Goes on from here in strides.
    fn to_steps(&self) -> Self::Steps;

    /// Goes on from where `steps` has come to.
    fn resume(&mut self, steps: Self::Steps);
}

/// A hash that takes a stride in [`STRIDE`] equal shares.
pub trait Steps {
    /// Does one share of hashing `stride`, which holds [`STRIDE`] vectors. It is called with each
    /// `step` below [`STRIDE`] in turn.
    fn step(&mut self, step: usize, stride: &[u8]);

    /// Does all the shares.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_stride(&mut self, stride: &[u8]) {
        unroll!(step in [0, 1, 2, 3, 4, 5, 6, 7] {
            self.step(step, stride);
        });
    }
}

/// Hashes nothing, which turns an interleaved loop into plain counter mode.
impl Steps for () {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn step(&mut self, _step: usize, _stride: &[u8]) {}
}
