//! The state of a reader whose header has been checked.

use super::buffer::Plaintext;
use super::chunks::Chunks;
use super::source::Source;
use crate::stream::error::Error;
use crate::stream::layout::{CHUNK_LEN, check_room, sealed_chunk_len, sealed_range, tag_len};
use crate::stream::opener::Opener;
use crate::stream::suite::Suite;
use alloc::boxed::Box;
use core::borrow::Borrow;
use core::ops::Range;
use core::task::{Poll, ready};
use std::io::{self, SeekFrom};

const CHUNK: u64 = CHUNK_LEN as u64;

/// Serves the plaintext at a position, and moves that position.
pub(super) struct Decoder<S: Suite, O = Box<Opener<S>>> {
    chunks: Chunks<S, O>,
    position: u64,
    /// Where the wanted plaintext ends, if the stream does not end before.
    end: u64,
    /// One chunk, for reads that do not take a whole one.
    plain: Plaintext,
    /// The positions of the stream's plaintext that `plain` holds.
    held: Range<u64>,
    /// How many bytes the source last claimed to have after the header. This only chooses the chunk
    /// to open: no position is taken for the end because of it.
    claimed: Option<u64>,
}

impl<S: Suite, O: Borrow<Opener<S>>> Decoder<S, O> {
    /// For a source that stands right after the header.
    pub(super) fn new(opener: O) -> Self {
        Self::starting_at(opener, 0..u64::MAX)
    }

    /// For a source that stands at the chunk where `wanted` starts. Such a decoder must not seek.
    pub(super) fn of_range(opener: O, wanted: Range<u64>) -> Result<Self, Error> {
        sealed_range::<S>(wanted.clone()).ok_or(Error::InvalidRange)?;
        Ok(Self::starting_at(opener, wanted))
    }

    fn starting_at(opener: O, Range { start, end }: Range<u64>) -> Self {
        let (chunks, plain) = (Chunks::new(opener, start / CHUNK), Plaintext::default());
        Self { chunks, position: start, end, plain, held: 0..0, claimed: None }
    }

    pub(super) fn key_index(&self) -> usize {
        self.chunks.opener.borrow().key_index()
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    pub(super) fn poll_read(
        &mut self,
        source: &mut impl Source,
        output: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let needs_chunk = self.needs_chunk()?;
        // With no room past the wanted end, no chunk past it is read either.
        let room = self.end.saturating_sub(self.position).min(output.len() as u64);
        let output = &mut output[..room as usize];
        let len = if output.is_empty() {
            0
        } else if needs_chunk && output.len() >= CHUNK_LEN && self.position.is_multiple_of(CHUNK) {
            // Whole chunks are opened where the caller wants them, which saves a copy.
            ready!(self.chunks.poll_open(source, self.position / CHUNK, output))?
        } else {
            let available = ready!(self.poll_fill_buf(source))?;
            let len = available.len().min(output.len());
            output[..len].copy_from_slice(&available[..len]);
            len
        };
        self.position += len as u64;
        Poll::Ready(Ok(len))
    }

    pub(super) fn poll_fill_buf(&mut self, source: &mut impl Source) -> Poll<io::Result<&[u8]>> {
        if self.needs_chunk()? {
            ready!(self.poll_hold(source, self.position / CHUNK))?;
        }
        Poll::Ready(Ok(self.available()))
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.position += len.min(self.available().len()) as u64;
    }

    /// Call this once before polling each seek.
    pub(super) fn start_seek(&mut self, to: SeekFrom) {
        // The source may have been mended or have grown, so an old claim is good only for a
        // position well inside it.
        let is_inside = |target: u64| self.claimed.is_some_and(|len| target < reach::<S>(len));
        let target = match to {
            SeekFrom::Start(target) => Some(target),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(_) => None,
        };
        if self.chunks.failure.is_some() || !target.is_some_and(is_inside) {
            self.claimed = None;
        }
    }

    /// The position changes only if the seek succeeds.
    pub(super) fn poll_seek(
        &mut self,
        source: &mut impl Source,
        to: SeekFrom,
    ) -> Poll<io::Result<u64>> {
        if self.chunks.failure.is_some() && self.claimed.is_none() {
            // Measuring also empties the window, so the damaged bytes will be read again.
            self.claimed = Some(ready!(self.chunks.window.poll_measure(source))?);
        }
        let target = match to {
            SeekFrom::Start(target) => Some(target),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => {
                let len = ready!(self.poll_len_unless_beyond(source, u64::MAX))?;
                len.expect("no stream goes beyond u64::MAX").checked_add_signed(offset)
            }
        };
        let target = target.ok_or_else(|| {
            io::Error::new(
                io::ErrorKind::InvalidInput,
                "seek to a negative or overflowing position",
            )
        })?;
        if !self.held.contains(&target) {
            let len = ready!(self.poll_len_unless_beyond(source, target))?;
            if len.is_none_or(|len| target < len) && !self.held.contains(&target) {
                ready!(self.chunks.window.poll_move_to(source, target / CHUNK))?;
            }
        }
        (self.position, self.chunks.failure) = (target, None);
        Poll::Ready(Ok(target))
    }

    /// Opens the last chunk and returns the authentic length, unless the source claims to have
    /// plaintext at `target`. Reading will test that claim.
    fn poll_len_unless_beyond(
        &mut self,
        source: &mut impl Source,
        target: u64,
    ) -> Poll<io::Result<Option<u64>>> {
        let stride = sealed_chunk_len::<S>() as u64;
        while self.chunks.len.is_none() {
            let claimed = match self.claimed {
                Some(claimed) => claimed,
                None => *self.claimed.insert(ready!(self.chunks.window.poll_measure(source))?),
            };
            if target < reach::<S>(claimed) {
                check_room(target / CHUNK, 0)?;
                break;
            }
            let last = claimed / stride;
            check_room(last, 0)?;
            ready!(self.poll_hold(source, last))?;
            if self.chunks.len.is_none() {
                // The chunk was whole, so the source has grown since it was measured.
                self.claimed = Some((last + 1) * stride);
            }
        }
        Poll::Ready(Ok(self.chunks.len))
    }

    /// Whether the position is neither held nor at the wanted or authentic end. Fails after damage.
    fn needs_chunk(&self) -> Result<bool, Error> {
        if let Some(error) = self.chunks.failure {
            return Err(error);
        }
        let end = self.chunks.len.map_or(self.end, |len| len.min(self.end));
        Ok(self.position < end && !self.held.contains(&self.position))
    }

    /// Opens number `chunk` into `plain`.
    fn poll_hold(&mut self, source: &mut impl Source, chunk: u64) -> Poll<io::Result<()>> {
        // A failed open overwrites `plain` too.
        self.held = 0..0;
        ready!(self.chunks.poll_open_one(source, chunk, &mut self.plain))?;
        self.held = chunk * CHUNK..chunk * CHUNK + self.plain.len() as u64;
        Poll::Ready(Ok(()))
    }

    /// What is held and wanted from the position on.
    fn available(&self) -> &[u8] {
        if !self.held.contains(&self.position) {
            return &[];
        }
        let offset = |position: u64| (position - self.held.start) as usize;
        &self.plain[offset(self.position)..offset(self.held.end.min(self.end))]
    }
}

/// How much plaintext `chunks_len` bytes of sealed chunks would hold.
fn reach<S: Suite>(chunks_len: u64) -> u64 {
    let stride = sealed_chunk_len::<S>() as u64;
    chunks_len / stride * CHUNK + (chunks_len % stride).saturating_sub(tag_len::<S>() as u64)
}
