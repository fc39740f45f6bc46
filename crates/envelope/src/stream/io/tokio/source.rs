//! Makes one of tokio's sources into a [`Source`].

use crate::stream::io::window::Source;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::{self, SeekFrom};
use tokio::io::{AsyncRead, AsyncSeek, ReadBuf};

type PollSeek<R> = fn(&mut AsyncSource<R>, &mut Context<'_>, SeekFrom) -> Poll<io::Result<u64>>;

pub(super) struct AsyncSource<R> {
    pub(super) inner: R,
    /// `AsyncRead` has no `AsyncSeek` bound, yet a read may have to complete a cancelled seek. So
    /// the first seek leaves the function here.
    poll_seek: Option<PollSeek<R>>,
    /// The seek that `inner` has started and not completed.
    seeking: Option<SeekFrom>,
}

impl<R> AsyncSource<R> {
    pub(super) fn new(inner: R) -> Self {
        Self { inner, poll_seek: None, seeking: None }
    }
}

impl<R: AsyncSeek + Unpin> AsyncSource<R> {
    pub(super) fn allow_seeking(&mut self) {
        self.poll_seek = Some(Self::poll_seek);
    }

    fn poll_seek(&mut self, task: &mut Context<'_>, to: SeekFrom) -> Poll<io::Result<u64>> {
        if self.seeking != Some(to) {
            // A source must be idle before a seek starts, and a cancelled read may still be running.
            self.seeking = None;
            ready!(Pin::new(&mut self.inner).poll_complete(task))?;
            Pin::new(&mut self.inner).start_seek(to)?;
            self.seeking = Some(to);
        }
        let result = ready!(Pin::new(&mut self.inner).poll_complete(task));
        self.seeking = None;
        Poll::Ready(result)
    }
}

impl<R: AsyncRead + Unpin> Source for (&mut AsyncSource<R>, &mut Context<'_>) {
    fn poll_read(&mut self, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let (source, task) = self;
        let mut buffer = ReadBuf::new(buffer);
        ready!(Pin::new(&mut source.inner).poll_read(task, &mut buffer))?;
        Poll::Ready(Ok(buffer.filled().len()))
    }

    fn poll_seek(&mut self, to: SeekFrom) -> Poll<io::Result<u64>> {
        let (source, task) = self;
        source.poll_seek.expect("the source only has to move after a seek")(source, task, to)
    }
}
