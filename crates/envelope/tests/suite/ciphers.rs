//! Ciphers that are as awkward as the `aead` traits allow.

use aead_envelope::aead::consts::{U0, U12, U16, U24, U80};
use aead_envelope::aead::inout::InOutBuf;
use aead_envelope::aead::{self, AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag};
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::stream::Suite;

/// Its key is longer than a SHA-512 hash, its nonce has 24 bytes, and its tag comes first. When it
/// fails it leaves its input in the output, and it refuses to seal what starts with `refuse`.
pub(crate) struct Awkward(Aes256GcmSiv);

impl KeySizeUser for Awkward {
    type KeySize = U80;
}

impl KeyInit for Awkward {
    fn new(key: &Key<Self>) -> Self {
        Self(Aes256GcmSiv::new_from_slice(&key[48..]).unwrap())
    }
}

impl AeadCore for Awkward {
    type NonceSize = U24;
    type TagSize = U16;
    const TAG_POSITION: aead::TagPosition = aead::TagPosition::Prefix;
}

impl AeadInOut for Awkward {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        let buffer = buffer.into_out_with_copied_in();
        if buffer.starts_with(b"refuse") {
            return Err(aead::Error);
        }
        self.0.encrypt_inout_detached(nonce.split_ref::<U12>().1, associated_data, buffer.into())
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        let buffer = buffer.into_out_with_copied_in().into();
        self.0.decrypt_inout_detached(nonce.split_ref::<U12>().1, associated_data, buffer, tag)
    }
}

impl Suite for Awkward {
    type Cipher = Self;
    const NAME: &'static str = "awkward";
}

/// It has no tag and does nothing, so that an empty last chunk takes no bytes.
pub(crate) struct Tagless;

impl KeySizeUser for Tagless {
    type KeySize = U16;
}

impl KeyInit for Tagless {
    fn new(_: &Key<Self>) -> Self {
        Self
    }
}

impl AeadCore for Tagless {
    type NonceSize = U12;
    type TagSize = U0;
    const TAG_POSITION: aead::TagPosition = aead::TagPosition::Postfix;
}

impl AeadInOut for Tagless {
    fn encrypt_inout_detached(
        &self,
        _: &Nonce<Self>,
        _: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        _ = buffer.into_out_with_copied_in();
        Ok([].into())
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        _: &Tag<Self>,
    ) -> aead::Result<()> {
        self.encrypt_inout_detached(nonce, associated_data, buffer).map(drop)
    }
}

impl Suite for Tagless {
    type Cipher = Self;
    const NAME: &'static str = "tagless";
}

/// The bytes of `Gcm256`, from a cipher that is not ours.
pub(crate) enum ForeignGcm {}

impl Suite for ForeignGcm {
    type Cipher = aes_gcm::Aes256Gcm;
    const NAME: &'static str = "AEAD_AES_256_GCM";
}
