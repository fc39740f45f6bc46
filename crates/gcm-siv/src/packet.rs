//! The messages of a batch.

use crate::{AesGcmSiv, Nonce, Tag};
use aead::inout::InOutBuf;
use aead::{Error, Result};

/// One message for [`Aes256GcmSiv::encrypt_batch`](crate::Aes256GcmSiv::encrypt_batch), or for that
/// of `Aes128GcmSiv`. `C` is the block cipher, as in [`AesGcmSiv`].
pub struct ToSeal<'a, C> {
    pub(crate) cipher: &'a AesGcmSiv<C>,
    pub(crate) nonce: Nonce,
    pub(crate) associated_data: &'a [u8],
    pub(crate) buffer: InOutBuf<'a, 'a, u8>,
    pub(crate) tag: &'a mut Tag,
    pub(crate) is_sealed: bool,
}

impl<'a, C> ToSeal<'a, C> {
    /// Takes the arguments of `encrypt_inout_detached`, and the place where the tag is to go.
    #[inline]
    #[must_use]
    pub fn new(
        cipher: &'a AesGcmSiv<C>,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a mut Tag,
    ) -> Self {
        Self { cipher, nonce, associated_data, buffer, tag, is_sealed: false }
    }
}

/// One message for [`Aes256GcmSiv::decrypt_batch`](crate::Aes256GcmSiv::decrypt_batch), or for that
/// of `Aes128GcmSiv`. `C` is the block cipher, as in [`AesGcmSiv`].
pub struct ToOpen<'a, C> {
    pub(crate) cipher: &'a AesGcmSiv<C>,
    pub(crate) nonce: Nonce,
    pub(crate) associated_data: &'a [u8],
    /// It is given up with the verdict.
    pub(crate) buffer: InOutBuf<'a, 'a, u8>,
    pub(crate) tag: &'a Tag,
    pub(crate) verdict: Option<Result<&'a [u8]>>,
}

impl<'a, C> ToOpen<'a, C> {
    /// Takes the arguments of `decrypt_inout_detached`.
    #[inline]
    #[must_use]
    pub fn new(
        cipher: &'a AesGcmSiv<C>,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a Tag,
    ) -> Self {
        Self { cipher, nonce, associated_data, buffer, tag, verdict: None }
    }

    /// The plaintext, which lies in the packet's output buffer.
    ///
    /// # Errors
    /// If the packet failed to open, or has not been in a batch yet.
    #[inline]
    pub fn plaintext(&self) -> Result<&[u8]> {
        self.verdict.unwrap_or(Err(Error))
    }

    /// Keeps the verdict, and the plaintext with it if there is one.
    #[inline(always)]
    pub(crate) fn settle(&mut self, verdict: Result<()>) {
        let buffer = core::mem::replace(&mut self.buffer, InOutBuf::from(&mut [][..]));
        let output: &'a [u8] = buffer.into_out();
        self.verdict = Some(verdict.and(Ok(output)));
    }
}

mode_kit::opaque_debug!([C] ToSeal<'_, C>);
mode_kit::opaque_debug!([C] ToOpen<'_, C>);
