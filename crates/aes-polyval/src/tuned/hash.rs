//! POLYVAL, and GHASH as POLYVAL on reversed blocks.
//!
//! With n lanes, each lane runs Horner's rule over every n-th block, with K = H^n in place of H.
//! At the end the lanes are multiplied by H^n down to H, and added up. In a long message, eight steps
//! of the rule share one reduction. Each kind of key has its own way with a short one.

use super::field::{Factor, Products};
use super::hash_key::{HashKey, StridePowers};
use crate::operations::Hash;
use simd_kit::{Absorb, Cpu, STRIDE, Steps, Vector};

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
                self.key.state_after(self.state, bytes)
            },
        )
    }

    /// With no cipher to run beside it, the loop over strides pays from three on, for either key.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn has_enough_strides(bytes: &[u8]) -> bool {
        bytes.len() >= 3 * STRIDE * V::BYTES
    }
}

impl<V: Vector, K: HashKey<V>> Absorb<V> for Hasher<'_, V, K> {
    type Steps = Strides<V, K>;
    const FEWEST_STRIDES: usize = K::FEWEST_STRIDES;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_padded(&mut self, bytes: &[u8]) {
        if K::HAS_STRIDES && (cfg!(for_size) || Self::has_enough_strides(bytes)) {
            self.state = self.state_after_long(bytes);
        } else {
            self.state = self.key.state_after(self.state, bytes);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn to_steps(&self) -> Strides<V, K> {
        let token = self.cpu.token();
        Strides {
            powers: self.key.stride_powers(token),
            earlier: V::widen(self.state),
            sums: V::zero(token),
            products: Products::zero(token),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn resume(&mut self, steps: Strides<V, K>) {
        if const { V::IS_NEON && K::IS_GHASH } {
            self.state = steps.earlier.fold();
            return;
        }
        let by_lane: V = steps.powers.by_lane(self.cpu.token());
        self.state = (Factor::new(by_lane).times(steps.sums) ^ steps.earlier).fold();
    }
}

impl<V: Vector, K: HashKey<V>> Hash<V> for Hasher<'_, V, K> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish(self, last: V::Lane) -> V::Lane {
        K::reorder(self.key.first(self.cpu.token()).times(self.state ^ K::reorder(last)))
    }
}

/// A hash that takes the vectors X0 to X7 at once: sums = sums · K^8 + X0 · K^7 + … + X6 · K + X7.
///
/// GHASH on NEON needs no `sums`. There, earlier = (earlier + X0) · K^8 + X1 · K^7 + … + X7 · K.
pub(crate) struct Strides<V: Vector, K: HashKey<V>> {
    powers: K::Powers,
    /// The hash of what came before the strides, until the first of them has taken it in.
    earlier: V,
    sums: V,
    products: Products<V>,
}

impl<V: Vector, K: HashKey<V>> Strides<V, K> {
    /// Adds the products of the blocks from `index` on, with `extra` XORed into the first.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_pair(&mut self, index: usize, stride: &[u8], extra: V) {
        let (token, bytes) = (extra.token(), &stride[index * V::BYTES..]);
        let pair = [V::load(token, bytes) ^ extra, V::load(token, &bytes[V::BYTES..])];
        self.products.add_pair(pair, self.powers.tables(STRIDE - index));
        // The compiler would gather all the products in one place, and then spill them.
        self.products.pin();
    }
}

impl<V: Vector, K: HashKey<V>> Steps for Strides<V, K> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn step(&mut self, step: usize, stride: &[u8]) {
        let token = self.sums.token();
        if const { V::IS_NEON && K::IS_GHASH } {
            match step {
                0 => self.products = Products::zero(token),
                2 | 4 | 6 => self.add_pair(step, stride, V::zero(token)),
                _ => {}
            }
            return;
        }
        let mut blocks = K::reorder(V::load(token, &stride[step * V::BYTES..]));
        if step == 0 {
            blocks = blocks ^ self.earlier;
            (self.earlier, self.products) = (V::zero(token), Products::zero(token));
        }
        let [power, halves] = self.powers.of_k(token, STRIDE - 1 - step);
        self.products.add(blocks, power, halves);
        if const { V::LANES < 4 && !V::IS_NEON } {
            // The compiler would gather all the products in one place, and with only sixteen
            // registers it would then spill them.
            self.products.pin();
        }
    }

    /// Only this product waits for the stride before, so it comes last.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn last_step(&mut self, stride: &[u8]) {
        if const { V::IS_NEON && K::IS_GHASH } {
            self.add_pair(0, stride, K::reorder(self.earlier));
            self.earlier = self.products.reduce();
            return;
        }
        let token = self.sums.token();
        let [power, halves] = self.powers.of_k(token, STRIDE);
        self.products.add(self.sums, power, halves);
        let blocks = K::reorder(V::load(token, &stride[(STRIDE - 1) * V::BYTES..]));
        self.sums = self.products.reduce() ^ blocks;
    }
}
