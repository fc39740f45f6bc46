//! What can go wrong with a keyset.

use alloc::string::String;
use core::fmt;

/// The longest input, in bytes.
pub(super) const MAX_LEN: usize = 4 << 20;

/// Why a keyset was not read, changed or made into a ring. A `u32` is a key's id. No error holds
/// key bytes, and a change that fails leaves the keyset as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input has more than 4 MiB.
    TooLarge,
    /// The text is empty, or ends before its JSON does.
    JsonCut,
    /// The text is not JSON.
    #[allow(missing_docs, reason = "both count from 1")]
    JsonSyntax { line: usize, column: usize },
    /// The JSON has an unknown or a repeated field here, or a value of the wrong shape.
    #[allow(missing_docs, reason = "both count from 1")]
    JsonShape { line: usize, column: usize },
    /// A field of the JSON has a value that it cannot have.
    JsonValue {
        /// The field's name.
        field: &'static str,
        /// The key that it belongs to, if that is known.
        id: Option<u32>,
    },
    /// The bytes are not a keyset's protocol buffer.
    Binary,
    /// An encrypted keyset was given as a clear one.
    Encrypted,
    /// A clear keyset, or one with no ciphertext, was given as an encrypted one.
    NotEncrypted,
    /// The keyset has no key.
    NoKeys,
    /// No key has the id of the primary.
    NoPrimary(u32),
    /// Two keys have this id.
    IdTwice(u32),
    /// The key's status is missing or unknown.
    UnknownStatus(u32),
    /// The key's prefix type is missing or unknown.
    UnknownPrefixType(u32),
    /// The key is not destroyed, and has no key data.
    NoKeyData(u32),
    /// The key is not enabled, so it cannot be the primary.
    NotEnabled(u32),
    /// The keyset has no such key.
    UnknownKeyId(u32),
    /// The key is the primary, so it cannot be disabled or removed.
    KeyIsPrimary(u32),
    /// The key is destroyed, so its status cannot change.
    KeyIsDestroyed(u32),
    /// An enabled key is neither AES-GCM-SIV nor AES-GCM.
    UnknownKeyType {
        /// The key's id.
        id: u32,
        /// As [`KeyInfo::type_url`](super::KeyInfo::type_url).
        type_url: String,
    },
    /// An enabled key has a version other than 0.
    #[allow(missing_docs, reason = "the names say it")]
    LaterVersion { id: u32, version: u32 },
    /// An enabled key has `len` bytes, which is neither 16 nor 32.
    #[allow(missing_docs, reason = "the names say it")]
    WrongLength { id: u32, len: usize },
    /// The data of an enabled key is not the protocol buffer that its type says.
    DamagedKey(u32),
    /// The random generator failed.
    Random,
    /// The source of the JSON failed.
    #[cfg(feature = "std")]
    Read(std::io::ErrorKind),
    /// The source of the JSON is not text in UTF-8.
    NotUtf8,
    /// With one more key, a stored form could be over 4 MiB. That takes about 15,000 keys.
    Full,
    /// The key is enabled, so it cannot be removed.
    KeyIsEnabled(u32),
    /// A key to import has another length than its type.
    #[allow(missing_docs, reason = "the names say it")]
    ImportedLength { found: usize, expected: usize },
}

pub(super) fn check_len(input: &[u8]) -> Result<(), Error> {
    if input.len() > MAX_LEN { Err(Error::TooLarge) } else { Ok(()) }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the keyset is over the limit of {} MiB", MAX_LEN >> 20),
            Self::JsonCut => f.write_str("the keyset's JSON is empty or cut short"),
            Self::JsonSyntax { line, column } => {
                write!(f, "the keyset is not valid JSON, at line {line}, column {column}")
            }
            Self::JsonShape { line, column } => write!(
                f,
                "the JSON is not a keyset: at line {line}, column {column}, a field is unknown or \
                 repeated, or a value is nested or of the wrong kind"
            ),
            Self::JsonValue { field, id: Some(id) } => {
                write!(f, "key {id} has a value for \"{field}\" that is not valid")
            }
            Self::JsonValue { field, id: None } => {
                write!(f, "the keyset has a value for \"{field}\" that is not valid")
            }
            Self::Binary => f.write_str(
                "the input is not a binary keyset: it is cut short, damaged, nested too deeply, \
                 or in another form, such as JSON",
            ),
            Self::Encrypted => f.write_str(
                "the keyset is encrypted: read it as an EncryptedKeyset, and decrypt its ciphertext",
            ),
            Self::NotEncrypted => {
                f.write_str("the keyset is not encrypted: it has clear keys, or no ciphertext")
            }
            Self::NoKeys => f.write_str("the keyset has no keys"),
            Self::NoPrimary(id) => write!(f, "the keyset has no primary: no key has its id, {id}"),
            Self::IdTwice(id) => write!(f, "the keyset has key id {id} twice"),
            Self::UnknownStatus(id) => write!(f, "key {id} has a missing or unknown status"),
            Self::UnknownPrefixType(id) => {
                write!(f, "key {id} has a missing or unknown prefix type")
            }
            Self::NoKeyData(id) => write!(f, "key {id} has no key data"),
            Self::NotEnabled(id) => write!(f, "key {id} is not enabled, so it cannot be the primary"),
            Self::UnknownKeyId(id) => write!(f, "the keyset has no key with id {id}"),
            Self::KeyIsPrimary(id) => write!(f, "key {id} is the primary and cannot be disabled or removed"),
            Self::KeyIsDestroyed(id) => write!(f, "key {id} is destroyed"),
            Self::UnknownKeyType { id, type_url } => write!(
                f,
                "key {id} is enabled, and its type is neither AES-GCM-SIV nor AES-GCM: {type_url}"
            ),
            Self::LaterVersion { id, version } => {
                write!(f, "key {id} has version {version}, and only version 0 is known")
            }
            Self::WrongLength { id, len } => {
                write!(f, "key {id} has a length of {len} bytes, and the cipher takes 16 or 32")
            }
            Self::DamagedKey(id) => write!(f, "the key data of key {id} is damaged"),
            Self::Random => f.write_str("the random generator failed"),
            #[cfg(feature = "std")]
            Self::Read(kind) => write!(f, "the keyset cannot be read: {kind}"),
            Self::NotUtf8 => f.write_str(
                "the keyset is not JSON in UTF-8: it may be UTF-16, another encoding, or a binary keyset",
            ),
            Self::Full => write!(
                f,
                "with another key the keyset would be over {} MiB in a stored form, and could not be read again",
                MAX_LEN >> 20
            ),
            Self::KeyIsEnabled(id) => write!(f, "key {id} is enabled: disable it before you remove it"),
            Self::ImportedLength { found, expected } => {
                write!(f, "this key is {found} bytes, and its type takes {expected}")
            }
        }
    }
}

impl core::error::Error for Error {}
