#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]
// `generic-array` 0.14 deprecates itself, and `aead` 0.5 is built on it.
#![allow(deprecated)]

pub use aead::{self, AeadCore, AeadInPlace, Error, Key, KeyInit, KeySizeUser};
pub use gcm_siv::{A_MAX, C_MAX, P_MAX};

use aead::consts::{U0, U12, U16, U32};
use aead::generic_array::{GenericArray, typenum::Unsigned};
use cipher::{BlockCipher, BlockEncrypt};
use cipher_adapter::Adapter;
use gcm_siv::AeadInOut;
use mode_kit::{Depth, ScrubOnDrop, call_far_below, scrubbed};

/// A nonce.
pub type Nonce = GenericArray<u8, U12>;
/// A tag.
pub type Tag = GenericArray<u8, U16>;

/// AES-128-GCM-SIV.
#[cfg(feature = "aes")]
pub type Aes128GcmSiv = AesGcmSiv<aes::Aes128>;
/// AES-256-GCM-SIV.
#[cfg(feature = "aes")]
pub type Aes256GcmSiv = AesGcmSiv<aes::Aes256>;

/// AES-GCM-SIV (RFC 8452) over a block cipher with a key of 16 or 32 bytes.
///
/// ```compile_fail
/// use aes_gcm_siv::{AesGcmSiv, KeyInit};
/// AesGcmSiv::<aes::Aes192>::new(&[0; 24].into());
/// ```
pub struct AesGcmSiv<Aes>(Inner<Aes>);

impl<Aes: Clone> Clone for AesGcmSiv<Aes> {
    fn clone(&self) -> Self {
        scrubbed(Depth::set_up_of::<Self>(), || Self(self.0.clone()))
    }
}

/// The two types of the `aes` crate give way to the kernels of `gcm-siv`. Any other cipher is called
/// as it is, and so is one that comes already keyed.
#[derive(Clone)]
enum Inner<Aes> {
    #[cfg(feature = "aes")]
    Kernels128(gcm_siv::Aes128GcmSiv),
    #[cfg(feature = "aes")]
    Kernels256(gcm_siv::Aes256GcmSiv),
    Adapted128(gcm_siv::AesGcmSiv<Adapter<Aes, U16>>),
    Adapted256(gcm_siv::AesGcmSiv<Adapter<Aes, U32>>),
}

/// Evaluates `$body` with the cipher inside. The guards keep the code for the other key size out of
/// the program.
macro_rules! with_inner {
    ($self:ident, |$cipher:ident| $body:expr) => {
        match &$self.0 {
            #[cfg(feature = "aes")]
            Inner::Kernels128($cipher) if Self::HAS_SHORT_KEY => $body,
            #[cfg(feature = "aes")]
            Inner::Kernels256($cipher) if !Self::HAS_SHORT_KEY => $body,
            Inner::Adapted128($cipher) if Self::HAS_SHORT_KEY => $body,
            Inner::Adapted256($cipher) if !Self::HAS_SHORT_KEY => $body,
            _ => unreachable!("the variant was chosen by the key size"),
        }
    };
}

impl<Aes: KeySizeUser> AesGcmSiv<Aes> {
    const HAS_SHORT_KEY: bool = match Aes::KeySize::USIZE {
        16 => true,
        32 => false,
        _ => panic!("the key must have 16 or 32 bytes"),
    };
}

impl<Aes: KeySizeUser> KeySizeUser for AesGcmSiv<Aes> {
    type KeySize = Aes::KeySize;
}

impl<Aes> KeyInit for AesGcmSiv<Aes>
where
    Aes: BlockCipher<BlockSize = U16> + BlockEncrypt + KeyInit + 'static,
{
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        // The cipher scrubs under itself. This is for the copy that is made to put it in `Inner`.
        scrubbed(
            Depth::OWN,
            #[inline(always)]
            || Self(new_inner(key)),
        )
    }
}

/// This and [`keyed`] are inlined, so that their copies lie in the frame that the scrub measures.
#[inline(always)]
fn new_inner<Aes>(key: &[u8]) -> Inner<Aes>
where
    Aes: BlockEncrypt<BlockSize = U16> + KeyInit + 'static,
{
    #[cfg(feature = "aes")]
    {
        use core::any::TypeId;
        if TypeId::of::<Aes>() == TypeId::of::<aes::Aes128>() {
            return Inner::Kernels128(keyed(key));
        }
        if TypeId::of::<Aes>() == TypeId::of::<aes::Aes256>() {
            return Inner::Kernels256(keyed(key));
        }
    }
    if AesGcmSiv::<Aes>::HAS_SHORT_KEY {
        Inner::Adapted128(keyed(key))
    } else {
        Inner::Adapted256(keyed(key))
    }
}

#[inline(always)]
fn keyed<Cipher: gcm_siv::KeyInit>(key: &[u8]) -> Cipher {
    Cipher::new(key.try_into().expect("the cipher was chosen by the key size"))
}

impl<Aes> From<Aes> for AesGcmSiv<Aes>
where
    Aes: BlockCipher<BlockSize = U16> + BlockEncrypt + KeySizeUser,
{
    fn from(cipher: Aes) -> Self {
        let _scrub = ScrubOnDrop(const { Depth::set_up_of::<Self>() });
        call_far_below(adapted, cipher)
    }
}

fn adapted<Aes: BlockEncrypt<BlockSize = U16> + KeySizeUser>(cipher: Aes) -> AesGcmSiv<Aes> {
    if AesGcmSiv::<Aes>::HAS_SHORT_KEY {
        AesGcmSiv(Inner::Adapted128(Adapter::from(cipher).into()))
    } else {
        AesGcmSiv(Inner::Adapted256(Adapter::from(cipher).into()))
    }
}

impl<Aes> AeadCore for AesGcmSiv<Aes>
where
    Aes: BlockCipher<BlockSize = U16> + BlockEncrypt + KeyInit,
{
    type NonceSize = U12;
    type TagSize = U16;
    type CiphertextOverhead = U0;
}

impl<Aes> AeadInPlace for AesGcmSiv<Aes>
where
    Aes: BlockCipher<BlockSize = U16> + BlockEncrypt + KeyInit + 'static,
{
    #[inline]
    fn encrypt_in_place_detached(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        buffer: &mut [u8],
    ) -> Result<Tag, Error> {
        let nonce: &[u8; 12] = nonce.as_ref();
        let sealed = with_inner!(self, |cipher| {
            cipher.encrypt_inout_detached(nonce.into(), associated_data, buffer.into())
        });
        sealed.map(|tag| tag.0.into()).map_err(|_| Error)
    }

    #[inline]
    fn decrypt_in_place_detached(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        buffer: &mut [u8],
        tag: &Tag,
    ) -> Result<(), Error> {
        let (nonce, tag): (&[u8; 12], &[u8; 16]) = (nonce.as_ref(), tag.as_ref());
        let opened = with_inner!(self, |cipher| {
            cipher.decrypt_inout_detached(nonce.into(), associated_data, buffer.into(), tag.into())
        });
        opened.map_err(|_| Error)
    }
}
