//! The sealed bytes that have been read from a source, and where that source stands.

use super::buffer::Ciphertext;
use super::source::Source;
use crate::stream::error::Error;
use crate::stream::layout::{HEADER_LEN, chunk_start, sealed_chunk_len};
use crate::stream::suite::Suite;
use core::marker::PhantomData;
use core::task::{Poll, ready};
use std::io::{self, ErrorKind, SeekFrom};

/// Sealed bytes from the start of one chunk up to where the source stands.
pub(super) struct Window<S> {
    bytes: Ciphertext,
    /// The chunk that `bytes` starts with, or `None` if the source may stand anywhere.
    chunk: Option<u64>,
    /// Where the header starts in the source. It is found before the source is first moved.
    origin: Option<u64>,
    /// The source said that it was cut off after `bytes`, as TLS does.
    pub(super) is_cut: bool,
    suite: PhantomData<fn() -> S>,
}

impl<S: Suite> Window<S> {
    /// For a source that stands at the start of number `chunk`.
    pub(super) fn new(chunk: u64) -> Self {
        let bytes = Ciphertext::default();
        Self { bytes, chunk: Some(chunk), origin: None, is_cut: false, suite: PhantomData }
    }

    /// Returns between one and `most` whole chunks from number `chunk`, or else all that the source
    /// has left. It reads no further than those, and does not wait for a second chunk, because the
    /// first may be all that is sent.
    pub(super) fn poll_chunks(
        &mut self,
        source: &mut impl Source,
        chunk: u64,
        most: usize,
    ) -> Poll<io::Result<&[u8]>> {
        ready!(self.poll_move_to(source, chunk))?;
        let stride = sealed_chunk_len::<S>();
        self.is_cut = match ready!(self.bytes.poll_fill(source, stride, most * stride)) {
            // What came may still be the whole stream, which only opening it can tell.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => true,
            result => result.map(|()| false)?,
        };
        Poll::Ready(Ok(self.chunks(most)))
    }

    /// What [`Self::poll_chunks`] has just returned.
    pub(super) fn chunks(&self, most: usize) -> &[u8] {
        let stride = sealed_chunk_len::<S>();
        match self.bytes.len() / stride {
            0 => &self.bytes,
            whole => &self.bytes[..most.min(whole) * stride],
        }
    }

    /// Drops the first `count` whole chunks.
    pub(super) fn advance(&mut self, count: usize) {
        self.bytes.drop_first(count * sealed_chunk_len::<S>());
        self.chunk = self.chunk.map(|chunk| chunk + count as u64);
    }

    /// Drops all bytes, so that they are read from the source again.
    pub(super) fn poll_forget(&mut self, source: &mut impl Source) -> Poll<io::Result<u64>> {
        let origin = ready!(self.poll_origin(source))?;
        self.chunk = None;
        self.bytes.clear();
        Poll::Ready(Ok(origin))
    }

    /// Makes the window start with number `chunk`. This seeks only if it does not already.
    pub(super) fn poll_move_to(
        &mut self,
        source: &mut impl Source,
        chunk: u64,
    ) -> Poll<io::Result<()>> {
        if self.chunk != Some(chunk) {
            let origin = ready!(self.poll_forget(source))?;
            let offset = origin.checked_add(chunk_start::<S>(chunk)).ok_or_else(misplaced)?;
            ready!(poll_seek(source, SeekFrom::Start(offset), chunk))?;
            self.chunk = Some(chunk);
        }
        Poll::Ready(Ok(()))
    }

    /// How many bytes the source says that it has after the header. Nothing vouches for that.
    pub(super) fn poll_measure(&mut self, source: &mut impl Source) -> Poll<io::Result<u64>> {
        let reached = self.chunk.unwrap_or(0);
        let origin = ready!(self.poll_forget(source))?;
        let end = ready!(poll_seek(source, SeekFrom::End(0), reached))?;
        Poll::Ready(Ok(end.saturating_sub(origin).saturating_sub(HEADER_LEN as u64)))
    }

    fn poll_origin(&mut self, source: &mut impl Source) -> Poll<io::Result<u64>> {
        if let Some(origin) = self.origin {
            return Poll::Ready(Ok(origin));
        }
        let chunk = self.chunk.expect("the source is not moved until the origin is known");
        let read_so_far = chunk_start::<S>(chunk) + self.bytes.len() as u64;
        let here = ready!(poll_seek(source, SeekFrom::Current(0), chunk))?;
        let origin = here.checked_sub(read_so_far).ok_or_else(misplaced)?;
        Poll::Ready(Ok(*self.origin.insert(origin)))
    }
}

/// A source that is cut off as it seeks has truncated the stream, as far as is known at `chunk`.
fn poll_seek(source: &mut impl Source, to: SeekFrom, chunk: u64) -> Poll<io::Result<u64>> {
    source.poll_seek(to).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => Error::Truncated { chunk }.into(),
        _ => error,
    })
}

fn misplaced() -> io::Error {
    io::Error::other("the source's position does not match what was read from it")
}
