//! SAEB's steps on its one block of state, inside the cipher's back end.

use cipher::typenum::Unsigned;
use cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
};
use mode_kit::SMALL_CPU;
use mode_kit::passage::Passage;
use mode_kit::secret::filled;
use mode_kit::simd::merge;
use mode_kit::sponge::{Input, Sponge};

const LAST_FULL: u8 = 1;
const LAST_SHORT: u8 = 2;
const NONCE: u8 = 3;

pub(crate) struct Duplex<'a, B: BlockSizeUser> {
    pub(crate) backend: &'a B,
    pub(crate) state: &'a mut Block<B>,
}

/// XORs as far as the shorter goes. Firmware also copies with this, to do without `memcpy`.
#[inline(always)]
pub(crate) fn xor_into(bytes: &mut [u8], other: &[u8]) {
    for (byte, other) in bytes.iter_mut().zip(other) {
        *byte ^= other;
    }
}

/// In words, so that the compiler sees no XOR in common with the state's. It can then fold the
/// message into AES's first round key, off the chain from block to block.
#[inline(always)]
fn write_xor(output: &mut [u8], a: &[u8], b: &[u8]) {
    let (words, bytes) = output.as_chunks_mut::<8>();
    let ((a_words, a_bytes), (b_words, b_bytes)) = (a.as_chunks(), b.as_chunks());
    for (word, (a, b)) in words.iter_mut().zip(a_words.iter().zip(b_words)) {
        *word = (u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)).to_ne_bytes();
    }
    for (byte, (a, b)) in bytes.iter_mut().zip(a_bytes.iter().zip(b_bytes)) {
        *byte = a ^ b;
    }
}

impl<B: BlockCipherEncBackend> Duplex<'_, B> {
    /// Takes in a whole string.
    #[inline(always)]
    pub(crate) fn take_in(&mut self, rate: usize, data: Passage<'_>, input: Input) {
        let at = self.duplex(0, rate, data, input);
        self.end(at, rate);
    }

    /// Ends a string, of whose last block `at` bytes were taken in.
    #[inline(always)]
    pub(crate) fn end(&mut self, at: usize, rate: usize) {
        self.mix_and_permute(|block| {
            let mut domain = LAST_FULL;
            if at < rate {
                block[at % B::BlockSize::USIZE] ^= 0x80;
                domain = LAST_SHORT;
            }
            block[B::BlockSize::USIZE - 1] ^= domain;
        });
    }

    #[inline(always)]
    pub(crate) fn take_nonce(&mut self, nonce: &[u8]) {
        self.mix_and_permute(|block| {
            xor_into(block, nonce);
            block[B::BlockSize::USIZE - 1] ^= NONCE;
        });
    }

    /// A large CPU collects the XORs beside the state: single bytes would stall the next block.
    #[inline(always)]
    fn mix_and_permute(&mut self, xor_some_bytes: impl FnOnce(&mut Block<B>)) {
        if SMALL_CPU {
            xor_some_bytes(self.state);
        } else {
            let mut change = filled(0);
            xor_some_bytes(&mut change);
            merge(self.state, &change, None);
        }
        self.permute();
    }

    /// The exchange on all bytes of the state alike, as vector instructions need it.
    #[inline(always)]
    fn exchange_block(state: &mut Block<B>, at: usize, mut piece: Passage<'_>, input: Input) {
        let (mut given, mut kept): (Block<B>, Block<B>) = (filled(0), filled(0xff));
        let span = at..at.wrapping_add(piece.len());
        if let Some(place) = given.get_mut(span.clone()).filter(|place| place.len() == piece.len())
        {
            place.copy_from_slice(piece.input());
        }
        if let Some(place) = kept.get_mut(span.clone()) {
            place.fill(0);
        }
        let before = state.clone();
        merge(state, &given, (input == Input::Replaces).then_some(&kept));
        if let (Some(output), Some(a), Some(b)) =
            (piece.output(), before.get(span.clone()), given.get(span))
        {
            write_xor(output, a, b);
        }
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
        if !Self::BYTEWISE {
            return Self::exchange_block(self.state, at, piece, input);
        }
        // The remainder changes nothing, and is cheaper than a bounds check.
        let byte = &mut self.state[at % B::BlockSize::USIZE];
        if let [given] = *piece.input() {
            let sum = *byte ^ given;
            *byte = if input == Input::Replaces { given } else { sum };
            if let Some([output]) = piece.output() {
                *output = sum;
            }
        }
    }

    /// Works on a copy of the state, which stays in a register.
    #[inline(always)]
    fn whole_blocks(&mut self, rate: usize, data: &mut Passage<'_>, input: Input) {
        let mut state = self.state.clone();
        self.backend.encrypt_block_inplace(&mut state);
        while data.len() >= 2 * rate {
            Self::exchange_block(&mut state, 0, data.take(rate), input);
            self.backend.encrypt_block_inplace(&mut state);
        }
        Self::exchange_block(&mut state, 0, data.take(rate), input);
        *self.state = state;
    }
}

/// Some steps, for any back end of the cipher.
pub(crate) trait Steps {
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>);
}

/// Enters the cipher's back end once, and runs `steps` there.
#[inline(always)]
pub(crate) fn run<C: BlockCipherEncrypt>(cipher: &C, state: &mut Block<C>, steps: impl Steps) {
    cipher.encrypt_with_backend(Entry::<C, _>(state, steps));
}

struct Entry<'a, C: BlockSizeUser, S>(&'a mut Block<C>, S);

impl<C: BlockSizeUser, S> BlockSizeUser for Entry<'_, C, S> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockSizeUser, S: Steps> BlockCipherEncClosure for Entry<'_, C, S> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = C::BlockSize>>(self, backend: &B) {
        self.1.run(&mut Duplex { backend, state: self.0 });
    }
}
