//! A mock of a chip's AES engine, and a mode over it in the shape of one more AEAD.

use crate::subject::Mode;
use aead::array::Array;
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};
use cipher::BlockCipherEncrypt;
use mode_kit::zeroize::ZeroizeOnDrop;
use mode_kit::{AesDriver, Backend, DriverError, LengthLimits, Secret, WithBackend};
use std::marker::PhantomData;

/// An engine that sets up the cipher `C` for every call, and wipes nothing.
pub struct Mock<C> {
    /// How often it has been called.
    pub calls: usize,
    /// The number of the one call that fails, from 1. That call leaves its blocks unencrypted.
    fails_at: Option<usize>,
    cipher: PhantomData<C>,
}

impl<C> Mock<C> {
    /// An engine that fails at the call of this number, or never.
    pub fn new(fails_at: Option<usize>) -> Self {
        Self { calls: 0, fails_at, cipher: PhantomData }
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit> AesDriver for Mock<C> {
    type KeySize = C::KeySize;
    /// The number of the call.
    type Error = usize;

    fn encrypt(&mut self, key: &Key<C>, blocks: &mut [[u8; 16]]) -> Result<(), usize> {
        assert!((1..=16).contains(&blocks.len()));
        self.calls += 1;
        if self.fails_at == Some(self.calls) {
            return Err(self.calls);
        }
        let cipher = C::new(key);
        blocks.iter_mut().for_each(|block| cipher.encrypt_block(block.into()));
        Ok(())
    }
}

/// What a call over a [`Mock`] gives.
pub type Outcome<T> = Result<T, DriverError<usize>>;

/// A mode's functions over a driver. [`driver_mode!`](crate::driver_mode) implements it.
#[allow(missing_docs)]
pub trait DriverMode: 'static {
    /// The type that has the same bytes.
    type Like: Mode;
    /// The AES in the mock.
    type Aes: KeySizeUser;

    fn seal(
        driver: &mut Mock<Self::Aes>,
        key: &Key<Self::Aes>,
        nonce: &Nonce<Self::Like>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Outcome<Tag<Self::Like>>;

    fn open(
        driver: &mut Mock<Self::Aes>,
        key: &Key<Self::Aes>,
        nonce: &Nonce<Self::Like>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self::Like>,
    ) -> Outcome<()>;
}

/// `driver_mode!(Name: Like, Aes, seal, open)` defines a [`DriverMode`].
#[macro_export]
macro_rules! driver_mode {
    ($name:ident: $like:ty, $aes:ty, $seal:expr, $open:expr) => {
        pub(crate) struct $name;

        impl $crate::driver::DriverMode for $name {
            type Like = $like;
            type Aes = $aes;

            fn seal(
                driver: &mut $crate::driver::Mock<$aes>,
                key: &aead::Key<$aes>,
                nonce: &aead::Nonce<$like>,
                associated_data: &[u8],
                buffer: aead::inout::InOutBuf<'_, '_, u8>,
            ) -> $crate::driver::Outcome<aead::Tag<$like>> {
                $seal(driver, key, nonce, associated_data, buffer)
            }

            fn open(
                driver: &mut $crate::driver::Mock<$aes>,
                key: &aead::Key<$aes>,
                nonce: &aead::Nonce<$like>,
                associated_data: &[u8],
                buffer: aead::inout::InOutBuf<'_, '_, u8>,
                tag: &aead::Tag<$like>,
            ) -> $crate::driver::Outcome<()> {
                $open(driver, key, nonce, associated_data, buffer, tag)
            }
        }
    };
}

/// The mode `M` under a key, over a mock that never fails.
pub struct Driven<M: DriverMode>(Secret<Key<M::Aes>>);

impl<M: DriverMode> Clone for Driven<M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

mode_kit::opaque_debug!([M: DriverMode] Driven<M>);

impl<M: DriverMode> ZeroizeOnDrop for Driven<M> {}

impl<M: DriverMode> KeySizeUser for Driven<M> {
    type KeySize = <M::Aes as KeySizeUser>::KeySize;
}

impl<M: DriverMode> KeyInit for Driven<M> {
    fn new(key: &Key<Self>) -> Self {
        Self(Secret::new(Array::clone(key)))
    }
}

impl<M: DriverMode> WithBackend for Driven<M> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        (backend == Backend::Portable).then(|| Self::new(key))
    }

    fn backend(&self) -> Backend {
        Backend::Portable
    }
}

impl<M: DriverMode> LengthLimits for Driven<M> {
    const MAX_MESSAGE_LEN: u64 = M::Like::MAX_MESSAGE_LEN;
    const MAX_ASSOCIATED_DATA_LEN: u64 = M::Like::MAX_ASSOCIATED_DATA_LEN;
}

impl<M: DriverMode> AeadCore for Driven<M> {
    type NonceSize = <M::Like as AeadCore>::NonceSize;
    type TagSize = <M::Like as AeadCore>::TagSize;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

fn refused(error: DriverError<usize>) -> Error {
    assert_eq!(error, DriverError::Refused);
    Error
}

/// It checks no length, so that the battery tests the mode's own check.
impl<M: DriverMode> AeadInOut for Driven<M> {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        M::seal(&mut Mock::new(None), &self.0, nonce, associated_data, buffer).map_err(refused)
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        M::open(&mut Mock::new(None), &self.0, nonce, associated_data, buffer, tag).map_err(refused)
    }
}
