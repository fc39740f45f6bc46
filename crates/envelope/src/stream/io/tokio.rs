//! The writer and the reader for tokio.
//!
//! They behave as [`stream::Writer`](crate::stream::Writer) and
//! [`stream::Reader`](crate::stream::Reader) do, but do no I/O until they are polled, and pass on
//! every error of the source or sink. Most errors of a sink are final: [`Writer`] and [`Reader`] say
//! which calls can be repeated after an error or a cancellation. A source or sink that is not
//! `Unpin` goes in `Box::pin`.
//!
//! ```
//! use aead_envelope::stream::tokio::{Reader, Writer};
//! use aead_envelope::stream::{GcmSiv256, Key};
//! use tokio::io::{AsyncReadExt, AsyncWriteExt};
//!
//! async fn there_and_back(key: &Key<GcmSiv256>) -> std::io::Result<String> {
//!     let mut writer = Writer::<GcmSiv256, _>::new(key, b"orders/7", Vec::new())?;
//!     writer.write_all(b"attack at dawn").await?;
//!     writer.shutdown().await?;
//!     let sealed = writer.into_inner();
//!
//!     let mut text = String::new();
//!     Reader::<GcmSiv256, _>::new(key, b"orders/7", &sealed[..]).read_to_string(&mut text).await?;
//!     Ok(text)
//! }
//! ```

mod reader;
mod sink;
mod source;
mod writer;

pub use reader::Reader;
pub use writer::Writer;
