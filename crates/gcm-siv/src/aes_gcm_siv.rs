//! The type of RFC 8452, and its way into a back end.

use crate::rfc8452;
use crate::sizes::{A_MAX, Nonce, P_MAX, Tag};
use aead::array::typenum::Unsigned;
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Result};
use aes::cipher::BlockCipherEncrypt;
use aes::{Aes128, Aes256};
use aes_polyval::{Aes, Engine, PortableAes, Variant, enter};
use mode_kit::{Backend, Depth, LengthLimits, WithBackend, scrubbed};

/// AES-GCM-SIV (RFC 8452) over the block cipher `A`.
///
/// [`aes::Aes128`] and [`aes::Aes256`] get the fastest code for the CPU. Any other `'static` cipher
/// with 16-byte blocks and a key of 16 or 32 bytes, such as a driver for an AES peripheral, runs on
/// the portable back end. RFC 8452 makes a new `A` for every message. Another key size does not compile:
///
/// ```compile_fail
/// use gcm_siv::{AesGcmSiv, KeyInit, aes::Aes192};
/// AesGcmSiv::<Aes192>::new(&[0; 24].into());
/// ```
///
/// ```compile_fail
/// use gcm_siv::{AeadInOut, AesGcmSiv, KeyInit, aes::Aes192};
/// let cipher = AesGcmSiv::from(Aes192::new(&[0; 24].into()));
/// let _ = cipher.encrypt_inout_detached(&[0; 12].into(), b"", [0; 5].as_mut_slice().into());
/// ```
#[derive(Clone)]
pub struct AesGcmSiv<A> {
    pub(crate) key_generating_key: Aes<A>,
}

/// The way into the kernels for each of the two built-in ciphers. These functions are not generic,
/// so the kernels are compiled here and not in the user's crate.
///
/// The buffer comes by reference, because a copy of it stalls on the caller's narrower stores.
pub(crate) trait Entries: Variant {
    fn seal(
        key: &Aes<Self>,
        nonce: &Nonce,
        associated_data: &[u8],
        buffer: &mut InOutBuf<'_, '_, u8>,
    ) -> Tag;

    fn open(
        key: &Aes<Self>,
        nonce: &Nonce,
        associated_data: &[u8],
        buffer: &mut InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()>;
}

macro_rules! entries {
    ($($aes:ty),+) => {$(
        impl Entries for $aes {
            #[inline(never)]
            fn seal(
                key: &Aes<Self>,
                nonce: &Nonce,
                associated_data: &[u8],
                buffer: &mut InOutBuf<'_, '_, u8>,
            ) -> Tag {
                enter!(key, longest: associated_data.len().max(buffer.len()), |master| {
                    rfc8452::seal(&master, nonce, associated_data, buffer.reborrow())
                })
            }

            #[inline(never)]
            fn open(
                key: &Aes<Self>,
                nonce: &Nonce,
                associated_data: &[u8],
                buffer: &mut InOutBuf<'_, '_, u8>,
                tag: &Tag,
            ) -> Result<()> {
                enter!(key, longest: associated_data.len().max(buffer.len()), |master| {
                    rfc8452::open(&master, nonce, associated_data, buffer.reborrow(), tag)
                })
            }
        }
    )+};
}

entries!(Aes128, Aes256);

impl<A: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static> AesGcmSiv<A> {
    #[inline(always)]
    fn on<T>(engine: Engine, key: &Key<Self>, wrap: impl FnOnce(Self) -> T) -> T {
        const { assert!(matches!(A::KeySize::USIZE, 16 | 32), "the key must have 16 or 32 bytes") };
        Aes::new_inside(
            engine,
            key,
            #[inline(always)]
            |key_generating_key| wrap(Self { key_generating_key }),
        )
    }

    fn users_cipher(&self) -> PortableAes<&A, A> {
        PortableAes::new(self.key_generating_key.portable().expect("only AES has kernels"))
    }

    #[inline]
    fn seal(&self, nonce: &Nonce, associated_data: &[u8], mut buffer: InOutBuf<'_, '_, u8>) -> Tag {
        if let Some(key) = self.key_generating_key.as_variant() {
            Aes128::seal(key, nonce, associated_data, &mut buffer)
        } else if let Some(key) = self.key_generating_key.as_variant() {
            Aes256::seal(key, nonce, associated_data, &mut buffer)
        } else {
            scrubbed(
                Depth::LIBRARY,
                #[inline(always)]
                || rfc8452::seal(&self.users_cipher(), nonce, associated_data, buffer),
            )
        }
    }

    #[inline]
    fn open(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        if let Some(key) = self.key_generating_key.as_variant() {
            Aes128::open(key, nonce, associated_data, &mut buffer, tag)
        } else if let Some(key) = self.key_generating_key.as_variant() {
            Aes256::open(key, nonce, associated_data, &mut buffer, tag)
        } else {
            scrubbed(
                Depth::LIBRARY,
                #[inline(always)]
                || rfc8452::open(&self.users_cipher(), nonce, associated_data, buffer, tag),
            )
        }
    }
}

mode_kit::aead_traits!(
    [A: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static] AesGcmSiv<A>, nonce: U12, tag: U16
);
mode_kit::opaque_debug!([A] AesGcmSiv<A>);

impl<A> LengthLimits for AesGcmSiv<A> {
    const MAX_MESSAGE_LEN: u64 = P_MAX;
    const MAX_ASSOCIATED_DATA_LEN: u64 = A_MAX;
}

impl<A: KeySizeUser> KeySizeUser for AesGcmSiv<A> {
    type KeySize = A::KeySize;
}

impl<A: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static> KeyInit for AesGcmSiv<A> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        Self::on(Engine::best(), key, core::convert::identity)
    }
}

impl<A: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static> WithBackend for AesGcmSiv<A> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        let engine = Engine::new(backend)?;
        if backend != Backend::Portable && !Aes::<A>::has_kernels() {
            return None;
        }
        Self::on(engine, key, Some)
    }

    fn backend(&self) -> Backend {
        self.key_generating_key.backend()
    }
}

/// A block cipher does not give out its key, so this runs on the portable back end. For the types
/// of the `aes` crate, [`KeyInit::new`] is faster.
impl<A: BlockCipherEncrypt<BlockSize = U16>> From<A> for AesGcmSiv<A> {
    fn from(aes: A) -> Self {
        Self { key_generating_key: aes.into() }
    }
}

#[cfg(feature = "zeroize")]
impl<A: mode_kit::zeroize::ZeroizeOnDrop> mode_kit::zeroize::ZeroizeOnDrop for AesGcmSiv<A> {}
