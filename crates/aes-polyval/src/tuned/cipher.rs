//! AES and its counter mode, with room for a hash between the rounds.
//!
//! The loops over strides have frames of their own, so that a short message does not have to scrub
//! them and each has one copy.

use super::schedule::RoundKeys;
use crate::counter::Counter;
use crate::operations::Cipher;
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use core::marker::PhantomData;
use simd_kit::{Absorb, Aes, Cpu, LANE, STRIDE, Steps, Vector, take, unroll, xor_front};

/// The vector type of a back end that has AES instructions.
pub trait TunedBackend: Aes<Lane: Aes> {}

impl<V: Aes<Lane: Aes>> TunedBackend for V {}

/// Where the round keys of one AES key lie.
pub trait RoundKeySource {
    /// The key for `round`, in a vector of one lane.
    fn round_key<L: Aes>(&self, token: L::Token, round: usize) -> L;
}

impl RoundKeySource for RoundKeys {
    #[cfg_attr(optimised, inline(always))]
    fn round_key<L: Aes>(&self, token: L::Token, round: usize) -> L {
        self.get(token, round, 0)
    }
}

impl RoundKeySource for &RoundKeys {
    #[cfg_attr(optimised, inline(always))]
    fn round_key<L: Aes>(&self, token: L::Token, round: usize) -> L {
        self.get(token, round, 0)
    }
}

/// The variant `A` of AES under one key, on vectors `V`.
pub struct TunedAes<A, V: Vector, K> {
    pub(super) cpu: Cpu<V>,
    keys: K,
    variant: PhantomData<A>,
}

impl<A: Variant, V: TunedBackend, K: RoundKeySource> TunedAes<A, V, K> {
    const STRIDE_LEN: usize = STRIDE * V::BYTES;

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(cpu: Cpu<V>, keys: K) -> Self {
        Self { cpu, keys, variant: PhantomData }
    }

    #[cfg_attr(optimised, inline(always))]
    fn key<W: Aes<Token = V::Token, Lane = V::Lane>>(&self, round: usize) -> W {
        W::splat(self.keys.round_key(self.cpu.token(), round))
    }

    #[cfg_attr(optimised, inline(always))]
    fn round<W: Aes<Token = V::Token, Lane = V::Lane>, const COUNT: usize>(
        &self,
        blocks: &mut [W; COUNT],
        round: usize,
    ) {
        let key: W = self.key(round);
        for index in 0..COUNT {
            blocks[index] = match round {
                0 => blocks[index].aes_first(key),
                _ if round < A::ROUNDS => blocks[index].aes_round(key),
                _ => blocks[index].aes_last(key),
            };
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn encrypt_vectors<W: Aes<Token = V::Token, Lane = V::Lane>, const COUNT: usize>(
        &self,
        mut blocks: [W; COUNT],
    ) -> [W; COUNT] {
        self.round(&mut blocks, 0);
        for round in 1..A::ROUNDS {
            self.round(&mut blocks, round);
        }
        self.round(&mut blocks, A::ROUNDS);
        blocks
    }

    /// XORs `COUNT` whole vectors with keystream, and hashes the stride `hashed` between the rounds.
    #[cfg_attr(optimised, inline(always))]
    fn whole_vectors<N: Counter, const COUNT: usize>(
        &self,
        counters: &mut Counters<V>,
        mut buffer: InOutBuf<'_, '_, u8>,
        steps: &mut impl Steps,
        hashed: &[u8],
    ) {
        let mut blocks = [counters.first; COUNT];
        for index in 0..COUNT {
            blocks[index] = counters.next::<N>();
        }
        self.round(&mut blocks, 0);
        unroll!(step in [0, 1, 2, 3, 4, 5, 6, 7] {
            self.round(&mut blocks, step + 1);
            steps.step(step, hashed);
        });
        for round in STRIDE + 1..A::ROUNDS {
            self.round(&mut blocks, round);
        }
        // The last round ends with an XOR, so the input can join its key off the critical path.
        let last_key: V = self.key(A::ROUNDS);
        for index in 0..COUNT {
            let input = V::load(self.cpu.token(), &buffer.get_in()[index * V::BYTES..]);
            blocks[index]
                .aes_last(last_key ^ input)
                .store(&mut buffer.get_out()[index * V::BYTES..]);
        }
    }

    /// Counter mode a vector at a time. The CPU overlaps the few vectors that come here.
    #[cfg_attr(optimised, inline(always))]
    fn remainder<N: Counter>(&self, counters: &mut Counters<V>, mut buffer: InOutBuf<'_, '_, u8>) {
        while !buffer.is_empty() {
            let [keystream] = self.encrypt_vectors([counters.next::<N>()]);
            xor_front(&mut buffer, keystream);
        }
    }

    /// Counter mode for the rest of a message of which `done` bytes are behind.
    #[cfg_attr(optimised, inline(always))]
    fn counter_mode_after<N: Counter>(
        &self,
        first: V::Lane,
        mut done: usize,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        if buffer.len() >= Self::STRIDE_LEN {
            let len = buffer.len() - buffer.len() % Self::STRIDE_LEN;
            let mut strides = take(&mut buffer, len);
            self.cpu.enter(
                0,
                #[inline(always)]
                move || {
                    let mut counters = Counters::new(first, done);
                    while strides.len() >= Self::STRIDE_LEN {
                        let stride = take(&mut strides, Self::STRIDE_LEN);
                        self.whole_vectors::<N, STRIDE>(&mut counters, stride, &mut (), &[]);
                    }
                },
            );
            done += len;
        }
        self.remainder::<N>(&mut Counters::new(first, done), buffer);
    }

    /// Counter mode over `buffer`, and `hash.absorb_padded(other)` between its rounds.
    #[cfg_attr(optimised, inline(always))]
    pub fn counter_mode_beside_hash<N: Counter, H: Absorb<V>>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut H,
        mut other: &[u8],
    ) {
        let shorter = buffer.len().min(other.len());
        let mut done: usize = 0;
        if shorter >= FEWEST_FUSED_STRIDES * Self::STRIDE_LEN && hash.lead() == 0 {
            done = shorter - shorter % Self::STRIDE_LEN;
            let (mut strides, mut hashed) = (take(&mut buffer, done), &other[..done]);
            let mut copy = hash.clone();
            *hash = self.cpu.enter(
                0,
                #[inline(always)]
                move || {
                    let (mut counters, mut steps) = (Counters::new(first, 0), copy.to_steps());
                    while strides.len() >= Self::STRIDE_LEN {
                        let (stride, beside) =
                            (take(&mut strides, Self::STRIDE_LEN), &hashed[..Self::STRIDE_LEN]);
                        self.whole_vectors::<N, STRIDE>(&mut counters, stride, &mut steps, beside);
                        hashed = &hashed[Self::STRIDE_LEN..];
                    }
                    copy.resume(steps);
                    copy
                },
            );
            other = &other[done..];
        }
        self.counter_mode_after::<N>(first, done, buffer);
        hash.absorb_padded(other);
    }

    /// Takes the hash's lead and then all whole strides, one or more, off `buffer`. Each stride is
    /// hashed between the rounds of the next.
    #[cfg_attr(optimised, inline(always))]
    fn strides_then_hash<N: Counter, H: Absorb<V>>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        mut hash: H,
    ) -> H {
        let lead = hash.lead();
        if lead > 0 {
            let mut front = take(&mut buffer, lead);
            self.remainder::<N>(&mut Counters::new(first, 0), front.reborrow());
            hash.absorb_padded(front.get_out());
        }
        let (mut counters, mut steps) = (Counters::new(first, lead), hash.to_steps());
        let mut stride = take(&mut buffer, Self::STRIDE_LEN);
        assert!(stride.len() == Self::STRIDE_LEN);
        self.whole_vectors::<N, STRIDE>(&mut counters, stride.reborrow(), &mut (), &[]);
        while buffer.len() >= Self::STRIDE_LEN {
            let previous: &[u8] = stride.into_out();
            stride = take(&mut buffer, Self::STRIDE_LEN);
            self.whole_vectors::<N, STRIDE>(&mut counters, stride.reborrow(), &mut steps, previous);
        }
        steps.absorb_stride(stride.get_out());
        hash.resume(steps);
        hash
    }
}

