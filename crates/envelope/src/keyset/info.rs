//! What may be shown of a key.

use super::error::Error;
use super::key_type::KeyType;
use super::messages::Key;
use crate::keyring::Mark;

/// Whether a key is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It opens values, and may be the primary.
    Enabled = 1,
    /// It is kept, and is in no ring.
    Disabled = 2,
    /// Its bytes may be gone.
    Destroyed = 3,
}

/// What a key's values start with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrefixType {
    /// The byte 1 and the key's id.
    Tink = 1,
    /// The byte 0 and the key's id.
    Legacy = 2,
    /// Nothing.
    Raw = 3,
    /// The same as [`Self::Legacy`].
    Crunchy = 4,
}

impl Status {
    pub(super) fn of(key: &Key) -> Result<Self, Error> {
        let all = [Self::Enabled, Self::Disabled, Self::Destroyed];
        let status = all.into_iter().find(|&each| each as i32 == key.status);
        status.ok_or(Error::UnknownStatus(key.key_id))
    }
}

impl PrefixType {
    pub(super) fn of(key: &Key) -> Result<Self, Error> {
        let all = [Self::Tink, Self::Legacy, Self::Raw, Self::Crunchy];
        let prefix_type = all.into_iter().find(|&each| each as i32 == key.output_prefix_type);
        prefix_type.ok_or(Error::UnknownPrefixType(key.key_id))
    }

    pub(super) fn mark(self) -> Option<Mark> {
        match self {
            Self::Tink => Some(Mark::Tink),
            Self::Legacy | Self::Crunchy => Some(Mark::Legacy),
            Self::Raw => None,
        }
    }
}

/// All of a key but its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyInfo<'a> {
    /// Its id.
    pub id: u32,
    /// Whether it is in use.
    pub status: Status,
    /// What its values start with.
    pub prefix_type: PrefixType,
    /// Its cipher, or `None` if it cannot be in a ring.
    pub key_type: Option<KeyType>,
    /// Tink's name for its type. It is `(no type URL)` if the keyset has anything else there, which
    /// could be misplaced key bytes.
    pub type_url: &'a str,
}

impl<'a> KeyInfo<'a> {
    pub(super) fn of(key: &'a Key) -> Result<Self, Error> {
        Ok(Self {
            id: key.key_id,
            status: Status::of(key)?,
            prefix_type: PrefixType::of(key)?,
            key_type: KeyType::of(key).ok().map(|(key_type, _)| key_type),
            type_url: key.printable_type_url(),
        })
    }
}
