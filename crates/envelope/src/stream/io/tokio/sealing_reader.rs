//! The reader that seals, for tokio.

use super::read_into;
use super::source::AsyncSource;
use crate::stream::io::encoder::Encoder;
use crate::stream::io::intake::Intake;
use crate::stream::sealer::Sealer;
use crate::stream::suite::{Key, Suite, holds_a_key};
use aead::rand_core::TryCryptoRng;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::io;
use tokio::io::{AsyncRead, ReadBuf};

/// Reads plaintext and gives out the sealed stream, as
/// [`stream::SealingReader`](crate::stream::SealingReader) does. **An error of the source is final,**
/// but for `Interrupted` and `WouldBlock`. A cancelled `read` can be repeated.
pub struct SealingReader<S: Suite, R> {
    encoder: Encoder<S>,
    source: AsyncSource<R>,
    intake: Intake,
}

impl<S: Suite, R: AsyncRead + Unpin> SealingReader<S, R> {
    /// Starts a stream with a salt from the operating system, and does no I/O. The context is not
    /// stored, and opening needs the same bytes.
    ///
    /// # Errors
    /// If the random generator fails.
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S>, context: &[u8], source: R) -> io::Result<Self> {
        let encoder = Encoder::new(|| Sealer::new(key, context))?;
        Ok(Self { encoder, source: AsyncSource::new(source), intake: Intake::default() })
    }

    /// As [`Self::new`], for a body whose length is declared beforehand. It seals exactly `len` bytes,
    /// so the stream has the [`sealed_len`](crate::stream::sealed_len) of that even if the source
    /// grows. A source that ends sooner gives a final `InvalidData`.
    ///
    /// # Errors
    /// If the random generator fails, or no stream is that long.
    #[cfg(feature = "getrandom")]
    pub fn with_len(key: &Key<S>, context: &[u8], source: R, len: u64) -> io::Result<Self> {
        Ok(Self { intake: Intake::of_len(len)?, ..Self::new(key, context, source)? })
    }

    /// Starts a stream with a salt from `rng`.
    ///
    /// # Warning
    /// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
    /// output. Two streams with one key, context and salt then share every nonce, and under plain
    /// GCM their whole keystream. Seed it afresh in each copy.
    ///
    /// # Errors
    /// If the random generator fails.
    pub fn with_rng(
        key: &Key<S>,
        context: &[u8],
        source: R,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> io::Result<Self> {
        let encoder = Encoder::new(|| Sealer::with_rng(key, context, rng))?;
        Ok(Self { encoder, source: AsyncSource::new(source), intake: Intake::default() })
    }

    /// The source.
    pub fn get_ref(&self) -> &R {
        &self.source.inner
    }

    /// The source. What you read from it is missing from the stream.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.source.inner
    }

    /// Returns the source, which may stand beyond what has been sealed.
    pub fn into_inner(self) -> R {
        self.source.inner
    }
}

impl<S: Suite, R: AsyncRead + Unpin> AsyncRead for SealingReader<S, R> {
    fn poll_read(
        self: Pin<&mut Self>,
        task: &mut Context<'_>,
        output: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { encoder, source, intake } = Pin::into_inner(self);
        read_into::<S>(output, |room| encoder.poll_read(&mut (source, task), intake, room))
    }
}

holds_a_key!(SealingReader<S, R>);
