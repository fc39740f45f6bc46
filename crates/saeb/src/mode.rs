//! SAEB, in the order of its specification.

use crate::duplex::Duplex;
use crate::entry::Keyed;
use crate::parameters::{Nonce, Parameters, Tag};
use aead::Result;
use aead::array::ArraySize;
use aead::inout::InOutBuf;
use cipher::typenum::Unsigned;
use cipher::{Block, BlockSizeUser};
use mode_kit::Secret;
use mode_kit::buffer::{Passage, filled, verify};
use mode_kit::sponge::{Input, Sponge};

// The specification XORs one of these into the last byte of the state.
const AFTER_FULL_BLOCK: u8 = 0x01;
const AFTER_SHORT_BLOCK: u8 = 0x02;
const AFTER_NONCE: u8 = 0x03;

/// The specification XORs this into the byte after a short last block.
const PADDING: u8 = 0x80;

/// Encrypts `buffer`, and gives the tag.
#[inline(always)]
pub(crate) fn seal<C: Keyed, P: Parameters>(
    cipher: &C,
    start: &Start<'_, C>,
    nonce: &Nonce<P>,
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag<P> {
    let mut state = start.state();
    take_all::<C, P>(cipher, &mut state, start.header(), nonce, buffer, Input::Mixes);
    copy_tag::<P>(&state)
}

/// Decrypts `buffer`, and keeps the plaintext only if `tag` is right.
#[inline(always)]
pub(crate) fn open<C: Keyed, P: Parameters>(
    cipher: &C,
    start: &Start<'_, C>,
    nonce: &Nonce<P>,
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag<P>,
) -> Result<()> {
    let mut state = start.state();
    take_all::<C, P>(cipher, &mut state, start.header(), nonce, buffer.reborrow(), Input::Replaces);
    verify(tag_in::<P>(&state), tag, buffer, |plaintext| {
        seal::<C, P>(cipher, start, nonce, plaintext);
    })
}

/// Takes in the header, the nonce and the message. A fixed header is in `state` already.
///
/// Sealing and opening differ only in `input`, and firmware has room for one copy of these steps.
#[inline(never)]
fn take_all<C: Keyed, P: Parameters>(
    cipher: &C,
    state: &mut Block<C>,
    header: Option<&[u8]>,
    nonce: &Nonce<P>,
    buffer: InOutBuf<'_, '_, u8>,
    input: Input,
) {
    cipher.with_sponge(
        state,
        #[inline(always)]
        move |sponge| {
            if let Some(header) = header {
                take_in(sponge, P::HEADER_RATE, header.into(), Input::Mixes);
            }
            take_nonce::<P>(sponge, nonce);
            take_in(sponge, P::MESSAGE_RATE, buffer.into(), input);
        },
    );
}

/// Takes in a whole string.
#[inline(always)]
fn take_in(
    sponge: &mut Duplex<'_, impl ArraySize>,
    rate: usize,
    string: Passage<'_>,
    input: Input,
) {
    let used = sponge.duplex(0, rate, string, input);
    end_string(sponge, rate, used);
}

/// Ends a string whose last block has `used` bytes.
#[inline(always)]
pub(crate) fn end_string<N: ArraySize>(sponge: &mut Duplex<'_, N>, rate: usize, used: usize) {
    if used < rate {
        sponge.xor_byte(used, PADDING);
        sponge.xor_byte(N::USIZE - 1, AFTER_SHORT_BLOCK);
    } else {
        sponge.xor_byte(N::USIZE - 1, AFTER_FULL_BLOCK);
    }
    sponge.permute();
}

#[inline(always)]
pub(crate) fn take_nonce<P: Parameters>(sponge: &mut Duplex<'_, impl ArraySize>, nonce: &Nonce<P>) {
    sponge.exchange(0, nonce.as_slice().into(), Input::Mixes);
    sponge.xor_byte(sponge.state.len() - 1, AFTER_NONCE);
    sponge.permute();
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
