//! The reader that seals, for `std::io`.

use super::{BlockingSource, now};
use crate::stream::io::encoder::Encoder;
use crate::stream::io::intake::Intake;
use crate::stream::sealer::Sealer;
use crate::stream::suite::{Key, Suite, holds_a_key};
use aead::rand_core::TryCryptoRng;
use std::io::{self, Read};

/// Reads plaintext from a source and gives out the sealed stream, for a client that pulls the body
/// that it uploads. If you declare that body's length, make the reader with [`Self::with_len`].
///
/// The stream ends when the source returns 0 bytes. **An error of the source is final,** because
/// many sources return 0 bytes after one, and a part would then pass for the whole. The error comes
/// through as it is, and later reads fail with the kind `Other`. The exceptions are `Interrupted`
/// and `WouldBlock`, after which `read` can be repeated.
///
/// ```
/// use aead_envelope::aead::Generate;
/// use aead_envelope::stream::{GcmSiv256, Key, Reader, SealingReader};
///
/// let key = Key::<GcmSiv256>::try_generate()?;
/// let body = SealingReader::<GcmSiv256, _>::new(&key, b"orders/7", &b"attack at dawn"[..])?;
/// let reader = Reader::<GcmSiv256, _>::new(&key, b"orders/7", body)?;
/// assert_eq!(std::io::read_to_string(reader)?, "attack at dawn");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SealingReader<S: Suite, R> {
    encoder: Encoder<S>,
    source: BlockingSource<R>,
    intake: Intake,
}

impl<S: Suite, R: Read> SealingReader<S, R> {
    /// Starts a stream with a salt from the operating system, and does no I/O. The context is not
    /// stored, and opening needs the same bytes.
    ///
    /// # Errors
    /// If the random generator fails.
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S>, context: &[u8], source: R) -> io::Result<Self> {
        let encoder = Encoder::new(|| Sealer::new(key, context))?;
        Ok(Self { encoder, source: BlockingSource::new(source), intake: Intake::default() })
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
        Ok(Self { encoder, source: BlockingSource::new(source), intake: Intake::default() })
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

impl<S: Suite, R: Read> Read for SealingReader<S, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        now(self.encoder.poll_read(&mut self.source, &mut self.intake, output))
    }
}

holds_a_key!(SealingReader<S, R>);
