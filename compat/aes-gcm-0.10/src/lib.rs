#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]
// `generic-array` 0.14 deprecates itself, and `aead` 0.5 is built on it.
#![allow(deprecated)]

pub use aead::{self, AeadCore, AeadInPlace, Error, Key, KeyInit, KeySizeUser};
#[cfg(feature = "aes")]
pub use aes;

use aead::consts::{U0, U12, U13, U14, U15, U16};
use aead::generic_array::{ArrayLength, GenericArray};
use cipher::BlockEncrypt;
use cipher_adapter::Adapter;
use core::marker::PhantomData;
use mode_kit::{
    Depth, Frames, ScrubOnDrop, call_far_below, check_slices, enter_portable, scrubbed,
};
use plain_gcm::{Engine, Keyed};

/// The value that `aes-gcm` 0.10 has. Associated data may have up to 2^61 − 1 bytes.
pub const A_MAX: u64 = 1 << 36;
/// The value that `aes-gcm` 0.10 has. The limit that holds is the standard's, which is 32 less.
pub const P_MAX: u64 = 1 << 36;
/// The value that `aes-gcm` 0.10 has. The limit that holds is the standard's, which is 32 less.
pub const C_MAX: u64 = P_MAX + 16;

/// A nonce. Under one key, no two messages may have the same.
pub type Nonce<NonceSize> = GenericArray<u8, NonceSize>;
/// A tag.
pub type Tag<TagSize = U16> = GenericArray<u8, TagSize>;

/// AES-128-GCM. **Never repeat a nonce under one key.**
#[cfg(feature = "aes")]
pub type Aes128Gcm = AesGcm<aes::Aes128, U12>;
/// AES-256-GCM. **Never repeat a nonce under one key.**
#[cfg(feature = "aes")]
pub type Aes256Gcm = AesGcm<aes::Aes256, U12>;

/// A length of tag: 12 to 16 bytes.
pub trait TagSize: private::Sealed {}

impl<T: private::Sealed> TagSize for T {}

mod private {
    pub trait Sealed: super::ArrayLength<u8> {}
}

impl private::Sealed for U12 {}
impl private::Sealed for U13 {}
impl private::Sealed for U14 {}
impl private::Sealed for U15 {}
impl private::Sealed for U16 {}

/// AES-GCM over the block cipher `Aes`, with nonces of `N` bytes and tags of `T`.
///
/// An empty nonce would give away the hash key, so it does not compile:
///
/// ```compile_fail,E0080
/// use aes_gcm::{AeadInPlace, AesGcm, KeyInit, aead::consts::U0, aes::Aes128};
/// let cipher = AesGcm::<Aes128, U0>::new(&[0; 16].into());
/// let _ = cipher.encrypt_in_place_detached(&Default::default(), b"", &mut [0; 5]);
/// ```
pub struct AesGcm<Aes, N, T: TagSize = U16>(Keyed<Adapter<Aes>>, PhantomData<fn() -> (N, T)>);

/// Whether `Aes` gives way to the AES of `plain-gcm`. The compiler works this out.
#[inline(always)]
fn is_built_in<Aes>() -> bool {
    let id = typeid::of::<Aes>();
    id == typeid::of::<aes::Aes128>()
        || id == typeid::of::<aes::Aes128Enc>()
        || id == typeid::of::<aes::Aes192>()
        || id == typeid::of::<aes::Aes192Enc>()
        || id == typeid::of::<aes::Aes256>()
        || id == typeid::of::<aes::Aes256Enc>()
}

impl<Aes: BlockEncrypt<BlockSize = U16>, N, T: TagSize> AesGcm<Aes, N, T> {
    #[inline(always)]
    fn adapted(frames: Frames<'_>, cipher: Aes) -> Self {
        Self(Keyed::own_cipher(frames, cipher.into()), PhantomData)
    }
}

impl<Aes: KeySizeUser, N, T: TagSize> KeySizeUser for AesGcm<Aes, N, T> {
    type KeySize = Aes::KeySize;
}

impl<Aes: BlockEncrypt<BlockSize = U16> + KeyInit, N, T: TagSize> KeyInit for AesGcm<Aes, N, T> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        let engine = Engine::best();
        enter_portable(
            #[inline(always)]
            move |frames| {
                if is_built_in::<Aes>() {
                    Self(Keyed::built_in(frames, engine, key), PhantomData)
                } else {
                    Self::adapted(frames, Aes::new(key))
                }
            },
        )
    }
}

impl<Aes: BlockEncrypt<BlockSize = U16>, N, T: TagSize> From<Aes> for AesGcm<Aes, N, T> {
    fn from(cipher: Aes) -> Self {
        let set_up = |cipher: Aes| enter_portable(|frames| Self::adapted(frames, cipher));
        let _scrub = ScrubOnDrop(const { Depth::set_up_of::<Self>() });
        call_far_below(set_up, cipher)
    }
}

impl<Aes: Clone, N, T: TagSize> Clone for AesGcm<Aes, N, T> {
    fn clone(&self) -> Self {
        scrubbed(Depth::set_up_of::<Self>(), || Self(self.0.clone(), PhantomData))
    }
}

impl<Aes, N: ArrayLength<u8>, T: TagSize> AeadCore for AesGcm<Aes, N, T> {
    type NonceSize = N;
    type TagSize = T;
    type CiphertextOverhead = U0;
}

impl<Aes, N: ArrayLength<u8>, T: TagSize> AeadInPlace for AesGcm<Aes, N, T> {
    #[inline]
    fn encrypt_in_place_detached(
        &self,
        nonce: &Nonce<N>,
        associated_data: &[u8],
        buffer: &mut [u8],
    ) -> Result<Tag<T>, Error> {
        check_lengths::<N>(associated_data, buffer)?;
        let mut tag: Tag<T> = Tag::default();
        self.0.seal(nonce, associated_data, buffer.into(), &mut tag);
        Ok(tag)
    }

    #[inline]
    fn decrypt_in_place_detached(
        &self,
        nonce: &Nonce<N>,
        associated_data: &[u8],
        buffer: &mut [u8],
        tag: &Tag<T>,
    ) -> Result<(), Error> {
        check_lengths::<N>(associated_data, buffer)?;
        self.0.open(nonce, associated_data, buffer.into(), tag).map_err(|_| Error)
    }
}

/// Every shape of GCM has the same limits.
#[inline(always)]
fn check_lengths<N: ArrayLength<u8>>(associated_data: &[u8], message: &[u8]) -> Result<(), Error> {
    const { assert!(N::USIZE > 0, "a nonce must have one byte or more") };
    check_slices::<plain_gcm::Aes256Gcm>(associated_data, message).map_err(|_| Error)
}
