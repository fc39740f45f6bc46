//! The type behind the two aliases.

use crate::entry::{Entries, Keys};
use crate::mode::{Nonce, Tag};
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Result};
use aes_polyval::{Engine, Variant};
use mode_kit::{Backend, LengthLimits, WithBackend, enter_portable};

/// AES-GCM with a 12-byte nonce and a 16-byte tag. Use it through its two aliases.
#[derive(Clone)]
pub struct AesGcm<A>(Keys<A>);

impl<A: Variant> AesGcm<A> {
    #[inline]
    fn seal(&self, nonce: &Nonce, associated_data: &[u8], mut buffer: InOutBuf<'_, '_, u8>) -> Tag {
        (Entries::get().seal)(&self.0, nonce, associated_data, &mut buffer)
    }

    #[inline]
    fn open(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        (Entries::get().open)(&self.0, nonce, associated_data, &mut buffer, tag)
    }
}

mode_kit::aead_traits!([A: Variant] AesGcm<A>, nonce: U12, tag: U16);
mode_kit::opaque_debug!([A] AesGcm<A>);

/// The 32-bit counter starts at 2, and GHASH takes each length as a 64-bit count of bits.
impl<A> LengthLimits for AesGcm<A> {
    const MAX_MESSAGE_LEN: u64 = (1 << 36) - 32;
    const MAX_ASSOCIATED_DATA_LEN: u64 = (1 << 61) - 1;
}

impl<A: Variant> KeySizeUser for AesGcm<A> {
    type KeySize = A::KeySize;
}

impl<A: Variant> KeyInit for AesGcm<A> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        let engine = Engine::best();
        enter_portable(
            #[inline(always)]
            move |frames| Self((Entries::get().set_up)(frames, engine, key)),
        )
    }
}

impl<A: Variant> WithBackend for AesGcm<A> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        let engine = Engine::new(backend)?;
        enter_portable(
            #[inline(always)]
            move |frames| Some(Self((Entries::get().set_up)(frames, engine, key))),
        )
    }

    fn backend(&self) -> Backend {
        self.0.aes.engine().backend()
    }
}

#[cfg(feature = "zeroize")]
impl<A: Variant> mode_kit::zeroize::ZeroizeOnDrop for AesGcm<A> {}
