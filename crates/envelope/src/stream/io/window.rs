//! The sealed bytes that have been read from a source, and where that source stands.

use crate::stream::layout::{HEADER_LEN, chunk_start, sealed_chunk_len};
use crate::stream::suite::{BATCH, Suite};
use alloc::boxed::Box;
use core::marker::PhantomData;
use core::task::{Poll, ready};
use std::io::{self, SeekFrom};

/// Where the sealed bytes come from.
pub(super) trait Source {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>>;

    /// After `Pending`, the same `to` goes on with this seek, and another one replaces it.
    fn poll_seek(&mut self, to: SeekFrom) -> Poll<io::Result<u64>>;
}

/// Sealed bytes from the start of one chunk up to where the source stands.
pub(super) struct Window<S> {
    bytes: Box<[u8]>,
    len: usize,
    /// The chunk that `bytes` starts with, or `None` if the source may stand anywhere.
    chunk: Option<u64>,
    /// Where the header starts in the source. It is found before the source is first moved.
    origin: Option<u64>,
    suite: PhantomData<fn() -> S>,
}

impl<S: Suite> Window<S> {
    /// For a source that stands right after the header.
    pub(super) fn new() -> Self {
        let bytes = alloc::vec![0; BATCH * sealed_chunk_len::<S>()].into();
        Self { bytes, len: 0, chunk: Some(0), origin: None, suite: PhantomData }
    }

    /// Returns between one and `most` whole chunks from number `chunk`, or else all that the source
    /// has left. It does not wait for a second chunk, because the first may be all that is sent.
    pub(super) fn poll_chunks(
        &mut self,
        source: &mut impl Source,
        chunk: u64,
        most: usize,
    ) -> Poll<io::Result<&[u8]>> {
        ready!(self.poll_move_to(source, chunk))?;
        let stride = sealed_chunk_len::<S>();
        while self.len < stride {
            let room = &mut self.bytes[self.len..most * stride];
            match ready!(source.poll_read(room))? {
                0 => return Poll::Ready(Ok(&self.bytes[..self.len])),
                len if len <= room.len() => self.len += len,
                _ => panic!("the source claims more bytes than it had room for"),
            }
        }
        Poll::Ready(Ok(&self.bytes[..most.min(self.len / stride) * stride]))
    }

    /// Drops the first `count` whole chunks.
    pub(super) fn advance(&mut self, count: usize) {
        let len = count * sealed_chunk_len::<S>();
        self.bytes.copy_within(len..self.len, 0);
        self.len -= len;
        self.chunk = self.chunk.map(|chunk| chunk + count as u64);
    }

    /// Drops all bytes, so that they are read from the source again.
    pub(super) fn poll_forget(&mut self, source: &mut impl Source) -> Poll<io::Result<u64>> {
        let origin = ready!(self.poll_origin(source))?;
        (self.chunk, self.len) = (None, 0);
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
            ready!(source.poll_seek(SeekFrom::Start(offset)))?;
            self.chunk = Some(chunk);
        }
        Poll::Ready(Ok(()))
    }

    /// How many bytes the source says that it has after the header. Nothing vouches for that.
    pub(super) fn poll_measure(&mut self, source: &mut impl Source) -> Poll<io::Result<u64>> {
        let origin = ready!(self.poll_forget(source))?;
        let end = ready!(source.poll_seek(SeekFrom::End(0)))?;
        Poll::Ready(Ok(end.saturating_sub(origin).saturating_sub(HEADER_LEN as u64)))
    }

    fn poll_origin(&mut self, source: &mut impl Source) -> Poll<io::Result<u64>> {
        if let Some(origin) = self.origin {
            return Poll::Ready(Ok(origin));
        }
        let chunk = self.chunk.expect("the source is not moved until the origin is known");
        let read_so_far = chunk_start::<S>(chunk) + self.len as u64;
        let here = ready!(source.poll_seek(SeekFrom::Current(0)))?;
        let origin = here.checked_sub(read_so_far).ok_or_else(misplaced)?;
        Poll::Ready(Ok(*self.origin.insert(origin)))
    }
}

fn misplaced() -> io::Error {
    io::Error::other("the source's position does not match what was read from it")
}
