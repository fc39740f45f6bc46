//! The type behind the aliases.

use crate::keyed::Keyed;
use crate::sizes::TagSize;
use aead::array::{Array, ArraySize};
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Result};
use aes::cipher::BlockCipherEncrypt;
use aes_polyval::Engine;
use core::marker::PhantomData;
use mode_kit::buffer::filled;
use mode_kit::{Backend, Depth, Frames, LengthLimits, WithBackend};
use mode_kit::{ScrubOnDrop, call_far_below, enter_portable, scrubbed};

/// AES-GCM over the block cipher `Aes`, with nonces of `N` bytes and tags of `T`.
///
/// [`aes::Aes128`], [`aes::Aes256`] and their `…Enc` types get the fastest code for the CPU, whatever the two
/// lengths. AES-192, and any other cipher with 16-byte blocks, encrypts every block itself, on the
/// portable back end.
///
/// An empty nonce would give away the hash key, so it does not compile:
///
/// ```compile_fail,E0080
/// use plain_gcm::{AeadInOut, AesGcm, KeyInit, aead::consts::U0, aes::Aes128};
/// let cipher = AesGcm::<Aes128, U0>::new(&[0; 16].into());
/// let _ = cipher.encrypt_inout_detached(&[].into(), b"", [0; 5].as_mut_slice().into());
/// ```
pub struct AesGcm<Aes, N = U12, T: TagSize = U16>(Keyed<Aes>, PhantomData<fn() -> (N, T)>);

/// Whether `Aes` is a type of the `aes` crate. The compiler works this out. `TypeId::of` would need
/// `Aes: 'static`.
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

impl<Aes: BlockCipherEncrypt<BlockSize = U16>, N, T: TagSize> AesGcm<Aes, N, T> {
    #[inline(always)]
    fn set_up(frames: Frames<'_>, engine: Engine, key: &Key<Aes>) -> Self
    where
        Aes: KeyInit,
    {
        if is_built_in::<Aes>() {
            Self(Keyed::built_in(frames, engine, key), PhantomData)
        } else {
            Self(Keyed::own_cipher(frames, Aes::new(key)), PhantomData)
        }
    }
}

impl<Aes, N: ArraySize, T: TagSize> AesGcm<Aes, N, T> {
    const HAS_A_NONCE: () = assert!(N::USIZE > 0, "a nonce must have one byte or more");

    #[inline]
    fn seal(
        &self,
        nonce: &Array<u8, N>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Array<u8, T> {
        const { Self::HAS_A_NONCE };
        let mut tag: Array<u8, T> = filled(0);
        self.0.seal(nonce, associated_data, buffer, &mut tag);
        tag
    }

    #[inline]
    fn open(
        &self,
        nonce: &Array<u8, N>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Array<u8, T>,
    ) -> Result<()> {
        const { Self::HAS_A_NONCE };
        self.0.open(nonce, associated_data, buffer, tag)
    }
}

mode_kit::aead_traits!([Aes, N: ArraySize, T: TagSize] AesGcm<Aes, N, T>, nonce: N, tag: T);
mode_kit::opaque_debug!([Aes, N, T: TagSize] AesGcm<Aes, N, T>);

/// The counter has 2^32 values, of which a message leaves two unused, and GHASH takes each length as
/// a 64-bit count of bits.
impl<Aes, N, T: TagSize> LengthLimits for AesGcm<Aes, N, T> {
    const MAX_MESSAGE_LEN: u64 = (1 << 36) - 32;
    const MAX_ASSOCIATED_DATA_LEN: u64 = (1 << 61) - 1;
}

impl<Aes: KeySizeUser, N, T: TagSize> KeySizeUser for AesGcm<Aes, N, T> {
    type KeySize = Aes::KeySize;
}

impl<Aes, N, T: TagSize> KeyInit for AesGcm<Aes, N, T>
where
    Aes: BlockCipherEncrypt<BlockSize = U16> + KeyInit,
{
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        let engine = Engine::best();
        enter_portable(
            #[inline(always)]
            move |frames| Self::set_up(frames, engine, key),
        )
    }
}

impl<Aes, N, T: TagSize> WithBackend for AesGcm<Aes, N, T>
where
    Aes: BlockCipherEncrypt<BlockSize = U16> + KeyInit,
{
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        let engine = Engine::new(backend)?;
        let has_kernels: bool = is_built_in::<Aes>() && key.len() != 24;
        if backend != Backend::Portable && !has_kernels {
            return None;
        }
        enter_portable(
            #[inline(always)]
            move |frames| Some(Self::set_up(frames, engine, key)),
        )
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }
}

/// A block cipher does not give out its key, so this runs on the portable back end. For the types
/// of the `aes` crate, [`KeyInit::new`] is faster.
impl<Aes: BlockCipherEncrypt<BlockSize = U16>, N, T: TagSize> From<Aes> for AesGcm<Aes, N, T> {
    fn from(cipher: Aes) -> Self {
        let set_up = |cipher: Aes| {
            enter_portable(|frames| Self(Keyed::own_cipher(frames, cipher), PhantomData))
        };
        let _scrub = ScrubOnDrop(const { Depth::set_up_of::<Self>() });
        call_far_below(set_up, cipher)
    }
}

impl<Aes: Clone, N, T: TagSize> Clone for AesGcm<Aes, N, T> {
    fn clone(&self) -> Self {
        scrubbed(Depth::set_up_of::<Self>(), || Self(self.0.clone(), PhantomData))
    }
}

// The bytes of any cipher are wiped, but only it knows whether its key also lies somewhere else.
#[cfg(feature = "zeroize")]
impl<Aes: mode_kit::zeroize::ZeroizeOnDrop, N, T: TagSize> mode_kit::zeroize::ZeroizeOnDrop
    for AesGcm<Aes, N, T>
{
}
