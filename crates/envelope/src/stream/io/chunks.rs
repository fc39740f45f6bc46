//! Opens chunks from a source, and remembers what they have proved.

use super::buffer::Plaintext;
use super::source::Source;
use super::window::Window;
use crate::stream::error::Error;
use crate::stream::layout::CHUNK_LEN;
use crate::stream::opener::{Opened, Opener};
use crate::stream::suite::{BATCH, Suite};
use core::borrow::Borrow;
use core::task::{Poll, ready};
use std::io;

/// Each way to open gives some plaintext, or finds the end, or fails.
pub(super) struct Chunks<S, O> {
    pub(super) opener: O,
    pub(super) window: Window<S>,
    /// The plaintext's length. Only an authentic last chunk sets it.
    pub(super) len: Option<u64>,
    /// The damage that every read reports until a seek succeeds.
    pub(super) failure: Option<Error>,
}

impl<S: Suite, O: Borrow<Opener<S>>> Chunks<S, O> {
    /// For a source that stands at the start of number `first`.
    pub(super) fn new(opener: O, first: u64) -> Self {
        Self { opener, window: Window::new(first), len: None, failure: None }
    }

    /// Opens chunks from number `first` into `output`, which has room for at least one. It reads no
    /// more chunks than `output` has room for.
    pub(super) fn poll_open(
        &mut self,
        source: &mut impl Source,
        first: u64,
        output: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let most = BATCH.min(output.len() / CHUNK_LEN);
        let sealed = ready!(self.window.poll_chunks(source, first, most))?;
        let result = open(self.opener.borrow(), first, sealed, output);
        Poll::Ready(self.record(first, result))
    }

    /// Opens number `chunk` into `plain`, which grows only as far as that chunk needs.
    pub(super) fn poll_open_one(
        &mut self,
        source: &mut impl Source,
        chunk: u64,
        plain: &mut Plaintext,
    ) -> Poll<io::Result<()>> {
        let room = CHUNK_LEN.min(ready!(self.window.poll_chunks(source, chunk, 1))?.len());
        Poll::Ready(plain.refill(room, |output| {
            let result = open(self.opener.borrow(), chunk, self.window.chunks(1), output);
            self.record(chunk, result)
        }))
    }

    /// Moves past what was opened from number `first`, and returns the length of its plaintext.
    fn record(&mut self, first: u64, result: Result<Opened, Error>) -> io::Result<usize> {
        let cause = |error: Error| match error {
            Error::Damaged { chunk } if self.window.is_cut => Error::Truncated { chunk },
            _ => error,
        };
        match result.map_err(cause) {
            Ok(Opened { len, ends_stream }) => {
                self.window.advance(len / CHUNK_LEN);
                if ends_stream {
                    self.len = Some(first * CHUNK_LEN as u64 + len as u64);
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
        }
    }
}

/// As [`Opener::open_chunks`], where a source that had nothing left has been cut off.
fn open<S: Suite>(
    opener: &Opener<S>,
    first: u64,
    sealed: &[u8],
    output: &mut [u8],
) -> Result<Opened, Error> {
    if sealed.is_empty() {
        return Err(Error::Truncated { chunk: first });
    }
    opener.open_chunks(first, sealed, output)
}
