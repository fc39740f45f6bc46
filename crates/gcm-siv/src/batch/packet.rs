//! The messages of a batch.

use crate::aes_gcm_siv::AesGcmSiv;
use crate::entry::Entries;
use crate::sizes::{Nonce, Tag};
use aead::inout::InOutBuf;
use aead::{Error, Result};
use aes_polyval::Variant;

/// What sealing and opening both take.
pub(super) struct Message<'a, A> {
    pub(super) cipher: &'a AesGcmSiv<A>,
    pub(super) nonce: Nonce,
    pub(super) associated_data: &'a [u8],
    pub(super) buffer: InOutBuf<'a, 'a, u8>,
    pub(super) is_waiting: bool,
}

/// A message on its way through a batch, in either direction.
pub(super) trait Packet<'a, A> {
    fn message(&self) -> &Message<'a, A>;

    fn message_mut(&mut self) -> &mut Message<'a, A>;

    /// Seals or opens it by a call of its own. Its lengths must have been checked.
    fn work_alone(&mut self);
}

/// One message for [`Aes256GcmSiv::encrypt_batch`](crate::Aes256GcmSiv::encrypt_batch), or for that
/// of `Aes128GcmSiv`. `A` is the block cipher, as in [`AesGcmSiv`].
pub struct ToSeal<'a, A> {
    pub(super) message: Message<'a, A>,
    tag: &'a mut Tag,
}

impl<'a, A> ToSeal<'a, A> {
    /// Takes the arguments of `encrypt_inout_detached`, and the place where the tag is to go.
    #[inline]
    #[must_use]
    pub fn new(
        cipher: &'a AesGcmSiv<A>,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a mut Tag,
    ) -> Self {
        Self { message: Message { cipher, nonce, associated_data, buffer, is_waiting: true }, tag }
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, tag: Tag) {
        *self.tag = tag;
        self.message.is_waiting = false;
    }
}

/// One message for [`Aes256GcmSiv::decrypt_batch`](crate::Aes256GcmSiv::decrypt_batch), or for that
/// of `Aes128GcmSiv`. `A` is the block cipher, as in [`AesGcmSiv`].
pub struct ToOpen<'a, A> {
    pub(super) message: Message<'a, A>,
    pub(super) tag: &'a Tag,
    plaintext: Result<&'a [u8]>,
}

impl<'a, A> ToOpen<'a, A> {
    /// Takes the arguments of `decrypt_inout_detached`.
    #[inline]
    #[must_use]
    pub fn new(
        cipher: &'a AesGcmSiv<A>,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a Tag,
    ) -> Self {
        let message = Message { cipher, nonce, associated_data, buffer, is_waiting: true };
        Self { message, tag, plaintext: Err(Error) }
    }

    /// The plaintext, which lies in the packet's output buffer.
    ///
    /// # Errors
    /// If the packet failed to open, or has not been in a batch yet.
    #[inline]
    pub fn plaintext(&self) -> Result<&[u8]> {
        self.plaintext
    }

    /// Gives up the right to write to the buffer, and keeps it as plaintext if the verdict allows.
    #[inline(always)]
    pub(super) fn settle(&mut self, verdict: Result<()>) {
        let buffer = core::mem::replace(&mut self.message.buffer, InOutBuf::from(&mut [][..]));
        let output: &'a [u8] = buffer.into_out();
        self.plaintext = verdict.and(Ok(output));
        self.message.is_waiting = false;
    }
}

impl<'a, A: Variant> Packet<'a, A> for ToSeal<'a, A> {
    #[inline(always)]
    fn message(&self) -> &Message<'a, A> {
        &self.message
    }

    #[inline(always)]
    fn message_mut(&mut self) -> &mut Message<'a, A> {
        &mut self.message
    }

    #[inline]
    fn work_alone(&mut self) {
        let Message { cipher, nonce, associated_data, buffer, .. } = &mut self.message;
        let tag = (Entries::get().seal)(&cipher.key_generating_key, nonce, associated_data, buffer);
        self.settle(tag);
    }
}

impl<'a, A: Variant> Packet<'a, A> for ToOpen<'a, A> {
    #[inline(always)]
    fn message(&self) -> &Message<'a, A> {
        &self.message
    }

    #[inline(always)]
    fn message_mut(&mut self) -> &mut Message<'a, A> {
        &mut self.message
    }

    #[inline]
    fn work_alone(&mut self) {
        let Message { cipher, nonce, associated_data, buffer, .. } = &mut self.message;
        let verdict = (Entries::get().open)(
            &cipher.key_generating_key,
            nonce,
            associated_data,
            buffer,
            self.tag,
        );
        self.settle(verdict);
    }
}

mode_kit::opaque_debug!([A] ToSeal<'_, A>);
mode_kit::opaque_debug!([A] ToOpen<'_, A>);
