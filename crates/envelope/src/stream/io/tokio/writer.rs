//! The writer for tokio.

use super::sink::GuardedSink;
use crate::stream::io::encoder::Encoder;
use crate::stream::sealer::Sealer;
use crate::stream::suite::{Key, Suite, holds_a_key};
use aead::rand_core::TryCryptoRng;
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;
use tokio::io::AsyncWrite;

/// Seals what is written to it. **Call [`Self::finish`] or `shutdown`.** Both end the stream and
/// flush the sink, which `shutdown` then shuts down. A writer that is only flushed or dropped leaves
/// a stream that does not open.
///
/// **An error of the sink is final,** because an async sink can lose a write that it has accepted,
/// as `tokio::fs::File` does on a full disk. The error comes through as it is, or as `WriteZero` if
/// the sink takes nothing. Every later call fails with the kind `Other`, so start a new stream.
///
/// The exceptions are `Interrupted` and `WouldBlock`, which are taken to mean that the sink lost
/// nothing. After them, or after being cancelled, `write`, `flush` and `shutdown` can be repeated.
///
/// **The stream ends only if nothing that was offered to it is missing.** Until a `write` that failed
/// or was cancelled has been repeated with the same bytes, the stream refuses to end, with the kind
/// `Other`. Other bytes in its place are final, and so is a [`Self::write_all`] that did not complete.
pub struct Writer<S: Suite, W> {
    encoder: Encoder<S>,
    sink: GuardedSink<W>,
}

impl<S: Suite, W: AsyncWrite + Unpin> Writer<S, W> {
    /// Starts a stream with a salt from the operating system. The context is not stored, and the
    /// reader needs the same bytes.
    ///
    /// # Errors
    /// If the random generator fails.
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S>, context: &[u8], sink: W) -> io::Result<Self> {
        let encoder = Encoder::new(|| Sealer::new(key, context))?;
        Ok(Self { encoder, sink: GuardedSink::new(sink) })
    }

    /// Starts a stream with a salt from `rng`.
    ///
    /// # Warning
    /// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
    /// output. Two streams with one key, context and salt then share every nonce, and under plain
    /// GCM their whole keystream. Seed it afresh in each copy.
    ///
    /// # Errors
    /// If the random generator fails.
    pub fn with_rng(
        key: &Key<S>,
        context: &[u8],
        sink: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<Self> {
        let encoder = Encoder::new(|| Sealer::with_rng(key, context, rng))?;
        Ok(Self { encoder, sink: GuardedSink::new(sink) })
    }

    /// As `AsyncWriteExt::write_all`, whose place this takes. Through that trait the writer sees only
    /// single writes, and can tell that one starts over only by its first 1024 bytes.
    ///
    /// # Errors
    /// If the sink fails. That is final, and so is cancelling this call.
    pub async fn write_all(&mut self, mut data: &[u8]) -> io::Result<()> {
        let Self { encoder, sink } = self;
        sink.latch.check()?;
        encoder.start_write_all()?;
        poll_fn(|task| {
            encoder.poll_write_all(&mut |bytes: &[u8]| sink.poll_write(task, bytes), &mut data)
        })
        .await
    }

    /// Ends the stream, flushes the sink, and returns it still open, unless `shutdown` has begun.
    ///
    /// # Errors
    /// If the sink fails, or something is missing. The writer is then gone, as it is if this call is cancelled.
    pub async fn finish(self) -> io::Result<W> {
        let Self { mut encoder, mut sink } = self;
        sink.latch.check()?;
        poll_fn(|task| {
            ready!(encoder.poll_finish(&mut |bytes: &[u8]| sink.poll_write(task, bytes)))?;
            sink.poll_settle(task)
        })
        .await?;
        Ok(sink.inner)
    }

    /// The sink.
    pub fn get_ref(&self) -> &W {
        &self.sink.inner
    }

    /// The sink. Writing to it damages the stream, and flushing it can take away the error that
    /// would tell this writer of a lost write.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.sink.inner
    }

    /// Returns the sink. This does not end the stream, so call `shutdown` first, or [`Self::finish`]
    /// in its place.
    pub fn into_inner(self) -> W {
        self.sink.inner
    }
}

impl<S: Suite, W: AsyncWrite + Unpin> AsyncWrite for Writer<S, W> {
    fn poll_write(
        self: Pin<&mut Self>,
        task: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { encoder, sink } = Pin::into_inner(self);
        // The encoder may only buffer the data, and then it never asks the sink.
        sink.latch.check()?;
        encoder.poll_write(&mut |bytes: &[u8]| sink.poll_write(task, bytes), data)
    }

    fn poll_flush(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { encoder, sink } = Pin::into_inner(self);
        ready!(encoder.poll_send_whole_chunks(&mut |bytes: &[u8]| sink.poll_write(task, bytes)))?;
        sink.poll_flush(task)
    }

    fn poll_shutdown(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { encoder, sink } = Pin::into_inner(self);
        sink.latch.check()?;
        ready!(encoder.poll_finish(&mut |bytes: &[u8]| sink.poll_write(task, bytes)))?;
        sink.poll_shutdown(task)
    }
}

holds_a_key!(Writer<S, W>);
