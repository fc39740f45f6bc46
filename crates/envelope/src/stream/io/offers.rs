//! Keeps a stream from ending while something that was offered to it is missing.

use super::buffer::{Plaintext, SMALL};
use std::io;

/// What the writes that failed or were cancelled still owe the stream.
#[derive(Default)]
pub(super) struct Offers {
    /// The start of a write that took nothing. The next writes must bring these bytes.
    owed: Plaintext,
    /// Bytes may be missing or doubled, and no later write can mend that.
    is_broken: bool,
}

impl Offers {
    /// Fails once the stream can no longer become whole.
    #[inline]
    pub(super) fn check(&self) -> io::Result<()> {
        if self.is_broken { Err(broken()) } else { Ok(()) }
    }

    /// Fails unless all that was offered has been taken.
    pub(super) fn check_all_taken(&self) -> io::Result<()> {
        self.check()?;
        if self.owed.is_empty() {
            return Ok(());
        }
        Err(io::Error::other(
            "the stream cannot end until its failed or cancelled write is repeated",
        ))
    }

    /// Fails, for good, unless `data` goes on where the stream stands.
    #[inline]
    pub(super) fn check_continues(&mut self, data: &[u8]) -> io::Result<()> {
        let len: usize = self.owed.len().min(data.len());
        if len > 0 && self.owed[..len] != data[..len] {
            self.is_broken = true;
            return Err(broken());
        }
        Ok(())
    }

    /// Records that a write took `len` bytes.
    #[inline]
    pub(super) fn taken(&mut self, len: usize) {
        if !self.owed.is_empty() {
            self.owed.drop_first(len.min(self.owed.len()));
        }
    }

    /// Records that a write took nothing of `data`, which has passed [`Self::check_continues`].
    pub(super) fn refused(&mut self, data: &[u8]) {
        if let Some(more) = data[..data.len().min(SMALL)].get(self.owed.len()..) {
            self.owed.reserve(SMALL);
            self.owed.push(more);
        }
    }

    /// A `write_all` does not say how far it came, so the stream counts as broken until
    /// [`Self::end_write_all`]. That also covers one that is cancelled.
    #[inline]
    pub(super) fn start_write_all(&mut self) -> io::Result<()> {
        self.check()?;
        self.is_broken = true;
        Ok(())
    }

    #[inline]
    pub(super) fn end_write_all(&mut self) {
        self.is_broken = false;
    }
}

#[cold]
fn broken() -> io::Error {
    io::Error::other(
        "the stream cannot go on, because an earlier write failed or was cancelled, and data would \
         be missing or doubled",
    )
}
