//! The type of RFC 8452.

use crate::entry::Entries;
use crate::sizes::{A_MAX, Nonce, P_MAX, Tag};
use aead::array::typenum::Unsigned;
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Result};
use aes::cipher::BlockCipherEncrypt;
use aes_polyval::{AesKey, Engine};
use mode_kit::{Backend, Frames, LengthLimits, WithBackend, enter_portable};

/// AES-GCM-SIV (RFC 8452) over the block cipher `A`.
///
/// [`aes::Aes128`] and [`aes::Aes256`] get the fastest code for the CPU. Any other `'static` cipher
/// with 16-byte blocks and a key of 16 or 32 bytes runs on the portable back end. RFC 8452 makes a new
/// `A` for every message, and goes on using the first, so each value must keep its own key. **For an
/// AES engine in hardware, use [`driver`](crate::driver).** Another key size does not compile:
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
    pub(crate) key_generating_key: AesKey<A>,
}

impl<A: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static> AesGcmSiv<A> {
    #[inline(always)]
    fn set_up(frames: Frames<'_>, engine: Engine, key: &Key<Self>) -> Self {
        const { assert!(matches!(A::KeySize::USIZE, 16 | 32), "the key must have 16 or 32 bytes") };
        Self { key_generating_key: AesKey::new(frames, engine, key) }
    }

    #[inline]
    fn seal(&self, nonce: &Nonce, associated_data: &[u8], mut buffer: InOutBuf<'_, '_, u8>) -> Tag {
        (Entries::get().seal)(&self.key_generating_key, nonce, associated_data, &mut buffer)
    }

    #[inline]
    fn open(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        (Entries::get().open)(&self.key_generating_key, nonce, associated_data, &mut buffer, tag)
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
        let engine = Engine::best();
        enter_portable(
            #[inline(always)]
            move |frames| Self::set_up(frames, engine, key),
        )
    }
}

impl<A: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static> WithBackend for AesGcmSiv<A> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        let engine = Engine::new(backend)?;
        if backend != Backend::Portable && !AesKey::<A>::has_kernels() {
            return None;
        }
        enter_portable(
            #[inline(always)]
            move |frames| Some(Self::set_up(frames, engine, key)),
        )
    }

    fn backend(&self) -> Backend {
        self.key_generating_key.engine().backend()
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
