//! The state of a message that comes in pieces, between one call and the next.

use crate::duplex::Duplex;
use crate::entry::{Keyed, scrubbed};
use crate::mode::{end_string, tag_in, take_nonce};
use crate::parameters::{Nonce, Parameters, Tag};
use aead::{Error, Result};
use cipher::{Block, BlockCipherEncrypt, BlockSizeUser};
use core::marker::PhantomData;
use mode_kit::buffer::Passage;
use mode_kit::sponge::{Input, Sponge};
use mode_kit::{Secret, tag};

struct Progress<'c, C: BlockSizeUser> {
    cipher: &'c C,
    state: Block<C>,
    /// How many bytes the string's latest block has. `parameters::check` keeps rates under 256.
    used: u8,
}

/// A string that has been taken in so far. Each method scrubs the stack that it uses.
///
/// Each kind of string has its own method, so that its loop is compiled for a constant rate.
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

    /// The start of a message, from the state that its header left. The caller must scrub.
    #[inline(always)]
    pub(crate) fn after_nonce(cipher: &'c C, after_header: &Block<C>, nonce: &Nonce<P>) -> Self {
        let mut stage = Self::new(cipher, after_header.clone());
        cipher.with_sponge(
            &mut stage.0.state,
            #[inline(always)]
            |sponge| take_nonce::<P>(sponge, nonce),
        );
        stage
    }

    #[inline]
    pub(crate) fn take_header(&mut self, piece: Passage<'_>) {
        self.take(
            #[inline(always)]
            move |sponge, used| sponge.duplex(used, P::HEADER_RATE, piece, Input::Mixes),
        );
    }

    #[inline]
    pub(crate) fn take_message(&mut self, piece: Passage<'_>) {
        self.take(
            #[inline(always)]
            move |sponge, used| sponge.duplex(used, P::MESSAGE_RATE, piece, Input::Mixes),
        );
    }

    #[inline]
    pub(crate) fn take_ciphertext(&mut self, piece: Passage<'_>) {
        self.take(
            #[inline(always)]
            move |sponge, used| sponge.duplex(used, P::MESSAGE_RATE, piece, Input::Replaces),
        );
    }

    /// Runs `work`, which is given the count of used bytes and returns the new one.
    #[inline(always)]
    fn take(&mut self, work: impl FnOnce(&mut Duplex<'_, C::BlockSize>, usize) -> usize) {
        let Progress { cipher, state, used } = &mut *self.0;
        scrubbed(
            #[inline(always)]
            move || {
                cipher.with_sponge(
                    state,
                    #[inline(always)]
                    move |sponge| *used = work(sponge, usize::from(*used)) as u8,
                )
            },
        );
    }

    /// Ends the string, and runs `then` on the cipher and the state before the stack is scrubbed.
    #[inline(always)]
    pub(crate) fn end<T>(&mut self, rate: usize, then: impl FnOnce(&'c C, &Block<C>) -> T) -> T {
        let Progress { cipher, state, used } = &mut *self.0;
        scrubbed(
            #[inline(always)]
            move || {
                cipher.with_sponge(
                    state,
                    #[inline(always)]
                    move |sponge| end_string(sponge, rate, usize::from(*used)),
                );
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
