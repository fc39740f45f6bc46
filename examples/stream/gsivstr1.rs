//! Opens the format that this program wrote at first. docs/formats/README.md gives its bytes.

use crate::Result;
use aead_envelope::stream::Error;
use aead_stream::{NewStream, StreamBE32, StreamPrimitive};
use gcm_siv::{AeadInOut, Aes256GcmSiv, KeyInit};
use std::io::{self, Read, Write};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

pub(crate) const MAGIC: &[u8; 8] = b"GSIVSTR1";
const SALT_LEN: usize = 24;
const CHECK_LEN: usize = 32;
const TAG_LEN: usize = 16;
const SEALED_CHUNK_LEN: usize = (64 << 10) + TAG_LEN;

/// The stream's cipher and the key's check value: the keystream that the master key gives under
/// the salt, which in SIV is a pseudorandom function of nonce and associated data.
fn derive(key: &[u8; 32], salt: &[u8]) -> Result<(StreamBE32<Aes256GcmSiv>, [u8; CHECK_LEN])> {
    let mut derived = Zeroizing::new([[0; 32]; 2]);
    let (nonce, associated_data) = (salt[..12].try_into()?, [MAGIC, salt].concat());
    Aes256GcmSiv::new(key.into()).encrypt_inout_detached(
        nonce,
        &associated_data,
        derived.as_flattened_mut().into(),
    )?;
    Ok((StreamBE32::new((&derived[0]).into(), &Default::default()), derived[1]))
}

/// Replaces `buffer` by the next `len` bytes, or by all that are left.
pub(crate) fn read_up_to(input: impl Read, len: usize, buffer: &mut Vec<u8>) -> io::Result<usize> {
    buffer.clear();
    input.take(len as u64).read_to_end(buffer)
}

/// Opens what follows [`MAGIC`].
pub(crate) fn open(key: &[u8; 32], mut input: impl Read, mut output: impl Write) -> Result<()> {
    let mut header = Vec::new();
    if read_up_to(&mut input, SALT_LEN + CHECK_LEN, &mut header)? < SALT_LEN + CHECK_LEN {
        return Err(Error::TruncatedHeader.into());
    }
    let (salt, received) = header.split_at(SALT_LEN);
    let (stream, check) = derive(key, salt)?;
    if !bool::from(check.ct_eq(received)) {
        return Err("wrong key, or a damaged header".into());
    }

    // The spare room keeps `read_to_end` from moving the buffer, which would leave plaintext behind.
    let mut buffer = Zeroizing::new(Vec::with_capacity(SEALED_CHUNK_LEN + TAG_LEN));
    for position in 0..=u32::MAX {
        let (len, chunk) =
            (read_up_to(&mut input, SEALED_CHUNK_LEN, &mut buffer)?, position.into());
        if len < TAG_LEN {
            return Err(Error::Truncated { chunk }.into());
        }
        let is_last = len < SEALED_CHUNK_LEN;
        stream
            .decrypt_in_place(position, is_last, &[], &mut *buffer)
            .map_err(|_| Error::Damaged { chunk })?;
        output.write_all(&buffer)?;
        if is_last {
            return Ok(());
        }
    }
    Err("the stream is longer than 256 TiB".into())
}
