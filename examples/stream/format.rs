//! A sealed stream: a header, then chunks under `aead-stream`'s STREAM and AES-256-GCM-SIV.
//!
//! | bytes | what |
//! |---|---|
//! | 8 | `GSIVSTR1` |
//! | 24 | random |
//! | 32 | a check value of the key |
//! | 65,552 each | 64 KiB of data and a tag; the last chunk is shorter, and may be only a tag |
//!
//! STREAM leaves 7 bytes of this cipher's nonce for a prefix, too few to draw at random under one
//! key. So each stream has a key of its own, derived from the 24 random bytes.

use aead_stream::{NewStream, StreamBE32, StreamPrimitive};
use gcm_siv::aead::Generate;
use gcm_siv::{AeadInOut, Aes256GcmSiv, KeyInit};
use std::io::{Read, Write};
use std::time::{Duration, Instant};
use zeroize::Zeroizing;

use crate::Result;

const MAGIC: &[u8; 8] = b"GSIVSTR1";
const SALT_LEN: usize = 24;
const CHUNK_LEN: usize = 64 << 10;
const TAG_LEN: usize = 16;

/// The stream's cipher and the key's check value: the keystream that the master key gives under
/// the salt, which in SIV is a pseudorandom function of nonce and associated data.
fn derive(key: &[u8; 32], salt: &[u8; SALT_LEN]) -> Result<(StreamBE32<Aes256GcmSiv>, [u8; 32])> {
    let mut derived = Zeroizing::new([[0; 32]; 2]);
    let (nonce, header) = (salt[..12].try_into()?, [&MAGIC[..], salt].concat());
    Aes256GcmSiv::new(key.into()).encrypt_inout_detached(
        nonce,
        &header,
        derived.as_flattened_mut().into(),
    )?;
    Ok((StreamBE32::new((&derived[0]).into(), &Default::default()), derived[1]))
}

/// Replaces `chunk` by the next `len` bytes, or by all that are left.
fn read_chunk(input: &mut impl Read, chunk: &mut Vec<u8>, len: usize) -> Result<()> {
    chunk.clear();
    input
        .take(len as u64)
        .read_to_end(chunk)
        .map_err(|error| format!("cannot read the input: {error}"))?;
    Ok(())
}

fn write(output: &mut impl Write, bytes: &[u8]) -> Result<()> {
    Ok(output.write_all(bytes).map_err(|error| format!("cannot write the output: {error}"))?)
}

/// Passes each chunk through `crypt`, with its position and whether it is the last. Returns the
/// time that `crypt` took.
fn each_chunk(
    (mut input, mut output): (impl Read, impl Write),
    full_len: usize,
    crypt: impl Fn(u32, bool, &mut Vec<u8>) -> Result<()>,
) -> Result<Duration> {
    let mut chunk = Zeroizing::new(Vec::with_capacity(CHUNK_LEN + 2 * TAG_LEN));
    let mut cipher_time = Duration::ZERO;
    for position in 0..=u32::MAX {
        read_chunk(&mut input, &mut chunk, full_len)?;
        let (is_last, start) = (chunk.len() < full_len, Instant::now());
        crypt(position, is_last, &mut chunk)?;
        cipher_time += start.elapsed();
        write(&mut output, &chunk)?;
        if is_last {
            return Ok(cipher_time);
        }
    }
    Err("the stream is longer than 256 TiB".into())
}

pub(crate) fn seal(key: &[u8; 32], input: impl Read, mut output: impl Write) -> Result<Duration> {
    let salt = <[u8; SALT_LEN]>::try_generate()?;
    let (stream, check) = derive(key, &salt)?;
    write(&mut output, &[&MAGIC[..], &salt, &check].concat())?;
    each_chunk((input, output), CHUNK_LEN, |position, is_last, chunk| {
        Ok(stream.encrypt_in_place(position, is_last, &[], chunk)?)
    })
}

pub(crate) fn open(key: &[u8; 32], mut input: impl Read, output: impl Write) -> Result<Duration> {
    let mut header = Vec::new();
    read_chunk(&mut input, &mut header, MAGIC.len() + SALT_LEN + 32)?;
    let rest = header.strip_prefix(MAGIC).ok_or("this is not a sealed stream")?;
    let (salt, received) = rest
        .split_first_chunk()
        .filter(|(_, check)| check.len() == 32)
        .ok_or("the stream is truncated inside its header")?;
    let (stream, check) = derive(key, salt)?;
    if received.iter().zip(check).fold(0, |difference, (a, b)| difference | a ^ b) != 0 {
        return Err("wrong key, or a damaged header".into());
    }

    each_chunk((input, output), CHUNK_LEN + TAG_LEN, |position, is_last, chunk| {
        if chunk.len() < TAG_LEN {
            return Err("the stream is truncated: its last chunk is missing".into());
        }
        // A wrong tag cannot tell which of these it was.
        let causes = if is_last {
            "truncated, extended or damaged"
        } else {
            "reordered, extended or damaged"
        };
        let refusal =
            |_| format!("chunk {position} is not authentic: the stream is {causes}").into();
        stream.decrypt_in_place(position, is_last, &[], chunk).map_err(refusal)
    })
}
