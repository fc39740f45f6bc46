//! Derives a stream's own key, base nonce and commitment from the user's key.

use super::error::Error;
use super::layout::{COMMITMENT_LEN, HEADER_LEN, Header, SALT_LEN};
use super::suite::{Key, Suite};
use aead::{KeyInit, Nonce};
use hkdf::Hkdf;
use mode_kit::Secret;
use sha2::Sha512;
use subtle::ConstantTimeEq;

const INFO_PREFIX: &[u8] = b"c2sp.org/chunked-encryption@v1+";
/// SHA-512's output, and so the shortest key that `Hkdf::from_prk` takes.
const HASH_LEN: usize = 64;
/// Room for a key, a nonce and the commitment. Stable Rust cannot size an array by their sum.
const MAX_DERIVED_LEN: usize = 512;

pub(super) type Salt = [u8; SALT_LEN];

/// The secrets of one stream. Make it only inside [`set_up`](crate::scrub::set_up).
pub(super) struct StreamKey<S: Suite> {
    pub(super) cipher: Secret<S::Cipher>,
    base_nonce: Secret<Nonce<S::Cipher>>,
}

impl<S: Suite> StreamKey<S> {
    /// Returns the secrets and the header of the stream that has this salt.
    pub(super) fn derive(key: &Key<S>, context: &[u8], salt: &Salt) -> (Self, Header) {
        let (key_len, nonce_len) = const {
            assert!(is_name(S::NAME), "a suite's name must not be empty or hold a zero byte");
            let (key_len, nonce_len) = (size_of::<Key<S>>(), size_of::<Nonce<S::Cipher>>());
            assert!(
                key_len + nonce_len + COMMITMENT_LEN <= MAX_DERIVED_LEN,
                "a suite's key and nonce may have 480 bytes together"
            );
            (key_len, nonce_len)
        };
        let mut derived = Secret::new([0; MAX_DERIVED_LEN]);
        let derived = &mut derived[..key_len + nonce_len + COMMITMENT_LEN];
        expand(key, &[INFO_PREFIX, S::NAME.as_bytes(), &[0], salt, context], derived);
        let (stream_key, rest) = derived.split_at(key_len);
        let (base_nonce, commitment) = rest.split_at(nonce_len);

        let mut header = [0; HEADER_LEN];
        header[..SALT_LEN].copy_from_slice(salt);
        header[SALT_LEN..].copy_from_slice(commitment);
        let cipher = S::Cipher::new(stream_key.try_into().expect("it has the key's size"));
        let base_nonce = base_nonce.try_into().expect("it has the nonce's size");
        (Self { cipher: Secret::new(cipher), base_nonce: Secret::new(base_nonce) }, header)
    }

    /// Returns the secrets of an existing stream, if its header commits to this key and context.
    pub(super) fn from_header(
        key: &Key<S>,
        context: &[u8],
        header: &Header,
    ) -> Result<Self, Error> {
        let salt = header.first_chunk().expect("a header starts with its salt");
        let (secrets, expected) = Self::derive(key, context, salt);
        if expected.ct_eq(header).into() { Ok(secrets) } else { Err(Error::WrongKey) }
    }

    /// The base nonce XOR the chunk's number, which is big-endian and as wide as the nonce.
    #[inline]
    pub(super) fn nonce(&self, chunk: u64) -> Nonce<S::Cipher> {
        let mut nonce = Nonce::<S::Cipher>::clone(&self.base_nonce);
        let low = nonce.last_chunk_mut().expect("a nonce has at least 12 bytes");
        *low = (u64::from_be_bytes(*low) ^ chunk).to_be_bytes();
        nonce
    }
}

/// HKDF-Expand with SHA-512, and with `key` as the pseudorandom key.
fn expand(key: &[u8], info: &[&[u8]], output: &mut [u8]) {
    // HMAC pads a short key with zeros, so padding it here changes no byte of the output.
    let mut padded = Secret::new([0; MAX_DERIVED_LEN]);
    padded[..key.len()].copy_from_slice(key);
    Hkdf::<Sha512>::from_prk(&padded[..key.len().max(HASH_LEN)])
        .expect("the key is as long as a hash")
        .expand_multi_info(info, output)
        .expect("the output is shorter than 255 hashes");
}

/// A zero byte ends the name in HKDF's info, so one inside it would let two suites share a key.
const fn is_name(name: &str) -> bool {
    let mut rest = name.as_bytes();
    while let [1..=u8::MAX, tail @ ..] = rest {
        rest = tail;
    }
    rest.is_empty() && !name.is_empty()
}

#[cfg(test)]
mod tests {
    use super::is_name;

    #[test]
    fn a_name_is_not_empty_and_holds_no_zero_byte() {
        assert!(["a", "example.com/\u{1}é"].into_iter().all(is_name));
        assert!(!["", "\0", "\0a", "a\0", "a\0b"].into_iter().any(is_name));
    }
}
