//! Sealing and opening whole messages, through the `aead` traits.

use crate::message::{Message, run, tag_matches};
use crate::{Parameters, parameters};
use aead::array::Array;
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{
    AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Result, Tag, TagPosition,
};
use cipher::{Block, BlockCipherEncrypt};
use core::marker::PhantomData;
use mode_kit::buffer::needs_resealing;
use mode_kit::secret::{Secret, filled};
use mode_kit::sponge::Input;
use mode_kit::{Backend, LengthLimits, WithBackend};

/// SAEB over the block cipher `C`, with the [`Sizes`](crate::Sizes) `P`.
///
/// Only encryption is asked of `C`, and no key: a hardware engine, or a reference to one, will do.
///
/// ```
/// use saeb::{KeyInit, Recommended, Saeb};
///
/// let engine = saeb::aes::Aes256::new(&[7; 32].into());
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
    fn pass(&self, state: &mut Block<C>, message: &mut Message<'_, P>, input: Input) {
        run::<C, P, true>(&self.cipher, state, message, input);
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> FixedHeader<C, P> {
    #[inline]
    pub(crate) fn new(cipher: C, state: &Block<C>) -> Self {
        Self { fixed: Secret::new((cipher, state.clone())), parameters: PhantomData }
    }

    #[inline(always)]
    fn pass(&self, state: &mut Block<C>, message: &mut Message<'_, P>, input: Input) {
        state.clone_from(&self.fixed.1);
        run::<C, P, false>(&self.fixed.0, state, message, input);
    }
}

macro_rules! aead {
    ($($name:ident: $max_associated_data_len:expr),+) => {$(
        impl<C: BlockCipherEncrypt, P: Parameters> AeadInOut for $name<C, P> {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                header: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tag<Self>> {
                Self::check_lengths(header.len() as u64, buffer.len() as u64)?;
                let message = &mut Message { header, nonce, buffer };
                // Firmware has no room for `memcpy` or `memset`. So the tag is made in place, from
                // a filler that the compiler cannot merge with the zero that stands for `Ok`.
                let mut result: Result<Tag<Self>> = Ok(filled(0xff));
                if let Ok(tag) = &mut result {
                    if let Some(state) = Array::slice_as_mut_array(tag) {
                        self.pass(state, message, Input::Mixes);
                    } else {
                        let mut state = Secret::new(filled(0));
                        self.pass(&mut state, message, Input::Mixes);
                        tag.iter_mut().zip(&*state).for_each(|(place, byte)| *place &= byte);
                    }
                }
                result
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                header: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag<Self>,
            ) -> Result<()> {
                Self::check_lengths(header.len() as u64, buffer.len() as u64)?;
                let mut state = Secret::new(filled(0));
                let mut message = Message { header, nonce, buffer };
                self.pass(&mut state, &mut message, Input::Replaces);
                if tag_matches::<P>(&state, tag) {
                    return Ok(());
                }
                if needs_resealing(&mut message.buffer) {
                    self.pass(&mut state, &mut message, Input::Mixes);
                }
                Err(Error)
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

        mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] $name<C, P>);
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
