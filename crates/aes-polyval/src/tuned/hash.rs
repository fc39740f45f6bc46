//! POLYVAL, and GHASH as POLYVAL on reversed blocks.
//!
//! A group of n blocks is multiplied by H^n down to H and reduced once.

use crate::Polyval;
use mode_kit::simd::{Absorb, LANE, STRIDE, Vector};

/// x^63 + x^62 + x^57: the middle terms of the modulus, over x^64.
const MODULUS: u128 = 0xc200_0000_0000_0000;
const REVERSE_BYTES: u128 = 0x0001_0203_0405_0607_0809_0a0b_0c0d_0e0f;

/// An unreduced sum of products, as its terms in 1, x^64 and x^128.
#[derive(Clone, Copy)]
struct Product<V> {
    low: V,
    middle: V,
    high: V,
}

impl<V: Vector> Product<V> {
    #[cfg_attr(optimised, inline(always))]
    fn zero(token: V::Token) -> Self {
        let zero = V::zero(token);
        Self { low: zero, middle: zero, high: zero }
    }

    /// Adds a product by four multiplications, which has the least latency.
    #[cfg_attr(optimised, inline(always))]
    fn add(&mut self, a: V, b: V) {
        self.low = self.low ^ a.clmul::<false, false>(b);
        self.middle = self.middle ^ (a.clmul::<true, false>(b) ^ a.clmul::<false, true>(b));
        self.high = self.high ^ a.clmul::<true, true>(b);
    }

    /// Adds a product by Karatsuba's three. The middle term then lacks the other two.
    #[cfg_attr(optimised, inline(always))]
    fn add_karatsuba(&mut self, a: V, b: V, halves_of_b: V) {
        self.low = self.low ^ a.clmul::<false, false>(b);
        self.middle = self.middle ^ (a ^ a.swap64()).clmul::<false, false>(halves_of_b);
        self.high = self.high ^ a.clmul::<true, true>(b);
    }

    /// Montgomery reduction, which supplies POLYVAL's factor x^-128.
    #[cfg_attr(optimised, inline(always))]
    fn reduce(self) -> V {
        let modulus = V::constant(self.low.token(), MODULUS);
        let middle = self.middle ^ self.low.swap64() ^ self.low.clmul::<false, false>(modulus);
        self.high ^ middle.swap64() ^ middle.clmul::<false, false>(modulus)
    }
}

#[cfg_attr(optimised, inline(always))]
fn multiply<V: Vector>(a: V, b: V) -> V {
    let mut product = Product::zero(a.token());
    product.add(a, b);
    product.reduce()
}

/// Powers of a key, with H last. Vectors `V` use as many as fill a stride, or all `N` if fewer.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Powers<const N: usize> {
    alignment: [Alignment; 0],
    powers: [[u8; LANE]; N],
    /// The XOR of the two halves of each power, for Karatsuba.
    halves: [[u8; LANE]; N],
}

#[derive(Clone, Copy)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
struct Alignment;

impl<const N: usize> Powers<N> {
    pub(crate) const ZERO: Self =
        Self { alignment: [], powers: [[0; LANE]; N], halves: [[0; LANE]; N] };

    /// Vectors in a group.
    const fn group<V: Vector>() -> usize {
        if N < STRIDE * V::LANES { N / V::LANES } else { STRIDE }
    }

    /// Makes the powers that pieces of up to `longest` bytes need, doubling their number each time.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn fill<V: Vector>(&mut self, key: V::Lane, longest: usize) {
        let mut lanes = [key; 4];
        if const { V::LANES > 1 } {
            let square = multiply(key, key);
            lanes = [square, key, square, key];
            if const { V::LANES > 2 } {
                let high = multiply(V::from_lanes(lanes), V::splat(square));
                lanes = [high.lane(0), high.lane(1), square, key];
            }
        }
        let mut vectors = [V::from_lanes(lanes); STRIDE];
        self.set(0, vectors[0]);
        mode_kit::unroll!(known in [1, 2, 4] {
            if known < Self::group::<V>() && longest > known * V::BYTES {
                let highest = V::splat(vectors[known - 1].lane(0));
                for index in 0..known {
                    // The highest power first: the next doubling waits for it.
                    let index = known - 1 - index;
                    vectors[known + index] = multiply(vectors[index], highest);
                    self.set(known + index, vectors[known + index]);
                }
            }
        });
    }

    #[cfg_attr(optimised, inline(always))]
    fn set<V: Vector>(&mut self, from_end: usize, powers: V) {
        let at = N - (from_end + 1) * V::LANES;
        powers.store(self.powers[at..].as_flattened_mut());
        if const { Self::group::<V>() == STRIDE } {
            (powers ^ powers.swap64()).store(self.halves[at..].as_flattened_mut());
        }
    }
}

