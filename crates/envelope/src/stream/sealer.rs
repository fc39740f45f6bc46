//! Seals runs of chunks, with no I/O and no allocator.

use super::error::Error;
use super::key::{Salt, StreamKey};
use super::layout::{CHUNK_LEN, Header, check_room, sealed_chunk_len, tag_len};
use super::suite::{BATCH, Key, Suite, holds_a_key};
use crate::scrub::set_up;
use crate::tag;
use aead::Generate;
use aead::inout::InOutBuf;
use aead::rand_core::TryCryptoRng;
use zeroize::Zeroize;

/// Seals one stream from its start to its end. It counts the chunks, so no nonce can repeat.
///
/// The stream is [`Self::header`], the outputs of any calls of [`Self::seal_chunks`], and the
/// output of [`Self::seal_last`].
pub struct Sealer<S: Suite> {
    by_number: ChunkSealer<S>,
    /// `None` once the stream has been ended.
    next_chunk: Option<u64>,
}

impl<S: Suite> Sealer<S> {
    /// Starts a stream with a salt from the operating system. The context is not stored, and
    /// opening needs the same bytes.
    ///
    /// # Errors
    /// [`Error::Random`].
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S>, context: &[u8]) -> Result<Self, Error> {
        set_up(|| Ok(Self { by_number: ChunkSealer::new(key, context)?, next_chunk: Some(0) }))
    }

    /// Starts a stream with a salt from `rng`.
    ///
    /// # Warning
    /// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
    /// output. Two streams with one key, context and salt then share every nonce, and under plain
    /// GCM their whole keystream. Seed it afresh in each copy.
    ///
    /// # Errors
    /// [`Error::Random`].
    pub fn with_rng(
        key: &Key<S>,
        context: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self, Error> {
        set_up(|| {
            Ok(Self { by_number: ChunkSealer::with_rng(key, context, rng)?, next_chunk: Some(0) })
        })
    }

    /// The bytes that the stream starts with.
    pub fn header(&self) -> &Header {
        self.by_number.header()
    }

    /// Seals the next chunks, and returns how many bytes it wrote: `plain` and a tag for each
    /// chunk. The length of `plain` must be a multiple of [`CHUNK_LEN`].
    ///
    /// # Errors
    /// [`Error::PartialChunk`], or one of [`Self::seal_last`]. The stream has not moved on.
    pub fn seal_chunks(&mut self, plain: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        let first_chunk = self.next_chunk.ok_or(Error::Finished)?;
        let len = self.by_number.seal_chunks(first_chunk, plain, output)?;
        self.next_chunk = Some(first_chunk + (plain.len() / CHUNK_LEN) as u64);
        Ok(len)
    }

    /// Seals the rest of the stream, which may have any length, and ends it. Returns how many
    /// bytes it wrote: `plain`, a tag for each whole chunk, and one tag more.
    ///
    /// # Errors
    /// [`Error::OutputTooSmall`], [`Error::Finished`], [`Error::TooLong`] or [`Error::Refused`].
    /// The stream has not moved on.
    pub fn seal_last(&mut self, plain: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        let first_chunk = self.next_chunk.ok_or(Error::Finished)?;
        let len = self.by_number.seal_last(first_chunk, plain, output)?;
        self.next_chunk = None;
        Ok(len)
    }
}

holds_a_key!(Sealer<S>);

/// Seals the chunks of one stream by number, so that threads or the parts of an upload can share it.
///
/// # Warning
/// **Never seal two different plaintexts under one chunk number of one stream, and end it only
/// once.** That repeats a nonce. Under plain GCM it gives away the XOR of the two plaintexts and
/// allows forgeries. With any suite, whoever has both versions can swap them unnoticed.
///
/// A part is safe to send again if it is the same sealed bytes, so keep those until the store has
/// them. Sealing the same plaintext under the same numbers gives those bytes too, but a file that is
/// read twice may have changed. If you cannot rule that out, start a new stream.
///
/// ```
/// use aead_envelope::aead::Generate;
/// use aead_envelope::stream::hazmat::ChunkSealer;
/// use aead_envelope::stream::{CHUNK_LEN, GcmSiv256, Key, Reader, sealed_chunk_len};
/// use std::io::Read;
///
/// let key = Key::<GcmSiv256>::try_generate()?;
/// let sealer = ChunkSealer::<GcmSiv256>::new(&key, b"backups/7")?;
/// let plain = vec![7; 3 * CHUNK_LEN + 100];
///
/// // Each part but the last is whole chunks. Here the first has chunks 0 and 1.
/// let (front, back) = plain.split_at(2 * CHUNK_LEN);
/// let [mut first, mut last] = [(); 2].map(|()| vec![0; 2 * sealed_chunk_len::<GcmSiv256>()]);
/// let (first_len, last_len) = std::thread::scope(|threads| {
///     let other = threads.spawn(|| sealer.seal_last(2, back, &mut last));
///     (sealer.seal_chunks(0, front, &mut first), other.join().unwrap())
/// });
/// let object = [sealer.header(), &first[..first_len?], &last[..last_len?]].concat();
///
/// let mut opened = Vec::new();
/// Reader::<GcmSiv256, _>::new(&key, b"backups/7", &object[..])?.read_to_end(&mut opened)?;
/// assert_eq!(opened, plain);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg_attr(not(feature = "hazmat"), allow(unreachable_pub))]
pub struct ChunkSealer<S: Suite> {
    key: StreamKey<S>,
    header: Header,
}

