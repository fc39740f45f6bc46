//! One cipher type for the four standard AES modes.

use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Buffer, Nonce, Result, Tag, TagPosition};
use gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use mode_kit::Secret;
use plain_gcm::{Aes128Gcm, Aes256Gcm};

/// AES-GCM-SIV or AES-GCM with a key of either size, chosen at run time, so that one
/// [`Keyring`](crate::Keyring) can hold them all. Make one with `From`.
///
/// ```
/// use aead_envelope::aead::{Generate, Key, KeyInit};
/// use aead_envelope::{AnyAes, Keyring, gcm_siv::Aes256GcmSiv, plain_gcm::Aes128Gcm, scrub_after};
///
/// let (old_key, new_key) = (Key::<Aes128Gcm>::generate(), Key::<Aes256GcmSiv>::generate());
/// let mut keys = scrub_after(|| Keyring::new(1, AnyAes::from(Aes128Gcm::new(&old_key))));
/// let stored = keys.seal(&b"under GCM"[..])?;
///
/// scrub_after(|| keys.add(2, Aes256GcmSiv::new(&new_key).into()))?;
/// keys.set_primary(2)?;
/// assert_eq!(keys.open(&stored[..])?, b"under GCM");
/// # Ok::<(), aead_envelope::Error>(())
/// ```
// `Secret` also wipes the bytes that the smaller ciphers leave unused, where moves put stale keys.
#[derive(Clone)]
pub struct AnyAes(Secret<Choice>);

#[derive(Clone)]
enum Choice {
    GcmSiv128(Aes128GcmSiv),
    GcmSiv256(Aes256GcmSiv),
    Gcm128(Aes128Gcm),
    Gcm256(Aes256Gcm),
}

/// Evaluates `$body` with `$cipher` as the cipher inside.
macro_rules! with_cipher {
    ($any:expr, |$cipher:ident| $body:expr) => {
        match &*$any.0 {
            Choice::GcmSiv128($cipher) => $body,
            Choice::GcmSiv256($cipher) => $body,
            Choice::Gcm128($cipher) => $body,
            Choice::Gcm256($cipher) => $body,
        }
    };
}

impl AnyAes {
    /// The cipher inside.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn as_any(&self) -> &dyn core::any::Any {
        with_cipher!(self, |cipher| cipher)
    }
}

impl From<Aes128GcmSiv> for AnyAes {
    #[inline]
    fn from(cipher: Aes128GcmSiv) -> Self {
        Self(Secret::new(Choice::GcmSiv128(cipher)))
    }
}

impl From<Aes256GcmSiv> for AnyAes {
    #[inline]
    fn from(cipher: Aes256GcmSiv) -> Self {
        Self(Secret::new(Choice::GcmSiv256(cipher)))
    }
}

impl From<Aes128Gcm> for AnyAes {
    #[inline]
    fn from(cipher: Aes128Gcm) -> Self {
        Self(Secret::new(Choice::Gcm128(cipher)))
    }
}

impl From<Aes256Gcm> for AnyAes {
    #[inline]
    fn from(cipher: Aes256Gcm) -> Self {
        Self(Secret::new(Choice::Gcm256(cipher)))
    }
}

impl AeadCore for AnyAes {
    type NonceSize = U12;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl AeadInOut for AnyAes {
    #[inline]
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<Tag<Self>> {
        with_cipher!(self, |cipher| cipher.encrypt_inout_detached(nonce, associated_data, buffer))
    }

    #[inline]
    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        with_cipher!(self, |cipher| {
            cipher.decrypt_inout_detached(nonce, associated_data, buffer, tag)
        })
    }

    // The ciphers' own version leaves a buffer as it was if the tag does not fit.
    #[inline]
    fn encrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        with_cipher!(self, |cipher| cipher.encrypt_in_place(nonce, associated_data, buffer))
    }
}

mode_kit::opaque_debug!([] AnyAes);

#[cfg(feature = "zeroize")]
impl zeroize::ZeroizeOnDrop for AnyAes {}
