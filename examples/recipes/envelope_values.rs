//! Opens the values of Tink's envelope encryption, each of which carries an AES-GCM key of its own.

use aead_envelope::aead::{KeyInit, Payload};
use aead_envelope::plain_gcm::{Aes128Gcm, Aes256Gcm};
use aead_envelope::{open, scrub_after};
use prost::Message;
use prost::bytes::Bytes;
use std::error::Error;
use zeroize::Zeroizing;

/// Tink's `AesGcmKey`.
#[derive(Message)]
#[prost(skip_debug)]
struct DataKey {
    #[prost(uint32, tag = "1")]
    version: u32,
    #[prost(bytes = "bytes", tag = "3")]
    key_value: Bytes,
}

/// Opens a value that has no prefix. `unwrap` asks the key service to decrypt, with an empty context.
pub(crate) fn open_envelope(
    Payload { msg: value, aad }: Payload<'_, '_>,
    unwrap: impl FnOnce(&[u8]) -> Result<Vec<u8>, Box<dyn Error>>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    const CUT: &str = "the value is cut short, or is not an envelope";
    let (len, rest) = value.split_first_chunk().ok_or(CUT)?;
    let (wrapped, msg) = rest.split_at_checked(u32::from_be_bytes(*len) as usize).ok_or(CUT)?;
    let key = DataKey::decode(Bytes::from_owner(Zeroizing::new(unwrap(wrapped)?)))?;
    scrub_after(|| match (key.version, &key.key_value[..]) {
        (0, key) if key.len() == 16 => {
            Ok(open(&Aes128Gcm::new_from_slice(key)?, Payload { msg, aad })?)
        }
        (0, key) => Ok(open(&Aes256Gcm::new_from_slice(key)?, Payload { msg, aad })?),
        _ => Err("the data key has a later version".into()),
    })
}
