//! SAEB on a chip's own AES engine.
//!
//! The bytes are those of [`Saeb`](crate::Saeb) over AES with the same [`Sizes`](crate::Sizes). Each
//! block waits for the one before, so the driver gets one at a time.
//!
//! ```
//! use saeb::Recommended;
//! use saeb::aead::{array::Array, consts::U16};
//! use saeb::driver::{self, AesDriver};
//! # use saeb::cipher::{BlockCipherEncrypt, KeyInit};
//! # fn chip(key: &Array<u8, U16>, block: &mut [u8; 16]) -> Result<(), Busy> {
//! #     Ok(saeb::aes::Aes128::new(key).encrypt_block(block.into()))
//! # }
//!
//! struct Engine;
//! #[derive(Debug)]
//! struct Busy;
//!
//! impl AesDriver for Engine {
//!     type KeySize = U16;
//!     type Error = Busy;
//!
//!     fn encrypt(&mut self, key: &Array<u8, U16>, blocks: &mut [[u8; 16]]) -> Result<(), Busy> {
//!         blocks.iter_mut().try_for_each(|block| chip(key, block))
//!     }
//! }
//!
//! let (key, mut frame) = ([7; 16].into(), *b"21.5 C"); // use a random key
//! let nonce = 1u64.to_be_bytes().into(); // a count that never repeats
//! let tag = driver::seal::<Recommended, _>(&mut Engine, &key, &nonce, b"node 7", (&mut frame[..]).into())?;
//! driver::open::<Recommended, _>(&mut Engine, &key, &nonce, b"node 7", (&mut frame[..]).into(), &tag)?;
//! assert_eq!(&frame, b"21.5 C");
//! # Ok::<(), driver::DriverError<Busy>>(())
//! ```

use crate::duplex::{Duplex, Encrypt};
use crate::entry::{Keyed, scrubbed_to};
use crate::mode::{self, Start};
use crate::parameters::{self, Nonce, Parameters, Tag};
use aead::array::Array;
use aead::consts::U16;
use aead::inout::InOutBuf;
use cipher::BlockSizeUser;
use mode_kit::{Depth, LentDriver, with_driver};

pub use mode_kit::{AesDriver, DriverError};

/// Encrypts `buffer`, and gives the tag.
///
/// # Errors
/// If the driver fails, which leaves zeros in the output. To keep the message then, use two buffers.
pub fn seal<P: Parameters, D: AesDriver + ?Sized>(
    driver: &mut D,
    key: &Array<u8, D::KeySize>,
    nonce: &Nonce<P>,
    header: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Result<Tag<P>, DriverError<D::Error>> {
    const { parameters::check::<P>(16) };
    with_driver(driver, buffer, |driver, buffer| {
        let (aes, start) = (&DrivenAes { driver, key }, &Start::Header(header));
        Ok(scrubbed_to(
            Depth::LIBRARY,
            #[inline(always)]
            move || driver.unless_failed(mode::seal::<_, P>(aes, start, nonce, buffer)),
        ))
    })
}

/// Decrypts `buffer`, and keeps the plaintext only if `tag` is right.
///
/// # Errors
/// If it is not, or if the driver fails. [`DriverError`] says what each leaves in the buffer.
pub fn open<P: Parameters, D: AesDriver + ?Sized>(
    driver: &mut D,
    key: &Array<u8, D::KeySize>,
    nonce: &Nonce<P>,
    header: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag<P>,
) -> Result<(), DriverError<D::Error>> {
    const { parameters::check::<P>(16) };
    with_driver(driver, buffer, |driver, buffer| {
        let (aes, start) = (&DrivenAes { driver, key }, &Start::Header(header));
        scrubbed_to(
            Depth::LIBRARY,
            #[inline(always)]
            move || mode::open::<_, P>(aes, start, nonce, buffer, tag),
        )
    })
}

struct DrivenAes<'a, 'd, D: AesDriver + ?Sized> {
    driver: &'a LentDriver<'d, D>,
    key: &'a Array<u8, D::KeySize>,
}

impl<D: AesDriver + ?Sized> BlockSizeUser for DrivenAes<'_, '_, D> {
    type BlockSize = U16;
}

impl<D: AesDriver + ?Sized> Encrypt<U16> for DrivenAes<'_, '_, D> {
    /// Firmware has room for one copy of the driver.
    #[inline(never)]
    fn encrypt(&self, block: &mut Array<u8, U16>) {
        // The sponge asks `has_failed` before it uses the block.
        _ = self.driver.encrypt(self.key, core::slice::from_mut(&mut block.0));
    }

    #[inline(always)]
    fn has_failed(&self) -> bool {
        self.driver.has_failed()
    }
}

impl<D: AesDriver + ?Sized> Keyed for DrivenAes<'_, '_, D> {
    #[inline(always)]
    fn with_sponge(&self, state: &mut Array<u8, U16>, work: impl FnOnce(&mut Duplex<'_, U16>)) {
        work(&mut Duplex { cipher: self, state });
    }
}
