//! Header and message in pieces of any size. Each stage is a type that the next one consumes.

use crate::duplex::{self, Duplex, Steps, xor_into};
use crate::message::{Nonce, Tag, tag_matches};
use crate::{FixedHeader, Parameters, Saeb};
use aead::inout::InOutBuf;
use aead::{Error, Result};
use cipher::{Block, BlockCipherEncBackend, BlockCipherEncrypt};
use core::marker::PhantomData;
use mode_kit::passage::Passage;
use mode_kit::secret::{Secret, filled};
use mode_kit::sponge::{Input, Sponge};

/// One block and a position in it, beside the borrowed cipher.
pub(crate) struct Stage<'c, C: BlockCipherEncrypt, P>(
    Secret<(&'c C, Block<C>, u8)>,
    PhantomData<fn() -> P>,
);

impl<'c, C: BlockCipherEncrypt, P: Parameters> Stage<'c, C, P> {
    #[inline]
    fn new(cipher: &'c C, state: Block<C>) -> Self {
        Self(Secret::new((cipher, state, 0)), PhantomData)
    }

    #[inline]
    fn feed<const HEADER: bool>(&mut self, data: Passage<'_>, input: Input) {
        let (cipher, state, at) = &mut *self.0;
        duplex::run(*cipher, state, Feed::<P, HEADER>(at, data, input, PhantomData));
    }

    #[inline]
    fn end(&mut self, rate: usize) -> &Block<C> {
        let (cipher, state, at) = &mut *self.0;
        duplex::run(*cipher, state, End(core::mem::take(at).into(), rate));
        state
    }

    #[inline]
    fn take_nonce(mut self, nonce: &Nonce<P>) -> Self {
        let (cipher, state, _) = &mut *self.0;
        duplex::run(*cipher, state, TakeNonce(nonce));
        self
    }

    #[inline]
    pub(crate) fn feed_ciphertext(&mut self, data: Passage<'_>) {
        self.feed::<false>(data, Input::Replaces);
    }

    #[inline]
    pub(crate) fn verify(&mut self, tag: &Tag<P>) -> Result<()> {
        if tag_matches::<P>(self.end(P::MESSAGE_RATE), tag) { Ok(()) } else { Err(Error) }
    }
}

struct Feed<'a, P, const HEADER: bool>(&'a mut u8, Passage<'a>, Input, PhantomData<P>);

impl<P: Parameters, const HEADER: bool> Steps for Feed<'_, P, HEADER> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        let Self(at, data, input, _) = self;
        let rate = if HEADER { P::HEADER_RATE } else { P::MESSAGE_RATE };
        *at = sponge.duplex(usize::from(*at).min(rate), rate, data, input) as u8;
    }
}

struct End(usize, usize);

impl Steps for End {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        sponge.end(self.0, self.1);
    }
}

struct TakeNonce<'a>(&'a [u8]);

impl Steps for TakeNonce<'_> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        sponge.take_nonce(self.0);
    }
}

/// Takes in associated data. Made by [`Saeb::start`].
///
/// ```
/// use saeb::{KeyInit, Recommended, Saeb};
///
/// let cipher = Saeb::<saeb::aes::Aes128, Recommended>::new(&[7; 16].into());
/// let mut header = cipher.start();
/// header.update(b"from: ");
/// header.update(b"node 7");
///
/// let mut sealer = header.sealer(&1u64.to_be_bytes().into());
/// let mut message = *b"a reading";
/// message.chunks_mut(2).for_each(|piece| sealer.update(piece));
/// let tag = sealer.finish();
/// ```
///
/// No header can follow the nonce:
///
/// ```compile_fail,E0382
/// # use saeb::{KeyInit, Recommended, Saeb};
/// # let cipher = Saeb::<saeb::aes::Aes128, Recommended>::new(&[7; 16].into());
/// let mut header = cipher.start();
/// let sealer = header.sealer(&1u64.to_be_bytes().into());
/// header.update(b"too late");
/// ```
#[must_use]
pub struct Header<'c, C: BlockCipherEncrypt, P>(Stage<'c, C, P>);

/// Encrypts a message. It cannot be cloned, because two copies would share a nonce.
#[must_use = "a ciphertext needs its tag"]
pub struct Sealer<'c, C: BlockCipherEncrypt, P>(Stage<'c, C, P>);

/// Checks a ciphertext, and releases no plaintext.
#[must_use = "nothing is verified before `finish`"]
pub struct Verifier<'c, C: BlockCipherEncrypt, P>(Stage<'c, C, P>);

impl<C: BlockCipherEncrypt, P: Parameters> Saeb<C, P> {
    /// Starts a message whose header and text come in pieces.
    pub fn start(&self) -> Header<'_, C, P> {
        Header(Stage::new(&self.cipher, filled(0)))
    }
}

impl<'c, C: BlockCipherEncrypt, P: Parameters> Header<'c, C, P> {
    /// Adds a piece of associated data.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.feed::<true>(piece.into(), Input::Mixes);
    }

    /// Ends the header, and keeps it for many messages.
    pub fn fix(mut self) -> FixedHeader<&'c C, P> {
        FixedHeader::new(self.0.0.0, self.0.end(P::HEADER_RATE))
    }

    /// Ends the header, and starts to seal.
    pub fn sealer(self, nonce: &Nonce<P>) -> Sealer<'c, C, P> {
        Sealer(self.after(nonce))
    }

    /// Ends the header, and starts to verify.
    pub fn verifier(self, nonce: &Nonce<P>) -> Verifier<'c, C, P> {
        Verifier(self.after(nonce))
    }

    pub(crate) fn after(mut self, nonce: &Nonce<P>) -> Stage<'c, C, P> {
        self.0.end(P::HEADER_RATE);
        self.0.take_nonce(nonce)
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> FixedHeader<C, P> {
    /// Starts to seal a message in pieces.
    pub fn sealer(&self, nonce: &Nonce<P>) -> Sealer<'_, C, P> {
        Sealer(self.after(nonce))
    }

    /// Starts to verify a ciphertext in pieces.
    pub fn verifier(&self, nonce: &Nonce<P>) -> Verifier<'_, C, P> {
        Verifier(self.after(nonce))
    }

    pub(crate) fn after(&self, nonce: &Nonce<P>) -> Stage<'_, C, P> {
        Stage::new(&self.fixed.0, self.fixed.1.clone()).take_nonce(nonce)
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> Sealer<'_, C, P> {
    /// Encrypts the next piece in place.
    pub fn update(&mut self, piece: &mut [u8]) {
        self.update_inout(piece.into());
    }

    /// Encrypts the next piece, with one buffer or two.
    pub fn update_inout(&mut self, piece: InOutBuf<'_, '_, u8>) {
        self.0.feed::<false>(piece.into(), Input::Mixes);
    }

    /// Ends the message, and gives its tag.
    #[must_use]
    pub fn finish(mut self) -> Tag<P> {
        let mut tag: Tag<P> = filled(0);
        xor_into(&mut tag, self.0.end(P::MESSAGE_RATE));
        tag
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> Verifier<'_, C, P> {
    /// Takes in the next piece of ciphertext, without its tag.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.feed_ciphertext(piece.into());
    }

    /// Ends the ciphertext.
    ///
    /// # Errors
    /// If `tag` is not its tag.
    pub fn finish(mut self, tag: &Tag<P>) -> Result<()> {
        self.0.verify(tag)
    }
}

mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Header<'_, C, P>);
mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Sealer<'_, C, P>);
mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Verifier<'_, C, P>);
