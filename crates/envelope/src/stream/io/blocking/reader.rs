//! The reader for `std::io`.

use super::{BlockingSource, now, uninterrupted};
use crate::stream::io::decoder::Decoder;
use crate::stream::io::header::PartialHeader;
use crate::stream::suite::{Key, Suite, holds_a_key};
use std::io::{self, BufRead, Read, Seek, SeekFrom};

/// Opens a stream, and seeks in it if its source can. The stream starts where the source stands,
/// and must reach to the source's end.
///
/// Every byte that it returns is authentic, but only a read of 0 bytes shows that the stream is
/// whole. Damage gives an `InvalidData` error around an [`Error`](crate::stream::Error), after all
/// chunks before it, and again on every read until a seek succeeds.
///
/// A source's `UnexpectedEof` becomes `Truncated`, unless the whole stream came before it. Its other
/// errors come through as they are. `read`, `fill_buf` and `seek` can then be repeated, and a failed
/// seek leaves the position as it was. `read_exact` and `io::copy` cannot, because they do not say
/// how much they read.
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
        let mut source = BlockingSource::new(source);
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
