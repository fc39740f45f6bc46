//! SAEB on a whole message, in the order of its specification.

use crate::duplex::Duplex;
use crate::entry::{Steps, enter};
use crate::parameters::{Nonce, Parameters, Tag};
use aead::Result;
use aead::inout::InOutBuf;
use cipher::typenum::Unsigned;
use cipher::{Block, BlockCipherEncBackend, BlockCipherEncrypt, BlockSizeUser};
use mode_kit::Secret;
use mode_kit::buffer::{filled, verify};
use mode_kit::sponge::Input;

/// The steps of the format page for one message. Sealing and opening differ only in `input`.
struct Message<'a, P: Parameters> {
    /// There is none if the state has taken it in already.
    header: Option<&'a [u8]>,
    nonce: &'a Nonce<P>,
    buffer: InOutBuf<'a, 'a, u8>,
    input: Input,
}

impl<P: Parameters> Steps for Message<'_, P> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        if let Some(header) = self.header {
            sponge.take_in(P::HEADER_RATE, header.into(), Input::Mixes);
        }
        sponge.take_nonce(self.nonce);
        sponge.take_in(P::MESSAGE_RATE, self.buffer.into(), self.input);
    }
}

/// Encrypts `buffer` by the steps in [`Message::run`], and gives the tag.
#[inline(always)]
pub(crate) fn seal<C: BlockCipherEncrypt, P: Parameters>(
    cipher: &C,
    start: &Start<'_, C>,
    nonce: &Nonce<P>,
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag<P> {
    let (mut state, header, input) = (start.state(), start.header(), Input::Mixes);
    enter(cipher, &mut state, Message::<P> { header, nonce, buffer, input });
    copy_tag::<P>(&state)
}

/// Decrypts `buffer` by the same steps, and keeps the plaintext only if `tag` is right.
#[inline(always)]
pub(crate) fn open<C: BlockCipherEncrypt, P: Parameters>(
    cipher: &C,
    start: &Start<'_, C>,
    nonce: &Nonce<P>,
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag<P>,
) -> Result<()> {
    let (mut state, header, input) = (start.state(), start.header(), Input::Replaces);
    enter(cipher, &mut state, Message::<P> { header, nonce, buffer: buffer.reborrow(), input });
    verify(tag_in::<P>(&state), tag, buffer, |plaintext| {
        seal::<C, P>(cipher, start, nonce, plaintext);
    })
}

/// What comes before the nonce.
pub(crate) enum Start<'a, C: BlockSizeUser> {
    /// A header, for a state of zeros to take in.
    Header(&'a [u8]),
    /// The state that a fixed header left.
    Fixed(&'a Block<C>),
}

impl<'a, C: BlockSizeUser> Start<'a, C> {
    #[inline(always)]
    fn state(&self) -> Secret<Block<C>> {
        Secret::new(match *self {
            Self::Header(_) => filled(0),
            Self::Fixed(state) => state.clone(),
        })
    }

    #[inline(always)]
    fn header(&self) -> Option<&'a [u8]> {
        match *self {
            Self::Header(header) => Some(header),
            Self::Fixed(_) => None,
        }
    }
}

/// The tag is the first bytes of the last state. The lengths are constants, so no check is compiled.
#[inline(always)]
pub(crate) fn tag_in<P: Parameters>(state: &[u8]) -> &Tag<P> {
    state[..P::TagSize::USIZE].try_into().expect("a slice of the tag's length")
}

#[inline(always)]
pub(crate) fn copy_tag<P: Parameters>(state: &[u8]) -> Tag<P> {
    let (front, mut tag): (&[u8], Tag<P>) = (tag_in::<P>(state), filled(0));
    match <[u8; 16]>::try_from(front) {
        // A 16-byte tag moves as a number. A plain copy would link `memcpy` into firmware, and that
        // is larger than the whole mode.
        Ok(bytes) => tag.copy_from_slice(&u128::from_ne_bytes(bytes).to_ne_bytes()),
        Err(_) => tag.copy_from_slice(front),
    }
    tag
}
