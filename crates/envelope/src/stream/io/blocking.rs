//! The writer and the readers for `std::io`.

mod range_reader;
mod reader;
mod sealing_reader;
mod writer;

pub use range_reader::RangeReader;
pub use reader::Reader;
pub use sealing_reader::SealingReader;
pub use writer::Writer;

use super::source::Source;
use core::task::Poll;
use std::io::{self, Read, SeekFrom};

struct BlockingSource<R> {
    inner: R,
    /// `Read` has no `Seek` bound, yet after a seek a read may have to move the source. So the
    /// first seek leaves the function here.
    seek: Option<fn(&mut R, SeekFrom) -> io::Result<u64>>,
}

impl<R> BlockingSource<R> {
    fn new(inner: R) -> Self {
        Self { inner, seek: None }
    }
}

impl<R: Read> Source for BlockingSource<R> {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(self.inner.read(buffer))
    }

    fn poll_seek(&mut self, to: SeekFrom) -> Poll<io::Result<u64>> {
        let seek = self.seek.expect("the source only has to move after a seek");
        Poll::Ready(seek(&mut self.inner, to))
    }
}

fn now<T>(poll: Poll<T>) -> T {
    match poll {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("a blocking source or sink is always ready"),
    }
}

/// Tries again after `Interrupted`, as `write_all` and `read_exact` do.
fn uninterrupted<T>(mut attempt: impl FnMut() -> Poll<io::Result<T>>) -> io::Result<T> {
    loop {
        match now(attempt()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
