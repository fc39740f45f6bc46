//! The reader of a range for tokio.

use super::read_into;
use super::source::AsyncSource;
use crate::stream::io::decoder::Decoder;
use crate::stream::opener::Opener;
use crate::stream::suite::Suite;
use core::borrow::Borrow;
use core::ops::Range;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::io;
use tokio::io::{AsyncBufRead, AsyncRead, ReadBuf};

/// Opens a range from a body that cannot seek, as [`stream::RangeReader`](crate::stream::RangeReader)
/// does. `read` and `fill_buf` can be repeated after an error of the body, or after being cancelled.
pub struct RangeReader<S: Suite, O, R> {
    decoder: Decoder<S, O>,
    body: AsyncSource<R>,
}

impl<S: Suite, O: Borrow<Opener<S>>, R: AsyncRead + Unpin> RangeReader<S, O, R> {
    /// Does no I/O. `body` holds the bytes that [`sealed_range`](crate::stream::sealed_range) names
    /// for `wanted`. Pass the opener as a reference, a `Box` or an `Arc`: by value, every move of the
    /// reader would leave a copy of its key behind.
    ///
    /// # Errors
    /// [`Error::InvalidRange`](crate::stream::Error::InvalidRange).
    pub fn new(opener: O, wanted: Range<u64>, body: R) -> io::Result<Self> {
        Ok(Self { decoder: Decoder::of_range(opener, wanted)?, body: AsyncSource::new(body) })
    }

    /// The body.
    pub fn get_ref(&self) -> &R {
        &self.body.inner
    }

    /// The body. Reading from it makes the stream look damaged.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.body.inner
    }

    /// Returns the body, which may stand beyond what has been read, but not past the range's chunks.
    pub fn into_inner(self) -> R {
        self.body.inner
    }
}

/// The opener is never pinned.
impl<S: Suite, O, R: Unpin> Unpin for RangeReader<S, O, R> {}

impl<S: Suite, O: Borrow<Opener<S>>, R: AsyncRead + Unpin> AsyncRead for RangeReader<S, O, R> {
    fn poll_read(
        self: Pin<&mut Self>,
        task: &mut Context<'_>,
        output: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { decoder, body } = Pin::into_inner(self);
        read_into::<S>(output, |room| decoder.poll_read(&mut (body, task), room))
    }
}

impl<S: Suite, O: Borrow<Opener<S>>, R: AsyncRead + Unpin> AsyncBufRead for RangeReader<S, O, R> {
    fn poll_fill_buf(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<&[u8]>> {
        let Self { decoder, body } = Pin::into_inner(self);
        decoder.poll_fill_buf(&mut (body, task))
    }

    fn consume(self: Pin<&mut Self>, len: usize) {
        Pin::into_inner(self).decoder.consume(len);
    }
}

mode_kit::opaque_debug!([S: Suite, O, R] RangeReader<S, O, R>);

#[cfg(feature = "zeroize")]
impl<S: Suite, O: zeroize::ZeroizeOnDrop, R> zeroize::ZeroizeOnDrop for RangeReader<S, O, R> {}
