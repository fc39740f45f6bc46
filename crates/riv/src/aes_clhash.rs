//! The paper's parts: CLHASH encrypted by AES-128, and AES-128 in XOR counter mode.

use crate::{Block, Context, Parts, Prf, Stream};
use aead::array::ArraySize;
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser};
use aes::Aes128;
use aes_polyval::{Aes, Cipher, Engine, Job, LittleEndian32, Rekey, Xor64};
use clhash::bulk::Running;
use core::fmt;
use core::marker::PhantomData;
use mode_kit::secret::Secret;
use mode_kit::simd::{Absorb, Vector};
use mode_kit::{Backend, WithBackend};

/// Up to this many bytes, single blocks are done sooner than wide vectors.
const SHORT_LEN: usize = 128;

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
        let aes = Aes::new(engine, (&*Secret::new(master.encrypt(&[0; 16]))).into());
        let mut keys = Secret::new(Keys { hash: clhash::bulk::Key::ZERO, aes });
        keys.hash.fill(|offset, part| {
            let counter = (1 + offset as u128 / 16).to_le_bytes();
            if part.len() >= 16 {
                master.counter_mode::<LittleEndian32>(&counter, part.into());
            } else {
                part.copy_from_slice(&Secret::new(master.encrypt(&counter))[offset % 16..][..8]);
            }
        });
        Self(keys, PhantomData)
    }
}

impl<const M: usize> Keys<M> {
    #[inline(always)]
    fn run<J: Job>(&self, len: usize, job: J) -> J::Output {
        if len <= SHORT_LEN { self.aes.run_short(job) } else { self.aes.run(job) }
    }

    fn evaluate(&self, context: &Context<'_>, text: &[u8]) -> Block {
        self.run(context.associated_data.len().max(text.len()), Evaluate(self, context, text))
    }

    fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>) {
        self.run(buffer.len(), Apply(iv, buffer));
    }

    fn apply_and_evaluate(
        &self,
        iv: &Block,
        buffer: InOutBuf<'_, '_, u8>,
        context: &Context<'_>,
    ) -> Block {
        let len = context.associated_data.len().max(buffer.len());
        self.run(len, Evaluate(self, context, Apply(iv, buffer)))
    }
}

/// The text of the PRF, which is either there already or made on the way.
trait Text {
    fn len(&self) -> usize;
    fn feed<C: Cipher>(self, aes: &C, hash: &mut impl Absorb<C::Vector>);
}

impl Text for &[u8] {
    #[inline(always)]
    fn len(&self) -> usize {
        <[u8]>::len(self)
    }

    #[inline(always)]
    fn feed<C: Cipher>(self, _: &C, hash: &mut impl Absorb<C::Vector>) {
        hash.absorb(self);
    }
}

/// The stream cipher.
struct Apply<'a>(&'a Block, InOutBuf<'a, 'a, u8>);

impl Text for Apply<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.1.len()
    }

    #[inline(always)]
    fn feed<C: Cipher>(self, aes: &C, hash: &mut impl Absorb<C::Vector>) {
        aes.counter_mode::<Xor64>(aes.encrypt(aes.load(self.0)), self.1, hash);
    }
}

impl Job for Apply<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Rekey>(self, aes: &C) {
        self.feed(aes, &mut ());
    }
}

/// The PRF.
struct Evaluate<'a, const M: usize, T>(&'a Keys<M>, &'a Context<'a>, T);

impl<const M: usize, T: Text> Job for Evaluate<'_, M, T> {
    type Output = Block;

    #[inline(always)]
    fn run<C: Rekey>(self, aes: &C) -> Block {
        let Self(keys, &Context { domain, nonce, associated_data }, text) = self;
        let (header_len, text_len) = (associated_data.len() as u64, text.len() as u64);
        let mut hash = Running::<C::Vector, M, 2>::new(aes.token(), &keys.hash);
        hash.absorb(associated_data);
        if let Some(nonce) = nonce.first_chunk() {
            hash.absorb_pair(aes.load(nonce));
        }
        text.feed(aes, &mut hash);
        let lengths = u128::from(u64::from(domain) << 60 | header_len) << 64 | u128::from(text_len);
        hash.absorb_pair(aes.block(lengths.swap_bytes()));

        let padded = header_len.next_multiple_of(16) + text_len.next_multiple_of(16);
        let [low, high] = hash.finish(padded + nonce.len() as u64 + 16);
        aes.encrypt(low.zip64(high)[0]).to_bytes()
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

impl<const M: usize, N> fmt::Debug for AesClhash<M, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AesClhash").finish_non_exhaustive()
    }
}
