//! A keyset whose keys are in the clear.

use super::error::Error;
use super::info::{KeyInfo, PrefixType, Status};
use super::key_type::KeyType;
use super::messages::{self, Stored};
use super::{binary, from_json, to_json};
use crate::any_aes::AnyAes;
use crate::keyring::{ForeignKey, Keyring, OpenValue, Origin};
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use bytes::Bytes;
use core::fmt;
use core::panic::AssertUnwindSafe;
use mode_kit::{Depth, scrubbed};
use prost::Message;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// Keys with ids, one of which is the primary. **Its stored forms hold the keys in the clear.**
///
/// A keyset is always valid: it has a key, no id twice, a known status and prefix type for each
/// key, and an enabled primary. Keys of types that this crate lacks are kept as they are.
#[derive(Clone)]
pub struct Keyset {
    pub(super) stored: messages::Keyset,
    /// The most that the keys take in any stored form, once a change has counted that.
    pub(super) longest_len: Option<usize>,
}

/// Decides about a key that makes no cipher, given its description, its value and the reason.
type OtherKey<'a> =
    &'a mut dyn FnMut(KeyInfo<'_>, &[u8], Error) -> Result<Option<OpenValue>, Error>;

/// Runs `work`, through whose frames key bytes or ciphers pass, and scrubs them.
#[inline(always)]
pub(super) fn with_keys<T>(work: impl FnOnce() -> T) -> T {
    scrubbed(Depth::SMALL_SET_UP, work)
}

impl Keyset {
    /// Reads the JSON form, of at most 4 MiB. An unknown field is an error. The text is yours to
    /// wipe, so for a file take `read_json`.
    ///
    /// # Errors
    /// If the text is not a valid keyset in the clear.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        with_keys(|| match from_json::read(text)? {
            Stored::Clear(keyset) => Self::checked(keyset),
            Stored::Encrypted(_) => Err(Error::Encrypted),
        })
    }

    /// Reads the JSON form from `source`, through memory that is wiped. It reads at most one byte
    /// past the limit. Pass the file itself, because a `BufReader` would keep a copy.
    ///
    /// # Errors
    /// [`Error::Read`], [`Error::NotUtf8`], and those of [`Self::from_json`].
    #[cfg(feature = "std")]
    pub fn read_json(source: impl std::io::Read) -> Result<Self, Error> {
        use super::error::{MAX_LEN, check_len};
        with_keys(|| {
            let read = super::wiped::Wiped::read(source, MAX_LEN + 1);
            let (buffer, len) = read.map_err(|error| Error::Read(error.kind()))?;
            let bytes = &buffer.0[..len];
            check_len(bytes)?;
            // UTF-16 without a byte order mark passes for UTF-8, but has zeros.
            let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
            Self::from_json(text.ok_or(Error::NotUtf8)?)
        })
    }

    /// Reads the binary form, of at most 4 MiB.
    ///
    /// # Errors
    /// If the bytes are not a valid keyset in the clear.
    pub fn from_binary(bytes: &[u8]) -> Result<Self, Error> {
        with_keys(|| Self::of_binary(&binary::copy_of(bytes)?))
    }

    pub(super) fn of_binary(input: &Bytes) -> Result<Self, Error> {
        let encrypted =
            binary::encrypted(input).ok().filter(|each| !each.encrypted_keyset.is_empty());
        if encrypted.as_ref().is_some_and(|each| each.keyset_info.is_some()) {
            return Err(Error::Encrypted);
        }
        let stored = binary::clear(input);
        // This guess only chooses between two errors.
        let has_key = stored
            .as_ref()
            .is_ok_and(|stored| stored.key.iter().any(|key| key.type_url().contains('.')));
        let is_encrypted = encrypted.is_some() && !has_key;
        stored
            .and_then(Self::checked)
            .map_err(|error| if is_encrypted { Error::Encrypted } else { error })
    }

    /// The JSON form, on one line. It takes about 220 bytes a key.
    pub fn to_json(&self) -> Zeroizing<String> {
        with_keys(|| to_json::keyset(&self.stored))
    }

    /// The binary form. It takes about 110 bytes a key.
    pub fn to_binary(&self) -> Zeroizing<Vec<u8>> {
        with_keys(|| Zeroizing::new(self.stored.encode_to_vec()))
    }

    /// Makes a ring of the enabled keys.
    ///
    /// # Errors
    /// If an enabled key is of another type, version or length, or is damaged. A ring without it
    /// would not open all that Tink opens. [`Self::keyring_with`] is the way past that.
    pub fn keyring(&self) -> Result<Keyring<AnyAes>, Error> {
        self.ring(&mut |_, _, refusal| Err(refusal))
    }

    /// Makes a ring of the enabled keys, and asks `other` about each one of another type, version or
    /// length. It gets the key's description, and the `value` of its `KeyData`. It returns a function
    /// that opens the key's values, or `None` to leave the key out. A value that names a key which
    /// was left out gives [`UnknownKeyId`](crate::Error::UnknownKeyId).
    ///
    /// ```
    /// # let keyset = aead_envelope::keyset::Keyset::generate(aead_envelope::keyset::KeyType::Aes256Gcm)?;
    /// let keys = keyset.keyring_with(|_info, _value| None)?;
    /// # Ok::<(), aead_envelope::keyset::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the primary is such a key, or an enabled key of one of our types is damaged.
    pub fn keyring_with(
        &self,
        mut other: impl FnMut(KeyInfo<'_>, &[u8]) -> Option<OpenValue>,
    ) -> Result<Keyring<AnyAes>, Error> {
        self.ring(&mut |info, value, refusal| {
            let is_damaged = matches!(refusal, Error::DamagedKey(_));
            if is_damaged || info.id == self.primary() {
                Err(refusal)
            } else {
                Ok(other(info, value))
            }
        })
    }

    fn ring(&self, other: OtherKey<'_>) -> Result<Keyring<AnyAes>, Error> {
        with_keys(|| {
            let (mut keys, mut foreign) = (Vec::new(), Vec::new());
            for key in self.stored.key.iter().filter(|key| Status::of(key) == Ok(Status::Enabled)) {
                let (id, mark) = (key.key_id, PrefixType::of(key)?.mark());
                match KeyType::of(key) {
                    Ok((key_type, bytes)) => keys.push((id, mark, key_type.cipher(&bytes))),
                    Err(refusal) => {
                        let data = key.key_data.as_ref().expect("an enabled key has data");
                        if let Some(open) = other(KeyInfo::of(key)?, &data.value, refusal)? {
                            foreign.push(ForeignKey {
                                id,
                                mark,
                                open: Arc::new(AssertUnwindSafe(open)),
                            });
                        }
                    }
                }
            }
            Ok(Keyring::of_keys(self.primary(), keys, Origin::Keyset).with_foreign(foreign))
        })
    }

    /// The id of the key that seals.
    pub fn primary(&self) -> u32 {
        self.stored.primary_key_id
    }

    /// Describes each key, in the stored order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = KeyInfo<'_>> {
        self.stored.key.iter().map(|key| KeyInfo::of(key).expect("a keyset is always valid"))
    }

    fn checked(keyset: messages::Keyset) -> Result<Self, Error> {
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
        let mut keyset = Self { stored: keyset, longest_len: None };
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
