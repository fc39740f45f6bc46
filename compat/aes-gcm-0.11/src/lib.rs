#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

pub use plain_gcm::{AeadCore, AeadInOut, AesGcm, Error, Key, KeyInit, KeySizeUser, TagSize, aead};
#[cfg(feature = "aes")]
pub use plain_gcm::{Aes128Gcm, Aes256Gcm, aes};

use aead::array::Array;
use aead::consts::U16;
use plain_gcm::LengthLimits;

/// The longest associated data in bytes.
pub const A_MAX: u64 = plain_gcm::Aes256Gcm::MAX_ASSOCIATED_DATA_LEN;
/// The longest plaintext in bytes.
pub const P_MAX: u64 = plain_gcm::Aes256Gcm::MAX_MESSAGE_LEN;

/// A nonce. Under one key, no two messages may have the same.
pub type Nonce<NonceSize> = Array<u8, NonceSize>;
/// A tag.
pub type Tag<TagSize = U16> = Array<u8, TagSize>;
