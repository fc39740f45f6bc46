//! The state as a sponge, whose permutation is the block cipher.

use crate::wide;
use aead::array::{Array, ArraySize};
use cipher::{Block, BlockCipherEncBackend};
use mode_kit::SMALL_CPU;
use mode_kit::buffer::Passage;
use mode_kit::sponge::{Input, Sponge};

/// A cipher's back end in a form that can be a `dyn`. Each cipher has several types of back end,
/// and a closure cannot be generic over them.
pub(crate) trait Encrypt<N: ArraySize> {
    fn encrypt(&self, block: &mut Array<u8, N>);

    /// Whether a block was left unencrypted, which only a hardware engine can cause.
    #[inline(always)]
    fn has_failed(&self) -> bool {
        false
    }
}

impl<B: BlockCipherEncBackend> Encrypt<B::BlockSize> for B {
    // Not always: a large cipher is merged into this, its only caller, and would be copied with it.
    #[inline]
    fn encrypt(&self, block: &mut Block<B>) {
        /// Some ciphers insist on being inlined, and firmware has room for one copy.
        #[inline(never)]
        fn shared<B: BlockCipherEncBackend>(backend: &B, block: &mut Block<B>) {
            backend.encrypt_block_inplace(block);
        }
        if const { SMALL_CPU } { shared(self, block) } else { self.encrypt_block_inplace(block) }
    }
}

/// A block of `N` bytes, and the keyed cipher that encrypts it.
pub(crate) struct Duplex<'a, N: ArraySize> {
    pub(crate) cipher: &'a dyn Encrypt<N>,
    pub(crate) state: &'a mut Array<u8, N>,
}

impl<N: ArraySize> Duplex<'_, N> {
    #[inline(always)]
    pub(crate) fn xor_byte(&mut self, at: usize, byte: u8) {
        self.exchange(at, [byte][..].into(), Input::Mixes);
    }
}

impl<N: ArraySize> Sponge for Duplex<'_, N> {
    const BYTEWISE: bool = SMALL_CPU;

    #[inline(always)]
    fn permute(&mut self) {
        self.cipher.encrypt(self.state);
    }

    #[inline(always)]
    fn exchange(&mut self, at: usize, mut piece: Passage<'_>, input: Input) {
        if self.cipher.has_failed() {
            // The state would hide nothing. The caller zeroes the output, and reports the failure.
            return;
        }
        if const { !SMALL_CPU && N::USIZE == wide::BLOCK_LEN } {
            return wide::exchange(self.state, at, piece, input);
        }
        for index in 0..piece.len() {
            // The compiler can prove a slice's index in bounds, but in a build for size it does not
            // look inside `Array`'s own indexing.
            let byte = &mut self.state.as_mut_slice()[at + index];
            let given = piece.input()[index];
            let sum = *byte ^ given;
            *byte = if input == Input::Replaces { given } else { sum };
            if let Some(output) = piece.output() {
                output[index] = sum;
            }
        }
    }

    /// Works on a copy of the state, which can stay in a register. The loop has the exchange just
    /// before the cipher, so that the compiler can fold the message into AES's first round key.
    #[inline(always)]
    fn whole_blocks(&mut self, rate: usize, data: &mut Passage<'_>, input: Input) {
        assert!(data.len() >= rate);
        let mut state = self.state.clone();
        let mut copy = Duplex { cipher: self.cipher, state: &mut state };
        copy.permute();
        while data.len() >= 2 * rate {
            copy.exchange(0, data.take(rate), input);
            copy.permute();
        }
        copy.exchange(0, data.take(rate), input);
        self.state.clone_from(copy.state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aead::consts::{U16, U24};

    struct Identity;

    impl<N: ArraySize> Encrypt<N> for Identity {
        fn encrypt(&self, _: &mut Array<u8, N>) {}
    }

    /// The state of zeros after it has taken in `len` ones from byte `at` on.
    fn after<N: ArraySize>(at: usize, len: usize) -> Array<u8, N> {
        let mut state = Array::default();
        let mut sponge = Duplex { cipher: &Identity, state: &mut state };
        sponge.exchange(at, [1; 32][..len].into(), Input::Mixes);
        state
    }

    #[test]
    fn a_piece_may_reach_the_end_of_the_block() {
        assert_eq!(after::<U16>(14, 2)[13..], [0, 1, 1]);
        assert_eq!(after::<U24>(22, 2)[21..], [0, 1, 1]);
    }

    #[test]
    #[should_panic = "piece.len()"]
    fn a_piece_cannot_pass_the_end_of_a_wide_block() {
        after::<U16>(14, 3);
    }

    #[test]
    #[should_panic = "piece.len()"]
    fn a_piece_cannot_start_after_a_wide_block() {
        after::<U16>(16, 1);
    }

    #[test]
    #[should_panic = "out of bounds"]
    fn a_piece_cannot_pass_the_end_of_any_other_block() {
        after::<U24>(22, 3);
    }

    #[test]
    #[should_panic = "data.len() >= rate"]
    fn less_than_a_rate_is_not_a_whole_block() {
        let mut sponge = Duplex::<U16> { cipher: &Identity, state: &mut Array::default() };
        sponge.whole_blocks(8, &mut [1; 7][..].into(), Input::Mixes);
    }
}
