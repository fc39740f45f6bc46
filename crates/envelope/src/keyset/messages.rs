//! Tink's protocol buffers, and the names of their enumerations.
//!
//! Key bytes are held as [`Bytes`] that come from `wiped`. `prost` cuts those out of its input
//! without a copy, and the last one to be dropped wipes the whole. No message has a `Debug`.

use alloc::string::String;
use alloc::vec::Vec;
use bytes::Bytes;
use prost::Message;

/// The name of each value of an enumeration, at the place of its number.
pub(super) type Names = &'static [&'static str];

pub(super) const STATUSES: Names = &["UNKNOWN_STATUS", "ENABLED", "DISABLED", "DESTROYED"];
pub(super) const PREFIX_TYPES: Names = &["UNKNOWN_PREFIX", "TINK", "LEGACY", "RAW", "CRUNCHY"];
pub(super) const MATERIAL_TYPES: Names =
    &["UNKNOWN_KEYMATERIAL", "SYMMETRIC", "ASYMMETRIC_PRIVATE", "ASYMMETRIC_PUBLIC", "REMOTE"];

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct Keyset {
    #[prost(uint32, tag = "1")]
    pub(super) primary_key_id: u32,
    #[prost(message, repeated, tag = "2")]
    pub(super) key: Vec<Key>,
}

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct Key {
    // The box keeps a key without data small.
    #[prost(message, optional, boxed, tag = "1")]
    pub(super) key_data: Option<alloc::boxed::Box<KeyData>>,
    #[prost(int32, tag = "2")]
    pub(super) status: i32,
    #[prost(uint32, tag = "3")]
    pub(super) key_id: u32,
    #[prost(int32, tag = "4")]
    pub(super) output_prefix_type: i32,
}

impl Key {
    /// It is empty if the key has no data.
    pub(super) fn type_url(&self) -> &str {
        self.key_data.as_ref().map_or("", |data| &data.type_url)
    }

    /// Every type URL has a dot, which neither base64 nor hex does.
    pub(super) fn printable_type_url(&self) -> &str {
        let text = self.type_url();
        let is_plain =
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./_-".contains(&byte));
        if is_plain && text.contains('.') && text.len() <= 200 { text } else { "(no type URL)" }
    }
}

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct KeyData {
    #[prost(string, tag = "1")]
    pub(super) type_url: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) value: Bytes,
    #[prost(int32, tag = "3")]
    pub(super) key_material_type: i32,
}

/// Both `AesGcmSivKey` and `AesGcmKey`.
#[derive(Message)]
#[prost(skip_debug)]
pub(super) struct AesKey {
    #[prost(uint32, tag = "1")]
    pub(super) version: u32,
    #[prost(bytes = "bytes", tag = "3")]
    pub(super) key_value: Bytes,
}

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct EncryptedKeyset {
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) encrypted_keyset: Bytes,
    #[prost(message, optional, tag = "3")]
    pub(super) keyset_info: Option<KeysetInfo>,
}

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct KeysetInfo {
    #[prost(uint32, tag = "1")]
    pub(super) primary_key_id: u32,
    #[prost(message, repeated, tag = "2")]
    pub(super) key_info: Vec<KeyInfo>,
}

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct KeyInfo {
    #[prost(string, tag = "1")]
    pub(super) type_url: String,
    #[prost(int32, tag = "2")]
    pub(super) status: i32,
    #[prost(uint32, tag = "3")]
    pub(super) key_id: u32,
    #[prost(int32, tag = "4")]
    pub(super) output_prefix_type: i32,
}

/// What a JSON input turned out to hold.
pub(super) enum Stored {
    Clear(Keyset),
    Encrypted(EncryptedKeyset),
}
