//! Reads a stream's header, and finds the key that it commits to.

use super::source::Source;
use crate::scrub::boxed;
use crate::stream::error::Error;
use crate::stream::layout::{HEADER_LEN, Header};
use crate::stream::opener::Opener;
use crate::stream::suite::{Key, Suite};
use alloc::boxed::Box;
use core::task::{Poll, ready};
use std::io;

/// As much of a header as has arrived.
pub(super) struct PartialHeader {
    bytes: Header,
    len: usize,
    /// The source ended inside the header, which stays an error whatever it sends later.
    is_cut: bool,
}

impl PartialHeader {
    pub(super) fn new() -> Self {
        Self { bytes: [0; HEADER_LEN], len: 0, is_cut: false }
    }

    /// Reads the rest of the header, and not a byte more.
    pub(super) fn poll_read(&mut self, source: &mut impl Source) -> Poll<io::Result<()>> {
        while self.len < HEADER_LEN {
            if self.is_cut {
                return Poll::Ready(Err(Error::TruncatedHeader.into()));
            }
            let len = match ready!(source.poll_read(&mut self.bytes[self.len..])) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => 0,
                result => result?,
            };
            self.is_cut = len == 0;
            self.len += len;
        }
        Poll::Ready(Ok(()))
    }

    /// Checks the header, once it is whole.
    pub(super) fn opener<'k, S: Suite>(
        &self,
        keys: impl IntoIterator<Item = &'k Key<S>>,
        context: &[u8],
    ) -> io::Result<Box<Opener<S>>> {
        Ok(boxed(|| Opener::with_keys(keys, context, &self.bytes))?)
    }
}
