//! Opens any run of chunks, with no I/O and no allocator.

use super::error::Error;
use super::key::StreamKey;
use super::layout::{CHUNK_LEN, Header, check_room, sealed_chunk_len, tag_len};
use super::suite::{BATCH, Key, Suite, holds_a_key};
use crate::scrub::{is_built_in, set_up, under_cipher};
use crate::tag;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, TagPosition};
use zeroize::Zeroize;

/// Opens the chunks of one stream by number, in any order and from any thread. It cannot seal.
///
/// ```
/// use aead_envelope::aead::Generate;
/// use aead_envelope::stream::{GcmSiv256, Key, Opener, Sealer};
///
/// let key = Key::<GcmSiv256>::try_generate()?;
/// let mut sealer = Sealer::<GcmSiv256>::new(&key, b"log")?;
/// let (mut sealed, mut plain) = ([0; 64], [0; 64]);
/// let len = sealer.seal_last(b"attack at dawn", &mut sealed)?;
///
/// let opener = Opener::<GcmSiv256>::new(&key, b"log", sealer.header())?;
/// let opened = opener.open_chunks(0, &sealed[..len], &mut plain)?;
/// assert!(opened.ends_stream);
/// assert_eq!(&plain[..opened.len], b"attack at dawn");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Opener<S: Suite> {
    key: StreamKey<S>,
    key_index: usize,
}

/// What an [`Opener`] has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "only `ends_stream` shows that nothing was cut off"]
pub struct Opened {
    /// The length of the plaintext, which is at the start of the output.
    pub len: usize,
    /// Whether the run had the stream's last chunk. If not, the stream goes on, and a source that
    /// has no more has been cut off.
    pub ends_stream: bool,
}

impl<S: Suite> Opener<S> {
    /// Checks a stream's header against a key and a context.
    ///
    /// # Errors
    /// [`Error::WrongKey`].
    pub fn new(key: &Key<S>, context: &[u8], header: &Header) -> Result<Self, Error> {
        Self::with_keys([key], context, header)
    }

    /// Takes the one of several keys that the header commits to.
    ///
    /// # Errors
    /// [`Error::WrongKey`].
    pub fn with_keys<'k>(
        keys: impl IntoIterator<Item = &'k Key<S>>,
        context: &[u8],
        header: &Header,
    ) -> Result<Self, Error> {
        set_up(|| {
            for (key_index, key) in keys.into_iter().enumerate() {
                if let Ok(key) = StreamKey::from_header(key, context, header) {
                    return Ok(Self { key, key_index });
                }
            }
            Err(Error::WrongKey)
        })
    }

    /// Which of the given keys the stream is under, counted from 0.
    pub fn key_index(&self) -> usize {
        self.key_index
    }

    /// Opens consecutive chunks, of which the first has the number `first_chunk`.
    ///
    /// `sealed` is any number of whole chunks, and then the stream's last chunk if the run reaches
    /// it. An `output` as long as `sealed` is always enough.
    ///
    /// # Errors
    /// After [`Error::Damaged`] or [`Error::Truncated`], `output` starts with the plaintext of all
    /// chunks before the named one, and has none of the others. After [`Error::OutputTooSmall`] or
    /// [`Error::TooLong`] it is untouched.
    pub fn open_chunks(
        &self,
        first_chunk: u64,
        sealed: &[u8],
        output: &mut [u8],
    ) -> Result<Opened, Error> {
        let stride = sealed_chunk_len::<S>();
        let (whole, rest) = (sealed.len() / stride, sealed.len() % stride);
        check_room(first_chunk, whole)?;
        let last_len = rest.checked_sub(tag_len::<S>()).filter(|_| rest > 0);
        let len = whole * CHUNK_LEN + last_len.unwrap_or(0);
        let output = output.get_mut(..len).ok_or(Error::OutputTooSmall)?;

        let count = whole + usize::from(last_len.is_some());
        for start in (0..count).step_by(BATCH) {
            let mut unused = &mut output[start * CHUNK_LEN..];
            let chunks = (start..count.min(start + BATCH)).map(|index| {
                let chunk = &sealed[index * stride..sealed.len().min((index + 1) * stride)];
                let (ciphertext, tag) = tag::split::<S::Cipher>(chunk);
                let plain = unused.split_off_mut(..ciphertext.len()).expect("there is room");
                let buffer = InOutBuf::new(ciphertext, plain).expect("the lengths are equal");
                (self.key.nonce(first_chunk + index as u64), buffer, tag)
            });
            if let Err(good) = S::open_batch(&self.key.cipher, chunks) {
                // A batch also opens the chunks after a damaged one, and other people's ciphers may
                // leave unverified plaintext behind.
                output[(start + good) * CHUNK_LEN..].zeroize();
                return Err(Error::Damaged { chunk: first_chunk + (start + good) as u64 });
            }
        }
        if rest > 0 && last_len.is_none() {
            return Err(Error::Truncated { chunk: first_chunk + whole as u64 });
        }
        Ok(Opened { len, ends_stream: last_len.is_some() })
    }

    /// Opens number `chunk` where it lies. `buffer` is that one sealed chunk, and then starts with
    /// its plaintext.
    ///
    /// # Errors
    /// [`Error::Damaged`] leaves no plaintext. This crate's AES-GCM-SIV and `plain-gcm` put the
    /// ciphertext back, and under any other cipher `buffer` is wiped.
    ///
    /// After [`Error::Truncated`], which means less than a tag, [`Error::MoreThanAChunk`] or
    /// [`Error::TooLong`], it is untouched.
    pub fn open_chunk_in_place(&self, chunk: u64, buffer: &mut [u8]) -> Result<Opened, Error> {
        if buffer.len() > sealed_chunk_len::<S>() {
            return Err(Error::MoreThanAChunk);
        }
        check_room(chunk, buffer.len() / sealed_chunk_len::<S>())?;
        if buffer.is_empty() || buffer.len() < tag_len::<S>() {
            return Err(Error::Truncated { chunk });
        }
        let (text, tag) = tag::split_mut::<S::Cipher>(buffer);
        let (len, nonce) = (text.len(), self.key.nonce(chunk));
        let open = || self.key.cipher.decrypt_inout_detached(&nonce, &[], text.into(), tag);
        if under_cipher::<S::Cipher, _>(open).is_err() {
            if !is_built_in::<S::Cipher>() {
                // Other people's ciphers may leave unverified plaintext behind.
                buffer.zeroize();
            }
            return Err(Error::Damaged { chunk });
        }
        if matches!(S::Cipher::TAG_POSITION, TagPosition::Prefix) {
            buffer.rotate_left(tag_len::<S>());
        }
        Ok(Opened { len, ends_stream: len < CHUNK_LEN })
    }
}

holds_a_key!(Opener<S>);
