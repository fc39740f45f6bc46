//! A chip's own AES, which is borrowed for a call and can fail.

use crate::buffer::zero;
use aead::array::{Array, ArraySize};
use aead::inout::InOutBuf;
use core::cell::Cell;
use core::fmt;

/// An AES engine in hardware.
///
/// The `cipher` traits do not suit one. They cannot report a failure, and they give a key to a value
/// once, although an engine has a single key register.
pub trait AesDriver {
    /// The length of a key.
    type KeySize: ArraySize;
    /// What the engine can fail with.
    type Error;

    /// Encrypts each of `blocks` in place under `key`, as in ECB mode. It gets 1 to 16 blocks.
    ///
    /// The key may differ from that of the call before. The blocks are secret, both before and after,
    /// and lie in RAM with no promise of alignment.
    ///
    /// # Errors
    /// If any block may be wrong. The mode then uses none of them, and makes no further call.
    fn encrypt(
        &mut self,
        key: &Array<u8, Self::KeySize>,
        blocks: &mut [[u8; 16]],
    ) -> Result<(), Self::Error>;
}

/// Why a call over an [`AesDriver`] failed.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum DriverError<E> {
    /// What [`aead::Error`] means elsewhere. After a wrong tag, one buffer has its ciphertext back
    /// and a separate output is zeros. Input over a limit is not touched.
    Refused,
    /// The driver failed. The output is zeros, also where it was the input, because it cannot be
    /// restored without the engine.
    Driver(E),
}

impl<E> fmt::Display for DriverError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refused => "the message is not authentic, or is too long",
            Self::Driver(_) => "the AES engine failed",
        })
    }
}

impl<E: core::error::Error + 'static> core::error::Error for DriverError<E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Refused => None,
            Self::Driver(error) => Some(error),
        }
    }
}

/// A driver for the length of one message. It is given up at its first failure.
pub struct LentDriver<'a, D: AesDriver + ?Sized> {
    driver: Cell<Option<&'a mut D>>,
    error: Cell<Option<D::Error>>,
}

impl<D: AesDriver + ?Sized> LentDriver<'_, D> {
    /// Encrypts `blocks`, unless the driver has failed or fails now. After a `false`, the caller must
    /// write nothing more to the output, because keystream that was not encrypted hides nothing.
    #[inline]
    #[must_use]
    pub fn encrypt(&self, key: &Array<u8, D::KeySize>, blocks: &mut [[u8; 16]]) -> bool {
        let Some(driver) = self.driver.take() else { return false };
        match driver.encrypt(key, blocks) {
            Ok(()) => {
                self.driver.set(Some(driver));
                true
            }
            Err(error) => {
                self.error.set(Some(error));
                false
            }
        }
    }

    /// Whether a call has failed.
    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        let driver = self.driver.take();
        let has_failed: bool = driver.is_none();
        self.driver.set(driver);
        has_failed
    }

    /// `tag`, or zeros after a failure, when it may be a secret that was never encrypted.
    #[inline(always)]
    pub fn unless_failed<N: ArraySize>(&self, mut tag: Array<u8, N>) -> Array<u8, N> {
        if self.has_failed() {
            zero(&mut tag);
        }
        tag
    }
}

/// Runs `work`, which seals or opens `buffer`. If the driver fails on the way, whatever `work` makes
/// of that is dropped, and the output becomes zeros.
///
/// Scrub inside `work`. This result has bytes that it leaves unused, which would otherwise carry out
/// whatever a register held.
#[inline(always)]
pub fn with_driver<D: AesDriver + ?Sized, T>(
    driver: &mut D,
    mut buffer: InOutBuf<'_, '_, u8>,
    work: impl FnOnce(&LentDriver<'_, D>, InOutBuf<'_, '_, u8>) -> aead::Result<T>,
) -> Result<T, DriverError<D::Error>> {
    let lent = LentDriver { driver: Cell::new(Some(driver)), error: Cell::new(None) };
    let result = work(&lent, buffer.reborrow());
    match lent.error.into_inner() {
        None => result.map_err(|aead::Error| DriverError::Refused),
        Some(error) => {
            zero(buffer.get_out());
            Err(DriverError::Driver(error))
        }
    }
}
