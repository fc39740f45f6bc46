//! Sealed bytes that wait to be taken.

use super::buffer::Ciphertext;
use crate::stream::error::Error;
use crate::stream::layout::{CHUNK_LEN, HEADER_LEN, Header, tag_len};
use crate::stream::suite::Suite;
use core::task::{Poll, ready};
use std::io;

/// One attempt to write to where the sealed bytes go.
pub(super) trait Sink: FnMut(&[u8]) -> Poll<io::Result<usize>> {}
impl<F: FnMut(&[u8]) -> Poll<io::Result<usize>>> Sink for F {}

/// Holds the header at first, and later one run of sealed chunks at a time.
pub(super) struct Outbox {
    sealed: Ciphertext,
    /// How much of `sealed` has been taken.
    sent: usize,
}

impl Outbox {
    #[inline]
    pub(super) fn new(header: &Header) -> Self {
        let mut sealed = Ciphertext::default();
        sealed.reserve(HEADER_LEN);
        sealed.push(header);
        Self { sealed, sent: 0 }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.sent == self.sealed.len()
    }

    /// Takes what `seal` makes of `plain`. All earlier bytes must have been taken.
    pub(super) fn refill<S: Suite>(
        &mut self,
        plain: &[u8],
        seal: impl FnOnce(&[u8], &mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        assert!(self.is_empty(), "sealed bytes would be lost");
        // The end of a stream has one tag more than it has whole chunks.
        let room = plain.len() + (plain.len() / CHUNK_LEN + 1) * tag_len::<S>();
        self.sent = 0;
        self.sealed.refill(room, |output| seal(plain, output))
    }

    /// Gives the sink all that waits.
    pub(super) fn poll_send(&mut self, sink: &mut impl Sink) -> Poll<io::Result<()>> {
        while let unsent @ [_, ..] = &self.sealed[self.sent..] {
            let len = ready!(sink(unsent))?;
            if len == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            assert!(len <= unsent.len(), "the sink claims more bytes than it was given");
            self.sent += len;
        }
        Poll::Ready(Ok(()))
    }

    /// Moves as much as fits into `output`, and returns its length.
    #[inline]
    pub(super) fn read(&mut self, output: &mut [u8]) -> usize {
        let unsent = &self.sealed[self.sent..];
        let len = output.len().min(unsent.len());
        output[..len].copy_from_slice(&unsent[..len]);
        self.sent += len;
        len
    }
}
