//! Masks for a batch, made a vector at a time.

use super::sliced::Batch;
use super::{Lfsr, Words, read_words, write_words};
use crate::Masking;
use mode_kit::simd::Vector;

/// The words that are ready: enough for the masks of two batches.
const READY: usize = 32;
/// Those, and the words that are being made for the next two.
const RING: usize = 48;

/// The word sequence of the LFSR. The masks of consecutive blocks are overlapping windows of it,
/// so word w of a batch's masks is one unaligned load.
///
/// The ring is stored twice, so that no window wraps. Words are made a step before they are read,
/// because a load that spans two recent stores would stall.
#[repr(align(64))]
pub(super) struct Masks {
    ring: [[u8; 8]; 2 * RING],
}

/// Where in the ring the next mask starts.
#[derive(Clone, Copy)]
pub(super) struct Position(usize);

impl Position {
    /// The position so many batches later.
    #[inline(always)]
    pub(super) fn after<V: Vector>(self, batches: usize) -> Self {
        Self((self.0 + batches * 2 * V::LANES) % RING)
    }
}

impl Masks {
    pub(super) const EMPTY: Self = Self { ring: [[0; 8]; 2 * RING] };

    #[inline(always)]
    pub(super) fn start(&mut self, mask: &Words) -> Position {
        let mut later = *mask;
        for _ in 0..16 {
            later = Lfsr::alpha(&later);
        }
        for copy in self.ring.chunks_exact_mut(RING) {
            write_words(mask, copy[..16].as_flattened_mut());
            write_words(&later, copy[16..READY].as_flattened_mut());
        }
        Position(0)
    }

    #[inline(always)]
    fn window(&self, position: Position, offset: usize) -> &[u8] {
        self.ring[position.0.min(RING - 1) + offset..].as_flattened()
    }

    #[inline(always)]
    pub(super) fn apply<V: Vector>(&self, position: Position, batch: &mut Batch<V>) {
        for index in 0..16 {
            let word = &mut batch.0[index].0;
            *word = *word ^ V::load(word.token(), self.window(position, index));
        }
    }

    /// Makes the words that replace those of the batch at `position`: α, on a vector of words.
    #[inline(always)]
    pub(super) fn refill<V: Vector>(&mut self, token: V::Token, position: Position) {
        let oldest = V::load(token, self.window(position, READY - 16));
        let tap = V::load(token, self.window(position, READY - 16 + 5));
        let fresh = oldest.rotr64(64 - 53) ^ tap.shl64(13);
        let at = ((position.0 + READY) % RING).min(RING - 2 * V::LANES);
        fresh.store(self.ring[at..].as_flattened_mut());
        fresh.store(self.ring[at + RING..].as_flattened_mut());
    }

    #[inline(always)]
    pub(super) fn mask_at(&self, position: Position) -> Words {
        read_words(self.window(position, 0))
    }
}
