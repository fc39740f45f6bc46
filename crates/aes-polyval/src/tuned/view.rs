//! The operations that a mode sees under one AES key: which loop serves which length.

use super::cipher::{Rounds, TunedBackend};
use super::hash::Hasher;
use super::powers::MessageKey;
use super::schedule::RoundKeys;
use crate::counter::{Counter, Counters};
use crate::operations::{AesPolyval, Cipher, Hash, MasterKey};
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use cipher::typenum::Unsigned;
use core::borrow::Borrow;
use core::marker::PhantomData;
use simd_kit::{Absorb, Cpu, OnCpu, STRIDE, Vector, take};

/// The variant `A` of AES on vectors `V`. `K` holds or borrows `KEYS` keys, and it uses one of them.
///
/// Without `LONG` it is still right for every length, but leaves out the loops over strides. It then
/// makes no calls, so its frame is small and soon scrubbed. A build for size does the opposite: it
/// always calls those loops, and opens in two passes.
pub struct TunedAes<'a, A, V: Vector, K, const KEYS: usize, const LONG: bool> {
    cpu: Cpu<'a, V>,
    keys: K,
    index: usize,
    variant: PhantomData<A>,
}

impl<
    'a,
    A: Variant,
    V: TunedBackend,
    K: Borrow<RoundKeys<KEYS>>,
    const KEYS: usize,
    const LONG: bool,
> TunedAes<'a, A, V, K, KEYS, LONG>
{
    const STRIDE_LEN: usize = STRIDE * V::BYTES;

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new(cpu: Cpu<'a, V>, keys: K, index: usize) -> Self {
        Self { cpu, keys, index, variant: PhantomData }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn rounds(&self) -> Rounds<'_, A, V, KEYS> {
        Rounds::new(self.cpu, self.keys.borrow(), self.index)
    }

    /// Counter mode for the rest of a message of which `done` bytes are behind.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode_after<N: Counter>(
        &self,
        first: V::Lane,
        done: usize,
        buffer: InOutBuf<'_, '_, u8>,
    ) {
        if !LONG {
            self.rounds().by_fours::<N>(Counters::new(first, done), buffer);
        } else if cfg!(for_size) || buffer.len() > Self::STRIDE_LEN {
            self.rounds().strides::<N>(first, done, buffer);
        } else {
            self.rounds().one_by_one::<N>(Counters::new(first, done), buffer);
        }
    }

    /// Counter mode over `buffer`, and `hash.absorb_padded(other)` between its rounds.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn counter_mode_beside_hash<N: Counter>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<V>,
        other: &[u8],
    ) {
        let shorter = buffer.len().min(other.len());
        let mut done: usize = 0;
        if LONG && shorter >= fewest_strides(hash) * Self::STRIDE_LEN && hash.lead() == 0 {
            done = shorter - shorter % Self::STRIDE_LEN;
            let front = take(&mut buffer, done);
            *hash = self.rounds().strides_beside_hash::<N, _>(
                first,
                front,
                hash.clone(),
                &other[..done],
            );
        }
        self.counter_mode_after::<N>(first, done, buffer);
        hash.absorb_padded(&other[done..]);
    }
}

impl<A, V: Vector, K, const KEYS: usize, const LONG: bool> OnCpu
    for TunedAes<'_, A, V, K, KEYS, LONG>
{
    type Vector = V;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn cpu(&self) -> Cpu<'_, V> {
        self.cpu
    }
}

impl<A: Variant, V: TunedBackend, K: Borrow<RoundKeys<KEYS>>, const KEYS: usize, const LONG: bool>
    Cipher for TunedAes<'_, A, V, K, KEYS, LONG>
{
    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt(&self, block: V::Lane) -> V::Lane {
        let mut blocks = [block];
        self.rounds().encrypt(&mut blocks);
        blocks[0]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode<N: Counter>(&self, first: V::Lane, buffer: InOutBuf<'_, '_, u8>) {
        self.counter_mode_after::<N>(first, 0, buffer);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode_then_hash<N: Counter>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<V>,
    ) {
        let after_lead = buffer.len().saturating_sub(hash.lead());
        let mut hashed: usize = 0;
        if LONG && !cfg!(for_size) && after_lead >= fewest_strides(hash) * Self::STRIDE_LEN {
            *hash = self.rounds().strides_then_hash::<N, _>(first, buffer.reborrow(), hash.clone());
            hashed = buffer.len() - after_lead % Self::STRIDE_LEN;
        } else {
            self.counter_mode::<N>(first, buffer.reborrow());
        }
        hash.absorb_padded(&buffer.get_out()[hashed..]);
    }
}

impl<A: Variant, V: TunedBackend, const LONG: bool> MasterKey
    for TunedAes<'_, A, V, &RoundKeys, 1, LONG>
{
    const KEY_LEN: usize = A::KeySize::USIZE;
    type Block = V::Lane;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_counters<const COUNT: usize>(&self, first: V::Lane) -> [V::Lane; COUNT] {
        // Wide vectors would take fewer instructions, but longer: the blocks must cross lanes twice.
        let mut blocks = [first; COUNT];
        for index in 0..COUNT {
            blocks[index] = first.add32(V::Lane::constant(first.token(), index as u128));
        }
        self.rounds().encrypt(&mut blocks);
        blocks
    }
}

impl<A: Variant, V: TunedBackend, const LONG: bool> AesPolyval
    for TunedAes<'_, A, V, &RoundKeys, 1, LONG>
{
    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes(&self, key: [V::Lane; 2]) -> impl Cipher<Vector = V> {
        TunedAes::<A, V, RoundKeys, 1, LONG>::new(self.cpu, RoundKeys::new::<A, _>(key), 0)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn polyval(&self, key: V::Lane) -> impl Hash<V> {
        Hasher::new(self.cpu, MessageKey::<V, LONG>::new(key))
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn fewest_strides<V: Vector, H: Absorb<V>>(_: &H) -> usize {
    H::FEWEST_STRIDES
}
