//! What can go wrong with a stream.

use core::fmt;

/// Why a stream was not sealed or opened. Chunks are counted from 0.
///
/// The readers and writers put it inside an `io::Error`, where `downcast` finds it. A stream that
/// does not open has the kind `InvalidData`. It never has `UnexpectedEof`, which loops over
/// `read_exact` often take for a proper end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The header does not match: the key, the context or the suite is wrong, the header is
    /// damaged, or the input is not a sealed stream.
    WrongKey,
    /// The input ends inside the header.
    TruncatedHeader,
    /// The input ends where this chunk should be, without a last chunk, or its source reported
    /// `UnexpectedEof` in this chunk.
    Truncated {
        /// The chunk's number.
        chunk: u64,
    },
    /// This chunk is not authentic: it was changed, moved, cut short or added to.
    Damaged {
        /// The chunk's number.
        chunk: u64,
    },
    /// The stream would have more than 2^38 chunks.
    TooLong,
    /// The stream has been ended, and takes no more data.
    Finished,
    /// Only the end of a stream may be a part of a chunk.
    PartialChunk,
    /// The output buffer is too small.
    OutputTooSmall,
    /// The cipher refused to seal a chunk.
    Refused,
    /// The random generator failed.
    Random,
    /// The range runs backwards, or ends past [`MAX_LEN`](super::MAX_LEN).
    InvalidRange,
    /// The buffer holds more than one sealed chunk.
    MoreThanAChunk,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKey => f.write_str("wrong key or context, or not a sealed stream's header"),
            Self::TruncatedHeader => f.write_str("the stream is truncated inside its header"),
            Self::Truncated { chunk } => write!(f, "the stream is truncated at chunk {chunk}"),
            Self::Damaged { chunk } => write!(
                f,
                "chunk {chunk} is not authentic: \
                 the stream is damaged, truncated, extended or reordered"
            ),
            Self::TooLong => f.write_str("a stream has at most 2^38 chunks"),
            Self::Finished => f.write_str("the stream has been ended"),
            Self::PartialChunk => f.write_str("only the end of a stream may be a part of a chunk"),
            Self::OutputTooSmall => f.write_str("the output buffer is too small"),
            Self::Refused => f.write_str("the cipher refused to seal a chunk"),
            Self::Random => f.write_str("the random generator failed"),
            Self::InvalidRange => f.write_str("the range runs backwards, or ends past 2^52 - 1"),
            Self::MoreThanAChunk => f.write_str("the buffer holds more than one sealed chunk"),
        }
    }
}

impl core::error::Error for Error {}

#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        use std::io::ErrorKind;
        let kind = match error {
            Error::WrongKey
            | Error::TruncatedHeader
            | Error::Truncated { .. }
            | Error::Damaged { .. } => ErrorKind::InvalidData,
            Error::TooLong => ErrorKind::FileTooLarge,
            Error::Finished
            | Error::PartialChunk
            | Error::OutputTooSmall
            | Error::InvalidRange
            | Error::MoreThanAChunk => ErrorKind::InvalidInput,
            Error::Refused | Error::Random => ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}
