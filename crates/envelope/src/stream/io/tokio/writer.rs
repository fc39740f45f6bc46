//! The writer for tokio.

use crate::stream::io::encoder::{Encoder, Sink};
use crate::stream::sealer::Sealer;
use crate::stream::suite::{Key, Suite, holds_a_key};
use aead::rand_core::TryCryptoRng;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;
use tokio::io::AsyncWrite;

/// Seals what is written to it. **Call `shutdown`,** which ends the stream and shuts the sink down.
/// A writer that is only flushed or dropped leaves a stream that does not open.
pub struct Writer<S: Suite, W> {
    encoder: Encoder<S>,
    sink: W,
}

impl<S: Suite, W: AsyncWrite + Unpin> Writer<S, W> {
    /// Starts a stream with a salt from the operating system. The context is not stored, and the
    /// reader needs the same bytes.
    ///
    /// # Errors
    /// If the random generator fails.
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S>, context: &[u8], sink: W) -> io::Result<Self> {
        Ok(Self { encoder: Encoder::new(|| Sealer::new(key, context))?, sink })
    }

    /// Starts a stream with a salt from `rng`.
    ///
    /// # Errors
    /// If the random generator fails.
    pub fn with_rng(
        key: &Key<S>,
        context: &[u8],
        sink: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<Self> {
        Ok(Self { encoder: Encoder::new(|| Sealer::with_rng(key, context, rng))?, sink })
    }

    /// The sink.
    pub fn get_ref(&self) -> &W {
        &self.sink
    }

    /// The sink. Writing to it damages the stream.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.sink
    }

    /// Returns the sink. This does not end the stream, so call `shutdown` first.
    pub fn into_inner(self) -> W {
        self.sink
    }
}

impl<S: Suite, W: AsyncWrite + Unpin> AsyncWrite for Writer<S, W> {
    fn poll_write(
        self: Pin<&mut Self>,
        task: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { encoder, sink } = Pin::into_inner(self);
        encoder.poll_write(&mut writes_to(sink, task), data)
    }

    fn poll_flush(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { encoder, sink } = Pin::into_inner(self);
        ready!(encoder.poll_send_whole_chunks(&mut writes_to(sink, task)))?;
        Pin::new(sink).poll_flush(task)
    }

    fn poll_shutdown(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { encoder, sink } = Pin::into_inner(self);
        ready!(encoder.poll_finish(&mut writes_to(sink, task)))?;
        Pin::new(sink).poll_shutdown(task)
    }
}

holds_a_key!(Writer<S, W>);

fn writes_to(sink: &mut (impl AsyncWrite + Unpin), task: &mut Context<'_>) -> impl Sink {
    |bytes: &[u8]| Pin::new(&mut *sink).poll_write(task, bytes)
}
