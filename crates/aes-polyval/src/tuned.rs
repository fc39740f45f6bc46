//! The bulk operations in vector instructions.

mod hash;
mod schedule;

pub(crate) use hash::{Hasher, Powers};
pub(crate) use schedule::RoundKeys;

use crate::{Cipher, Counter, Rekey, Variant, WithKeys};
use cipher::inout::InOutBuf;
use cipher::typenum::Unsigned;
use core::marker::PhantomData;
use mode_kit::buffer::{take, xor_front};
use mode_kit::secret::Secret;
use mode_kit::simd::{Absorb, Aes, LANE, STRIDE, Vector};
use mode_kit::unroll;

/// AES on vectors `V`. A POLYVAL key that it sets up has room for `POWERS` powers.
pub(crate) struct Tuned<'a, A, V: Vector, const POWERS: usize> {
    token: V::Token,
    keys: &'a RoundKeys,
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: Aes<Lane: Aes>, const POWERS: usize> Tuned<'a, A, V, POWERS> {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn new(token: V::Token, keys: &'a RoundKeys) -> Self {
        Self { token, keys, variant: PhantomData }
    }

    #[cfg_attr(optimised, inline(always))]
    fn key<W: Aes<Token = V::Token>>(&self, round: usize) -> W {
        W::splat(W::Lane::load(self.token, &self.keys.0[round]))
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_vector<W: Aes<Token = V::Token>>(&self, blocks: W) -> W {
        let mut blocks = blocks.aes_first(self.key(0));
        for round in 1..A::ROUNDS {
            blocks = blocks.aes_round(self.key(round));
        }
        blocks.aes_last(self.key(A::ROUNDS))
    }

    #[cfg_attr(optimised, inline(always))]
    fn round(&self, blocks: &mut [V; STRIDE], round: usize) {
        let key = self.key(round);
        for block in blocks {
            *block = block.aes_round(key);
        }
    }

    /// Encrypts one stride, and hashes the one before it between the rounds.
    #[cfg_attr(optimised, inline(always))]
    fn stride<N: Counter>(
        &self,
        counters: &mut Counters<V>,
        mut stride: InOutBuf<'_, '_, u8>,
        previous: &[u8],
        hash: &mut impl Absorb<V>,
    ) {
        let mut blocks = [self.key::<V>(0); STRIDE];
        for block in &mut blocks {
            *block = counters.next::<N>().aes_first(*block);
        }
        unroll!(step in [0, 1, 2, 3, 4, 5, 6, 7] {
            self.round(&mut blocks, step + 1);
            hash.step(step, previous);
        });
        for round in STRIDE + 1..A::ROUNDS {
            self.round(&mut blocks, round);
        }
        let last_key: V = self.key(A::ROUNDS);
        for (index, block) in blocks.into_iter().enumerate() {
            let input = V::load(self.token, &stride.get_in()[index * V::BYTES..]);
            let output = block.aes_last(last_key ^ input);
            output.store(&mut stride.get_out()[index * V::BYTES..]);
        }
    }

    /// Encrypts a vector at a time. The CPU overlaps the few vectors that come here.
    #[cfg_attr(optimised, inline(always))]
    fn remainder<N: Counter>(&self, counters: &mut Counters<V>, mut buffer: InOutBuf<'_, '_, u8>) {
        while !buffer.is_empty() {
            xor_front(&mut buffer, self.encrypt_vector(counters.next::<N>()));
        }
    }
}

impl<A: Variant, V: Aes<Lane: Aes>, const POWERS: usize> Cipher for Tuned<'_, A, V, POWERS> {
    type Vector = V;

    #[cfg_attr(optimised, inline(always))]
    fn token(&self) -> V::Token {
        self.token
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt(&self, block: V::Lane) -> V::Lane {
        self.encrypt_vector(block)
    }

    #[cfg_attr(optimised, inline(always))]
    fn counter_mode<N: Counter>(
        &self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<V>,
    ) {
        let stride_len = STRIDE * V::BYTES;
        let mut counters = Counters::<V>::new(first, 0);
        let mut unhashed: &[u8] = &[];
        // The short path has few powers, and leaves the strides out.
        if const { POWERS >= STRIDE * V::LANES } && buffer.len() >= stride_len {
            let lead = hash.lead();
            if lead > 0 && buffer.len() >= lead + stride_len {
                let mut front = take(&mut buffer, lead);
                self.remainder::<N>(&mut counters, front.reborrow());
                hash.absorb_padded(front.get_out());
                counters = Counters::new(first, lead / LANE);
            }
            let mut stride = take(&mut buffer, stride_len);
            assert!(stride.len() == stride_len);
            self.stride::<N>(&mut counters, stride.reborrow(), &[], &mut ());
            unhashed = stride.into_out();
            while buffer.len() >= stride_len {
                let mut stride = take(&mut buffer, stride_len);
                self.stride::<N>(&mut counters, stride.reborrow(), unhashed, hash);
                unhashed = stride.into_out();
            }
        }
        self.remainder::<N>(&mut counters, buffer.reborrow());
        if !unhashed.is_empty() {
            hash.absorb_padded(unhashed);
        }
        hash.absorb_padded(buffer.get_out());
    }
}

impl<A: Variant, V: Aes<Lane: Aes>, const POWERS: usize> Rekey for Tuned<'_, A, V, POWERS> {
    const KEY_LEN: usize = A::KeySize::USIZE;

    #[cfg_attr(optimised, inline(always))]
    fn rekey<W: WithKeys<V>>(
        &self,
        aes_key: [V::Lane; 2],
        hash_key: V::Lane,
        longest: usize,
        with: W,
    ) -> W::Output {
        let mut powers = Secret::new(Powers::<POWERS>::ZERO);
        let mut keys = Secret::new(RoundKeys::ZERO);
        powers.fill::<V>(hash_key, longest);
        let mut hasher = Hasher::<V, POWERS, false>::new(&powers, V::Lane::zero(self.token));
        // A long hash hides the key expansion. A short one that is waited for starts first.
        let hash_first = const { W::AES_WAITS && POWERS < STRIDE * V::LANES };
        if hash_first {
            with.start(&mut hasher);
        }
        keys.expand::<A, _>(aes_key);
        if !hash_first {
            with.start(&mut hasher);
        }
        with.finish(&Tuned::<A, V, POWERS>::new(self.token, &keys), &mut hasher)
    }
}

/// Counter blocks, a vector at a time.
struct Counters<V> {
    first: V,
    index: V,
}

impl<V: Vector> Counters<V> {
    #[cfg_attr(optimised, inline(always))]
    fn new(first: V::Lane, start: usize) -> Self {
        let token = first.token();
        let mut offsets = [first; 4];
        for lane in 0..4 {
            offsets[lane] = V::Lane::constant(token, lane as u128);
        }
        Self {
            first: V::splat(first),
            index: V::from_lanes(offsets).add64(V::constant(token, start as u128)),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn next<N: Counter>(&mut self) -> V {
        let blocks = N::blocks(self.first, self.index);
        self.index = self.index.add64(V::constant(blocks.token(), V::LANES as u128));
        blocks
    }
}
