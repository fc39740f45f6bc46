//! The writer and the readers for tokio.
//!
//! They behave as those in [`stream`](crate::stream) do, but do no I/O until they are polled, and
//! pass on `Interrupted` too. Most errors of a sink are final: each type says which
//! calls can be repeated after an error or a cancellation. A source or sink that is not `Unpin` goes
//! in `Box::pin`.
//!
//! ```
//! use aead_envelope::stream::tokio::{Reader, Writer};
//! use aead_envelope::stream::{GcmSiv256, Key};
//! use tokio::io::AsyncReadExt;
//!
//! async fn there_and_back(key: &Key<GcmSiv256>) -> std::io::Result<String> {
//!     let mut writer = Writer::<GcmSiv256, _>::new(key, b"orders/7", Vec::new())?;
//!     writer.write_all(b"attack at dawn").await?;
//!     let sealed = writer.finish().await?;
//!
//!     let mut text = String::new();
//!     Reader::<GcmSiv256, _>::new(key, b"orders/7", &sealed[..]).read_to_string(&mut text).await?;
//!     Ok(text)
//! }
//! ```

mod range_reader;
mod reader;
mod sealing_reader;
mod sink;
mod source;
mod writer;

pub use range_reader::RangeReader;
pub use reader::Reader;
pub use sealing_reader::SealingReader;
pub use writer::Writer;

use crate::stream::layout::sealed_chunk_len;
use crate::stream::suite::{BATCH, Suite};
use core::task::{Poll, ready};
use std::io;
use tokio::io::ReadBuf;

/// Lets `read` put bytes in `output` and count them.
fn read_into<S: Suite>(
    output: &mut ReadBuf<'_>,
    read: impl FnOnce(&mut [u8]) -> Poll<io::Result<usize>>,
) -> Poll<io::Result<()>> {
    // No read returns more than a batch, so no more of the buffer has to be initialised.
    let room = output.remaining().min(BATCH * sealed_chunk_len::<S>());
    let len = ready!(read(output.initialize_unfilled_to(room)))?;
    output.advance(len);
    Poll::Ready(Ok(()))
}
