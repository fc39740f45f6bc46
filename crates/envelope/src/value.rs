//! A value without a key id: a random nonce, then the ciphertext and its tag.

use crate::error::Error;
#[cfg(feature = "alloc")]
use crate::room::{room_for, zeros_to_open};
use crate::scrub::under_cipher;
use crate::tag;
use aead::array::typenum::{IsGreaterOrEqual, NonZero, Unsigned};
use aead::consts::U12;
use aead::inout::InOutBuf;
use aead::rand_core::TryCryptoRng;
use aead::{AeadInOut, Generate, Nonce, Payload, Tag};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use zeroize::Zeroize;

/// Any AEAD whose nonce has at least 12 bytes. A shorter one would soon repeat if drawn at random.
///
/// ```compile_fail,E0277
/// use aes_gcm::{AesGcm, aead::consts::U8, aes::Aes128};
/// aead_envelope::overhead::<AesGcm<Aes128, U8>>();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `AeadInOut` cipher with a nonce of at least 12 bytes",
    note = "a shorter nonce would soon repeat if drawn at random"
)]
pub trait Cipher: AeadInOut + sealed::LongNonce {}

#[diagnostic::do_not_recommend]
impl<A: AeadInOut + sealed::LongNonce> Cipher for A {}

mod sealed {
    use super::{AeadInOut, IsGreaterOrEqual, NonZero, U12};

    /// Nobody outside can name this, so nobody can implement `Cipher` for a short nonce.
    pub trait LongNonce {}
    impl<A: AeadInOut<NonceSize: IsGreaterOrEqual<U12, Output: NonZero>>> LongNonce for A {}
}

/// How many bytes sealing adds to a message: the nonce and the tag. A key id adds five more.
pub const fn overhead<A: Cipher>() -> usize {
    A::NonceSize::USIZE + A::TagSize::USIZE
}

/// Seals a value without a key id, under a nonce from the operating system.
///
/// The payload's `aad` is the context, such as a table, a column and a row's id. It is not stored,
/// and [`open`] needs the same bytes.
///
/// # Errors
/// [`Error::Random`], [`Error::Refused`] or [`Error::OutOfMemory`].
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub fn seal<'msg, 'aad, A: Cipher>(
    cipher: &A,
    payload: impl Into<Payload<'msg, 'aad>>,
) -> Result<Vec<u8>, Error> {
    seal_after(&[], cipher, &system_nonce::<A>()?, payload.into())
}

/// Seals a value without a key id, under a nonce from `rng`.
///
/// # Warning
/// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
/// output and so a nonce, which breaks most ciphers. Seed it afresh in each copy.
///
/// # Errors
/// [`Error::Random`], [`Error::Refused`] or [`Error::OutOfMemory`].
#[cfg(feature = "alloc")]
pub fn seal_with_rng<'msg, 'aad, A: Cipher>(
    cipher: &A,
    payload: impl Into<Payload<'msg, 'aad>>,
    rng: &mut (impl TryCryptoRng + ?Sized),
) -> Result<Vec<u8>, Error> {
    seal_after(&[], cipher, &nonce_from::<A>(rng)?, payload.into())
}

/// Seals a value without a key id and without an allocator. Returns the part of `output` that
/// holds it, which is [`overhead`] bytes longer than the message.
///
/// # Warning
/// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
/// output and so a nonce, which breaks most ciphers. Seed it afresh in each copy.
///
/// # Errors
/// [`Error::Random`], [`Error::Refused`] or [`Error::OutputTooSmall`].
pub fn seal_into<'msg, 'aad, 'out, A: Cipher>(
    cipher: &A,
    payload: impl Into<Payload<'msg, 'aad>>,
    rng: &mut (impl TryCryptoRng + ?Sized),
    output: &'out mut [u8],
) -> Result<&'out mut [u8], Error> {
    let payload = payload.into();
    let len = payload.msg.len() + overhead::<A>();
    let output = output.get_mut(..len).ok_or(Error::OutputTooSmall)?;
    seal_exactly(cipher, &nonce_from::<A>(rng)?, payload, output)?;
    Ok(output)
}

/// Opens a value without a key id. The payload's `msg` is the sealed value, and `aad` its context.
///
/// # Errors
/// [`Error::TooShort`], [`Error::Authentication`] or [`Error::OutOfMemory`].
#[cfg(feature = "alloc")]
pub fn open<'msg, 'aad, A: Cipher>(
    cipher: &A,
    payload: impl Into<Payload<'msg, 'aad>>,
) -> Result<Vec<u8>, Error> {
    let payload = payload.into();
    let mut message = zeros_to_open::<A>(message_len::<A>(payload.msg)?)?;
    open_into(cipher, payload, &mut message)?;
    Ok(message)
}

