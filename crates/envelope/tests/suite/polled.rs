//! Drives tokio's types without a runtime, behind the traits of `std::io`.

use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom, Write};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt};
use tokio::io::{AsyncSeek, AsyncSeekExt, AsyncWrite, AsyncWriteExt};

struct Alarm(AtomicBool);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn poll<T>(future: Pin<&mut impl Future<Output = T>>) -> Poll<T> {
    let alarm = Arc::new(Alarm(AtomicBool::new(false)));
    let poll = future.poll(&mut Context::from_waker(&alarm.clone().into()));
    assert!(poll.is_ready() || alarm.0.load(Ordering::Relaxed), "the task would sleep for ever");
    poll
}

/// Polls once. A future that is not ready is cancelled, which shows as `WouldBlock`.
pub(crate) fn once<T>(future: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    match poll(pin!(future)) {
        Poll::Ready(result) => result,
        Poll::Pending => Err(ErrorKind::WouldBlock.into()),
    }
}

pub(crate) fn to_the_end<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(result) = poll(future.as_mut()) {
            return result;
        }
    }
}

/// Cancels every read, write and flush that is not ready at once.
pub(crate) struct Polled<T>(pub(crate) T);

impl<T: AsyncRead + Unpin> Read for Polled<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        once(self.0.read(buffer))
    }
}

impl<T: AsyncBufRead + Unpin> BufRead for Polled<T> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        once(self.0.fill_buf())
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
    }
}

impl<T: AsyncSeek + Unpin> Seek for Polled<T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        to_the_end(self.0.seek(to))
    }
}

impl<T: AsyncWrite + Unpin> Write for Polled<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        once(self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        once(self.0.flush())
    }
}
