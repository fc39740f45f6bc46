//! What can go wrong with a value or a keyring.

use core::fmt;

/// Why a value was not sealed or opened, or a keyring was not changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input is shorter than any sealed value.
    TooShort,
    /// The keyring has no key of this id. In a value the id is not authenticated, so the value may
    /// also be damaged.
    UnknownKeyId(u32),
    /// The key or the context is wrong, or the value is damaged.
    Authentication,
    /// The cipher refused to seal, as it does when a message or a context is over its limit.
    Refused,
    /// The random generator failed.
    Random,
    /// The output buffer is too small.
    OutputTooSmall,
    /// The keyring already has a key of this id.
    KeyIdTaken(u32),
    /// This key is the primary, so it cannot be removed.
    KeyIsPrimary(u32),
    /// This key only opens values without a key id, so it cannot be the primary.
    KeyIsUnprefixed(u32),
    /// There is no memory for a long value.
    OutOfMemory,
    /// This key is of another type and only opens values, so it cannot be the primary.
    KeyIsForeign(u32),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooShort => f.write_str("the input is too short to be a sealed value"),
            Self::UnknownKeyId(id) => write!(f, "the keyring has no key with id {id}"),
            Self::Authentication => f.write_str("wrong key or context, or a damaged value"),
            Self::Refused => f.write_str("the cipher refused the message or the context"),
            Self::Random => f.write_str("the random generator failed"),
            Self::OutputTooSmall => f.write_str("the output buffer is too small"),
            Self::OutOfMemory => f.write_str("there is no memory for so long a value"),
            Self::KeyIsForeign(id) => {
                write!(f, "key {id} is of another type and cannot be the primary")
            }
            Self::KeyIdTaken(id) => write!(f, "the keyring already has a key with id {id}"),
            Self::KeyIsPrimary(id) => write!(f, "key {id} is the primary and cannot be removed"),
            Self::KeyIsUnprefixed(id) => {
                write!(f, "key {id} is unprefixed and cannot be the primary")
            }
        }
    }
}

impl core::error::Error for Error {}
