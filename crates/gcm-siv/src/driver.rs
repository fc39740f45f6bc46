//! AES-GCM-SIV (RFC 8452) on a chip's own AES engine, with a key of 16 or 32 bytes.
//!
//! The bytes are those of [`Aes128GcmSiv`](crate::Aes128GcmSiv) and [`Aes256GcmSiv`](crate::Aes256GcmSiv).
//! The driver gets up to 16 blocks at once, so a message of up to 256 bytes takes three calls, and
//! one more if it is refused in place. POLYVAL runs in software.
//!
//! ```
//! use gcm_siv::aead::{array::Array, consts::U16};
//! use gcm_siv::driver::{self, AesDriver};
//! # use gcm_siv::aes::cipher::{BlockCipherEncrypt, KeyInit};
//! # fn chip(key: &Array<u8, U16>, block: &mut [u8; 16]) -> Result<(), Busy> {
//! #     Ok(gcm_siv::aes::Aes128::new(key).encrypt_block(block.into()))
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
//! let (key, nonce, mut frame) = ([7; 16].into(), [1; 12].into(), *b"21.5 C"); // use a random key
//! let tag = driver::seal(&mut Engine, &key, &nonce, b"node 7", (&mut frame[..]).into())?;
//! driver::open(&mut Engine, &key, &nonce, b"node 7", (&mut frame[..]).into(), &tag)?;
//! assert_eq!(&frame, b"21.5 C");
//! # Ok::<(), driver::DriverError<Busy>>(())
//! ```

use crate::aes_gcm_siv::AesGcmSiv;
use crate::rfc8452;
use crate::sizes::{Nonce, Tag};
use aead::array::Array;
use aead::inout::InOutBuf;
use aes_polyval::DrivenAes;
use mode_kit::{check_slices, enter_portable, with_driver};

pub use mode_kit::{AesDriver, DriverError};

/// Encrypts `buffer`, and gives the tag.
///
/// # Errors
/// If the driver fails, which leaves zeros in the output. To keep the message then, use two buffers.
/// Input over a length limit is refused.
pub fn seal<D: AesDriver + ?Sized>(
    driver: &mut D,
    key: &Array<u8, D::KeySize>,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Result<Tag, DriverError<D::Error>> {
    check_lengths(associated_data, &buffer)?;
    with_driver(driver, buffer, |driver, buffer| {
        Ok(enter_portable(
            #[inline(always)]
            move |frames| {
                let master = &DrivenAes::new(frames, driver, key.clone());
                driver.unless_failed(rfc8452::seal(master, nonce, associated_data, buffer))
            },
        ))
    })
}

/// Decrypts `buffer`, and keeps the plaintext only if `tag` is right.
///
/// # Errors
/// If it is not, or if the driver fails. [`DriverError`] says what each leaves in the buffer.
pub fn open<D: AesDriver + ?Sized>(
    driver: &mut D,
    key: &Array<u8, D::KeySize>,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> Result<(), DriverError<D::Error>> {
    check_lengths(associated_data, &buffer)?;
    with_driver(driver, buffer, |driver, buffer| {
        enter_portable(
            #[inline(always)]
            move |frames| {
                let master = &DrivenAes::new(frames, driver, key.clone());
                rfc8452::open(master, nonce, associated_data, buffer, tag)
            },
        )
    })
}

#[inline(always)]
fn check_lengths<E>(
    associated_data: &[u8],
    buffer: &InOutBuf<'_, '_, u8>,
) -> Result<(), DriverError<E>> {
    check_slices::<AesGcmSiv<()>>(associated_data, buffer.get_in())
        .map_err(|_| DriverError::Refused)
}
