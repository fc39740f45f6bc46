//! SAEB's steps on its one block of state, inside the cipher's back end.

use cipher::typenum::Unsigned;
use cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
};
use mode_kit::passage::Passage;
use mode_kit::sponge::{Input, Sponge};

const LAST_FULL: u8 = 1;
const LAST_SHORT: u8 = 2;
const NONCE: u8 = 3;

/// Small CPUs get the smallest code, and large ones the fastest.
const SMALL: bool = !cfg!(target_pointer_width = "64");

pub(crate) struct Duplex<'a, B: BlockSizeUser> {
    backend: &'a B,
    state: &'a mut Block<B>,
}

impl<B: BlockCipherEncBackend> Duplex<'_, B> {
    /// Ends a string, of whose last block `at` bytes were taken in.
    #[inline(always)]
    pub(crate) fn end(&mut self, at: usize, rate: usize) {
        let mut domain = LAST_FULL;
        if let Some(byte) = self.state.get_mut(at).filter(|_| at < rate) {
            *byte ^= 0x80;
            domain = LAST_SHORT;
        }
        self.close(domain);
    }

    #[inline(always)]
    fn close(&mut self, domain: u8) {
        self.state[B::BlockSize::USIZE - 1] ^= domain;
        self.permute();
    }

    /// Takes in a whole string.
    #[inline(always)]
    pub(crate) fn take_in(&mut self, rate: usize, data: Passage<'_>, input: Input) {
        if SMALL {
            return take_in_shared(self.backend, self.state, rate, data, input);
        }
        let at = self.duplex(0, rate, data, input);
        self.end(at, rate);
    }

    #[inline(always)]
    pub(crate) fn take_nonce(&mut self, nonce: &[u8]) {
        for (byte, other) in self.state.iter_mut().zip(nonce) {
            *byte ^= other;
        }
        self.close(NONCE);
    }
}

/// One copy of the loop, for header and message, sealing and opening.
#[inline(never)]
fn take_in_shared<B: BlockCipherEncBackend>(
    backend: &B,
    state: &mut Block<B>,
    rate: usize,
    data: Passage<'_>,
    input: Input,
) {
    let mut sponge = Duplex { backend, state };
    let at = sponge.duplex(0, rate, data, input);
    sponge.end(at, rate);
}

impl<B: BlockCipherEncBackend> Sponge for Duplex<'_, B> {
    const BYTEWISE: bool = SMALL;

    #[inline(always)]
    fn permute(&mut self) {
        self.backend.encrypt_block_inplace(self.state);
    }

    #[inline(always)]
    fn exchange(&mut self, at: usize, mut piece: Passage<'_>, input: Input) {
        for (index, byte) in self.state.iter_mut().skip(at).take(piece.len()).enumerate() {
            let Some(&given) = piece.input().get(index) else { break };
            let sum = *byte ^ given;
            *byte = if input == Input::Replaces { given } else { sum };
            if let Some(output) = piece.output().and_then(|output| output.get_mut(index)) {
                *output = sum;
            }
        }
    }

    /// Works on a copy of the state and on all of its bytes alike, so that it stays in a register.
    #[inline(always)]
    fn whole_blocks(&mut self, rate: usize, data: &mut Passage<'_>, input: Input) {
        let mut state = self.state.clone();
        let kept =
            Block::<B>::from_fn(|at| if input == Input::Replaces && at < rate { 0 } else { 0xff });
        while data.len() >= rate {
            let (mut piece, mut given) = (data.take(rate), Block::<B>::default());
            given[..rate].copy_from_slice(piece.input());
            self.backend.encrypt_block_inplace(&mut state);
            let mut sum = state.clone();
            for at in 0..B::BlockSize::USIZE {
                sum[at] ^= given[at];
                state[at] = state[at] & kept[at] ^ given[at];
            }
            if let Some(output) = piece.output() {
                output.copy_from_slice(&sum[..rate]);
            }
        }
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
