//! The reader of a range for `std::io`.

use super::{BlockingSource, now};
use crate::stream::io::decoder::Decoder;
use crate::stream::opener::Opener;
use crate::stream::suite::Suite;
use core::borrow::Borrow;
use core::ops::Range;
use std::io::{self, BufRead, Read};

/// Opens a range of a stream's plaintext from a body that cannot seek, such as an HTTP response.
///
/// It gives exactly the wanted bytes, or fewer where an authentic last chunk ends the stream. A body
/// that ends early in any other way, or that holds other chunks, gives an `InvalidData` error on
/// that read and every later one. So does a range that starts past the stream's last chunk, because
/// nothing tells its empty body from one that was cut off.
///
/// The body's `UnexpectedEof` counts as such an end. Its other errors come through as they are, and
/// `read` and `fill_buf` can then be repeated.
///
/// ```
/// use aead_envelope::aead::Generate;
/// use aead_envelope::stream::{self, GcmSiv256, Key, Opener, RangeReader, Writer};
/// use std::io::{self, Write};
///
/// let key = Key::<GcmSiv256>::try_generate()?;
/// let mut writer = Writer::<GcmSiv256, _>::new(&key, b"orders/7", Vec::new())?;
/// writer.write_all(b"attack at dawn")?;
/// let object = writer.finish()?;
///
/// let opener = Opener::<GcmSiv256>::new(&key, b"orders/7", object.first_chunk().unwrap())?;
/// let wanted = 10..stream::MAX_LEN;
/// let fetch = stream::sealed_range::<GcmSiv256>(wanted.clone()).unwrap().bytes;
/// let body = &object[fetch.start as usize..];
/// assert_eq!(io::read_to_string(RangeReader::new(&opener, wanted, body)?)?, "dawn");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RangeReader<S: Suite, O, R> {
    decoder: Decoder<S, O>,
    body: BlockingSource<R>,
}

impl<S: Suite, O: Borrow<Opener<S>>, R: Read> RangeReader<S, O, R> {
    /// Does no I/O. `body` holds the bytes that [`sealed_range`](crate::stream::sealed_range) names
    /// for `wanted`. Pass the opener as a reference, a `Box` or an `Arc`: by value, every move of the
    /// reader would leave a copy of its key behind.
    ///
    /// # Errors
    /// [`Error::InvalidRange`](crate::stream::Error::InvalidRange).
    pub fn new(opener: O, wanted: Range<u64>, body: R) -> io::Result<Self> {
        Ok(Self { decoder: Decoder::of_range(opener, wanted)?, body: BlockingSource::new(body) })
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

impl<S: Suite, O: Borrow<Opener<S>>, R: Read> Read for RangeReader<S, O, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        now(self.decoder.poll_read(&mut self.body, output))
    }
}

impl<S: Suite, O: Borrow<Opener<S>>, R: Read> BufRead for RangeReader<S, O, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        now(self.decoder.poll_fill_buf(&mut self.body))
    }

    fn consume(&mut self, len: usize) {
        self.decoder.consume(len);
    }
}

mode_kit::opaque_debug!([S: Suite, O, R] RangeReader<S, O, R>);

#[cfg(feature = "zeroize")]
impl<S: Suite, O: zeroize::ZeroizeOnDrop, R> zeroize::ZeroizeOnDrop for RangeReader<S, O, R> {}
