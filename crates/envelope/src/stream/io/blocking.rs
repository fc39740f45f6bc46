//! The writer and the reader for `std::io`.

use super::decoder::Decoder;
use super::encoder::{Encoder, Sink};
use super::header::PartialHeader;
use super::window::Source;
use crate::stream::sealer::Sealer;
use crate::stream::suite::{Key, Suite, holds_a_key};
use aead::rand_core::TryCryptoRng;
use core::task::Poll;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

/// Seals what is written to it. **Call [`Self::finish`]:** a writer that is only dropped leaves a
/// stream that does not open, so that a failed job cannot pass for a whole one.
///
/// It has its own buffer. `flush` hands on every whole chunk of 16 KiB, and keeps the rest, because
/// a short chunk would end the stream.
///
/// An error of the sink comes through as it is. `write`, `flush` and [`Self::try_finish`] can then
/// be repeated, and nothing is lost or doubled, if the sink keeps the rule of [`Write`] that a failed
/// write took nothing. All calls but `write` retry `Interrupted`.
///
/// **Do not repeat a failed `write_all`, `write!` or `io::copy`.** They do not say how much they
/// wrote, so the stream would open with data doubled or missing.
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
    /// output. Two streams with one key, context and salt then share every nonce, and under the
    /// Cobblestone suites their whole keystream. Seed it afresh in each copy.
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

    /// Ends the stream and flushes the sink. From the first call on, `write` fails.
    ///
    /// # Errors
    /// If the sink fails. Another call goes on where this one stopped.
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

    fn flush(&mut self) -> io::Result<()> {
        uninterrupted(|| self.encoder.poll_send_whole_chunks(&mut writes_to(&mut self.sink)))?;
        uninterrupted(|| Poll::Ready(self.sink.flush()))
    }
}

holds_a_key!(Writer<S, W>);

/// Opens a stream, and seeks in it if its source can. The stream starts where the source stands,
/// and must reach to the source's end.
///
/// Every byte that it returns is authentic, but only a read of 0 bytes shows that the stream is
/// whole. Damage gives an `InvalidData` error around an [`Error`](crate::stream::Error), after all
/// chunks before it, and again on every read until a seek succeeds.
///
/// An error of the source comes through as it is. `read`, `fill_buf` and `seek` can then be
/// repeated, and a failed seek leaves the position as it was. `read_exact` and `io::copy` cannot,
/// because they do not say how much they read.
///
/// Seeking from the end, or to or past it, opens the last chunk first, so the length that it shows
/// is authentic.
pub struct Reader<S: Suite, R> {
    decoder: Decoder<S>,
    source: BlockingSource<R>,
}

impl<S: Suite, R: Read> Reader<S, R> {
    /// Reads the header, and checks it against the key and the context.
    ///
    /// # Errors
    /// If the source fails, the header is cut short, or the key or the context is wrong.
    ///
    /// What was read of the header is then lost. Put the source back at the stream's start before
    /// another call, which would otherwise report a wrong key. For a source that may time out and
    /// cannot go back, gather [`HEADER_LEN`](crate::stream::HEADER_LEN) bytes first, and pass
    /// `header.chain(source)`.
    pub fn new(key: &Key<S>, context: &[u8], source: R) -> io::Result<Self> {
        Self::with_keys([key], context, source)
    }

    /// Reads the header, and takes the one of several keys that it commits to.
    ///
    /// # Errors
    /// Those of [`Self::new`].
    pub fn with_keys<'k>(
        keys: impl IntoIterator<Item = &'k Key<S>>,
        context: &[u8],
        source: R,
    ) -> io::Result<Self> {
        let mut source = BlockingSource { inner: source, seek: None };
        let mut header = PartialHeader::new();
        uninterrupted(|| header.poll_read(&mut source))?;
        Ok(Self { decoder: Decoder::new(header.opener(keys, context)?), source })
    }

    /// Which of the given keys the stream is under, counted from 0.
    pub fn key_index(&self) -> usize {
        self.decoder.key_index()
    }

    /// The source.
    pub fn get_ref(&self) -> &R {
        &self.source.inner
    }

    /// The source. Reading from it or moving it makes the stream look damaged.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.source.inner
    }

    /// Returns the source, which may stand beyond what has been read.
    pub fn into_inner(self) -> R {
        self.source.inner
    }
}

impl<S: Suite, R: Read> Read for Reader<S, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        now(self.decoder.poll_read(&mut self.source, output))
    }
}

impl<S: Suite, R: Read> BufRead for Reader<S, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        now(self.decoder.poll_fill_buf(&mut self.source))
    }

    fn consume(&mut self, len: usize) {
        self.decoder.consume(len);
    }
}

impl<S: Suite, R: Read + Seek> Seek for Reader<S, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.source.seek = Some(R::seek);
        self.decoder.start_seek(to);
        uninterrupted(|| self.decoder.poll_seek(&mut self.source, to))
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.decoder.position())
    }
}

holds_a_key!(Reader<S, R>);

struct BlockingSource<R> {
    inner: R,
    /// `Read` has no `Seek` bound, yet after a seek a read may have to move the source. So the
    /// first seek leaves the function here.
    seek: Option<fn(&mut R, SeekFrom) -> io::Result<u64>>,
}

impl<R: Read> Source for BlockingSource<R> {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(self.inner.read(buffer))
    }

    fn poll_seek(&mut self, to: SeekFrom) -> Poll<io::Result<u64>> {
        let seek = self.seek.expect("the source only has to move after a seek");
        Poll::Ready(seek(&mut self.inner, to))
    }
}

fn writes_to(sink: &mut impl Write) -> impl Sink {
    |bytes: &[u8]| Poll::Ready(sink.write(bytes))
}

fn now<T>(poll: Poll<T>) -> T {
    match poll {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("a blocking source or sink is always ready"),
    }
}

/// Tries again after `Interrupted`, as `write_all` and `read_exact` do.
fn uninterrupted<T>(mut attempt: impl FnMut() -> Poll<io::Result<T>>) -> io::Result<T> {
    loop {
        match now(attempt()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
