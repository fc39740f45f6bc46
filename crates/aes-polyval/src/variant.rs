//! The two sizes of AES that have kernels.

use aes::{Aes128, Aes128Enc, Aes256, Aes256Enc};
use cipher::consts::U16;
use cipher::{BlockCipherEncrypt, KeyInit};

/// AES-128 or AES-256, named by its type in the `aes` crate.
pub trait Variant: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static {
    /// The number of rounds, from FIPS 197.
    const ROUNDS: usize;
    /// The type that makes no keys for decryption.
    type EncryptOnly: BlockCipherEncrypt<BlockSize = U16> + KeyInit<KeySize = Self::KeySize> + Clone;
}

impl Variant for Aes128 {
    const ROUNDS: usize = 10;
    type EncryptOnly = Aes128Enc;
}

impl Variant for Aes256 {
    const ROUNDS: usize = 14;
    type EncryptOnly = Aes256Enc;
}
