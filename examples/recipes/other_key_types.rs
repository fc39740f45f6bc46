//! Opens the values of Tink's XChaCha20-Poly1305 and AES-CTR-HMAC keys, with RustCrypto's crates.
//! Pass [`open_other`] to `Keyset::keyring_with`.

use aead_envelope::aead::{KeyInit, Payload};
use aead_envelope::keyset::{KeyInfo, OpenValue};
use aes::cipher::{KeyIvInit, StreamCipher};
use aes::{Aes128, Aes256};
use chacha20poly1305::XChaCha20Poly1305;
use ctr::Ctr128BE;
use hmac::{Hmac, Mac};
use prost::Message;
use prost::bytes::Bytes;
use sha2::Sha256;
use zeroize::Zeroizing;

/// Any other key, and one of these with other parameters, is left out of the ring.
pub(crate) fn open_other(info: KeyInfo<'_>, value: &[u8]) -> Option<OpenValue> {
    // `prost` cuts the keys out of this copy, which is wiped when the last of them is dropped.
    let value = Bytes::from_owner(Zeroizing::new(value.to_vec()));
    match info.type_url.strip_prefix("type.googleapis.com/google.crypto.tink.")? {
        "XChaCha20Poly1305Key" => xchacha(KeyMessage::of(value)?),
        "AesCtrHmacAeadKey" => ctr_hmac(CtrHmacKey::decode(value).ok()?),
        _ => None,
    }
}

/// The value is a nonce of 24 bytes, the ciphertext and the tag, which `aead_envelope::open` reads.
fn xchacha(key: KeyMessage) -> Option<OpenValue> {
    let cipher = Box::new(XChaCha20Poly1305::new_from_slice(&key.key_value).ok()?);
    Some(Box::new(move |payload| aead_envelope::open(&*cipher, payload).ok()))
}

/// The value is an IV, the ciphertext, and a tag over the context, those two, and the context's bits.
fn ctr_hmac(key: CtrHmacKey) -> Option<OpenValue> {
    const SHA_256: u32 = 3;
    let (aes, mac) = (KeyMessage::of(key.aes_ctr_key)?, KeyMessage::of(key.hmac_key)?);
    let iv_len = aes.params?.iv_size_or_hash as usize;
    let Params { iv_size_or_hash: hash, tag_size } = mac.params?;
    let is_known = key.version == 0 && hash == SHA_256 && [16, 32].contains(&aes.key_value.len());
    (is_known && (12..=16).contains(&iv_len) && (10..=32).contains(&tag_size)).then_some(())?;

    Some(Box::new(move |Payload { msg: value, aad: context }| {
        let (signed, tag) = value.split_at_checked(value.len().checked_sub(tag_size as usize)?)?;
        let (iv, ciphertext) = signed.split_at_checked(iv_len)?;
        let bits = (8 * context.len() as u64).to_be_bytes();
        let hmac = Hmac::<Sha256>::new_from_slice(&mac.key_value).ok()?;
        hmac.chain_update(context)
            .chain_update(signed)
            .chain_update(bits)
            .verify_truncated_left(tag)
            .ok()?;

        let (mut counter, mut message) = ([0; 16], ciphertext.to_vec());
        counter[..iv_len].copy_from_slice(iv);
        match &aes.key_value[..] {
            key if key.len() == 16 => Ctr128BE::<Aes128>::new_from_slices(key, &counter)
                .ok()?
                .apply_keystream(&mut message),
            key => Ctr128BE::<Aes256>::new_from_slices(key, &counter)
                .ok()?
                .apply_keystream(&mut message),
        }
        Some(message)
    }))
}

/// Tink's `XChaCha20Poly1305Key`, `AesCtrKey` and `HmacKey` have the same field numbers.
#[derive(Message)]
#[prost(skip_debug)]
struct KeyMessage {
    #[prost(uint32, tag = "1")]
    version: u32,
    #[prost(message, optional, tag = "2")]
    params: Option<Params>,
    #[prost(bytes = "bytes", tag = "3")]
    key_value: Bytes,
}

impl KeyMessage {
    fn of(bytes: Bytes) -> Option<Self> {
        Self::decode(bytes).ok().filter(|key| key.version == 0)
    }
}

/// So have `AesCtrParams` and `HmacParams`.
#[derive(Clone, Copy, Message)]
struct Params {
    #[prost(uint32, tag = "1")]
    iv_size_or_hash: u32,
    #[prost(uint32, tag = "2")]
    tag_size: u32,
}

#[derive(Message)]
#[prost(skip_debug)]
struct CtrHmacKey {
    #[prost(uint32, tag = "1")]
    version: u32,
    #[prost(bytes = "bytes", tag = "2")]
    aes_ctr_key: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    hmac_key: Bytes,
}
