//! Where the header and the chunks lie in a stream. The sizes are those of C2SP's specification.

use super::error::Error;
use super::suite::Suite;
use aead::AeadCore;
use aead::array::typenum::Unsigned;
use core::ops::Range;

/// The plaintext in each chunk but the last, which has less.
pub const CHUNK_LEN: usize = 16_384;
/// The bytes before the first chunk.
pub const HEADER_LEN: usize = SALT_LEN + COMMITMENT_LEN;
pub(super) const SALT_LEN: usize = 24;
pub(super) const COMMITMENT_LEN: usize = 32;
const MAX_CHUNKS: u64 = 1 << 38;
/// The longest plaintext, 2^52 − 1 bytes. A range that ends here reaches to the end of any stream.
pub const MAX_LEN: u64 = MAX_CHUNKS * CHUNK_LEN as u64 - 1;

/// The start of a stream: a random salt, and a commitment to the key and the context.
pub type Header = [u8; HEADER_LEN];

pub(super) const fn tag_len<S: Suite>() -> usize {
    <S::Cipher as AeadCore>::TagSize::USIZE
}

/// The length of each sealed chunk but the last: [`CHUNK_LEN`] and a tag.
pub const fn sealed_chunk_len<S: Suite>() -> usize {
    CHUNK_LEN + tag_len::<S>()
}

/// Where a chunk starts in the stream. The number must be at most `MAX_CHUNKS`, or come from a
/// length that has been measured, so that this cannot overflow.
pub(super) const fn chunk_start<S: Suite>(chunk: u64) -> u64 {
    HEADER_LEN as u64 + chunk * sealed_chunk_len::<S>() as u64
}

/// Checks that a stream has room for `whole` chunks from number `first`, and for a last one.
pub(super) fn check_room(first: u64, whole: usize) -> Result<(), Error> {
    if first.saturating_add(whole as u64) < MAX_CHUNKS { Ok(()) } else { Err(Error::TooLong) }
}

/// The length of the stream that holds `plain_len` bytes, or `None` if no stream can. If you
/// declare it as the length of a body, make that body with `SealingReader::with_len`.
pub const fn sealed_len<S: Suite>(plain_len: u64) -> Option<u64> {
    let (whole, rest) = (plain_len / CHUNK_LEN as u64, plain_len % CHUNK_LEN as u64);
    if whole >= MAX_CHUNKS {
        return None;
    }
    Some(chunk_start::<S>(whole) + rest + tag_len::<S>() as u64)
}

/// The length of the plaintext in a stream of `sealed_len` bytes, or `None` if no stream has that
/// length. The answer is not authentic until the last chunk has been opened.
pub const fn plain_len<S: Suite>(sealed_len: u64) -> Option<u64> {
    let Some(chunks_len) = sealed_len.checked_sub(HEADER_LEN as u64) else { return None };
    let stride = sealed_chunk_len::<S>() as u64;
    let whole = chunks_len / stride;
    match (chunks_len % stride).checked_sub(tag_len::<S>() as u64) {
        Some(rest) if whole < MAX_CHUNKS => Some(whole * CHUNK_LEN as u64 + rest),
        _ => None,
    }
}

/// What to fetch for a range of plaintext.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SealedRange {
    /// The bytes of the stream to fetch. They are whole chunks, so the range may reach past the
    /// stream's end; fetch as much of it as there is.
    pub bytes: Range<u64>,
    /// The number of the first of those chunks.
    pub first_chunk: u64,
    /// How much of that chunk's plaintext comes before the wanted range.
    pub skip: usize,
}

/// The chunks that hold a range of plaintext, or `None` if the range runs backwards or no stream
/// is that long. An empty range needs no bytes.
pub fn sealed_range<S: Suite>(plain: Range<u64>) -> Option<SealedRange> {
    if plain.start > plain.end || sealed_len::<S>(plain.end).is_none() {
        return None;
    }
    let first_chunk = plain.start / CHUNK_LEN as u64;
    let (end_chunk, skip) = if plain.is_empty() {
        (first_chunk, 0)
    } else {
        (plain.end.div_ceil(CHUNK_LEN as u64), (plain.start % CHUNK_LEN as u64) as usize)
    };
    let bytes = chunk_start::<S>(first_chunk)..chunk_start::<S>(end_chunk);
    Some(SealedRange { bytes, first_chunk, skip })
}
