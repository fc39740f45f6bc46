//! The reader for tokio.

use super::read_into;
use super::source::AsyncSource;
use crate::scrub::set_up;
use crate::stream::error::Error;
use crate::stream::io::decoder::Decoder;
use crate::stream::io::header::PartialHeader;
use crate::stream::io::source::Source;
use crate::stream::suite::{Key, Suite, holds_a_key};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use mode_kit::Secret;
use std::io::{self, ErrorKind, SeekFrom};
use tokio::io::{AsyncBufRead, AsyncRead, AsyncSeek, ReadBuf};

/// Opens a stream, and seeks in it if its source can. A wrong key shows at the first read or seek.
///
/// After an error of the source, in the header too, `read`, `fill_buf` and `seek` can be repeated.
/// A cancelled `read` or `fill_buf` can as well. `read_exact` and `copy` cannot, because they do not
/// say how much they read.
///
/// A seek that was cancelled after it started still takes place, before the next read or seek, and
/// that call reports its errors. It is given up after damage, `InvalidInput` or `NotSeekable`, and
/// outlasts the source's other errors. So after a cancelled seek, do not seek from the current position.
pub struct Reader<S: Suite, R> {
    state: State<S>,
    source: AsyncSource<R>,
}

struct State<S: Suite> {
    stage: Stage<S>,
    /// The seek that the user has started.
    seeking: Option<SeekFrom>,
}

enum Stage<S: Suite> {
    /// Each key has a box of its own, so that no copy is left behind when the list grows.
    Header {
        header: PartialHeader,
        keys: Vec<Box<Secret<Key<S>>>>,
        context: Box<[u8]>,
    },
    Chunks(Decoder<S>),
}

impl<S: Suite> State<S> {
    /// Completes what must come before a read: the header, and a seek that has been started.
    fn poll_decoder(&mut self, source: &mut impl Source) -> Poll<io::Result<&mut Decoder<S>>> {
        let result = ready!(self.stage.poll_decoder(source, self.seeking));
        // The seek outlasts an error of the source, or a repeated read would be at the old position.
        if result.as_ref().err().is_none_or(rules_out_the_seek) {
            self.seeking = None;
        }
        Poll::Ready(result)
    }

    /// Completes a seek that has been started. It ends with any error, so that another can start.
    fn poll_position(&mut self, source: &mut impl Source) -> Poll<io::Result<u64>> {
        let result = ready!(self.stage.poll_decoder(source, self.seeking));
        self.seeking = None;
        Poll::Ready(result.map(|decoder| decoder.position()))
    }
}

/// Whether the error says that the target or the stream is bad, which waiting does not mend.
fn rules_out_the_seek(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Error>())
        || matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::NotSeekable)
}

impl<S: Suite> Stage<S> {
    fn poll_decoder(
        &mut self,
        source: &mut impl Source,
        seeking: Option<SeekFrom>,
    ) -> Poll<io::Result<&mut Decoder<S>>> {
        if let Self::Header { header, keys, context } = self {
            ready!(header.poll_read(source))?;
            let opener = header.opener(keys.iter().map(|key| &***key), context)?;
            *self = Self::Chunks(Decoder::new(opener));
        }
        let Self::Chunks(decoder) = self else { unreachable!("the header has been read") };
        if let Some(to) = seeking {
            ready!(decoder.poll_seek(source, to))?;
        }
        Poll::Ready(Ok(decoder))
    }
}

impl<S: Suite, R: AsyncRead + Unpin> Reader<S, R> {
    /// Keeps a copy of the key and the context until the header has been checked.
    pub fn new(key: &Key<S>, context: &[u8], source: R) -> Self {
        Self::with_keys([key], context, source)
    }

    /// As [`Self::new`], and will take the one of several keys that the header commits to.
    pub fn with_keys<'k>(
        keys: impl IntoIterator<Item = &'k Key<S>>,
        context: &[u8],
        source: R,
    ) -> Self {
        let copy = |key: &Key<S>| {
            // Filling the box in place leaves no copy on the stack.
            let mut copy = Box::new(Secret::new(Key::<S>::default()));
            copy.copy_from_slice(key);
            copy
        };
        // The keys pass through registers on their way.
        let keys = set_up(|| keys.into_iter().map(copy).collect());
        let stage = Stage::Header { header: PartialHeader::new(), keys, context: context.into() };
        Self { state: State { stage, seeking: None }, source: AsyncSource::new(source) }
    }

    /// Which of the given keys the stream is under, counted from 0. It is `None` until a read or a
    /// seek has checked the header.
    pub fn key_index(&self) -> Option<usize> {
        match &self.state.stage {
            Stage::Header { .. } => None,
            Stage::Chunks(decoder) => Some(decoder.key_index()),
        }
    }

    /// The source.
    pub fn get_ref(&self) -> &R {
        &self.source.inner
    }

    /// The source. Reading from it or moving it makes the stream look damaged.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.source.inner
    }

    /// Returns the source, which may stand beyond what has been read.
    pub fn into_inner(self) -> R {
        self.source.inner
    }
}

impl<S: Suite, R: AsyncRead + Unpin> AsyncRead for Reader<S, R> {
    fn poll_read(
        self: Pin<&mut Self>,
        task: &mut Context<'_>,
        output: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { state, source } = Pin::into_inner(self);
        let source = &mut (source, task);
        let decoder = ready!(state.poll_decoder(source))?;
        read_into::<S>(output, |room| decoder.poll_read(source, room))
    }
}

impl<S: Suite, R: AsyncRead + Unpin> AsyncBufRead for Reader<S, R> {
    fn poll_fill_buf(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<&[u8]>> {
        let Self { state, source } = Pin::into_inner(self);
        let source = &mut (source, task);
        ready!(state.poll_decoder(source))?.poll_fill_buf(source)
    }

    fn consume(self: Pin<&mut Self>, len: usize) {
        if let Stage::Chunks(decoder) = &mut Pin::into_inner(self).state.stage {
            decoder.consume(len);
        }
    }
}

impl<S: Suite, R: AsyncRead + AsyncSeek + Unpin> AsyncSeek for Reader<S, R> {
    fn start_seek(self: Pin<&mut Self>, to: SeekFrom) -> io::Result<()> {
        let Self { state, source } = Pin::into_inner(self);
        if state.seeking.is_some() {
            return Err(io::Error::other("another seek has not completed"));
        }
        source.allow_seeking();
        state.seeking = Some(to);
        if let Stage::Chunks(decoder) = &mut state.stage {
            decoder.start_seek(to);
        }
        Ok(())
    }

    fn poll_complete(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<u64>> {
        let Self { state, source } = Pin::into_inner(self);
        if state.seeking.is_none() && matches!(state.stage, Stage::Header { .. }) {
            return Poll::Ready(Ok(0));
        }
        state.poll_position(&mut (source, task))
    }
}

holds_a_key!(Reader<S, R>);
