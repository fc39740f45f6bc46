//! The readers and writers.
//!
//! All buffering, resuming and seeking is written once, in `encoder` and `decoder`, as functions
//! that can be polled again after `Pending` or an error. `blocking` and `tokio` connect them to a
//! source or a sink.

pub(super) mod blocking;
mod buffer;
mod chunks;
mod decoder;
mod encoder;
mod header;
mod intake;
mod latch;
mod offers;
mod outbox;
mod source;
#[cfg(feature = "tokio")]
pub mod tokio;
mod window;
