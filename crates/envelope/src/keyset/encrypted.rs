//! A keyset under another key.

use super::clear::{Keyset, with_keys};
use super::error::Error;
use super::messages::{self, KeyInfo, KeysetInfo, Stored};
use super::{binary, from_json, to_json};
use alloc::string::String;
use alloc::vec::Vec;
use prost::Message;

/// The binary form of a [`Keyset`], sealed by a key service, in the wrapper that Tink stores.
///
/// You call the service, so any service and any runtime will do:
///
/// ```text
/// let stored = EncryptedKeyset::from_json(&text)?;
/// let keyset = Keyset::from_binary(&service.decrypt(stored.ciphertext(), context).await?)?;
/// let stored = EncryptedKeyset::new(service.encrypt(&keyset.to_binary(), context).await?, &keyset);
/// ```
#[derive(Clone)]
pub struct EncryptedKeyset(messages::EncryptedKeyset);

impl EncryptedKeyset {
    /// Wraps what a key service made of `keyset.to_binary()`. The keys' ids, types and status go
    /// beside it in the clear, for tools to list. Nothing authenticates that list.
    pub fn new(ciphertext: impl Into<Vec<u8>>, keyset: &Keyset) -> Self {
        let key_info = keyset.0.key.iter().map(|key| KeyInfo {
            type_url: key.type_url().into(),
            status: key.status,
            key_id: key.key_id,
            output_prefix_type: key.output_prefix_type,
        });
        let info = KeysetInfo { primary_key_id: keyset.primary(), key_info: key_info.collect() };
        Self(messages::EncryptedKeyset {
            clear_primary_key_id: None,
            encrypted_keyset: ciphertext.into().into(),
            keyset_info: Some(info),
        })
    }

    /// Reads the JSON form, of at most 4 MiB. An unknown field is an error.
    ///
    /// # Errors
    /// If the text is not an encrypted keyset.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        with_keys(|| Self::checked(from_json::read(text)?))
    }

    /// Reads the binary form, of at most 4 MiB.
    ///
    /// # Errors
    /// If the bytes are not an encrypted keyset.
    pub fn from_binary(bytes: &[u8]) -> Result<Self, Error> {
        with_keys(|| Self::checked(binary::read(bytes)?))
    }

    /// What the key service must decrypt, to give the input of [`Keyset::from_binary`].
    pub fn ciphertext(&self) -> &[u8] {
        &self.0.encrypted_keyset
    }

    /// The JSON form, on one line.
    pub fn to_json(&self) -> String {
        to_json::encrypted_keyset(&self.0)
    }

    /// The binary form.
    pub fn to_binary(&self) -> Vec<u8> {
        self.0.encode_to_vec()
    }

    fn checked(stored: Stored) -> Result<Self, Error> {
        match stored {
            Stored::Encrypted(keyset) if !keyset.encrypted_keyset.is_empty() => Ok(Self(keyset)),
            _ => Err(Error::NotEncrypted),
        }
    }
}

mode_kit::opaque_debug!([] EncryptedKeyset);
