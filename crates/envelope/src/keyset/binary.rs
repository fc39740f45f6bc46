//! Reads the binary form.

use super::error::{Error, check_len};
use super::messages::{EncryptedKeyset, Keyset, Stored, wiped};
use prost::Message;

/// Nothing marks which of the two messages the bytes are, and both keep their content in field 2.
/// But a ciphertext does not pass for a key with a type.
pub(super) fn read(input: &[u8]) -> Result<Stored, Error> {
    check_len(input)?;
    let input = wiped(input.to_vec());
    let clear = match Keyset::decode(input.clone()) {
        Ok(keyset) if keyset.key.iter().any(|key| !key.type_url().is_empty()) => {
            return Ok(Stored::Clear(keyset));
        }
        clear => clear,
    };
    match EncryptedKeyset::decode(input) {
        Ok(keyset)
            if keyset.clear_primary_key_id.is_none() && !keyset.encrypted_keyset.is_empty() =>
        {
            Ok(Stored::Encrypted(keyset))
        }
        _ => clear.map(Stored::Clear).map_err(|_| Error::Binary),
    }
}
