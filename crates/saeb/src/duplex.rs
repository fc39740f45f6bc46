//! What each step does to the bytes of the state, inside the cipher's back end.

use crate::wide;
use cipher::typenum::Unsigned;
use cipher::{Block, BlockCipherEncBackend, BlockSizeUser};
use mode_kit::SMALL_CPU;
use mode_kit::buffer::Passage;
use mode_kit::sponge::{Input, Sponge};

// The specification XORs one of these into the last byte of the state.
const AFTER_FULL_BLOCK: u8 = 0x01;
const AFTER_SHORT_BLOCK: u8 = 0x02;
const AFTER_NONCE: u8 = 0x03;

/// The specification XORs this into the byte after a short last block.
const PADDING: u8 = 0x80;

/// The state as a sponge, whose permutation is the block cipher.
pub(crate) struct Duplex<'a, B: BlockSizeUser> {
    pub(crate) backend: &'a B,
    pub(crate) state: &'a mut Block<B>,
}

impl<B: BlockCipherEncBackend> Duplex<'_, B> {
    const BLOCK_LEN: usize = B::BlockSize::USIZE;

    /// Takes in a whole string.
    #[inline(always)]
    pub(crate) fn take_in(&mut self, rate: usize, string: Passage<'_>, input: Input) {
        let used = self.duplex(0, rate, string, input);
        self.end(used, rate);
    }

    /// Ends a string whose last block has `used` bytes.
    #[inline(always)]
    pub(crate) fn end(&mut self, used: usize, rate: usize) {
        if used < rate {
            self.xor_byte(used, PADDING);
            self.xor_byte(Self::BLOCK_LEN - 1, AFTER_SHORT_BLOCK);
        } else {
            self.xor_byte(Self::BLOCK_LEN - 1, AFTER_FULL_BLOCK);
        }
        self.permute();
    }

    #[inline(always)]
    pub(crate) fn take_nonce(&mut self, nonce: &[u8]) {
        self.exchange(0, nonce.into(), Input::Mixes);
        self.xor_byte(Self::BLOCK_LEN - 1, AFTER_NONCE);
        self.permute();
    }

    #[inline(always)]
    fn xor_byte(&mut self, at: usize, byte: u8) {
        self.exchange(at, [byte][..].into(), Input::Mixes);
    }
}

impl<B: BlockCipherEncBackend> Sponge for Duplex<'_, B> {
    const BYTEWISE: bool = SMALL_CPU;

    #[inline(always)]
    fn permute(&mut self) {
        /// Some ciphers insist on being inlined, and firmware has room for one copy.
        #[inline(never)]
        fn shared<B: BlockCipherEncBackend>(backend: &B, state: &mut Block<B>) {
            backend.encrypt_block_inplace(state);
        }
        if const { SMALL_CPU } {
            shared(self.backend, self.state);
        } else {
            self.backend.encrypt_block_inplace(self.state);
        }
    }

    #[inline(always)]
    fn exchange(&mut self, at: usize, mut piece: Passage<'_>, input: Input) {
        // `duplex` cuts each piece to the rate, and a rate that is not under the block's length does
        // not compile. The optimiser cannot follow that, so a full assertion would link panic code.
        debug_assert!(at + piece.len() <= Self::BLOCK_LEN);
        if const { !SMALL_CPU && Self::BLOCK_LEN == wide::BLOCK_LEN } {
            return wide::exchange(self.state, at, piece, input);
        }
        for index in 0..piece.len() {
            // So the remainder changes nothing, but it spares firmware a bounds check.
            let byte = &mut self.state[(at + index) % Self::BLOCK_LEN];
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
        let mut copy = Duplex { backend: self.backend, state: &mut self.state.clone() };
        copy.permute();
        while data.len() >= 2 * rate {
            copy.exchange(0, data.take(rate), input);
            copy.permute();
        }
        copy.exchange(0, data.take(rate), input);
        self.state.clone_from(copy.state);
    }
}
