//! The state of a message that comes in pieces, between one call and the next.

use crate::duplex::Duplex;
use crate::entry::{Steps, enter, scrubbed};
use crate::mode::tag_in;
use crate::parameters::{Nonce, Parameters, Tag};
use aead::{Error, Result};
use cipher::{Block, BlockCipherEncBackend, BlockCipherEncrypt, BlockSizeUser};
use core::marker::PhantomData;
use mode_kit::buffer::Passage;
use mode_kit::sponge::{Input, Sponge};
use mode_kit::{Secret, tag};

/// Which string a piece belongs to. It is a type so that each loop is compiled for its own rate.
pub(crate) trait Role {
    const RATE: usize;
    const INPUT: Input;
}

pub(crate) struct AsHeader<P>(PhantomData<P>);
pub(crate) struct AsMessage<P>(PhantomData<P>);
pub(crate) struct AsCiphertext<P>(PhantomData<P>);

impl<P: Parameters> Role for AsHeader<P> {
    const RATE: usize = P::HEADER_RATE;
    const INPUT: Input = Input::Mixes;
}

impl<P: Parameters> Role for AsMessage<P> {
    const RATE: usize = P::MESSAGE_RATE;
    const INPUT: Input = Input::Mixes;
}

impl<P: Parameters> Role for AsCiphertext<P> {
    const RATE: usize = P::MESSAGE_RATE;
    const INPUT: Input = Input::Replaces;
}

struct Progress<'c, C: BlockSizeUser> {
    cipher: &'c C,
    state: Block<C>,
    /// How many bytes the string's latest block has. `parameters::check` keeps rates under 256.
    used: u8,
}

/// A string that has been taken in so far. Each method scrubs the stack that it uses.
pub(crate) struct Stage<'c, C: BlockCipherEncrypt, P>(
    Secret<Progress<'c, C>>,
    PhantomData<fn() -> P>,
);

impl<'c, C: BlockCipherEncrypt, P: Parameters> Stage<'c, C, P> {
    /// The start of a string.
    #[inline(always)]
    pub(crate) fn new(cipher: &'c C, state: Block<C>) -> Self {
        Self(Secret::new(Progress { cipher, state, used: 0 }), PhantomData)
    }

    /// The start of a message, from the state that its header left.
    #[inline]
    pub(crate) fn after_nonce(cipher: &'c C, after_header: &Block<C>, nonce: &Nonce<P>) -> Self {
        scrubbed(
            #[inline(always)]
            move || {
                let mut stage = Self::new(cipher, after_header.clone());
                enter(cipher, &mut stage.0.state, TakeNonce::<P>(nonce));
                stage
            },
        )
    }

    #[inline]
    pub(crate) fn take_piece<R: Role>(&mut self, piece: Passage<'_>) {
        let Progress { cipher, state, used } = &mut *self.0;
        let steps = TakePiece::<R> { used, piece, role: PhantomData };
        scrubbed(
            #[inline(always)]
            move || enter(*cipher, state, steps),
        );
    }

    /// Ends the string, and runs `then` on the cipher and the state before the stack is scrubbed.
    #[inline(always)]
    pub(crate) fn end<T>(&mut self, rate: usize, then: impl FnOnce(&'c C, &Block<C>) -> T) -> T {
        let Progress { cipher, state, used } = &mut *self.0;
        scrubbed(
            #[inline(always)]
            move || {
                enter(*cipher, state, End { used: usize::from(*used), rate });
                then(cipher, state)
            },
        )
    }

    /// Ends a ciphertext, and checks its tag.
    #[inline]
    pub(crate) fn verify(&mut self, tag: &Tag<P>) -> Result<()> {
        let matches = self.end(P::MESSAGE_RATE, |_, state| tag::matches(tag_in::<P>(state), tag));
        if matches { Ok(()) } else { Err(Error) }
    }
}

struct TakePiece<'a, R> {
    used: &'a mut u8,
    piece: Passage<'a>,
    role: PhantomData<R>,
}

impl<R: Role> Steps for TakePiece<'_, R> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        *self.used = sponge.duplex(usize::from(*self.used), R::RATE, self.piece, R::INPUT) as u8;
    }
}

struct End {
    used: usize,
    rate: usize,
}

impl Steps for End {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        sponge.end(self.used, self.rate);
    }
}

struct TakeNonce<'a, P: Parameters>(&'a Nonce<P>);

impl<P: Parameters> Steps for TakeNonce<'_, P> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        sponge.take_nonce(self.0);
    }
}
