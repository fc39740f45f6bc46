//! The operations that a mode sees under one AES key: which loop serves which length.

use super::cipher::{Rounds, TunedBackend};
use super::hash::Hasher;
use super::message_key::MessageKey;
use super::schedule::RoundKeys;
use crate::counter::{Counter, Counters};
use crate::operations::{AesPolyval, Cipher, Hash, MasterKey};
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use cipher::typenum::Unsigned;
use core::borrow::Borrow;
use core::marker::PhantomData;
use simd_kit::{Absorb, Cpu, OnCpu, STRIDE, Vector, take};

/// Two strings of different lengths each leave a rest after their fused loop. Under this length,
/// that costs more than the loop saves, as measured on Zen 3.
const SHORTEST_BESIDE: usize = 1280;

/// The variant `A` of AES on vectors `V`. `K` holds or borrows the round keys.
///
/// Without `LONG` it is still right for every length, but leaves out the loops over strides. It then
/// makes no calls, so its frame is small and soon scrubbed. A build for size does the opposite: it
/// always calls those loops, and never fuses a hash with them.
pub struct TunedAes<'a, A, V: Vector, K, const LONG: bool> {
    cpu: Cpu<'a, V>,
    keys: K,
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: TunedBackend, K: Borrow<RoundKeys>, const LONG: bool>
    TunedAes<'a, A, V, K, LONG>
{
    const STRIDE_LEN: usize = STRIDE * V::BYTES;
    const FUSES: bool = LONG && !cfg!(for_size);

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new(cpu: Cpu<'a, V>, keys: K) -> Self {
        Self { cpu, keys, variant: PhantomData }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn rounds(&self) -> Rounds<'_, A, V> {
        Rounds::new(self.cpu, self.keys.borrow())
    }

    /// Counter mode for the rest of a message of which `done` bytes are behind.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode_after<N: Counter>(
        &self,
        first: V::Lane,
        done: usize,
        buffer: InOutBuf<'_, '_, u8>,
    ) {
        if cfg!(for_size) || LONG && buffer.len() > Self::STRIDE_LEN {
            self.rounds().strides::<N>(first, done, buffer);
        } else {
            // Unpinned, a counter that is made from a tag waits for that tag to be spilled and loaded.
            self.rounds().by_fours::<N>(Counters::new(first.pinned(), done), buffer);
        }
    }

    /// How many of `len` bytes go through a fused loop with `hash`: whole strides, or none.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn fused_len<H: Absorb<V>>(len: usize, _: &H) -> usize {
        if len >= H::FEWEST_STRIDES * Self::STRIDE_LEN { len - len % Self::STRIDE_LEN } else { 0 }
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
        let mut done: usize = 0;
        let shorter = buffer.len().min(other.len());
        if Self::FUSES && hash.lead() == 0 && shorter >= SHORTEST_BESIDE {
            done = Self::fused_len(shorter, hash);
            if done > 0 {
                let (front, other) = (take(&mut buffer, done), &other[..done]);
                *hash =
                    self.rounds().strides_beside_hash::<N, _>(first, front, hash.clone(), other);
            }
        }
        // In this order, the hash does not queue behind rounds that still wait for `first`.
        hash.absorb_padded(&other[done..]);
        self.counter_mode_after::<N>(first, done, buffer);
    }
}

impl<A, V: Vector, K, const LONG: bool> OnCpu for TunedAes<'_, A, V, K, LONG> {
    type Vector = V;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn cpu(&self) -> Cpu<'_, V> {
        self.cpu
    }
}

impl<A: Variant, V: TunedBackend, K: Borrow<RoundKeys>, const LONG: bool> Cipher
    for TunedAes<'_, A, V, K, LONG>
{
    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt(&self, block: V::Lane) -> V::Lane {
        self.rounds().encrypt([block])[0]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode<N: Counter>(&self, first: V::Lane, buffer: InOutBuf<'_, '_, u8>) {
        self.counter_mode_after::<N>(first, 0, buffer);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode_rarely<N: Counter>(&self, first: V::Lane, buffer: InOutBuf<'_, '_, u8>) {
        if LONG {
            self.rounds().strides::<N>(first, 0, buffer);
        } else {
            self.counter_mode::<N>(first, buffer);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode_then_hash<N: Counter>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<V>,
    ) {
        let fused = Self::fused_len(buffer.len().saturating_sub(hash.lead()), hash);
        let mut hashed: usize = 0;
        if Self::FUSES && fused > 0 {
            hashed = hash.lead() + fused;
            *hash = self.rounds().strides_then_hash::<N, _>(first, buffer.reborrow(), hash.clone());
        } else {
            self.counter_mode::<N>(first, buffer.reborrow());
        }
        hash.absorb_padded(&buffer.get_out()[hashed..]);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn hash_then_counter_mode<N: Counter>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<V>,
    ) {
        let mut done: usize = 0;
        if Self::FUSES && hash.lead() == 0 {
            done = Self::fused_len(buffer.len(), hash);
            if done > 0 {
                let front = take(&mut buffer, done);
                *hash = self.rounds().hash_then_strides::<N, _>(first, front, hash.clone());
            }
        }
        hash.absorb_padded(buffer.get_in());
        self.counter_mode_after::<N>(first, done, buffer);
    }
}

impl<A: Variant, V: TunedBackend, const LONG: bool> MasterKey
    for TunedAes<'_, A, V, &RoundKeys, LONG>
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
        self.rounds().encrypt(blocks)
    }
}

impl<A: Variant, V: TunedBackend, const LONG: bool> AesPolyval
    for TunedAes<'_, A, V, &RoundKeys, LONG>
{
    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes(&self, key: [V::Lane; 2]) -> impl Cipher<Vector = V> {
        TunedAes::<A, V, RoundKeys, LONG>::new(self.cpu, RoundKeys::new::<A, _>(key))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn polyval(&self, key: V::Lane) -> impl Hash<V> {
        Hasher::new(self.cpu, MessageKey::<V, LONG>::new(key))
    }
}
