//! What the readers read from.

use core::task::Poll;
use std::io::{self, SeekFrom};

/// A source of `std::io` or of tokio.
pub(super) trait Source {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>>;

    /// After `Pending`, the same `to` goes on with this seek, and another one replaces it.
    fn poll_seek(&mut self, to: SeekFrom) -> Poll<io::Result<u64>>;
}
