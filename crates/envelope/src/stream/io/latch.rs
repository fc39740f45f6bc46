//! Makes an error final where going on could lose data unnoticed.

use core::task::Poll;
use std::io::{self, ErrorKind};

/// Remembers the first error other than `Interrupted` or `WouldBlock`.
#[derive(Default)]
pub(super) struct Latch(Option<ErrorKind>);

impl Latch {
    /// Fails after a final error. The kind is not that error's, so that a caller who waits for room
    /// or for a timeout to pass does not try for ever.
    pub(super) fn check(&self) -> io::Result<()> {
        let Some(kind) = self.0 else { return Ok(()) };
        Err(io::Error::other(alloc::format!(
            "the stream cannot go on, because its source or sink failed earlier and may have lost \
             data: {kind}"
        )))
    }

    /// Makes the call, unless an earlier one has failed.
    pub(super) fn guard<T>(
        &mut self,
        call: impl FnOnce() -> Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        self.check()?;
        call().map_err(|error| {
            if !matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) {
                self.0 = Some(error.kind());
            }
            error
        })
    }
}