/// With fewer strides than this, two passes are faster than one that needs every power of the hash key.
const FEWEST_FUSED_STRIDES: usize = 2;

impl<A: Variant, V: TunedBackend, K: RoundKeySource> Cipher for TunedAes<A, V, K> {
    type Vector = V;

    #[cfg_attr(optimised, inline(always))]
    fn cpu(&self) -> Cpu<V> {
        self.cpu
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt(&self, block: V::Lane) -> V::Lane {
        self.encrypt_vectors([block])[0]
    }

    #[cfg_attr(optimised, inline(always))]
    fn counter_mode<N: Counter>(&self, first: V::Lane, buffer: InOutBuf<'_, '_, u8>) {
        self.counter_mode_after::<N>(first, 0, buffer);
    }

    #[cfg_attr(optimised, inline(always))]
    fn counter_mode_then_hash<N: Counter>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<V>,
    ) {
        let after_lead = buffer.len().saturating_sub(hash.lead());
        let mut done: usize = 0;
        if after_lead >= FEWEST_FUSED_STRIDES * Self::STRIDE_LEN {
            done = buffer.len() - after_lead % Self::STRIDE_LEN;
            let (front, copy) = (take(&mut buffer, done), hash.clone());
            *hash = self.cpu.enter(
                0,
                #[inline(always)]
                move || self.strides_then_hash::<N, _>(first, front, copy),
            );
        }
        self.counter_mode_after::<N>(first, done, buffer.reborrow());
        hash.absorb_padded(buffer.get_out());
    }
}

/// Counter blocks, a vector at a time.
struct Counters<V> {
    first: V,
    index: V,
}

impl<V: Vector> Counters<V> {
    /// Starts `done` bytes into the keystream that begins at `first`.
    #[cfg_attr(optimised, inline(always))]
    fn new(first: V::Lane, done: usize) -> Self {
        let token = first.token();
        let mut offsets = [first; 4];
        for lane in 0..4 {
            offsets[lane] = V::Lane::constant(token, lane as u128);
        }
        let index = V::from_lanes(offsets).add64(V::constant(token, (done / LANE) as u128));
        Self { first: V::splat(first), index }
    }

    #[cfg_attr(optimised, inline(always))]
    fn next<N: Counter>(&mut self) -> V {
        let blocks = N::blocks(self.first, self.index);
        self.index = self.index.add64(V::constant(blocks.token(), V::LANES as u128));
        blocks
    }
}
