//! A keyset whose keys are in the clear.

use super::error::Error;
use super::info::{KeyInfo, PrefixType, Status};
use super::key_type::KeyType;
use super::messages::{self, Key, Stored};
use super::{binary, from_json, to_json};
use crate::any_aes::AnyAes;
use crate::keyring::{Keyring, Origin};
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use mode_kit::{Depth, scrubbed};
use prost::Message;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// Keys with ids, one of which is the primary. **Its stored forms hold the keys in the clear.**
///
/// A keyset is always valid: it has a key, no id twice, a known status and prefix type for each
/// key, and an enabled primary. Keys of types that this crate lacks are kept as they are.
#[derive(Clone)]
pub struct Keyset(pub(super) messages::Keyset);

/// Runs `work`, through whose frames key bytes or ciphers pass, and scrubs them.
#[inline(always)]
pub(super) fn with_keys<T>(work: impl FnOnce() -> T) -> T {
    scrubbed(Depth::SMALL_SET_UP, work)
}

impl Keyset {
    /// Makes a keyset of one new key, as [`Self::add_key`] does, which is the primary.
    ///
    /// # Errors
    /// [`Error::Random`].
    #[cfg(feature = "getrandom")]
    pub fn generate(key_type: KeyType) -> Result<Self, Error> {
        let mut keyset = Self(messages::Keyset::default());
        keyset.0.primary_key_id = keyset.add_key(key_type)?;
        Ok(keyset)
    }

    /// Reads the JSON form, of at most 4 MiB. An unknown field is an error.
    ///
    /// # Errors
    /// If the text is not a valid keyset in the clear.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        with_keys(|| Self::checked(from_json::read(text)?))
    }

    /// Reads the binary form, of at most 4 MiB.
    ///
    /// # Errors
    /// If the bytes are not a valid keyset in the clear.
    pub fn from_binary(bytes: &[u8]) -> Result<Self, Error> {
        with_keys(|| Self::checked(binary::read(bytes)?))
    }

    /// The JSON form, on one line. It takes about 220 bytes a key.
    pub fn to_json(&self) -> Zeroizing<String> {
        with_keys(|| to_json::keyset(&self.0))
    }

    /// The binary form. It takes about 110 bytes a key.
    pub fn to_binary(&self) -> Zeroizing<Vec<u8>> {
        with_keys(|| Zeroizing::new(self.0.encode_to_vec()))
    }

    /// Makes a ring of the enabled keys.
    ///
    /// # Errors
    /// If an enabled key is of another type, version or length, or is damaged. A ring without it
    /// would not open all that Tink opens. To do without such a key, [`Self::disable`] it.
    pub fn keyring(&self) -> Result<Keyring<AnyAes>, Error> {
        with_keys(|| {
            let mut keys = Vec::new();
            for key in self.0.key.iter().filter(|key| Status::of(key) == Ok(Status::Enabled)) {
                let (key_type, bytes) = KeyType::of(key)?;
                keys.push((key.key_id, PrefixType::of(key)?.mark(), key_type.cipher(&bytes)));
            }
            Ok(Keyring::of_keys(self.primary(), keys, Origin::Keyset))
        })
    }

    /// The id of the key that seals.
    pub fn primary(&self) -> u32 {
        self.0.primary_key_id
    }

    /// Describes each key, in the stored order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = KeyInfo<'_>> {
        self.0.key.iter().map(|key| KeyInfo::of(key).expect("a keyset is always valid"))
    }

    /// Adds a new key from the operating system, and returns its random id. It is enabled, has the
    /// prefix type TINK, and is not yet the primary. Mind that a stored form of over 4 MiB cannot be
    /// read again, which in JSON takes about 19,000 keys.
    ///
    /// # Errors
    /// [`Error::Random`].
    #[cfg(feature = "getrandom")]
    pub fn add_key(&mut self, key_type: KeyType) -> Result<u32, Error> {
        let key_data = Some(with_keys(|| key_type.generate())?.into());
        let key_id = loop {
            // An id under 2^31 is the same number in Java, whose integers are signed.
            let id = aead::common::getrandom::u32().map_err(|_| Error::Random)? >> 1;
            if id != 0 && self.key_mut(id).is_err() {
                break id;
            }
        };
        let (status, output_prefix_type) = (Status::Enabled as i32, PrefixType::Tink as i32);
        self.0.key.push(Key { key_data, status, key_id, output_prefix_type });
        Ok(key_id)
    }

    /// Chooses the key that seals from now on.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`] or [`Error::NotEnabled`].
    pub fn set_primary(&mut self, id: u32) -> Result<(), Error> {
        if Status::of(self.key_mut(id)?)? != Status::Enabled {
            return Err(Error::NotEnabled(id));
        }
        self.0.primary_key_id = id;
        Ok(())
    }

    /// Keeps a key out of the rings that are made from now on. Its bytes stay in the keyset.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`], [`Error::KeyIsPrimary`] or [`Error::KeyIsDestroyed`].
    pub fn disable(&mut self, id: u32) -> Result<(), Error> {
        if id == self.primary() {
            return Err(Error::KeyIsPrimary(id));
        }
        self.set_status(id, Status::Disabled)
    }

    /// Undoes [`Self::disable`].
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`] or [`Error::KeyIsDestroyed`].
    pub fn enable(&mut self, id: u32) -> Result<(), Error> {
        self.set_status(id, Status::Enabled)
    }

    fn set_status(&mut self, id: u32, status: Status) -> Result<(), Error> {
        let key = self.key_mut(id)?;
        if Status::of(key)? == Status::Destroyed {
            return Err(Error::KeyIsDestroyed(id));
        }
        key.status = status as i32;
        Ok(())
    }

    fn key_mut(&mut self, id: u32) -> Result<&mut Key, Error> {
        self.0.key.iter_mut().find(|key| key.key_id == id).ok_or(Error::UnknownKeyId(id))
    }

    fn checked(stored: Stored) -> Result<Self, Error> {
        let Stored::Clear(keyset) = stored else { return Err(Error::Encrypted) };
        if keyset.key.is_empty() {
            return Err(Error::NoKeys);
        }
        let mut ids: BTreeSet<u32> = BTreeSet::new();
        for key in &keyset.key {
            let status = Status::of(key)?;
            PrefixType::of(key)?;
            if !ids.insert(key.key_id) {
                return Err(Error::IdTwice(key.key_id));
            }
            if key.key_data.is_none() && status != Status::Destroyed {
                return Err(Error::NoKeyData(key.key_id));
            }
        }
        let primary = keyset.primary_key_id;
        if !ids.contains(&primary) {
            return Err(Error::NoPrimary(primary));
        }
        let mut keyset = Self(keyset);
        keyset.set_primary(primary)?;
        Ok(keyset)
    }
}

/// Shows what [`Keyset::keys`] does, and no key bytes.
impl fmt::Debug for Keyset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<KeyInfo<'_>> = self.keys().collect();
        f.debug_struct("Keyset").field("primary", &self.primary()).field("keys", &keys).finish()
    }
}

/// Clones share their key bytes, which are wiped when the last is dropped.
impl ZeroizeOnDrop for Keyset {}
