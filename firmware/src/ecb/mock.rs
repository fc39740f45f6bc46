//! `nrf52840_hal::ecb` in software.

use saeb::cipher::{BlockCipherEncrypt, KeyInit};
use saeb::small::Aes128;

/// The engine was interrupted.
#[derive(Clone, Copy, Debug)]
pub struct EncryptionError {}

/// The engine.
pub struct Ecb {
    blocks_to_failure: u32,
}

impl Ecb {
    /// An engine whose block of this number fails, counted from 1.
    pub fn failing_at(block: u32) -> Self {
        Self { blocks_to_failure: block }
    }

    /// Encrypts `block` under `key`.
    pub fn encrypt_block(
        &mut self,
        mut block: [u8; 16],
        key: [u8; 16],
    ) -> Result<[u8; 16], EncryptionError> {
        self.blocks_to_failure = self.blocks_to_failure.wrapping_sub(1);
        if self.blocks_to_failure == 0 {
            return Err(EncryptionError {});
        }
        Aes128::new(&key.into()).encrypt_block((&mut block).into());
        Ok(block)
    }
}
