//! Many values in one call.

use super::{Attempt, Keyring};
use crate::error::Error;
use crate::room::zeros_to_open;
use crate::value::{self, Cipher};
use aead::Payload;
use aead::inout::InOutBuf;
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use core::any::Any;
use gcm_siv::{AeadBatch, Aes128GcmSiv, Aes256GcmSiv};

/// How many values a cipher gets in one call.
const BATCH: usize = 32;
/// How many nonces one system call draws.
#[cfg(feature = "getrandom")]
const NONCES: usize = 4 * BATCH;

impl<A: Cipher + 'static> Keyring<A> {
    /// Seals each value as [`Self::seal`] does, and returns them in order.
    ///
    /// This is several times faster for short values. It asks the operating system for many nonces
    /// at once, and AES-GCM-SIV takes the values in batches. No nonce is kept past the call, so a
    /// `fork` cannot repeat one.
    ///
    /// ```
    /// # use aead_envelope::aead::{Generate, Key, KeyInit, Payload};
    /// # use aead_envelope::{Keyring, gcm_siv::Aes256GcmSiv};
    /// # let keys = Keyring::new(1, Aes256GcmSiv::new(&Key::<Aes256GcmSiv>::generate()));
    /// let (emails, contexts) = ([b"ada@example.com", b"bob@example.com"], [b"row 1", b"row 2"]);
    /// let sealed = keys.seal_all(emails.iter().zip(contexts).map(|(&msg, aad)| Payload { msg, aad }))?;
    /// let opened = keys.open_all(sealed.iter().zip(contexts).map(|(msg, aad)| Payload { msg, aad }));
    /// assert_eq!(opened[1], Ok((b"bob@example.com".to_vec(), 1)));
    /// # Ok::<(), aead_envelope::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Self::seal`], for any of the values.
    #[cfg(feature = "getrandom")]
    pub fn seal_all<'msg, 'aad>(
        &self,
        payloads: impl IntoIterator<Item: Into<Payload<'msg, 'aad>>>,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let mut payloads = payloads.into_iter().fuse().map(Into::into);
        let mut values: Vec<Vec<u8>> = Vec::with_capacity(payloads.size_hint().0);
        let mut group: ArrayVec<Payload<'msg, 'aad>, NONCES> = ArrayVec::new();
        let mut nonces: [aead::Nonce<A>; NONCES] = core::array::from_fn(|_| Default::default());
        while refill(&mut group, &mut payloads) {
            // They are drawn after the caller's iterator has run, in case that forks.
            let nonces = &mut nonces[..group.len()];
            let bytes = aead::array::Array::slice_as_flattened_mut(nonces);
            aead::common::getrandom::fill(bytes).map_err(|_| Error::Random)?;
            for (payloads, nonces) in group.chunks(BATCH).zip(nonces.chunks(BATCH)) {
                self.seal_batch(payloads, nonces, &mut values)?;
            }
        }
        Ok(values)
    }

    /// Opens each value as [`Self::open_with_id`] does, and returns the results in order. A value
    /// that fails does so alone. Those under AES-GCM-SIV keys are opened in batches.
    pub fn open_all<'msg, 'aad>(
        &self,
        payloads: impl IntoIterator<Item: Into<Payload<'msg, 'aad>>>,
    ) -> Vec<Result<(Vec<u8>, u32), Error>> {
        let mut payloads = payloads.into_iter().fuse().map(Into::into);
        let mut results = Vec::with_capacity(payloads.size_hint().0);
        let mut batch: ArrayVec<Payload<'msg, 'aad>, BATCH> = ArrayVec::new();
        while refill(&mut batch, &mut payloads) {
            self.open_batch(&batch, &mut results);
        }
        results
    }

    /// Appends the values of at most [`BATCH`] payloads.
    #[cfg(feature = "getrandom")]
    fn seal_batch(
        &self,
        payloads: &[Payload<'_, '_>],
        nonces: &[aead::Nonce<A>],
        values: &mut Vec<Vec<u8>>,
    ) -> Result<(), Error> {
        let (prefix, cipher) = self.primary_key();
        let prefix: &[u8] = prefix.as_ref().map_or(&[], |bytes| bytes);
        let pairs = payloads.iter().zip(nonces.iter().map(|nonce| &nonce[..]));
        if let Some(cipher) = downcast::<Aes256GcmSiv>(cipher) {
            return seal_together(prefix, cipher, pairs, values);
        }
        if let Some(cipher) = downcast::<Aes128GcmSiv>(cipher) {
            return seal_together(prefix, cipher, pairs, values);
        }
        for (&Payload { msg, aad }, nonce) in payloads.iter().zip(nonces) {
            values.push(value::seal_after(prefix, cipher, nonce, Payload { msg, aad })?);
        }
        Ok(())
    }

    /// Appends the results of at most [`BATCH`] payloads. Only each value's first attempt goes into
    /// a batch, and whatever that leaves is opened one by one.
    fn open_batch(
        &self,
        payloads: &[Payload<'_, '_>],
        results: &mut Vec<Result<(Vec<u8>, u32), Error>>,
    ) {
        let mut slots: ArrayVec<Slot<'_, A>, BATCH> = ArrayVec::new();
        slots.extend(payloads.iter().map(|payload| Slot {
            attempt: self.attempts(payload.msg).next(),
            context: payload.aad,
            message: Vec::new(),
            is_authentic: None,
        }));
        open_together::<Aes256GcmSiv, A>(&mut slots);
        open_together::<Aes128GcmSiv, A>(&mut slots);
        results.extend(slots.iter_mut().zip(payloads).map(|(slot, payload)| {
            match (&slot.attempt, slot.is_authentic) {
                (Some(attempt), Some(true)) => Ok((core::mem::take(&mut slot.message), attempt.id)),
                (_, Some(false)) => self.open_after(1, payload),
                _ => self.open_after(0, payload),
            }
        }));
    }
}

