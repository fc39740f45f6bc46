//! Makes the errors of one of tokio's sinks final.

use crate::stream::io::latch::Latch;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::{self, ErrorKind};
use tokio::io::AsyncWrite;

/// A sink that is not called again once it may have lost a write that it had accepted.
pub(super) struct GuardedSink<W> {
    pub(super) inner: W,
    pub(super) latch: Latch,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Open,
    ShuttingDown,
    ShutDown,
}

impl<W: AsyncWrite + Unpin> GuardedSink<W> {
    pub(super) fn new(inner: W) -> Self {
        Self { inner, latch: Latch::default(), stage: Stage::Open }
    }

    /// Writes some of `bytes`, which must not be empty.
    pub(super) fn poll_write(
        &mut self,
        task: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.guard(|sink| match sink.poll_write(task, bytes) {
            Poll::Ready(Ok(0)) => Poll::Ready(Err(ErrorKind::WriteZero.into())),
            poll => poll,
        })
    }

    pub(super) fn poll_flush(&mut self, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.guard(|sink| sink.poll_flush(task))
    }

    pub(super) fn poll_shutdown(&mut self, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        // Not every sink flushes as it shuts down, and one that has begun to may refuse a flush.
        if self.stage == Stage::Open {
            ready!(self.poll_flush(task))?;
            self.stage = Stage::ShuttingDown;
        }
        self.guard(|sink| sink.poll_shutdown(task)).map_ok(|()| self.stage = Stage::ShutDown)
    }

    /// Flushes an open sink, or completes a shutdown that has begun.
    pub(super) fn poll_settle(&mut self, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        match self.stage {
            Stage::Open => self.poll_flush(task),
            Stage::ShuttingDown => self.poll_shutdown(task),
            Stage::ShutDown => Poll::Ready(self.latch.check()),
        }
    }

    fn guard<T>(
        &mut self,
        call: impl FnOnce(Pin<&mut W>) -> Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        self.latch.guard(|| call(Pin::new(&mut self.inner)))
    }
}
