//! Sealing and opening whole messages, through the `aead` traits.

use crate::entry::scrubbed;
use crate::mode::{self, Start};
use crate::parameters::{self, Nonce, Parameters, Tag};
use crate::stage::Stage;
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Result};
use cipher::{Block, BlockCipherEncrypt};
use core::marker::PhantomData;
use mode_kit::buffer::filled;
#[cfg(feature = "zeroize")]
use mode_kit::zeroize::ZeroizeOnDrop;
use mode_kit::{Backend, LengthLimits, Secret, WithBackend};

/// SAEB over the block cipher `C`, with the [`Sizes`](crate::Sizes) `P`.
///
/// Only encryption is asked of `C`, and no key, so a reference to a cipher will do. **For an AES engine
/// in hardware, use [`driver`](crate::driver),** because a `C` has no way to report a failure.
///
/// ```
/// use saeb::{KeyInit, Recommended, Saeb};
///
/// let aes = saeb::aes::Aes256::new(&[7; 32].into());
/// let cipher = Saeb::<_, Recommended>::from(&aes);
/// ```
///
/// With the feature `zeroize` it is `ZeroizeOnDrop` only if `C` is, which a reference is not:
///
/// ```compile_fail,E0277
/// # use mode_kit::zeroize::ZeroizeOnDrop;
/// fn wiped<T: ZeroizeOnDrop>() {}
/// wiped::<saeb::Saeb<&saeb::aes::Aes256, saeb::Recommended>>();
/// ```
pub struct Saeb<C, P> {
    pub(crate) cipher: Secret<C>,
    parameters: PhantomData<fn() -> P>,
}

/// [`Saeb`] after a header that every message shares. It is as secret as the key.
///
/// It gives the bytes of [`Saeb`] with that header as the associated data. Its `aead` methods
/// take only empty associated data, and return an error for any other.
pub struct FixedHeader<C: BlockCipherEncrypt, P> {
    pub(crate) fixed: Secret<(C, Block<C>)>,
    parameters: PhantomData<fn() -> P>,
}

impl<C: BlockCipherEncrypt, P: Parameters> From<C> for Saeb<C, P> {
    #[inline]
    fn from(cipher: C) -> Self {
        const { parameters::check::<P>(C::BlockSize::USIZE) };
        Self { cipher: Secret::new(cipher), parameters: PhantomData }
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> Saeb<C, P> {
    /// Takes in `header` once, for many messages. The result has its own copy of the cipher; one
    /// that borrows it comes from [`Header::fix`](crate::Header::fix).
    pub fn with_header(&self, header: &[u8]) -> FixedHeader<C, P>
    where
        C: Clone,
    {
        let mut stage = Stage::<C, P>::new(&self.cipher, filled(0));
        stage.take_header(header.into());
        stage.end(
            P::HEADER_RATE,
            #[inline(always)]
            |cipher, state| FixedHeader::new(cipher.clone(), state.clone()),
        )
    }

    #[inline]
    fn seal(&self, nonce: &Nonce<P>, header: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag<P> {
        scrubbed(
            #[inline(always)]
            move || mode::seal::<C, P>(&self.cipher, &Start::Header(header), nonce, buffer),
        )
    }

    #[inline]
    fn open(
        &self,
        nonce: &Nonce<P>,
        header: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<P>,
    ) -> Result<()> {
        scrubbed(
            #[inline(always)]
            move || mode::open::<C, P>(&self.cipher, &Start::Header(header), nonce, buffer, tag),
        )
    }
}

// The length limit lets only an empty header reach `seal` and `open`. They are inlined behind that
// check, so their assertions compile to nothing.
impl<C: BlockCipherEncrypt, P: Parameters> FixedHeader<C, P> {
    #[inline(always)]
    pub(crate) fn new(cipher: C, state: Block<C>) -> Self {
        Self { fixed: Secret::new((cipher, state)), parameters: PhantomData }
    }

    #[inline(always)]
    fn seal(&self, nonce: &Nonce<P>, header: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag<P> {
        assert!(header.is_empty());
        let (cipher, state) = &*self.fixed;
        scrubbed(
            #[inline(always)]
            move || mode::seal::<C, P>(cipher, &Start::Fixed(state), nonce, buffer),
        )
    }

    #[inline(always)]
    fn open(
        &self,
        nonce: &Nonce<P>,
        header: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<P>,
    ) -> Result<()> {
        assert!(header.is_empty());
        let (cipher, state) = &*self.fixed;
        scrubbed(
            #[inline(always)]
            move || mode::open::<C, P>(cipher, &Start::Fixed(state), nonce, buffer, tag),
        )
    }
}

mode_kit::aead_traits!([C: BlockCipherEncrypt, P: Parameters] Saeb<C, P>, nonce: P::NonceSize, tag: P::TagSize);
mode_kit::aead_traits!([C: BlockCipherEncrypt, P: Parameters] FixedHeader<C, P>, nonce: P::NonceSize, tag: P::TagSize);
mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Saeb<C, P>);
mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] FixedHeader<C, P>);

impl<C: BlockCipherEncrypt, P> LengthLimits for Saeb<C, P> {
    const MAX_MESSAGE_LEN: u64 = u64::MAX;
    const MAX_ASSOCIATED_DATA_LEN: u64 = u64::MAX;
}

impl<C: BlockCipherEncrypt, P> LengthLimits for FixedHeader<C, P> {
    const MAX_MESSAGE_LEN: u64 = u64::MAX;
    const MAX_ASSOCIATED_DATA_LEN: u64 = 0;
}

// The bytes of any `C` are wiped, but only `C` knows whether its key also lies somewhere else.
#[cfg(feature = "zeroize")]
impl<C: ZeroizeOnDrop, P> ZeroizeOnDrop for Saeb<C, P> {}
#[cfg(feature = "zeroize")]
impl<C: BlockCipherEncrypt + ZeroizeOnDrop, P> ZeroizeOnDrop for FixedHeader<C, P> {}

impl<C: Clone, P> Clone for Saeb<C, P> {
    fn clone(&self) -> Self {
        scrubbed(
            #[inline(always)]
            || Self { cipher: self.cipher.clone(), parameters: PhantomData },
        )
    }
}

impl<C: BlockCipherEncrypt + Clone, P> Clone for FixedHeader<C, P> {
    fn clone(&self) -> Self {
        scrubbed(
            #[inline(always)]
            || Self { fixed: self.fixed.clone(), parameters: PhantomData },
        )
    }
}

impl<C: KeySizeUser, P> KeySizeUser for Saeb<C, P> {
    type KeySize = C::KeySize;
}

impl<C: BlockCipherEncrypt + KeyInit, P: Parameters> KeyInit for Saeb<C, P> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        scrubbed(
            #[inline(always)]
            || C::new(key).into(),
        )
    }
}

/// The mode has only portable code. The block cipher finds its own hardware.
impl<C: BlockCipherEncrypt + KeyInit, P: Parameters> WithBackend for Saeb<C, P> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        scrubbed(
            #[inline(always)]
            || (backend == Backend::Portable).then(|| Self::new(key)),
        )
    }

    fn backend(&self) -> Backend {
        Backend::Portable
    }
}
