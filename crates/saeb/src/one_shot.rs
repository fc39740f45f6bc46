//! Sealing and opening whole messages, through the `aead` traits.

use crate::duplex::{self, Duplex, Steps};
use crate::{Parameters, parameters};
use aead::array::Array;
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Result, Tag, TagPosition};
use cipher::{Block, BlockCipherEncBackend, BlockCipherEncrypt};
use core::fmt;
use core::marker::PhantomData;
use mode_kit::buffer::reject;
use mode_kit::secret::Secret;
use mode_kit::sponge::Input;
use mode_kit::{Backend, LengthLimits, WithBackend, tag};

/// SAEB over the block cipher `C`, with the [`Sizes`](crate::Sizes) `P`.
///
/// Only encryption is asked of `C`, and no key: a hardware engine, or a reference to one, will do.
///
/// ```
/// use saeb::{KeyInit, Recommended, Saeb};
///
/// let engine = aes::Aes256::new(&[7; 32].into());
/// let cipher = Saeb::<_, Recommended>::from(&engine);
/// ```
pub struct Saeb<C, P> {
    pub(crate) cipher: Secret<C>,
    parameters: PhantomData<fn() -> P>,
}

/// [`Saeb`] after a header that every message shares. It is as secret as the key.
///
/// It gives the bytes of [`Saeb`] with that header as the associated data. Its own `aead` methods
/// take no more: associated data that is not empty is an error.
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
        let mut started = self.start();
        started.update(header);
        FixedHeader::new(C::clone(&self.cipher), &started.fix().fixed.1)
    }

    #[inline(always)]
    fn pass<const OPEN: bool>(
        &self,
        state: &mut Block<C>,
        nonce: &Nonce<Self>,
        header: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) {
        *state = Block::<C>::default();
        duplex::run(&*self.cipher, state, Pass::<P, true, OPEN> { header, nonce, buffer });
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> FixedHeader<C, P> {
    #[inline]
    pub(crate) fn new(cipher: C, state: &Block<C>) -> Self {
        Self { fixed: Secret::new((cipher, state.clone())), parameters: PhantomData }
    }

    #[inline(always)]
    fn pass<const OPEN: bool>(
        &self,
        state: &mut Block<C>,
        nonce: &Nonce<Self>,
        header: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) {
        state.clone_from(&self.fixed.1);
        duplex::run(&self.fixed.0, state, Pass::<P, false, OPEN> { header, nonce, buffer });
    }
}

/// A whole message. It leaves the tag in the state.
struct Pass<'a, P: Parameters, const HEADER: bool, const OPEN: bool> {
    header: &'a [u8],
    nonce: &'a Array<u8, P::NonceSize>,
    buffer: InOutBuf<'a, 'a, u8>,
}

impl<P: Parameters, const HEADER: bool, const OPEN: bool> Steps for Pass<'_, P, HEADER, OPEN> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        if HEADER {
            sponge.take_in(P::HEADER_RATE, self.header.into(), Input::Mixes);
        }
        sponge.take_nonce(self.nonce);
        let input = if OPEN { Input::Replaces } else { Input::Mixes };
        sponge.take_in(P::MESSAGE_RATE, self.buffer.into(), input);
    }
}

#[inline(always)]
pub(crate) fn tag_of<P: Parameters>(state: &[u8]) -> Array<u8, P::TagSize> {
    let mut tag = Array::<u8, P::TagSize>::default();
    tag.copy_from_slice(&state[..P::TagSize::USIZE]);
    tag
}

#[inline(always)]
pub(crate) fn tag_matches<P: Parameters>(state: &[u8], received: &Array<u8, P::TagSize>) -> bool {
    let computed = <&Array<u8, P::TagSize>>::try_from(&state[..P::TagSize::USIZE]);
    computed.is_ok_and(|computed| tag::matches(computed, received))
}

macro_rules! aead {
    ($($name:ident: $max_associated_data_len:expr),+) => {$(
        impl<C: BlockCipherEncrypt, P: Parameters> AeadInOut for $name<C, P> {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tag<Self>> {
                Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
                let mut state = Secret::new(Block::<C>::default());
                self.pass::<false>(&mut state, nonce, associated_data, buffer);
                Ok(tag_of::<P>(&state))
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag<Self>,
            ) -> Result<()> {
                Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
                let mut state = Secret::new(Block::<C>::default());
                self.pass::<true>(&mut state, nonce, associated_data, buffer.reborrow());
                if tag_matches::<P>(&state, tag) {
                    return Ok(());
                }
                Err(reject(buffer, |buffer| self.pass::<false>(&mut state, nonce, associated_data, buffer)))
            }

            mode_kit::encrypt_in_place!();
        }

        impl<C: BlockCipherEncrypt, P: Parameters> AeadCore for $name<C, P> {
            type NonceSize = P::NonceSize;
            type TagSize = P::TagSize;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl<C: BlockCipherEncrypt, P> LengthLimits for $name<C, P> {
            const MAX_MESSAGE_LEN: u64 = u64::MAX;
            const MAX_ASSOCIATED_DATA_LEN: u64 = $max_associated_data_len;
        }

        impl<C: BlockCipherEncrypt, P> fmt::Debug for $name<C, P> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )+};
}

aead!(Saeb: u64::MAX, FixedHeader: 0);

impl<C: Clone, P> Clone for Saeb<C, P> {
    fn clone(&self) -> Self {
        Self { cipher: self.cipher.clone(), parameters: PhantomData }
    }
}

impl<C: BlockCipherEncrypt + Clone, P> Clone for FixedHeader<C, P> {
    fn clone(&self) -> Self {
        Self { fixed: self.fixed.clone(), parameters: PhantomData }
    }
}

impl<C: KeySizeUser, P> KeySizeUser for Saeb<C, P> {
    type KeySize = C::KeySize;
}

impl<C: BlockCipherEncrypt + KeyInit, P: Parameters> KeyInit for Saeb<C, P> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        C::new(key).into()
    }
}

/// The mode has only portable code. The block cipher finds its own hardware.
impl<C: BlockCipherEncrypt + KeyInit, P: Parameters> WithBackend for Saeb<C, P> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        (backend == Backend::Portable).then(|| Self::new(key))
    }

    fn backend(&self) -> Backend {
        Backend::Portable
    }
}
