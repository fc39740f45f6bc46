//! The state of a reader whose header has been checked.

use super::plaintext::Plaintext;
use super::window::{Source, Window};
use crate::stream::error::Error;
use crate::stream::layout::{CHUNK_LEN, check_room, sealed_chunk_len, tag_len};
use crate::stream::opener::{Opened, Opener};
use crate::stream::suite::{BATCH, Suite};
use alloc::boxed::Box;
use core::ops::Range;
use core::task::{Poll, ready};
use std::io::{self, SeekFrom};

const CHUNK: u64 = CHUNK_LEN as u64;

/// Serves the plaintext at a position, and moves that position.
pub(super) struct Decoder<S: Suite> {
    chunks: Chunks<S>,
    position: u64,
    /// One chunk, for reads that do not take a whole one.
    plain: Plaintext,
    /// The positions of the stream's plaintext that `plain` holds.
    held: Range<u64>,
    /// How many bytes the source last claimed to have after the header. This only chooses the chunk
    /// to open: no position is taken for the end because of it.
    claimed: Option<u64>,
}

/// Opens chunks from the source, and remembers what they have proved.
struct Chunks<S: Suite> {
    opener: Box<Opener<S>>,
    window: Window<S>,
    /// The plaintext's length. Only an authentic last chunk sets it.
    len: Option<u64>,
    /// The damage that every read reports until a seek succeeds.
    failure: Option<Error>,
}

impl<S: Suite> Chunks<S> {
    /// Opens chunks from number `first` into `output`, which has room for at least one. It returns
    /// some plaintext, or finds the end, or fails.
    fn poll_open(
        &mut self,
        source: &mut impl Source,
        first: u64,
        output: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let most = BATCH.min(output.len() / CHUNK_LEN);
        let result = match ready!(self.window.poll_chunks(source, first, most))? {
            [] => Err(Error::Truncated { chunk: first }),
            sealed => self.opener.open_chunks(first, sealed, output),
        };
        Poll::Ready(match result {
            Ok(Opened { len, ends_stream }) => {
                self.window.advance(len / CHUNK_LEN);
                if ends_stream {
                    self.len = Some(first * CHUNK + len as u64);
                }
                Ok(len)
            }
            Err(error) => {
                self.failure = Some(error);
                match error {
                    // The chunks before the damage are delivered, and the next read reports it.
                    Error::Damaged { chunk } if chunk > first => {
                        Ok((chunk - first) as usize * CHUNK_LEN)
                    }
                    _ => Err(error.into()),
                }
            }
        })
    }
}

impl<S: Suite> Decoder<S> {
    /// For a source that stands right after the header.
    pub(super) fn new(opener: Box<Opener<S>>) -> Self {
        let chunks = Chunks { opener, window: Window::new(), len: None, failure: None };
        Self { chunks, position: 0, plain: Plaintext::zeros(CHUNK_LEN), held: 0..0, claimed: None }
    }

    pub(super) fn key_index(&self) -> usize {
        self.chunks.opener.key_index()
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

    /// Whether the position is neither held nor at the authentic end. Fails after damage.
    fn needs_chunk(&self) -> Result<bool, Error> {
        if let Some(error) = self.chunks.failure {
            return Err(error);
        }
        let is_at_end = self.chunks.len.is_some_and(|len| self.position >= len);
        Ok(!is_at_end && !self.held.contains(&self.position))
    }

    /// Opens number `chunk` into `plain`.
    fn poll_hold(&mut self, source: &mut impl Source, chunk: u64) -> Poll<io::Result<()>> {
        // A failed open overwrites `plain` too.
        self.held = 0..0;
        let len = ready!(self.chunks.poll_open(source, chunk, &mut self.plain))?;
        self.held = chunk * CHUNK..chunk * CHUNK + len as u64;
        Poll::Ready(Ok(()))
    }

    /// What is held from the position on.
    fn available(&self) -> &[u8] {
        if !self.held.contains(&self.position) {
            return &[];
        }
        let offset = |position: u64| (position - self.held.start) as usize;
        &self.plain[offset(self.position)..offset(self.held.end)]
    }
}

/// How much plaintext `chunks_len` bytes of sealed chunks would hold.
fn reach<S: Suite>(chunks_len: u64) -> u64 {
    let stride = sealed_chunk_len::<S>() as u64;
    chunks_len / stride * CHUNK + (chunks_len % stride).saturating_sub(tag_len::<S>() as u64)
}
