//! AES under one key, and what of counter mode is short enough to be inlined into a mode.

use super::schedule::{KeyAt, RoundKeys};
use crate::counter::{Counter, Counters};
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use core::marker::PhantomData;
use simd_kit::{Aes, Cpu, STRIDE, Steps, Vector, unroll, xor_front};

/// The vector type of a back end that has AES instructions.
pub trait TunedBackend: Aes<Lane: Aes> {}

impl<V: Aes<Lane: Aes>> TunedBackend for V {}

/// Round number `round` of AES, of which number 0 only adds the first key.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn aes_round<A: Variant, W: Aes>(blocks: W, key: W, round: usize) -> W {
    match round {
        0 => blocks.aes_first(key),
        _ if round < A::ROUNDS => blocks.aes_round(key),
        _ => blocks.aes_last(key),
    }
}

/// The variant `A` of AES on vectors `V`, under one of `KEYS` keys that lie side by side.
pub(super) struct Rounds<'a, A, V: Vector, const KEYS: usize> {
    pub(super) cpu: Cpu<'a, V>,
    key: KeyAt<'a, KEYS>,
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: TunedBackend, const KEYS: usize> Rounds<'a, A, V, KEYS> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(cpu: Cpu<'a, V>, keys: &'a RoundKeys<KEYS>, index: usize) -> Self {
        Self { cpu, key: KeyAt::new(keys, index), variant: PhantomData }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn key<W: Aes<Token = V::Token>>(&self, round: usize) -> W {
        W::splat(self.key.get(self.cpu.token(), round))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round<W: Aes<Token = V::Token>>(&self, blocks: &mut [W], round: usize) {
        let key: W = self.key(round);
        for index in 0..blocks.len() {
            blocks[index] = aes_round::<A, W>(blocks[index], key, round).pinned();
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn encrypt<W: Aes<Token = V::Token>>(&self, blocks: &mut [W]) {
        self.round(blocks, 0);
        for round in 1..A::ROUNDS {
            self.round(blocks, round);
        }
        self.round(blocks, A::ROUNDS);
    }

    /// XORs the first `COUNT` vectors of `buffer` with keystream, and hashes the stride `hashed`
    /// between the rounds. Returns the output, and the rest of the buffer.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn whole_vectors<'i, 'o, N: Counter, const COUNT: usize>(
        &self,
        counters: &mut Counters<N, V>,
        buffer: InOutBuf<'i, 'o, u8>,
        steps: &mut impl Steps,
        hashed: &[u8],
    ) -> (&'o [u8], InOutBuf<'i, 'o, u8>) {
        let (mut front, rest) = buffer.split_at(COUNT * V::BYTES);
        let mut blocks = [V::zero(self.cpu.token()); COUNT];
        for index in 0..COUNT {
            blocks[index] = counters.next();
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
            let input = V::load(self.cpu.token(), &front.get_in()[index * V::BYTES..]);
            blocks[index]
                .aes_last(last_key ^ input)
                .store(&mut front.get_out()[index * V::BYTES..]);
        }
        (front.into_out(), rest)
    }

    /// Counter mode over all of `buffer`: four vectors at a time, and then the rest.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn by_fours<N: Counter>(
        &self,
        mut counters: Counters<N, V>,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        while buffer.len() >= 4 * V::BYTES {
            (_, buffer) = self.whole_vectors::<N, 4>(&mut counters, buffer, &mut (), &[]);
        }
        self.one_by_one(counters, buffer);
    }

    /// Counter mode a vector at a time. The CPU overlaps the few vectors that come here.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn one_by_one<N: Counter>(
        &self,
        mut counters: Counters<N, V>,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        while !buffer.is_empty() {
            let mut keystream = [counters.next()];
            self.encrypt(&mut keystream);
            xor_front(&mut buffer, keystream[0]);
        }
    }
}
