//! How far a keyset may grow, so that each of its stored forms can still be read.

use super::error::MAX_LEN;
use super::messages::Key;
use prost::Message;

/// What the keys may take of the longest form. The rest is for the outer fields, and for what a key
/// service adds to its ciphertext.
pub(super) const ROOM_FOR_KEYS: usize = MAX_LEN - (64 << 10);

/// A key's entries in the two JSON forms, with the longest names and without its URL and bytes. With
/// those names, a change of status needs no room.
const CLEAR: &str = r#"{"keyData":{"keyMaterialType":"UNKNOWN_KEYMATERIAL","typeUrl":"","value":""},"keyId":4294967295,"outputPrefixType":"CRUNCHY","status":"DESTROYED"},"#;
const INFO: &str =
    r#"{"keyId":4294967295,"outputPrefixType":"CRUNCHY","status":"DESTROYED","typeUrl":""},"#;

/// The most that `key` takes in any form. Each binary form is shorter than its JSON.
pub(super) fn longest_len(key: &Key) -> usize {
    let in_base64 = |len: usize| len.div_ceil(3) * 4;
    let is_escaped = |byte: &u8| matches!(byte, ..b' ' | b'"' | b'\\');
    let url = key.type_url();
    let url_len = url.len() + r"u0000".len() * url.bytes().filter(is_escaped).count();
    let value_len = key.key_data.as_ref().map_or(0, |data| data.value.len());
    let entry_len = 1 + prost::length_delimiter_len(key.encoded_len()) + key.encoded_len();
    url_len + (CLEAR.len() + in_base64(value_len)).max(INFO.len() + in_base64(entry_len))
}
