//! The paper's parts as a public type: CLHASH encrypted by AES-128, and AES-128 in XOR counter mode.

mod entry;
mod instance;

use crate::mode::{Block, Buffer, Inputs};
use crate::parts::{Context, Parts, Prf, Stream};
use aead::array::ArraySize;
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Result};
use aes_polyval::Engine;
use core::marker::PhantomData;
use entry::Entries;
use instance::{DOMAIN_SHIFT, Keys};
use mode_kit::{Backend, Frames, Secret, WithBackend, enter_portable};

/// The paper's PRF and stream cipher under one key, with CLHASH blocks of `M` words and nonces of
/// `N` bytes. `M` is a power of two from 8 on, and `N` is 0 or 16.
///
/// # Panics
/// The PRF cannot encode a nonce of another length than `N`, or a domain over 15, and panics on a
/// [`Context`] that has one. [`Riv`](crate::Riv) and [`RivTwoPass`](crate::RivTwoPass) never make one.
#[derive(Clone)]
pub struct AesClhash<const M: usize, N>(Secret<Keys<M>>, PhantomData<N>);

impl<const M: usize, N: ArraySize> AesClhash<M, N> {
    #[inline(always)]
    fn set_up(frames: Frames<'_>, engine: Engine, key: &Key<Self>) -> Self {
        // A block of eight words holds the widest vector.
        const { assert!(M >= 8 && M.is_power_of_two() && matches!(N::USIZE, 0 | 16)) };
        Self(Keys::derive(frames, engine, &key.0), PhantomData)
    }

    /// N and A from a user's `context`, which is refused if F could confuse it with another.
    #[inline]
    fn inputs(context: Context<'_>) -> Inputs<'_> {
        let Context { domain, nonce, associated_data } = context;
        assert!(nonce.len() == N::USIZE, "the nonce must have `NonceSize` bytes");
        assert!(domain >> (u64::BITS - DOMAIN_SHIFT) == 0, "the domain must be below 16");
        Inputs { nonce, associated_data }
    }
}

impl<const M: usize, N: ArraySize> Prf for AesClhash<M, N> {
    type NonceSize = N;
    const MAX_INPUT_LEN: u64 = (1 << DOMAIN_SHIFT) - 1;

    #[inline]
    fn evaluate(&self, context: Context<'_>, text: &[u8]) -> Block {
        (Entries::get().prf)(&self.0, &Self::inputs(context), context.domain, text)
    }
}

impl<const M: usize, N> Stream for AesClhash<M, N> {
    const MAX_STREAM_LEN: u64 = u64::MAX;

    #[inline]
    fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>) {
        entry::stream(&self.0.ke, iv, buffer);
    }
}

impl<const M: usize, N: ArraySize> Parts for AesClhash<M, N> {
    #[inline]
    fn apply_and_evaluate(
        &self,
        iv: &Block,
        mut buffer: InOutBuf<'_, '_, u8>,
        context: Context<'_>,
    ) -> Block {
        (Entries::get().stream_then_prf)(
            &self.0,
            &Self::inputs(context),
            iv,
            &mut buffer.reborrow(),
            context.domain,
        )
    }

    #[inline]
    fn riv_seal(&self, inputs: Inputs<'_>, mut buffer: Buffer<'_>) -> Block {
        (Entries::get().seal)(&self.0, &inputs, &mut buffer)
    }

    #[inline]
    fn riv_open(&self, inputs: Inputs<'_>, mut buffer: Buffer<'_>, tag: &Block) -> Result<()> {
        (Entries::get().open)(&self.0, &inputs, &mut buffer, tag)
    }

    #[inline]
    fn riv_open_and_release(
        &self,
        inputs: Inputs<'_>,
        mut buffer: Buffer<'_>,
        tag: &Block,
    ) -> bool {
        (Entries::get().open_and_release)(&self.0, &inputs, &mut buffer, tag)
    }

    #[inline]
    fn riv_seal_two_pass(&self, inputs: Inputs<'_>, mut buffer: Buffer<'_>) -> Block {
        (Entries::get().seal_two_pass)(&self.0, &inputs, &mut buffer)
    }

    #[inline]
    fn riv_open_two_pass(
        &self,
        inputs: Inputs<'_>,
        mut buffer: Buffer<'_>,
        tag: &Block,
    ) -> Result<()> {
        (Entries::get().open_two_pass)(&self.0, &inputs, &mut buffer, tag)
    }
}

impl<const M: usize, N> KeySizeUser for AesClhash<M, N> {
    type KeySize = U16;
}

impl<const M: usize, N: ArraySize> KeyInit for AesClhash<M, N> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        enter_portable(
            #[inline(always)]
            |frames| Self::set_up(frames, Engine::best(), key),
        )
    }
}

impl<const M: usize, N: ArraySize> WithBackend for AesClhash<M, N> {
    #[inline]
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        enter_portable(
            #[inline(always)]
            |frames| Some(Self::set_up(frames, Engine::new(backend)?, key)),
        )
    }

    fn backend(&self) -> Backend {
        self.0.ke.engine().backend()
    }
}

mode_kit::opaque_debug!([const M: usize, N] AesClhash<M, N>);

#[cfg(feature = "zeroize")]
impl<const M: usize, N> mode_kit::zeroize::ZeroizeOnDrop for AesClhash<M, N> {}
