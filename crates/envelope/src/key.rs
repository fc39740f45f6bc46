//! One key from text, such as an environment variable or a mounted secret.
//!
//! ```
//! use aead_envelope::aead::KeyInit;
//! use aead_envelope::gcm_siv::Aes128GcmSiv;
//! use aead_envelope::{key, scrub_after};
//!
//! let text = "3q2+7wABAgMEBQYHCAkKCw==\n"; // from `openssl rand -base64 16`
//! let cipher = scrub_after(|| {
//!     key::from_base64::<Aes128GcmSiv>(text).map(|key| Box::new(Aes128GcmSiv::new(&key)))
//! })?;
//! # Ok::<(), key::Error>(())
//! ```

use crate::scrub::set_up;
use crate::text::{decode_base64, without_byte_order_mark};
use aead::{Key, KeySizeUser};
use core::fmt;
use zeroize::Zeroizing;

/// The longest text, in bytes, which keeps the buffers on the stack.
const MAX_TEXT_LEN: usize = 512;

/// Why a text is not a key. No error holds any of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The text is empty, or only white space.
    Empty,
    /// The text has more than 512 bytes.
    TooLong,
    /// The text has something other than pairs of hex digits.
    NotHex,
    /// The text has something other than base64.
    NotBase64,
    /// The text holds a key of another length.
    WrongLength {
        /// The bytes that the text holds.
        found: usize,
        /// The bytes that the cipher takes.
        expected: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the key's text is empty"),
            Self::TooLong => write!(f, "the key's text has more than {MAX_TEXT_LEN} bytes"),
            Self::NotHex => f.write_str(
                "the key is not hex: it must be pairs of the digits 0-9 and a-f, \
                 with no quotes, name or 0x around them",
            ),
            Self::NotBase64 => f.write_str(
                "the key is not base64: it is cut short, or has another character, \
                 such as a quote or a name before it",
            ),
            Self::WrongLength { found, expected } => {
                write!(f, "this key is {found} bytes, and the cipher takes {expected}")
            }
        }
    }
}

impl core::error::Error for Error {}

/// Reads a key for the cipher `A` from hex digits of either case. White space and a byte order
/// mark are ignored.
///
/// # Errors
/// Any [`Error`] but [`Error::NotBase64`].
pub fn from_hex<A: KeySizeUser>(text: &str) -> Result<Zeroizing<Key<A>>, Error> {
    decode::<A>(text, |digits, output| {
        base16ct::mixed::decode(digits, output).map(<[u8]>::len).map_err(|_| Error::NotHex)
    })
}

/// Reads a key for the cipher `A` from base64, in the standard or the URL-safe alphabet, with or
/// without padding. White space and a byte order mark are ignored.
///
/// # Errors
/// Any [`Error`] but [`Error::NotHex`].
pub fn from_base64<A: KeySizeUser>(text: &str) -> Result<Zeroizing<Key<A>>, Error> {
    decode::<A>(text, |digits, output| decode_base64(digits, output).ok_or(Error::NotBase64))
}

/// `decode_digits` writes the bytes of a text without white space, and returns how many they are.
fn decode<A: KeySizeUser>(
    text: &str,
    decode_digits: fn(&str, &mut [u8]) -> Result<usize, Error>,
) -> Result<Zeroizing<Key<A>>, Error> {
    if text.len() > MAX_TEXT_LEN {
        return Err(Error::TooLong);
    }
    set_up(|| {
        let [digits, bytes] = &mut [(); 2].map(|()| Zeroizing::new([0; MAX_TEXT_LEN]));
        let mut len: usize = 0;
        // Tools such as `xxd -p` break a long key into lines.
        for word in without_byte_order_mark(text).split_ascii_whitespace() {
            digits[len..][..word.len()].copy_from_slice(word.as_bytes());
            len += word.len();
        }
        if len == 0 {
            return Err(Error::Empty);
        }
        let digits = str::from_utf8(&digits[..len]).expect("it is made of whole strings");
        let found = decode_digits(digits, &mut bytes[..])?;
        let wrong_length = Error::WrongLength { found, expected: A::key_size() };
        Key::<A>::try_from(&bytes[..found]).map(Zeroizing::new).map_err(|_| wrong_length)
    })
}
