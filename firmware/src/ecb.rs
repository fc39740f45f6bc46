//! The AES engine of an nRF52840 as an [`AesDriver`]. Without the feature `nrf`, a mock with the
//! same signature stands in for it, because QEMU has no such chip.

#[cfg(not(feature = "nrf"))]
pub mod mock;

#[cfg(not(feature = "nrf"))]
use mock::{Ecb, EncryptionError};
#[cfg(feature = "nrf")]
use nrf52840_hal::ecb::{Ecb, EncryptionError};
use saeb::aead::array::Array;
use saeb::aead::consts::U16;
use saeb::driver::AesDriver;

/// The engine. It fails when the radio's own encryption takes the chip's AES away from it.
pub struct Engine(pub Ecb);

impl AesDriver for Engine {
    type KeySize = U16;
    type Error = EncryptionError;

    fn encrypt(
        &mut self,
        key: &Array<u8, U16>,
        blocks: &mut [[u8; 16]],
    ) -> Result<(), EncryptionError> {
        for block in blocks {
            *block = self.0.encrypt_block(*block, key.0)?;
        }
        Ok(())
    }
}

/// The chip's engine, the first time that it is asked for.
#[cfg(feature = "nrf")]
pub fn take() -> Option<Engine> {
    Some(Engine(Ecb::init(nrf52840_hal::pac::Peripherals::take()?.ECB)))
}

/// A mock, whose fifth block fails.
#[cfg(not(feature = "nrf"))]
pub fn take() -> Option<Engine> {
    Some(Engine(Ecb::failing_at(5)))
}
