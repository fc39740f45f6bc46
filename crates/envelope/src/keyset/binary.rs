//! Reads the binary form.

use super::error::{Error, check_len};
use super::messages::{EncryptedKeyset, Key, Keyset, Stored, wiped};
use prost::Message;

/// Nothing marks which of the two messages the bytes are, and both keep their content in field 2.
/// Only a clear keyset has field 1, and only an encrypted one has field 3, but either may be left
/// out. Without both, it is clear if its content passes for a key with a status or a type.
pub(super) fn read(input: &[u8]) -> Result<Stored, Error> {
    check_len(input)?;
    let input = wiped(input.to_vec());
    let encrypted = EncryptedKeyset::decode(input.clone()).ok().filter(|keyset| {
        keyset.clear_primary_key_id.is_none() && !keyset.encrypted_keyset.is_empty()
    });
    let clear = Keyset::decode(input).map_err(|_| Error::Binary);
    let is_key = |key: &Key| key.status != 0 || !key.type_url().is_empty();
    let has_key = clear.as_ref().is_ok_and(|keyset| keyset.key.iter().any(is_key));
    match encrypted {
        Some(keyset) if keyset.keyset_info.is_some() || !has_key => Ok(Stored::Encrypted(keyset)),
        _ => clear.map(Stored::Clear),
    }
}
