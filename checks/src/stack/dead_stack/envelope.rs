//! The envelope, over our ciphers and over RustCrypto's AES-GCM.

mod keys;
mod streams;
mod values;

use super::NONCE_BYTE;
use super::search::Secrets;
use super::secrets;
use aead::rand_core::{Infallible, TryCryptoRng, TryRng};
use aead_envelope::stream::{Gcm128, Gcm256, GcmSiv128, GcmSiv256, Suite};

/// Suites over a cipher that does not scrub after itself.
enum RustCrypto128 {}
enum RustCrypto256 {}

impl Suite for RustCrypto128 {
    type Cipher = aes_gcm::Aes128Gcm;
    const NAME: &'static str = Gcm128::NAME;
}

impl Suite for RustCrypto256 {
    type Cipher = aes_gcm::Aes256Gcm;
    const NAME: &'static str = Gcm256::NAME;
}

/// Makes every byte of a nonce or a salt [`NONCE_BYTE`], so that the secrets can be worked out.
struct Constant;

impl TryRng for Constant {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_ne_bytes([NONCE_BYTE; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_ne_bytes([NONCE_BYTE; 8]))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(NONCE_BYTE);
        Ok(())
    }
}

impl TryCryptoRng for Constant {}

/// What the cipher of `S` derives from `key` and `nonce`.
fn cipher_secrets<S: Suite>(key: &[u8], nonce: &[u8]) -> Secrets {
    if S::NAME.ends_with("SIV") { secrets::rfc8452(key, nonce) } else { secrets::gcm(key) }
}

type Case = fn(&str) -> bool;

const CASES: [(&str, Case); 16] = [
    ("EnvelopeKeysGcmSiv128", keys::is_clean::<GcmSiv128>),
    ("EnvelopeKeysGcmSiv256", keys::is_clean::<GcmSiv256>),
    ("EnvelopeKeysGcm128", keys::is_clean::<Gcm128>),
    ("EnvelopeKeysGcm256", keys::is_clean::<Gcm256>),
    ("EnvelopeValuesGcmSiv128", values::is_clean::<GcmSiv128>),
    ("EnvelopeValuesGcmSiv256", values::is_clean::<GcmSiv256>),
    ("EnvelopeValuesGcm128", values::is_clean::<Gcm128>),
    ("EnvelopeValuesGcm256", values::is_clean::<Gcm256>),
    ("EnvelopeValuesRustCrypto128", values::is_clean::<RustCrypto128>),
    ("EnvelopeValuesRustCrypto256", values::is_clean::<RustCrypto256>),
    ("EnvelopeStreamGcmSiv128", streams::is_clean::<GcmSiv128>),
    ("EnvelopeStreamGcmSiv256", streams::is_clean::<GcmSiv256>),
    ("EnvelopeStreamGcm128", streams::is_clean::<Gcm128>),
    ("EnvelopeStreamGcm256", streams::is_clean::<Gcm256>),
    ("EnvelopeStreamRustCrypto128", streams::is_clean::<RustCrypto128>),
    ("EnvelopeStreamRustCrypto256", streams::is_clean::<RustCrypto256>),
];

/// Whether each case whose name starts with `prefix` is clean.
pub(super) fn run(prefix: &str) -> Vec<bool> {
    let cases = CASES.iter().filter(|case| case.0.starts_with(prefix));
    cases.map(|(name, is_clean)| is_clean(name)).collect()
}
