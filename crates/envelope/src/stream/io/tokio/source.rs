//! Makes one of tokio's sources into a [`Source`].

use crate::stream::io::source::Source;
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
        // A cancelled call may have left a seek running, and a source must be idle before it is read.
        if let Some(to) = self.0.seeking {
            ready!(self.poll_seek(to))?;
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use core::task::Waker;

    /// Each seek takes two polls, and it must not be read in between.
    struct SlowSeeker {
        polls_left: u8,
    }

    impl AsyncSeek for SlowSeeker {
        fn start_seek(mut self: Pin<&mut Self>, _: SeekFrom) -> io::Result<()> {
            self.polls_left = 2;
            Ok(())
        }

        fn poll_complete(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<u64>> {
            self.polls_left = self.polls_left.saturating_sub(1);
            if self.polls_left == 0 { Poll::Ready(Ok(0)) } else { Poll::Pending }
        }
    }

    impl AsyncRead for SlowSeeker {
        fn poll_read(
            self: Pin<&mut Self>,
            _: &mut Context<'_>,
            _: &mut ReadBuf<'_>,
        ) -> Poll<io::Result<()>> {
            Poll::Ready(if self.polls_left == 0 {
                Ok(())
            } else {
                Err(io::Error::other("still seeking"))
            })
        }
    }

    #[test]
    fn a_read_completes_an_abandoned_seek_first() {
        let mut inner = AsyncSource::new(SlowSeeker { polls_left: 0 });
        inner.allow_seeking();
        let mut source = (&mut inner, &mut Context::from_waker(Waker::noop()));
        assert!(source.poll_seek(SeekFrom::Current(0)).is_pending());
        assert!(matches!(source.poll_read(&mut [0]), Poll::Ready(Ok(0))));
    }
}