#[cfg_attr(not(feature = "hazmat"), allow(unreachable_pub))]
impl<S: Suite> ChunkSealer<S> {
    /// Starts a stream with a salt from the operating system.
    ///
    /// # Errors
    /// [`Error::Random`].
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S>, context: &[u8]) -> Result<Self, Error> {
        let salt = Salt::try_generate().map_err(|_| Error::Random)?;
        set_up(|| Ok(Self::with_salt(key, context, &salt)))
    }

    /// Starts a stream with a salt from `rng`.
    ///
    /// # Warning
    /// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
    /// output. Two streams with one key, context and salt then share every nonce, and under plain
    /// GCM their whole keystream. Seed it afresh in each copy.
    ///
    /// # Errors
    /// [`Error::Random`].
    pub fn with_rng(
        key: &Key<S>,
        context: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self, Error> {
        let salt = Salt::try_generate_from_rng(rng).map_err(|_| Error::Random)?;
        set_up(|| Ok(Self::with_salt(key, context, &salt)))
    }

    /// Joins a stream that another process has started, to seal other chunks of it.
    ///
    /// # Errors
    /// [`Error::WrongKey`].
    #[cfg(feature = "hazmat")]
    pub fn from_header(key: &Key<S>, context: &[u8], header: &Header) -> Result<Self, Error> {
        set_up(|| Ok(Self { key: StreamKey::from_header(key, context, header)?, header: *header }))
    }

    /// The bytes that the stream starts with.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// As [`Sealer::seal_chunks`], for the chunks from number `first_chunk`.
    ///
    /// # Errors
    /// [`Error::PartialChunk`], or one of [`Self::seal_last`].
    pub fn seal_chunks(
        &self,
        first_chunk: u64,
        plain: &[u8],
        output: &mut [u8],
    ) -> Result<usize, Error> {
        if !plain.len().is_multiple_of(CHUNK_LEN) {
            return Err(Error::PartialChunk);
        }
        self.seal(first_chunk, plain.len() / CHUNK_LEN, plain, output)
    }

    /// As [`Sealer::seal_last`], for the chunks from number `first_chunk`.
    ///
    /// # Errors
    /// [`Error::OutputTooSmall`], [`Error::TooLong`] or [`Error::Refused`].
    pub fn seal_last(
        &self,
        first_chunk: u64,
        plain: &[u8],
        output: &mut [u8],
    ) -> Result<usize, Error> {
        self.seal(first_chunk, plain.len() / CHUNK_LEN + 1, plain, output)
    }

    fn with_salt(key: &Key<S>, context: &[u8], salt: &Salt) -> Self {
        let (key, header) = StreamKey::derive(key, context, salt);
        Self { key, header }
    }

    /// Seals `plain` as `count` chunks, of which the last may be short or empty.
    fn seal(
        &self,
        first_chunk: u64,
        count: usize,
        plain: &[u8],
        output: &mut [u8],
    ) -> Result<usize, Error> {
        check_room(first_chunk, plain.len() / CHUNK_LEN)?;
        let len = plain.len() + count * tag_len::<S>();
        let output = output.get_mut(..len).ok_or(Error::OutputTooSmall)?;

        for start in (0..count).step_by(BATCH) {
            let mut unused = &mut output[start * sealed_chunk_len::<S>()..];
            let chunks = (start..count.min(start + BATCH)).map(|index| {
                let plain = &plain[index * CHUNK_LEN..plain.len().min((index + 1) * CHUNK_LEN)];
                let chunk = unused.split_off_mut(..plain.len() + tag_len::<S>());
                let (ciphertext, tag) = tag::split_mut::<S::Cipher>(chunk.expect("there is room"));
                let buffer = InOutBuf::new(plain, ciphertext).expect("the lengths are equal");
                (self.key.nonce(first_chunk + index as u64), buffer, tag)
            });
            if S::seal_batch(&self.key.cipher, chunks).is_err() {
                // These nonces may be used again, so nothing that was sealed under them may get out.
                output.zeroize();
                return Err(Error::Refused);
            }
        }
        Ok(len)
    }
}

holds_a_key!(ChunkSealer<S>);
