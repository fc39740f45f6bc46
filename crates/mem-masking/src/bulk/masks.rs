//! The masks of many blocks at once.
//!
//! α drops a mask's first word and appends the feedback. So the masks of consecutive blocks are
//! overlapping windows of one sequence of words, and word w of a tile's masks is one load from it.

use super::block::{VectorBlock, each, vectors};
use super::interface::Words;
use super::sliced::{Tile, width};
use crate::lfsr::Lfsr1024w64;
use crate::word::{Wide, Word};
use simd_kit::{Vector, skip, skip_mut, unroll};

/// Applies α `count` times, which must be a multiple of 16, without moving any word.
#[inline(always)]
pub fn skip_masks(mask: &mut Words, count: usize) {
    assert!(count.is_multiple_of(16));
    for _ in 0..count / 16 {
        unroll!(oldest in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            mask[oldest] = Lfsr1024w64::feedback(#[inline(always)] |word| mask[(oldest + word) % 16]);
        });
    }
}

/// The words that are ready, which are enough for the masks of two tiles of eight.
const READY: usize = 32;
/// Those, and the words that are being made for the next two tiles.
const RING: usize = READY + 16;

/// The ring, then its first [`READY`] words again so that no window wraps, and then room for one
/// vector that is never read.
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub(super) struct Ring([u8; 8 * (RING + READY + 8)]);

impl Ring {
    pub(super) const EMPTY: Self = Self([0; _]);
}

/// A stretch of the sequence. Words are made a step before they are read, because a load that spans
/// two recent stores would stall.
pub(super) struct Masks<'a, V: Vector> {
    ring: &'a mut Ring,
    /// The number of blocks so far. Modulo [`RING`], it is where the first unused mask starts.
    used: usize,
    token: V::Token,
}

impl<'a, V: Vector> Masks<'a, V> {
    /// Starts the sequence from `mask`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(ring: &'a mut Ring, mask: &VectorBlock<V>) -> Self {
        // If the compiler saw that nothing else reaches the ring, it would spill what it had loaded
        // from there, which is slower than loading it again.
        let ring = core::hint::black_box(ring);
        each!(index < vectors::<V>(), {
            mask.get(index).store(skip_mut(&mut ring.0, index * V::BYTES))
        });
        let words = ring.0.as_chunks_mut().0;
        for oldest in 0..READY - 16 {
            let fresh = Lfsr1024w64::feedback(
                #[inline(always)]
                |word| u64::from_le_bytes(words[oldest + word]),
            );
            words[oldest + 16] = fresh.to_le_bytes();
        }
        Self { ring, used: 0, token: mask.token() }
    }

    /// The words from `offset` on, counted from the first mask of tile `number`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn window(&self, number: usize, offset: usize) -> Wide<V> {
        let at = self.used % RING + number * width::<V>() + offset;
        Wide(V::load(self.token, skip(&self.ring.0, 8 * at)))
    }

    /// XORs the masks of tile `number`, which is 0 or 1, into the words of one column.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn apply(&self, number: usize, tile: &mut Tile<V>, column: usize) {
        each!(place < width::<V>(), {
            let word = column * width::<V>() + place;
            tile[word] = tile[word].xor(self.window(number, word));
        });
    }

    /// Makes as many new words as tile `number` uses up: α, on a vector of words.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn refill(&mut self, number: usize) {
        let fresh = Lfsr1024w64::feedback(
            #[inline(always)]
            |word| self.window(number, READY - 16 + word),
        );
        let at = (self.used + number * width::<V>() + READY) % RING;
        fresh.0.store(skip_mut(&mut self.ring.0, 8 * at));
        fresh.0.store(skip_mut(&mut self.ring.0, 8 * (RING + at.min(READY))));
    }

    /// Moves on by `tiles`, each of which has had its [`Self::refill`].
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn advance(&mut self, tiles: usize) {
        self.used += tiles * width::<V>();
    }

    /// Sets `mask` to the first unused one.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn finish(self, mask: &mut VectorBlock<V>) {
        each!(index < vectors::<V>(), { mask.set(index, self.window(0, index * width::<V>()).0) });
    }
}
