//! The operations on top of the `aes`, `polyval` and `ghash` crates, or of a user's block cipher.

use crate::counter::{Counter, LittleEndian32};
use crate::operations::{AesPolyval, Cipher, Hash, MasterKey};
use cipher::array::{Array, ArraySize};
use cipher::consts::U16;
use cipher::inout::InOutBuf;
use cipher::typenum::Unsigned;
use cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, KeyInit,
    ParBlocks,
};
use core::marker::PhantomData;
use polyval::Polyval;
use polyval::universal_hash::UniversalHash;
use simd_kit::{Absorb, Cpu, Frames, LANE, OnCpu, Soft, Steps, Vector, take, xor_front, xor_whole};

/// The block cipher `C`, whose derived keys go to a `D`.
pub struct PortableAes<'a, C, D> {
    frames: Frames<'a>,
    cipher: C,
    derived: PhantomData<D>,
}

impl<'a, C, D> PortableAes<'a, C, D> {
    #[inline(always)]
    pub(crate) fn new(frames: Frames<'a>, cipher: C) -> Self {
        Self { frames, cipher, derived: PhantomData }
    }
}

impl<C, D> OnCpu for PortableAes<'_, C, D> {
    type Vector = Soft;

    #[inline(always)]
    fn cpu(&self) -> Cpu<'_, Soft> {
        self.frames.cpu()
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16>, D> Cipher for PortableAes<'_, C, D> {
    #[inline]
    fn encrypt(&self, block: Soft) -> Soft {
        let mut block = block.to_bytes().into();
        self.cipher.encrypt_block(&mut block);
        Soft::load((), &block)
    }

    #[inline]
    fn counter_mode<N: Counter>(&self, first: Soft, buffer: InOutBuf<'_, '_, u8>) {
        let first = u128::from_le_bytes(first.to_bytes());
        self.cipher.encrypt_with_backend(CounterMode::<N> { first, buffer, kind: PhantomData });
    }
}

impl<C, D> MasterKey for PortableAes<'_, C, D>
where
    C: BlockCipherEncrypt<BlockSize = U16>,
    D: KeyInit,
{
    const KEY_LEN: usize = D::KeySize::USIZE;
    type Block = Soft;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_counters<const COUNT: usize>(&self, first: Soft) -> [Soft; COUNT] {
        keystream(self, first)
    }
}

impl<C, D> AesPolyval for PortableAes<'_, C, D>
where
    C: BlockCipherEncrypt<BlockSize = U16>,
    D: BlockCipherEncrypt<BlockSize = U16> + KeyInit,
{
    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes(&self, key: [Soft; 2]) -> impl Cipher<Vector = Soft> {
        PortableAes::<D, D>::new(self.frames, D::new(&key_bytes(key)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn polyval(&self, key: Soft) -> impl Hash<Soft> {
        polyval(key)
    }
}

/// [`MasterKey::encrypt_counters`] by way of counter mode.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn keystream<const COUNT: usize>(
    aes: &impl Cipher<Vector = Soft>,
    first: Soft,
) -> [Soft; COUNT] {
    let mut blocks = [[0; LANE]; COUNT];
    aes.counter_mode::<LittleEndian32>(first, blocks.as_flattened_mut().into());
    core::array::from_fn(|index| Soft::load((), &blocks[index]))
}

/// The first `N` bytes of a derived key.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn key_bytes<N: ArraySize>(key: [Soft; 2]) -> Array<u8, N> {
    const { assert!(matches!(N::USIZE, 16 | 32), "the key must have 16 or 32 bytes") };
    let mut bytes = Array::default();
    for index in 0..N::USIZE / LANE {
        key[index].store(&mut bytes[LANE * index..]);
    }
    bytes
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn polyval(key: Soft) -> impl Hash<Soft> {
    PortableHash(Polyval::new(&key.to_bytes().into()))
}

/// A hash of the `polyval` or the `ghash` crate.
#[derive(Clone)]
pub(crate) struct PortableHash<H>(pub(crate) H);

impl<H: UniversalHash<BlockSize = U16> + Clone> Absorb<Soft> for PortableHash<H> {
    type Steps = Self;

    #[inline]
    fn absorb_padded(&mut self, bytes: &[u8]) {
        self.0.update_padded(bytes);
    }

    fn to_steps(&self) -> Self {
        self.clone()
    }

    fn resume(&mut self, steps: Self) {
        *self = steps;
    }
}

impl<H: UniversalHash<BlockSize = U16>> Steps for PortableHash<H> {
    fn step(&mut self, step: usize, stride: &[u8]) {
        self.0.update_padded(&stride[LANE * step..][..LANE]);
    }
}

impl<H: UniversalHash<BlockSize = U16> + Clone> Hash<Soft> for PortableHash<H> {
    #[inline]
    fn finish(mut self, last: Soft) -> Soft {
        self.absorb_padded(&last.to_bytes());
        Soft::load((), &self.0.finalize())
    }
}

/// Counter mode, in the form in which the `cipher` crate gives access to several blocks at once.
struct CounterMode<'a, N> {
    first: u128,
    buffer: InOutBuf<'a, 'a, u8>,
    kind: PhantomData<N>,
}

impl<N> BlockSizeUser for CounterMode<'_, N> {
    type BlockSize = U16;
}

/// Software AES is bitsliced over this many blocks or fewer, and takes as long for one as for all.
const BITSLICED_BLOCKS: usize = 4;

impl<N: Counter> BlockCipherEncClosure for CounterMode<'_, N> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(self, backend: &B) {
        let Self { first, mut buffer, .. } = self;
        let run_len = LANE * B::ParBlocksSize::USIZE;
        let is_bitsliced = matches!(B::ParBlocksSize::USIZE, 2..=BITSLICED_BLOCKS);
        let mut index: u64 = 0;
        let mut next_counter = || {
            index += 1;
            N::block(first, index - 1).to_le_bytes().into()
        };
        let mut keystream = ParBlocks::<B>::default();
        while buffer.len() >= run_len || is_bitsliced && buffer.len() > LANE {
            keystream.fill_with(&mut next_counter);
            backend.encrypt_par_blocks_inplace(&mut keystream);
            let mut run = take(&mut buffer, run_len);
            if !is_bitsliced {
                // The other branch would do, but here the compiler drops every check of the length.
                keystream.iter().for_each(|block| xor_whole(&mut run, Soft::load((), block)));
            } else {
                keystream.iter().for_each(|block| xor_front(&mut run, Soft::load((), block)));
            }
        }
        while !buffer.is_empty() {
            let mut block = next_counter();
            backend.encrypt_block_inplace(&mut block);
            xor_front(&mut buffer, Soft::load((), &block));
        }
    }
}
