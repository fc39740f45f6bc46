//! Files, objects and connections of any size, in C2SP's chunked encryption, version 1.
//!
//! A stream is a header and then chunks of 16 KiB, each sealed by itself under a key that only this
//! stream has. The last chunk is shorter, which shows that nothing was cut off.
//!
//! | for | to seal | to open |
//! |---|---|---|
//! | a file or a connection | `Writer` | `Reader` |
//! | the body of an HTTP request or response | `SealingReader` | `Reader`, or `RangeReader` for a range |
//! | slices, with no I/O and no allocator | [`Sealer`] | [`Opener`] |
//! | one stream on several threads or machines | `hazmat::ChunkSealer` | [`Opener`] |
//!
//! The readers and the writer are for `std::io`, and the module `tokio` has the same four.
//!
//! ```
//! use aead_envelope::aead::Generate;
//! use aead_envelope::stream::{GcmSiv256, Key, Reader, Writer};
//! use std::io::{Cursor, Read, Seek, SeekFrom, Write};
//!
//! let key = Key::<GcmSiv256>::try_generate()?;
//! let mut writer = Writer::<GcmSiv256, _>::new(&key, b"orders/7", Vec::new())?;
//! writer.write_all(b"attack at dawn")?;
//! let sealed = writer.finish()?;
//!
//! let mut reader = Reader::<GcmSiv256, _>::new(&key, b"orders/7", Cursor::new(sealed))?;
//! reader.seek(SeekFrom::End(-4))?;
//! assert_eq!(std::io::read_to_string(reader)?, "dawn");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
#[cfg(feature = "std")]
mod io;
mod key;
mod layout;
mod opener;
mod sealer;
mod suite;

pub use error::Error;
#[cfg(feature = "std")]
pub use io::blocking::{RangeReader, Reader, SealingReader, Writer};
#[cfg(feature = "tokio")]
pub use io::tokio;
pub use layout::{
    CHUNK_LEN, HEADER_LEN, Header, MAX_LEN, SealedRange, plain_len, sealed_chunk_len, sealed_len,
    sealed_range,
};
pub use opener::{Opened, Opener};
pub use sealer::Sealer;
#[cfg(feature = "plain-gcm")]
pub use suite::{Gcm128, Gcm256};
pub use suite::{GcmSiv128, GcmSiv256, Key, Suite};

/// Sealing by chunk number, which can repeat a nonce.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use super::sealer::ChunkSealer;
}
