//! Reads the binary form.
//!
//! Nothing marks which of the two messages the bytes are, and both keep their content in field 2.
//! Only a clear keyset has field 1, and only an encrypted one has field 3, but either may be left out.

use super::error::{Error, check_len};
use super::messages::{EncryptedKeyset, Key, KeyData, KeyInfo, Keyset, KeysetInfo};
use super::wiped::wiped;
use alloc::vec::Vec;
use bytes::Bytes;
use prost::Message;

/// A copy of `input`, out of which the keys are then cut.
pub(super) fn copy_of(input: &[u8]) -> Result<Bytes, Error> {
    check_len(input)?;
    Ok(wiped(input.to_vec()))
}

pub(super) fn clear(input: &Bytes) -> Result<Keyset, Error> {
    let keys = ClearOutline::decode(&input[..]).map_err(|_| Error::Binary)?.key;
    let with_data = keys.iter().filter(|key| key.key_data.is_some()).count();
    check_memory(input, keys.len() * size_of::<Key>() + with_data * size_of::<KeyData>())?;
    let mut keyset = Keyset { primary_key_id: 0, key: Vec::with_capacity(keys.len()) };
    keyset.merge(input.clone()).map_err(|_| Error::Binary)?;
    Ok(keyset)
}

pub(super) fn encrypted(input: &Bytes) -> Result<EncryptedKeyset, Error> {
    let outline = EncryptedOutline::decode(&input[..]).map_err(|_| Error::Binary)?;
    if outline.primary_key_id.is_some() {
        return Err(Error::Binary);
    }
    let count = outline.keyset_info.map(|info| info.key.len());
    check_memory(input, count.unwrap_or(0) * size_of::<KeyInfo>())?;
    let keyset_info =
        count.map(|count| KeysetInfo { primary_key_id: 0, key_info: Vec::with_capacity(count) });
    let mut keyset = EncryptedKeyset { encrypted_keyset: Bytes::new(), keyset_info };
    keyset.merge(input.clone()).map_err(|_| Error::Binary)?;
    Ok(keyset)
}

/// Two bytes make an entry, so a list of empty ones would take many times its input. Real entries
/// have a status, an id and a prefix type, and stay well within this.
fn check_memory(input: &[u8], needed: usize) -> Result<(), Error> {
    if needed > 6 * input.len() + 4096 { Err(Error::Binary) } else { Ok(()) }
}

/// The outlines only count entries, in a byte or less for each.
#[derive(Message)]
struct ClearOutline {
    #[prost(message, repeated, tag = "2")]
    key: Vec<KeyOutline>,
}

#[derive(Message)]
struct KeyOutline {
    #[prost(message, optional, tag = "1")]
    key_data: Option<()>,
}

#[derive(Message)]
struct EncryptedOutline {
    /// Tink's message has no such field. It gives away a clear keyset that is read as this one.
    #[prost(uint32, optional, tag = "1")]
    primary_key_id: Option<u32>,
    #[prost(message, optional, tag = "3")]
    keyset_info: Option<InfoOutline>,
}

#[derive(Message)]
struct InfoOutline {
    #[prost(message, repeated, tag = "2")]
    key: Vec<()>,
}
