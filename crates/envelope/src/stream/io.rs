//! The readers and writers.
//!
//! All buffering, resuming and seeking is written once, in `encoder` and `decoder`, as functions
//! that can be polled again after `Pending` or an error. `blocking` and `tokio` connect them to a
//! source or a sink, and `tokio::sink` makes the errors of an async sink final.

pub(super) mod blocking;
mod decoder;
mod encoder;
mod header;
mod plaintext;
#[cfg(feature = "tokio")]
pub mod tokio;
mod window;
