//! The types of key that make a cipher.

use super::error::Error;
use super::messages::{AesKey, Key};
use crate::any_aes::AnyAes;
use aead::KeyInit;
use alloc::boxed::Box;
use bytes::Bytes;
use gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use plain_gcm::{Aes128Gcm, Aes256Gcm};
use prost::Message;

const GCM_SIV_URL: &str = "type.googleapis.com/google.crypto.tink.AesGcmSivKey";
const GCM_URL: &str = "type.googleapis.com/google.crypto.tink.AesGcmKey";

/// A cipher that a keyset's key can be for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyType {
    /// AES-128-GCM-SIV.
    Aes128GcmSiv,
    /// AES-256-GCM-SIV. Take this one unless a reader of your values lacks it.
    Aes256GcmSiv,
    /// AES-128-GCM.
    Aes128Gcm,
    /// AES-256-GCM.
    Aes256Gcm,
}

impl KeyType {
    const ALL: [Self; 4] =
        [Self::Aes128GcmSiv, Self::Aes256GcmSiv, Self::Aes128Gcm, Self::Aes256Gcm];

    /// Its type URL, and the length of its key.
    fn shape(self) -> (&'static str, usize) {
        match self {
            Self::Aes128GcmSiv => (GCM_SIV_URL, 16),
            Self::Aes256GcmSiv => (GCM_SIV_URL, 32),
            Self::Aes128Gcm => (GCM_URL, 16),
            Self::Aes256Gcm => (GCM_URL, 32),
        }
    }

    /// The type and the bytes of a stored key.
    pub(super) fn of(key: &Key) -> Result<(Self, Bytes), Error> {
        let id = key.key_id;
        let data = key.key_data.as_ref().ok_or(Error::NoKeyData(id))?;
        if ![GCM_SIV_URL, GCM_URL].contains(&key.type_url()) {
            return Err(Error::UnknownKeyType { id, type_url: key.printable_type_url().into() });
        }
        let AesKey { version, key_value } =
            AesKey::decode(data.value.clone()).map_err(|_| Error::DamagedKey(id))?;
        if version != 0 {
            return Err(Error::LaterVersion { id, version });
        }
        let len = key_value.len();
        let key_type = Self::ALL.into_iter().find(|each| each.shape() == (key.type_url(), len));
        Ok((key_type.ok_or(Error::WrongLength { id, len })?, key_value))
    }

    /// Sets up a key of this type's length. Call it under a scrub.
    pub(super) fn cipher(self, key: &[u8]) -> Box<AnyAes> {
        fn boxed<A: KeyInit + Into<AnyAes>>(key: &[u8]) -> Box<AnyAes> {
            Box::new(A::new(key.try_into().expect("the length chose the type")).into())
        }

        match self {
            Self::Aes128GcmSiv => boxed::<Aes128GcmSiv>(key),
            Self::Aes256GcmSiv => boxed::<Aes256GcmSiv>(key),
            Self::Aes128Gcm => boxed::<Aes128Gcm>(key),
            Self::Aes256Gcm => boxed::<Aes256Gcm>(key),
        }
    }

    #[cfg(feature = "getrandom")]
    pub(super) fn key_len(self) -> usize {
        self.shape().1
    }

    /// The stored form of a key of this type's length. Call it under a scrub.
    #[cfg(feature = "getrandom")]
    pub(super) fn key_data(self, key: &[u8]) -> super::messages::KeyData {
        use super::{messages::KeyData, wiped::wiped};
        const SYMMETRIC: i32 = 1;

        let value = wiped(AesKey { version: 0, key_value: wiped(key.to_vec()) }.encode_to_vec());
        KeyData { type_url: self.shape().0.into(), value, key_material_type: SYMMETRIC }
    }
}
