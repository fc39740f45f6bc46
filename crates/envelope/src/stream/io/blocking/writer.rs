//! The writer for `std::io`.

use super::{now, uninterrupted};
use crate::stream::io::encoder::Encoder;
use crate::stream::io::outbox::Sink;
use crate::stream::sealer::Sealer;
use crate::stream::suite::{Key, Suite, holds_a_key};
use aead::rand_core::TryCryptoRng;
use core::task::Poll;
use std::io::{self, Write};

/// Seals what is written to it. **Call [`Self::finish`]:** a writer that is only dropped leaves a
/// stream that does not open, so that a failed job cannot pass for a whole one.
///
/// It has its own buffer. `flush` hands on every whole chunk of 16 KiB, and keeps the rest, because
/// a short chunk would end the stream.
///
/// **The stream ends only if nothing that was offered to it is missing.** An error of the sink comes
/// through as it is. `write`, `flush` and [`Self::try_finish`] can then be repeated, if the sink keeps
/// the rule of [`Write`] that a failed write took nothing. Until a failed `write` has been repeated
/// with the same bytes, the stream refuses to end. A failed `write_all`, `write!` or `io::copy` is
/// final, because it does not say how far it came. These refusals have the kind `Other`.
///
/// All calls but `write` retry `Interrupted`.
pub struct Writer<S: Suite, W> {
    encoder: Encoder<S>,
    sink: W,
}

impl<S: Suite, W: Write> Writer<S, W> {
    /// Starts a stream with a salt from the operating system, and writes its header. The context
    /// is not stored, and the reader needs the same bytes.
    ///
    /// # Errors
    /// If the random generator or the sink fails. The sink may then hold a part of a header, so
    /// empty it before it takes another stream.
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S>, context: &[u8], sink: W) -> io::Result<Self> {
        Self::start(Encoder::new(|| Sealer::new(key, context))?, sink)
    }

    /// Starts a stream with a salt from `rng`, and writes its header.
    ///
    /// # Warning
    /// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
    /// output. Two streams with one key, context and salt then share every nonce, and under plain
    /// GCM their whole keystream. Seed it afresh in each copy.
    ///
    /// # Errors
    /// If the random generator or the sink fails. The sink may then hold a part of a header, so
    /// empty it before it takes another stream.
    pub fn with_rng(
        key: &Key<S>,
        context: &[u8],
        sink: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<Self> {
        Self::start(Encoder::new(|| Sealer::with_rng(key, context, rng))?, sink)
    }

    fn start(mut encoder: Encoder<S>, mut sink: W) -> io::Result<Self> {
        uninterrupted(|| encoder.poll_send(&mut writes_to(&mut sink)))?;
        Ok(Self { encoder, sink })
    }

    /// Ends the stream, flushes the sink, and returns it.
    ///
    /// # Errors
    /// If the sink fails. To be able to try again, call [`Self::try_finish`] first.
    pub fn finish(mut self) -> io::Result<W> {
        self.try_finish()?;
        Ok(self.sink)
    }

    /// Ends the stream and flushes the sink. Once the end has begun, `write` fails.
    ///
    /// # Errors
    /// If the sink fails, and another call then goes on where this one stopped. Also while something
    /// that was offered is missing, and a failed `write` can then still be repeated.
    pub fn try_finish(&mut self) -> io::Result<()> {
        uninterrupted(|| self.encoder.poll_finish(&mut writes_to(&mut self.sink)))?;
        uninterrupted(|| Poll::Ready(self.sink.flush()))
    }

    /// The sink.
    pub fn get_ref(&self) -> &W {
        &self.sink
    }

    /// The sink. Writing to it damages the stream.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.sink
    }
}

impl<S: Suite, W: Write> Write for Writer<S, W> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        now(self.encoder.poll_write(&mut writes_to(&mut self.sink), data))
    }

    fn write_all(&mut self, mut data: &[u8]) -> io::Result<()> {
        self.encoder.start_write_all()?;
        uninterrupted(|| self.encoder.poll_write_all(&mut writes_to(&mut self.sink), &mut data))
    }

    fn flush(&mut self) -> io::Result<()> {
        uninterrupted(|| self.encoder.poll_send_whole_chunks(&mut writes_to(&mut self.sink)))?;
        uninterrupted(|| Poll::Ready(self.sink.flush()))
    }
}

holds_a_key!(Writer<S, W>);

fn writes_to(sink: &mut impl Write) -> impl Sink {
    |bytes: &[u8]| Poll::Ready(sink.write(bytes))
}