/// A running hash. With `REVERSE`, it reverses the bytes of each block that it absorbs.
pub(crate) struct Hasher<'a, V: Vector, const N: usize, const REVERSE: bool> {
    key: &'a Powers<N>,
    pub(crate) state: V::Lane,
    /// The part of a stride that has been multiplied.
    stride: Product<V>,
}

impl<'a, V: Vector, const N: usize, const REVERSE: bool> Hasher<'a, V, N, REVERSE> {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn new(key: &'a Powers<N>, state: V::Lane) -> Self {
        Self { key, state, stride: Product::zero(state.token()) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn ordered<W: Vector>(blocks: W) -> W {
        if const { REVERSE } {
            blocks.shuffle8(W::constant(blocks.token(), REVERSE_BYTES))
        } else {
            blocks
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn absorb_block(&mut self, block: V::Lane) {
        let key = V::Lane::load(block.token(), &self.key.powers[N - 1]);
        self.state = multiply(self.state ^ Self::ordered(block), key);
    }

    /// Hashes at most one group.
    #[cfg_attr(optimised, inline(always))]
    fn absorb_group(&mut self, mut bytes: &[u8]) {
        let token = self.state.token();
        let first_power = N.saturating_sub(bytes.len().div_ceil(LANE));
        let mut powers = self.key.powers[first_power..].as_flattened();
        let mut sum = Product::zero(token);
        let mut state = V::widen(self.state);
        while bytes.len() >= V::BYTES && powers.len() >= V::BYTES {
            sum.add(Self::ordered(V::load(token, bytes)) ^ state, V::load(token, powers));
            state = V::zero(token);
            (bytes, powers) = (&bytes[V::BYTES..], &powers[V::BYTES..]);
        }
        if !bytes.is_empty() {
            let powers = if powers.len() >= V::BYTES {
                V::load(token, powers)
            } else {
                V::load_partial(token, powers)
            };
            sum.add(Self::ordered(V::load_partial(token, bytes)) ^ state, powers);
        }
        self.state = sum.reduce().fold();
    }
}

impl<V: Vector, const N: usize, const REVERSE: bool> Absorb<V> for Hasher<'_, V, N, REVERSE> {
    #[cfg_attr(optimised, inline(always))]
    fn absorb_padded(&mut self, mut bytes: &[u8]) {
        let token = self.state.token();
        let group_len = Powers::<N>::group::<V>() * V::BYTES;
        if const { Powers::<N>::group::<V>() == STRIDE } {
            while let Some((stride, rest)) = bytes.split_at_checked(group_len) {
                mode_kit::unroll!(step in [0, 1, 2, 3, 4, 5, 6, 7] {
                    self.step(step, stride);
                });
                bytes = rest;
            }
        }
        while bytes.len() > LANE {
            let (group, rest) = bytes.split_at(bytes.len().min(group_len));
            self.absorb_group(group);
            bytes = rest;
        }
        // A lone block needs only H, so a short header does not wait for the other powers.
        match bytes.len() {
            0 => {}
            LANE => self.absorb_block(V::Lane::load(token, bytes)),
            _ => self.absorb_block(V::Lane::load_partial(token, bytes)),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn step(&mut self, step: usize, stride: &[u8]) {
        let token = self.state.token();
        // Backwards: only the first vector depends on the stride before.
        let index = STRIDE - 1 - step;
        let mut blocks = Self::ordered(V::load(token, &stride[index * V::BYTES..]));
        if step == 0 {
            self.stride = Product::zero(token);
        }
        if index == 0 {
            blocks = blocks ^ V::widen(self.state);
        }
        let at = N - (step + 1) * V::LANES;
        let powers = V::load(token, self.key.powers[at..].as_flattened());
        let halves = V::load(token, self.key.halves[at..].as_flattened());
        self.stride.add_karatsuba(blocks, powers, halves);
        if index == 0 {
            let Product { low, middle, high } = self.stride;
            let middle = middle ^ low ^ high;
            self.state = Product { low, middle, high }.reduce().fold();
        }
    }
}

impl<V: Vector, const N: usize> Polyval<V> for Hasher<'_, V, N, false> {
    #[cfg_attr(optimised, inline(always))]
    fn finish(&mut self, last: V::Lane) -> V::Lane {
        self.absorb_block(last);
        self.state
    }
}
