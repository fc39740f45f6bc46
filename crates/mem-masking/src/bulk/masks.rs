//! Masks for a batch, made a vector at a time.

use super::sliced::{Batch, width};
use super::{BLOCK_LEN, ROTATION, SHIFT, TAP};
use mode_kit::simd::Vector;

/// The words that are ready: enough for the masks of two batches.
const READY: usize = 32;
/// Those, and the words that are being made for the next two.
const RING: usize = 48;

pub(super) type RingMemory = [[u8; BLOCK_LEN]; 2 * RING / 16];

/// The word sequence of the LFSR. The masks of consecutive blocks are overlapping windows of it,
/// so word w of a batch's masks is one unaligned load.
///
/// The ring is stored twice, so that no window wraps. Words are made a step before they are read,
/// because a load that spans two recent stores would stall.
pub(super) struct Masks<'a> {
    ring: &'a mut [[u8; 8]],
}

/// Where in the ring the next mask starts.
#[derive(Clone, Copy)]
pub(super) struct Position(usize);

impl Position {
    /// The position so many batches later.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn after<V: Vector>(self, batches: usize) -> Self {
        Self((self.0 + batches * width::<V>()) % RING)
    }
}

impl<'a> Masks<'a> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn start(memory: &'a mut RingMemory, mask: &[u8; BLOCK_LEN]) -> (Self, Position) {
        let ring = memory.as_flattened_mut().as_chunks_mut().0;
        ring[..16].as_flattened_mut().copy_from_slice(mask);
        for at in 16..READY {
            let (oldest, tap) =
                (u64::from_le_bytes(ring[at - 16]), u64::from_le_bytes(ring[at - 16 + TAP]));
            ring[at] = (oldest.rotate_left(ROTATION) ^ tap << SHIFT).to_le_bytes();
        }
        (Self { ring }, Position(0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn window(&self, position: Position, offset: usize) -> &[u8] {
        self.ring[position.0.min(RING - 1) + offset..].as_flattened()
    }

    /// XORs the masks at `position` into the words of the column at byte `at`.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn apply<V: Vector>(&self, position: Position, batch: &mut Batch<V>, at: usize) {
        for index in at / 8..at / 8 + width::<V>() {
            let word = batch.word(index);
            *word = *word ^ V::load(word.token(), self.window(position, index));
        }
    }

    /// Makes the words that replace those of the batch at `position`: α, on a vector of words.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn refill<V: Vector>(&mut self, token: V::Token, position: Position) {
        let oldest = V::load(token, self.window(position, READY - 16));
        let tap = V::load(token, self.window(position, READY - 16 + TAP));
        let fresh = oldest.rotr64(64 - ROTATION) ^ tap.shl64(SHIFT);
        let at = ((position.0 + READY) % RING).min(RING - width::<V>());
        fresh.store(self.ring[at..].as_flattened_mut());
        fresh.store(self.ring[at + RING..].as_flattened_mut());
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn store(&self, position: Position, mask: &mut [u8; BLOCK_LEN]) {
        mask.copy_from_slice(&self.window(position, 0)[..BLOCK_LEN]);
    }
}
