//! The paper's parts: CLHASH encrypted by AES-128, and AES-128 in XOR counter mode.

mod jobs;

use crate::{Block, Context, Parts, Prf, Stream};
use aead::array::ArraySize;
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser};
use aes::Aes128;
use aes_polyval::{Aes, Cipher, Engine, LittleEndian32, enter};
use core::marker::PhantomData;
use jobs::{Apply, ApplyAndEvaluate, Evaluate, ThreePasses};
use mode_kit::secret::Secret;
use mode_kit::{Backend, WithBackend};

/// The paper's PRF and stream cipher under one key, with CLHASH blocks of `M` words and nonces of
/// `N` bytes. `M` is a power of two from 8 on, and `N` is 0 or 16.
#[derive(Clone)]
pub struct AesClhash<const M: usize, N>(Secret<Keys<M>>, PhantomData<N>);

#[derive(Clone)]
struct Keys<const M: usize> {
    hash: clhash::bulk::Key<M, 2>,
    aes: Aes<Aes128>,
}

impl<const M: usize, N: ArraySize> AesClhash<M, N> {
    fn on(engine: Engine, key: &Key<Self>) -> Self {
        const { assert!(M >= 8 && M.is_power_of_two() && matches!(N::USIZE, 0 | 16)) };
        let master = Aes::<Aes128>::new(engine, key);
        let encrypt = |block: &Block| enter!(master, |aes| aes.bytes(aes.encrypt(aes.load(block))));
        let aes = Aes::new(engine, (&*Secret::new(encrypt(&[0; 16]))).into());
        let mut keys = Secret::new(Keys { hash: clhash::bulk::Key::ZERO, aes });
        keys.hash.fill(|offset, part| {
            let counter = (1 + offset as u128 / 16).to_le_bytes();
            if part.len() >= 16 {
                enter!(master, |aes| aes
                    .counter_mode::<LittleEndian32>(aes.load(&counter), part.into()));
            } else {
                part.copy_from_slice(&Secret::new(encrypt(&counter))[offset % 16..][..8]);
            }
        });
        Self(keys, PhantomData)
    }
}

impl<const M: usize> Keys<M> {
    fn evaluate(&self, context: &Context<'_>, text: &[u8]) -> Block {
        enter!(self.aes, |aes| Evaluate(&self.hash, context, text).run(&aes))
    }

    fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>) {
        enter!(self.aes, |aes| Apply(iv, buffer).run(&aes));
    }

    fn apply_and_evaluate(
        &self,
        iv: &Block,
        buffer: InOutBuf<'_, '_, u8>,
        context: &Context<'_>,
    ) -> Block {
        enter!(self.aes, |aes| ApplyAndEvaluate(&self.hash, context, iv, buffer).run(&aes))
    }

    fn three_passes(
        &self,
        context: &Context<'_>,
        offset: &Block,
        mut buffer: InOutBuf<'_, '_, u8>,
        output_domain: u8,
    ) -> [Block; 2] {
        let job = ThreePasses {
            key: &self.hash,
            context,
            offset,
            buffer: buffer.reborrow(),
            output_domain,
        };
        enter!(self.aes, |aes| job.run(&aes))
    }
}

impl<const M: usize, N: ArraySize> Prf for AesClhash<M, N> {
    type NonceSize = N;
    const MAX_INPUT_LEN: u64 = (1 << 60) - 1;

    #[inline]
    fn evaluate(&self, context: Context<'_>, text: &[u8]) -> Block {
        self.0.evaluate(&context, text)
    }
}

impl<const M: usize, N> Stream for AesClhash<M, N> {
    const MAX_STREAM_LEN: u64 = u64::MAX;

    #[inline]
    fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>) {
        self.0.apply(iv, buffer);
    }
}

impl<const M: usize, N: ArraySize> Parts for AesClhash<M, N> {
    #[inline]
    fn apply_and_evaluate(
        &self,
        iv: &Block,
        buffer: InOutBuf<'_, '_, u8>,
        context: Context<'_>,
    ) -> Block {
        self.0.apply_and_evaluate(iv, buffer, &context)
    }

    #[inline]
    fn three_passes(
        &self,
        context: Context<'_>,
        offset: &Block,
        buffer: InOutBuf<'_, '_, u8>,
        output_domain: u8,
    ) -> [Block; 2] {
        self.0.three_passes(&context, offset, buffer, output_domain)
    }
}

impl<const M: usize, N> KeySizeUser for AesClhash<M, N> {
    type KeySize = U16;
}

impl<const M: usize, N: ArraySize> KeyInit for AesClhash<M, N> {
    fn new(key: &Key<Self>) -> Self {
        Self::on(Engine::best(), key)
    }
}

impl<const M: usize, N: ArraySize> WithBackend for AesClhash<M, N> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        Some(Self::on(Engine::new(backend)?, key))
    }

    fn backend(&self) -> Backend {
        self.0.aes.backend()
    }
}

mode_kit::opaque_debug!([const M: usize, N] AesClhash<M, N>);
