//! Tink's keysets: the stored form of a ring of keys, which Tink reads and writes in Java, Go, C++
//! and Python.
//!
//! ```
//! use aead_envelope::keyset::{KeyType, Keyset};
//!
//! let mut keyset = Keyset::generate(KeyType::Aes256GcmSiv)?;
//! let stored = keyset.keyring()?.seal(&b"a value"[..])?;
//!
//! // Every process must have the new key before any of them makes it the primary.
//! let id = keyset.add_key(KeyType::Aes256GcmSiv)?;
//! keyset.set_primary(id)?;
//! let text = keyset.to_json();
//!
//! let keys = Keyset::from_json(&text)?.keyring()?;
//! assert_eq!((keys.primary(), keys.open(&stored[..])?), (id, b"a value".to_vec()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod change;
mod clear;
mod encrypted;
mod error;
mod from_json;
mod info;
mod json_values;
mod key_type;
mod messages;
#[cfg(feature = "getrandom")]
mod size;
mod to_json;
mod wiped;

pub use crate::any_aes::AnyAes;
pub use crate::keyring::OpenValue;
pub use clear::Keyset;
pub use encrypted::EncryptedKeyset;
pub use error::Error;
pub use info::{KeyInfo, PrefixType, Status};
pub use key_type::KeyType;
