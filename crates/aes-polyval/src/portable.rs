//! The bulk operations on top of the `aes` and `polyval` crates.

use crate::{Cipher, Counter, Polyval, Rekey, Variant, WithKeys};
use cipher::consts::U16;
use cipher::inout::InOutBuf;
use cipher::typenum::Unsigned;
use cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, Key, KeyInit,
    ParBlocks,
};
use core::marker::PhantomData;
use mode_kit::buffer::{take, xor_front};
use mode_kit::secret::Secret;
use mode_kit::simd::{Absorb, Soft, Vector};
use polyval::universal_hash::UniversalHash;

pub(crate) struct Portable<'a, A>(pub(crate) &'a A);

impl<A: BlockCipherEncrypt<BlockSize = U16>> Cipher for Portable<'_, A> {
    type Vector = Soft;

    fn token(&self) {}

    #[inline]
    fn encrypt(&self, block: Soft) -> Soft {
        let mut block = block.to_bytes().into();
        self.0.encrypt_block(&mut block);
        Soft::load((), &block)
    }

    fn counter_mode<N: Counter>(
        &self,
        first: Soft,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<Soft>,
    ) {
        let first = u128::from_le_bytes(first.to_bytes());
        self.0.encrypt_with_backend(CounterMode::<N>(first, buffer.reborrow(), PhantomData));
        hash.absorb_padded(buffer.get_out());
    }
}

impl<A: Variant> Rekey for Portable<'_, A> {
    const KEY_LEN: usize = A::KeySize::USIZE;

    #[inline]
    fn rekey<W: WithKeys<Soft>>(
        &self,
        aes_key: [Soft; 2],
        hash_key: Soft,
        _longest: usize,
        with: W,
    ) -> W::Output {
        let mut key = Secret::new(Key::<A::EncryptOnly>::default());
        for (bytes, half) in key.chunks_exact_mut(16).zip(aes_key) {
            half.store(bytes);
        }
        let hash_key = Secret::new(hash_key.to_bytes().into());
        let aes = A::EncryptOnly::new(&key);
        let mut hash = Hasher(polyval::Polyval::new(&hash_key));
        with.start(&mut hash);
        with.finish(&Portable(&aes), &mut hash)
    }
}

struct Hasher(polyval::Polyval);

impl Absorb<Soft> for Hasher {
    #[inline]
    fn absorb_padded(&mut self, bytes: &[u8]) {
        self.0.update_padded(bytes);
    }
}

impl Polyval<Soft> for Hasher {
    #[inline]
    fn finish(&mut self, last: Soft) -> Soft {
        self.0.update(&[last.to_bytes().into()]);
        Soft::load((), &self.0.finalize_reset())
    }
}

struct CounterMode<'a, N>(u128, InOutBuf<'a, 'a, u8>, PhantomData<N>);

impl<N> BlockSizeUser for CounterMode<'_, N> {
    type BlockSize = U16;
}

impl<N: Counter> BlockCipherEncClosure for CounterMode<'_, N> {
    #[cfg_attr(optimised, inline(always))]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(self, backend: &B) {
        let Self(first, mut buffer, _) = self;
        let batch_len = 16 * B::ParBlocksSize::USIZE;
        let mut index: u64 = 0;
        let mut next_counter = || {
            index += 1;
            N::block(first, index - 1).to_le_bytes().into()
        };
        if buffer.len() >= batch_len {
            let mut keystream = Secret::new(ParBlocks::<B>::default());
            while buffer.len() >= batch_len {
                keystream.fill_with(&mut next_counter);
                backend.encrypt_par_blocks_inplace(&mut keystream);
                let mut batch = take(&mut buffer, batch_len);
                for (at, block) in keystream.iter().enumerate() {
                    let input = Soft::load((), &batch.get_in()[16 * at..]);
                    (input ^ Soft::load((), block)).store(&mut batch.get_out()[16 * at..]);
                }
            }
        }
        while !buffer.is_empty() {
            let mut block = next_counter();
            backend.encrypt_block_inplace(&mut block);
            xor_front(&mut buffer, Soft::load((), &block));
        }
    }
}
