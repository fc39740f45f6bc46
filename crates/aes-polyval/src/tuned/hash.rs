//! POLYVAL, and GHASH as POLYVAL on reversed blocks.
//!
//! With n lanes, each lane runs Horner's rule over every n-th block, with K = H^n in place of H.
//! At the end the lanes are multiplied by H^n down to H, and added up. Two steps of the rule share
//! one reduction, and eight in a long message.

use super::field::{Factor, Products};
use super::powers::{HashKey, Powers};
use crate::operations::Hash;
use core::marker::PhantomData;
use simd_kit::{Absorb, Cpu, LANE, STRIDE, Steps, Vector};

/// The indices of a shuffle that reverses a block.
const REVERSE_BYTES: u128 = 0x0001_0203_0405_0607_0809_0a0b_0c0d_0e0f;

/// Takes blocks from the byte order of the hash to POLYVAL's, or back.
#[cfg_attr(not(unoptimised), inline(always))]
fn reorder<W: Vector>(is_ghash: bool, blocks: W) -> W {
    if is_ghash { blocks.shuffle8(W::constant(blocks.token(), REVERSE_BYTES)) } else { blocks }
}

/// A running hash.
#[derive(Clone, Copy)]
pub(crate) struct Hasher<'a, V: Vector, K> {
    cpu: Cpu<'a, V>,
    key: K,
    /// The hash so far, in POLYVAL's byte order.
    pub(crate) state: V::Lane,
}

impl<'a, V: Vector, K: HashKey<V>> Hasher<'a, V, K> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new(cpu: Cpu<'a, V>, key: K) -> Self {
        Self { cpu, key, state: V::Lane::zero(cpu.token()) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load(&self, bytes: &[u8]) -> V {
        reorder(K::IS_GHASH, V::load(self.cpu.token(), bytes))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_block(&mut self, block: V::Lane) {
        let sum = self.state ^ reorder(K::IS_GHASH, block);
        self.state = self.key.first(self.cpu.token()).times(sum);
    }

    /// Hashes the whole vectors at the front of `bytes`, which has one or more, and returns the rest.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_vectors<'b>(&mut self, bytes: &'b [u8]) -> &'b [u8] {
        let by_lane = self.key.by_lane(self.cpu.token());
        let (mut sums, mut rest) = (V::widen(self.state) ^ self.load(bytes), &bytes[V::BYTES..]);
        if rest.len() >= V::BYTES {
            let k = Factor::new(V::splat(by_lane.lane(0)));
            if rest.len() / V::BYTES % 2 == 1 {
                sums = k.times(sums) ^ self.load(rest);
                rest = &rest[V::BYTES..];
            }
            if rest.len() >= 2 * V::BYTES {
                let square = Factor::new(self.key.square(k));
                while let Some((pair, after)) = rest.split_at_checked(2 * V::BYTES) {
                    sums =
                        square.times_plus(sums, k, self.load(pair)) ^ self.load(&pair[V::BYTES..]);
                    rest = after;
                }
            }
        }
        self.state = Factor::new(by_lane).times(sums).fold();
        rest
    }

    /// Hashes `bytes` without the loop over strides.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_short(&mut self, mut bytes: &[u8]) {
        let token = self.cpu.token();
        if bytes.len() >= V::BYTES {
            bytes = self.absorb_vectors(bytes);
        }
        while let Some((block, rest)) = bytes.split_first_chunk::<LANE>() {
            self.absorb_block(V::Lane::load(token, block));
            bytes = rest;
        }
        if !bytes.is_empty() {
            self.absorb_block(V::Lane::load_partial(token, bytes));
        }
    }

    /// The state after `bytes`. This has a frame of its own, so it has one copy however often a
    /// mode hashes.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn state_after_long(mut self, mut bytes: &[u8]) -> V::Lane {
        self.cpu.apart(
            #[inline(always)]
            move || {
                if Self::has_enough_strides(bytes) {
                    let mut steps = self.to_steps();
                    while let Some((stride, rest)) = bytes.split_at_checked(STRIDE * V::BYTES) {
                        steps.absorb_stride(stride);
                        bytes = rest;
                    }
                    self.resume(steps);
                }
                self.absorb_short(bytes);
                self.state
            },
        )
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn has_enough_strides(bytes: &[u8]) -> bool {
        bytes.len() >= K::FEWEST_STRIDES * STRIDE * V::BYTES
    }
}

impl<V: Vector, K: HashKey<V>> Absorb<V> for Hasher<'_, V, K> {
    type Steps = Strides<V, K>;
    const FEWEST_STRIDES: usize = K::FEWEST_STRIDES;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_padded(&mut self, bytes: &[u8]) {
        if cfg!(for_size) || K::HAS_STRIDES && Self::has_enough_strides(bytes) {
            self.state = self.state_after_long(bytes);
        } else {
            self.absorb_short(bytes);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn to_steps(&self) -> Strides<V, K> {
        let token = self.cpu.token();
        Strides {
            powers: self.key.all(token),
            earlier: V::widen(self.state),
            sums: V::zero(token),
            products: Products::zero(token),
            key: PhantomData,
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn resume(&mut self, steps: Strides<V, K>) {
        let by_lane: V = (&steps.powers).by_lane(self.cpu.token());
        self.state = (Factor::new(by_lane).times(steps.sums) ^ steps.earlier).fold();
    }
}

impl<V: Vector, K: HashKey<V>> Hash<V> for Hasher<'_, V, K> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish(mut self, last: V::Lane) -> V::Lane {
        self.absorb_block(last);
        reorder(K::IS_GHASH, self.state)
    }
}

/// A hash that takes the vectors X0 to X7 at once: sums = sums · K^8 + X0 · K^7 + … + X6 · K + X7.
pub(crate) struct Strides<V, K> {
    powers: Powers,
    /// The hash of what came before the strides, until the first of them has taken it in.
    earlier: V,
    sums: V,
    products: Products<V>,
    key: PhantomData<K>,
}

impl<V: Vector, K: HashKey<V>> Steps for Strides<V, K> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn step(&mut self, step: usize, stride: &[u8]) {
        let token = self.sums.token();
        let mut blocks = reorder(K::IS_GHASH, V::load(token, &stride[step * V::BYTES..]));
        if step == 0 {
            blocks = blocks ^ self.earlier;
            (self.earlier, self.products) = (V::zero(token), Products::zero(token));
        }
        if step < STRIDE - 1 {
            let [power, halves] = self.powers.of_k(token, STRIDE - 1 - step);
            self.products.add(blocks, power, halves);
        } else {
            // Only this product waits for the stride before, so it comes last.
            let [power, halves] = self.powers.of_k(token, STRIDE);
            self.products.add(self.sums, power, halves);
            self.sums = self.products.reduce() ^ blocks;
        }
    }
}
