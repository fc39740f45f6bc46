//! SAEB, in the order of its specification.

use crate::duplex::Duplex;
use crate::entry::once_in_firmware;
use crate::parameters::{Nonce, Parameters, Tag};
use aead::Result;
use aead::array::ArraySize;
use aead::inout::InOutBuf;
use cipher::typenum::Unsigned;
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
///
/// The sponge starts as zeros. If there is no `header`, it has taken in a fixed one already.
#[inline(always)]
pub(crate) fn seal<P: Parameters>(
    sponge: &mut Duplex<'_, impl ArraySize>,
    header: Option<&[u8]>,
    nonce: &Nonce<P>,
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag<P> {
    if let Some(header) = header {
        take_header::<P>(sponge, header);
    }
    take_nonce::<P>(sponge, nonce);
    take_message::<P>(sponge, buffer, Input::Mixes);
    copy_tag::<P>(sponge.state)
}

/// Decrypts `buffer`, and keeps the plaintext only if `tag` is right. It starts as [`seal`] does.
#[inline(always)]
pub(crate) fn open<P: Parameters>(
    sponge: &mut Duplex<'_, impl ArraySize>,
    header: Option<&[u8]>,
    nonce: &Nonce<P>,
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag<P>,
) -> Result<()> {
    if let Some(header) = header {
        take_header::<P>(sponge, header);
    }
    take_nonce::<P>(sponge, nonce);
    // A failed open must give the ciphertext back, so it encrypts again from here.
    let mut after_nonce = Secret::new(filled(0));
    sponge.copy_state_to(&mut after_nonce);
    take_message::<P>(sponge, buffer.reborrow(), Input::Replaces);
    verify(
        tag_in::<P>(sponge.state),
        tag,
        buffer,
        #[inline(always)]
        |plaintext| {
            let mut sponge = sponge.with_state(&mut after_nonce);
            take_message::<P>(&mut sponge, plaintext, Input::Mixes);
        },
    )
}

#[inline(always)]
fn take_header<P: Parameters>(sponge: &mut Duplex<'_, impl ArraySize>, header: &[u8]) {
    once_in_firmware(
        #[inline(always)]
        move || take_in(sponge, P::HEADER_RATE, header.into(), Input::Mixes),
    );
}

#[inline(always)]
pub(crate) fn take_nonce<P: Parameters>(sponge: &mut Duplex<'_, impl ArraySize>, nonce: &Nonce<P>) {
    sponge.exchange(0, nonce.as_slice().into(), Input::Mixes);
    sponge.xor_byte(sponge.state.len() - 1, AFTER_NONCE);
    sponge.permute();
}

#[inline(always)]
fn take_message<P: Parameters>(
    sponge: &mut Duplex<'_, impl ArraySize>,
    buffer: InOutBuf<'_, '_, u8>,
    input: Input,
) {
    once_in_firmware(
        #[inline(always)]
        move || take_in(sponge, P::MESSAGE_RATE, buffer.into(), input),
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
