//! The state of whatever seals a stream, whether plaintext is pushed into it or pulled by it.

use super::buffer::{Plaintext, SMALL};
use super::intake::Intake;
use super::offers::Offers;
use super::outbox::{Outbox, Sink};
use super::source::Source;
use crate::scrub::boxed;
use crate::stream::error::Error;
use crate::stream::layout::{CHUNK_LEN, sealed_chunk_len};
use crate::stream::sealer::Sealer;
use crate::stream::suite::{BATCH, Suite};
use alloc::boxed::Box;
use core::task::{Poll, ready};
use std::io;

const PLAIN_CAPACITY: usize = BATCH * CHUNK_LEN;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Writing,
    /// The plaintext has ended, and the last chunk is still to be sealed.
    Ending,
    Ended,
}

/// Gathers plaintext, seals it, and keeps the sealed bytes until they have been taken.
pub(super) struct Encoder<S: Suite> {
    sealer: Box<Sealer<S>>,
    stage: Stage,
    plain: Plaintext,
    outbox: Outbox,
    offers: Offers,
}

impl<S: Suite> Encoder<S> {
    pub(super) fn new(start: impl FnOnce() -> Result<Sealer<S>, Error>) -> io::Result<Self> {
        let sealer = boxed(start)?;
        let outbox = Outbox::new(sealer.header());
        let (plain, offers) = (Plaintext::default(), Offers::default());
        Ok(Self { sealer, stage: Stage::Writing, plain, outbox, offers })
    }

    /// Takes some of `data`. After an error or `Pending`, the stream waits for those bytes.
    pub(super) fn poll_write(
        &mut self,
        sink: &mut impl Sink,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.check_is_writing()?;
        self.offers.check()?;
        self.poll_offer(sink, data)
    }

    /// Call this once before [`Self::poll_write_all`]. The stream cannot go on until that succeeds.
    pub(super) fn start_write_all(&mut self) -> io::Result<()> {
        self.check_is_writing()?;
        self.offers.start_write_all()
    }

    /// Takes all of `rest`, and moves it past what has been taken.
    pub(super) fn poll_write_all(
        &mut self,
        sink: &mut impl Sink,
        rest: &mut &[u8],
    ) -> Poll<io::Result<()>> {
        while !rest.is_empty() {
            *rest = &rest[ready!(self.poll_offer(sink, rest))?..];
        }
        self.offers.end_write_all();
        Poll::Ready(Ok(()))
    }

    fn check_is_writing(&self) -> Result<(), Error> {
        if self.stage == Stage::Writing { Ok(()) } else { Err(Error::Finished) }
    }

    fn poll_offer(&mut self, sink: &mut impl Sink, data: &[u8]) -> Poll<io::Result<usize>> {
        self.offers.check_continues(data)?;
        let poll = self.poll_take(sink, data);
        match poll {
            Poll::Ready(Ok(len)) => self.offers.taken(len),
            _ => self.offers.refused(data),
        }
        poll
    }

    /// Takes some of `data`. All that can fail comes first, so an error means that it took none.
    fn poll_take(&mut self, sink: &mut impl Sink, data: &[u8]) -> Poll<io::Result<usize>> {
        // Whole chunks are sealed where the caller has them, which saves a copy.
        let is_large = data.len() >= CHUNK_LEN;
        let is_direct = is_large && self.plain.len().is_multiple_of(CHUNK_LEN);
        if is_direct || self.plain.len() == PLAIN_CAPACITY {
            ready!(self.poll_send_whole_chunks(sink))?;
        } else {
            ready!(self.poll_send(sink))?;
        }
        if is_direct {
            let plain = whole_chunks(data, BATCH);
            self.outbox.refill::<S>(plain, |plain, to| self.sealer.seal_chunks(plain, to))?;
            return Poll::Ready(Ok(plain.len()));
        }
        // A large write only completes the chunk, so that the rest of it can go the direct way.
        let held = self.plain.len();
        let limit = if is_large { held.next_multiple_of(CHUNK_LEN) } else { PLAIN_CAPACITY };
        let len = data.len().min(limit - held);
        // The buffer grows in few steps, because each one copies and wipes it.
        let size = [SMALL, CHUNK_LEN].into_iter().find(|&size| held + len <= size);
        self.plain.reserve(size.unwrap_or(PLAIN_CAPACITY));
        self.plain.push(&data[..len]);
        Poll::Ready(Ok(len))
    }

    /// Gives the sink everything but a part of a chunk, which would end the stream.
    pub(super) fn poll_send_whole_chunks(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        ready!(self.poll_send(sink))?;
        if self.plain.len() >= CHUNK_LEN {
            self.seal_whole_chunks()?;
        }
        self.poll_send(sink)
    }

    /// Ends the stream, and gives the sink all of it.
    pub(super) fn poll_finish(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        self.offers.check_all_taken()?;
        if self.stage != Stage::Ended {
            self.stage = Stage::Ending;
            ready!(self.poll_send(sink))?;
            self.seal_last()?;
        }
        self.poll_send(sink)
    }

    /// Gives the sink all that has been sealed.
    pub(super) fn poll_send(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        self.outbox.poll_send(sink)
    }

    /// Puts the stream's next bytes in `output`, and pulls their plaintext from `source`.
    pub(super) fn poll_read(
        &mut self,
        source: &mut impl Source,
        intake: &mut Intake,
        output: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        if self.outbox.is_empty() && !output.is_empty() && self.stage == Stage::Writing {
            let fitting = BATCH.min(output.len() / sealed_chunk_len::<S>());
            let most = if fitting > 0 { fitting * CHUNK_LEN } else { PLAIN_CAPACITY };
            ready!(intake.poll_fill(source, &mut self.plain, most))?;
            if self.plain.len() < CHUNK_LEN {
                self.stage = Stage::Ending;
            } else if fitting > 0 {
                // Whole chunks are sealed where the caller wants them, which saves a copy.
                let plain = whole_chunks(&self.plain, fitting);
                let len = self.sealer.seal_chunks(plain, output)?;
                self.plain.drop_first(plain.len());
                return Poll::Ready(Ok(len));
            } else {
                self.seal_whole_chunks()?;
            }
        }
        if self.stage == Stage::Ending {
            self.seal_last()?;
        }
        Poll::Ready(Ok(self.outbox.read(output)))
    }

    /// Seals the whole chunks of `plain` into the outbox.
    fn seal_whole_chunks(&mut self) -> Result<(), Error> {
        let plain = whole_chunks(&self.plain, BATCH);
        self.outbox.refill::<S>(plain, |plain, to| self.sealer.seal_chunks(plain, to))?;
        self.plain.drop_first(plain.len());
        Ok(())
    }

    /// Seals all of `plain` into the outbox, as the end of the stream.
    fn seal_last(&mut self) -> Result<(), Error> {
        self.outbox.refill::<S>(&self.plain, |plain, to| self.sealer.seal_last(plain, to))?;
        self.plain.clear();
        self.stage = Stage::Ended;
        Ok(())
    }
}

/// The whole chunks that `plain` starts with, up to `most` of them.
fn whole_chunks(plain: &[u8], most: usize) -> &[u8] {
    &plain[..most.min(plain.len() / CHUNK_LEN) * CHUNK_LEN]
}
