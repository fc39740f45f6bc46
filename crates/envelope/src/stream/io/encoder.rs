//! The state of a writer.

use super::plaintext::Plaintext;
use crate::scrub::boxed;
use crate::stream::error::Error;
use crate::stream::layout::{CHUNK_LEN, HEADER_LEN, sealed_chunk_len, tag_len};
use crate::stream::sealer::Sealer;
use crate::stream::suite::{BATCH, Suite};
use alloc::boxed::Box;
use core::ops::Range;
use core::task::{Poll, ready};
use std::io;

const PLAIN_CAPACITY: usize = BATCH * CHUNK_LEN;

/// One attempt to write to where the sealed bytes go.
pub(super) trait Sink: FnMut(&[u8]) -> Poll<io::Result<usize>> {}
impl<F: FnMut(&[u8]) -> Poll<io::Result<usize>>> Sink for F {}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Writing,
    /// The user has asked for the end, and the last chunk is still to be sealed.
    Ending,
    Ended,
}

/// Gathers plaintext, seals it, and keeps the sealed bytes until the sink has taken them.
pub(super) struct Encoder<S: Suite> {
    sealer: Box<Sealer<S>>,
    stage: Stage,
    plain: Plaintext,
    plain_len: usize,
    sealed: Box<[u8]>,
    /// The part of `sealed` that the sink has yet to take. Nothing is sealed until it is empty.
    unsent: Range<usize>,
}

impl<S: Suite> Encoder<S> {
    pub(super) fn new(start: impl FnOnce() -> Result<Sealer<S>, Error>) -> io::Result<Self> {
        let sealer = boxed(start)?;
        // The one more tag is the empty last chunk that follows a full batch.
        let mut sealed: Box<[u8]> =
            alloc::vec![0; BATCH * sealed_chunk_len::<S>() + tag_len::<S>()].into();
        sealed[..HEADER_LEN].copy_from_slice(sealer.header());
        let plain = Plaintext::zeros(PLAIN_CAPACITY);
        Ok(Self {
            sealer,
            stage: Stage::Writing,
            plain,
            plain_len: 0,
            sealed,
            unsent: 0..HEADER_LEN,
        })
    }

    /// Takes some of `data`. All that can fail comes first, so an error means that it took none.
    pub(super) fn poll_write(
        &mut self,
        sink: &mut impl Sink,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        if self.stage != Stage::Writing {
            return Poll::Ready(Err(Error::Finished.into()));
        }
        // Whole chunks are sealed where the caller has them, which saves a copy.
        let is_large = data.len() >= CHUNK_LEN;
        let is_direct = is_large && self.plain_len.is_multiple_of(CHUNK_LEN);
        if is_direct || self.plain_len == PLAIN_CAPACITY {
            ready!(self.poll_send_whole_chunks(sink))?;
        } else {
            ready!(self.poll_send(sink))?;
        }
        if is_direct {
            let len = (data.len() - data.len() % CHUNK_LEN).min(PLAIN_CAPACITY);
            self.unsent = 0..self.sealer.seal_chunks(&data[..len], &mut self.sealed)?;
            return Poll::Ready(Ok(len));
        }
        // A large write only completes the chunk, so that the rest of it can go the direct way.
        let limit =
            if is_large { self.plain_len.next_multiple_of(CHUNK_LEN) } else { PLAIN_CAPACITY };
        let len = data.len().min(limit - self.plain_len);
        self.plain[self.plain_len..][..len].copy_from_slice(&data[..len]);
        self.plain_len += len;
        Poll::Ready(Ok(len))
    }

    /// Gives the sink everything but a part of a chunk, which would end the stream.
    pub(super) fn poll_send_whole_chunks(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        ready!(self.poll_send(sink))?;
        let len = self.plain_len - self.plain_len % CHUNK_LEN;
        if len > 0 {
            self.unsent = 0..self.sealer.seal_chunks(&self.plain[..len], &mut self.sealed)?;
            self.plain.copy_within(len..self.plain_len, 0);
            self.plain_len -= len;
        }
        self.poll_send(sink)
    }

    /// Ends the stream, and gives the sink all of it.
    pub(super) fn poll_finish(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        if self.stage != Stage::Ended {
            self.stage = Stage::Ending;
            ready!(self.poll_send(sink))?;
            let rest = &self.plain[..self.plain_len];
            self.unsent = 0..self.sealer.seal_last(rest, &mut self.sealed)?;
            (self.stage, self.plain_len) = (Stage::Ended, 0);
        }
        self.poll_send(sink)
    }

    /// Gives the sink all that has been sealed.
    pub(super) fn poll_send(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            let len = ready!(sink(&self.sealed[self.unsent.clone()]))?;
            if len == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            assert!(len <= self.unsent.len(), "the sink claims more bytes than it was given");
            self.unsent.start += len;
        }
        Poll::Ready(Ok(()))
    }
}