/// Opens a value without a key id and without an allocator. Returns the part of `output` that
/// holds the message, which is [`overhead`] bytes shorter than the value.
///
/// # Errors
/// [`Error::TooShort`], [`Error::Authentication`] or [`Error::OutputTooSmall`]. No plaintext is
/// left in `output`.
pub fn open_into<'msg, 'aad, 'out, A: Cipher>(
    cipher: &A,
    payload: impl Into<Payload<'msg, 'aad>>,
    output: &'out mut [u8],
) -> Result<&'out mut [u8], Error> {
    let Payload { msg: value, aad: context } = payload.into();
    let message = output.get_mut(..message_len::<A>(value)?).ok_or(Error::OutputTooSmall)?;
    let (nonce, ciphertext, tag) = split::<A>(value);
    let buffer = InOutBuf::new(ciphertext, message).expect("both have the message's length");
    if under_cipher::<A, _>(|| cipher.decrypt_inout_detached(nonce, context, buffer, tag)).is_err()
    {
        // Other people's ciphers may leave unverified plaintext behind.
        message.zeroize();
        return Err(Error::Authentication);
    }
    Ok(message)
}

/// The nonce, the ciphertext and the tag of a value that has at least [`overhead`] bytes.
#[inline]
pub(crate) fn split<A: Cipher>(value: &[u8]) -> (&Nonce<A>, &[u8], &Tag<A>) {
    let (nonce, sealed) = value.split_at(A::NonceSize::USIZE);
    let (ciphertext, tag) = tag::split::<A>(sealed);
    (nonce.try_into().expect("it was cut to the nonce's size"), ciphertext, tag)
}

fn message_len<A: Cipher>(value: &[u8]) -> Result<usize, Error> {
    value.len().checked_sub(overhead::<A>()).ok_or(Error::TooShort)
}

#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub(crate) fn system_nonce<A: Cipher>() -> Result<Nonce<A>, Error> {
    Nonce::<A>::try_generate().map_err(|_| Error::Random)
}

#[inline]
pub(crate) fn nonce_from<A: Cipher>(
    rng: &mut (impl TryCryptoRng + ?Sized),
) -> Result<Nonce<A>, Error> {
    Nonce::<A>::try_generate_from_rng(rng).map_err(|_| Error::Random)
}

/// Returns `prefix` and then the sealed value.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn seal_after<A: Cipher>(
    prefix: &[u8],
    cipher: &A,
    nonce: &Nonce<A>,
    payload: Payload<'_, '_>,
) -> Result<Vec<u8>, Error> {
    let mut value = blank::<A>(prefix, payload.msg.len())?;
    seal_exactly(cipher, nonce, payload, &mut value[prefix.len()..])?;
    Ok(value)
}

/// Returns `prefix` and then room for the value of a message of this length.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn blank<A: Cipher>(prefix: &[u8], message_len: usize) -> Result<Vec<u8>, Error> {
    let extra = prefix.len() + overhead::<A>();
    let mut value = room_for::<A>(message_len, extra, Error::Refused)?;
    value.extend_from_slice(prefix);
    value.resize(message_len + extra, 0);
    Ok(value)
}

/// Stores the nonce in an output of exactly the value's length, and returns the places of the
/// ciphertext and the tag.
#[inline]
pub(crate) fn lay_out<'a, A: Cipher>(
    nonce: &Nonce<A>,
    output: &'a mut [u8],
) -> (&'a mut [u8], &'a mut Tag<A>) {
    let (stored_nonce, sealed) = output.split_at_mut(A::NonceSize::USIZE);
    stored_nonce.copy_from_slice(nonce);
    tag::split_mut::<A>(sealed)
}

/// Seals into an output of exactly the value's length.
#[inline]
fn seal_exactly<A: Cipher>(
    cipher: &A,
    nonce: &Nonce<A>,
    Payload { msg: message, aad: context }: Payload<'_, '_>,
    output: &mut [u8],
) -> Result<(), Error> {
    let (ciphertext, tag) = lay_out::<A>(nonce, output);
    let buffer = InOutBuf::new(message, ciphertext).expect("both have the message's length");
    let result = under_cipher::<A, _>(|| cipher.encrypt_inout_detached(nonce, context, buffer));
    *tag = result.map_err(|_| {
        // Other people's ciphers may have copied the message there before they failed.
        ciphertext.zeroize();
        Error::Refused
    })?;
    Ok(())
}
