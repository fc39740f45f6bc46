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
        let key_info = keyset.stored.key.iter().map(|key| KeyInfo {
            type_url: key.type_url().into(),
            status: key.status,
            key_id: key.key_id,
            output_prefix_type: key.output_prefix_type,
        });
        let info = KeysetInfo { primary_key_id: keyset.primary(), key_info: key_info.collect() };
        Self(messages::EncryptedKeyset {
            encrypted_keyset: ciphertext.into().into(),
            keyset_info: Some(info),
        })
    }

    /// Reads the JSON form, of at most 4 MiB. An unknown field is an error.
    ///
    /// # Errors
    /// If the text is not an encrypted keyset.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        with_keys(|| match from_json::read(text)? {
            Stored::Encrypted(keyset) => Self::checked(keyset),
            Stored::Clear(_) => Err(Error::NotEncrypted),
        })
    }

    /// Reads the binary form, of at most 4 MiB.
    ///
    /// # Errors
    /// If the bytes are not an encrypted keyset.
    pub fn from_binary(bytes: &[u8]) -> Result<Self, Error> {
        with_keys(|| {
            let input = binary::copy_of(bytes)?;
            // A ciphertext can pass for a part of a key, but not for a whole valid keyset.
            if Keyset::of_binary(&input).is_ok() {
                return Err(Error::NotEncrypted);
            }
            Self::checked(binary::encrypted(&input)?)
        })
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

    fn checked(keyset: messages::EncryptedKeyset) -> Result<Self, Error> {
        if keyset.encrypted_keyset.is_empty() { Err(Error::NotEncrypted) } else { Ok(Self(keyset)) }
    }
}

mode_kit::opaque_debug!([] EncryptedKeyset);
