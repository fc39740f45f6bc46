//! Decides when a source of plaintext has ended.

use super::buffer::Plaintext;
use super::latch::Latch;
use super::source::Source;
use crate::stream::layout::CHUNK_LEN;
use core::task::{Poll, ready};
use std::io::{self, ErrorKind, SeekFrom};

/// What a `SealingReader` knows of its source.
#[derive(Default)]
pub(super) struct Intake {
    /// After an error many sources return nothing, which this keeps from passing for the end.
    latch: Latch,
    /// How much of a declared length is still to come.
    left: Option<u64>,
}

impl Intake {
    /// For a source of which exactly `len` bytes are sealed.
    #[cfg(feature = "getrandom")]
    pub(super) fn of_len(len: u64) -> Result<Self, crate::stream::Error> {
        crate::stream::layout::check_room(len / CHUNK_LEN as u64, 0)?;
        Ok(Self { latch: Latch::default(), left: Some(len) })
    }

    /// Reads up to `most` bytes. `plain` then holds less than a chunk only at the plaintext's end.
    pub(super) fn poll_fill(
        &mut self,
        source: &mut impl Source,
        plain: &mut Plaintext,
        most: usize,
    ) -> Poll<io::Result<()>> {
        let source = &mut Counted { source, left: &mut self.left };
        self.latch.guard(|| plain.poll_fill(source, CHUNK_LEN, most))
    }
}

/// A source that ends at the declared length, if there is one, and not before.
struct Counted<'a, R> {
    source: &'a mut R,
    left: &'a mut Option<u64>,
}

impl<R: Source> Source for Counted<'_, R> {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let Some(left) = self.left else { return self.source.poll_read(buffer) };
        if *left == 0 {
            return Poll::Ready(Ok(0));
        }
        let room: usize = (*left).min(buffer.len() as u64) as usize;
        let len: usize = ready!(self.source.poll_read(&mut buffer[..room]))?;
        assert!(len <= room, "the source claims more bytes than it had room for");
        if len == 0 {
            let cause = alloc::format!("the source ended {left} bytes before its declared length");
            return Poll::Ready(Err(io::Error::new(ErrorKind::InvalidData, cause)));
        }
        *left -= len as u64;
        Poll::Ready(Ok(len))
    }

    fn poll_seek(&mut self, _: SeekFrom) -> Poll<io::Result<u64>> {
        unreachable!("sealing never seeks")
    }
}
