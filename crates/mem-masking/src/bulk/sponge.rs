//! The permutation as a sponge, in vectors of one lane. On Zen 3 that is a quarter faster than scalar code.

use super::block::VectorBlock;
use super::interface::Block;
use super::{groups, scalar};
use mode_kit::sponge::{Input, Sponge};
use simd_kit::{Passage, Vector};

pub(super) struct VectorSponge<V: Vector> {
    pub(super) state: VectorBlock<V>,
    pub(super) rounds: usize,
}

impl<V: Vector> Sponge for VectorSponge<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute(&mut self) {
        groups::permute_one(&mut self.state, self.rounds);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn exchange(&mut self, at: usize, mut piece: Passage<'_>, input: Input) {
        if at != 0 {
            // MRS starts every string on a new block, so this need not be fast.
            let mut words = self.state.to_words();
            scalar::exchange(&mut words, at, piece, input);
            self.state = VectorBlock::from_words(self.state.token(), &words);
            return;
        }
        let mut old = self.state;
        self.state.xor_bytes(piece.input());
        if let Some(output) = piece.output() {
            self.state.write(output);
        }
        if input == Input::Replaces {
            // XORing the old bytes in a second time leaves only the input.
            old.truncate(piece.len());
            self.state.xor_with(&old);
        }
    }
}