/// One value on its way through a batch.
struct Slot<'a, A> {
    attempt: Option<Attempt<'a, A>>,
    context: &'a [u8],
    message: Vec<u8>,
    /// `None` until a batch has made the attempt.
    is_authentic: Option<bool>,
}

/// Replaces the items of `group` by the next ones, and returns whether there were any.
#[inline]
fn refill<T, const N: usize>(group: &mut ArrayVec<T, N>, items: impl Iterator<Item = T>) -> bool {
    group.clear();
    group.extend(items.take(N));
    !group.is_empty()
}

/// The cipher as a `B`, if it is one or holds one.
#[inline]
fn downcast<B: 'static>(cipher: &impl Any) -> Option<&B> {
    let cipher: &dyn Any = cipher;
    #[cfg(feature = "plain-gcm")]
    let cipher = cipher.downcast_ref().map_or(cipher, crate::AnyAes::as_any);
    cipher.downcast_ref()
}

/// Appends the value of each payload under its nonce.
#[cfg(feature = "getrandom")]
fn seal_together<'a, B: AeadBatch>(
    prefix: &[u8],
    cipher: &B,
    pairs: impl Iterator<Item = (&'a Payload<'a, 'a>, &'a [u8])> + Clone,
    values: &mut Vec<Vec<u8>>,
) -> Result<(), Error> {
    let first = values.len();
    for (payload, _) in pairs.clone() {
        values.push(value::blank::<B>(prefix, payload.msg.len())?);
    }
    let mut packets: ArrayVec<_, BATCH> = ArrayVec::new();
    for ((payload, nonce), value) in pairs.zip(&mut values[first..]) {
        let nonce = nonce.try_into().expect("the ring's cipher is this one, or holds it");
        let (ciphertext, tag) = value::lay_out::<B>(nonce, &mut value[prefix.len()..]);
        let buffer = InOutBuf::new(payload.msg, ciphertext).expect("the lengths are equal");
        packets.push(cipher.to_seal(*nonce, payload.aad, buffer, tag));
    }
    B::encrypt_batch(&mut packets).map_err(|_| Error::Refused)
}

/// Makes those attempts whose cipher is a `B`.
fn open_together<B: AeadBatch + 'static, A: 'static>(slots: &mut [Slot<'_, A>]) {
    let mut packets: ArrayVec<_, BATCH> = ArrayVec::new();
    let mut verdicts: ArrayVec<&mut Option<bool>, BATCH> = ArrayVec::new();
    for Slot { attempt, context, message, is_authentic } in slots {
        if let Some(attempt) = attempt
            && let Some(cipher) = downcast::<B>(attempt.cipher)
        {
            let (nonce, ciphertext, tag) = value::split::<B>(attempt.value);
            // A value that gets no room is opened alone afterwards, which reports why.
            let Ok(zeros) = zeros_to_open::<B>(ciphertext.len()) else { continue };
            *message = zeros;
            let buffer = InOutBuf::new(ciphertext, message).expect("the lengths are equal");
            packets.push(cipher.to_open(*nonce, context, buffer, tag));
            verdicts.push(is_authentic);
        }
    }
    // Each packet has a verdict of its own.
    _ = B::decrypt_batch(&mut packets);
    for (packet, verdict) in packets.iter().zip(&mut verdicts) {
        **verdict = Some(packet.plaintext().is_ok());
    }
}
