//! Units modulo 2 and x^128 + 1, with coefficient i at bit -i mod 128.
//!
//! That modulus is y^128 for y = x + 1. In powers of y, a unit is u · (1 + y^64 · c) for some u and
//! c of 64 bits, and the c of a product simply add up. So a factor in this split form, with u in the
//! low half of a lane and c in the high, takes two carry-less multiplications instead of three.

use simd_kit::{Vector, unroll};

/// The product of two units in powers of x, by Karatsuba.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn cyclic_product<V: Vector>(a: V, b: V) -> V {
    let outer = a.clmul::<false, false>(b) ^ a.clmul::<true, true>(b);
    let middle = (a ^ a.swap64()).clmul::<false, false>(b ^ b.swap64()) ^ outer;
    outer ^ middle.swap64()
}

/// Every unit's 128th power is 1, so its inverse is its 127th.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn inverse<V: Vector>(unit: V) -> V {
    let mut power = unit;
    // The exponent goes from 1 through 3, 7, 15, 31 and 63 to 127.
    for _ in 0..6 {
        power = cyclic_product(cyclic_product(power, power), unit);
    }
    power
}

/// From powers of x to powers of y, or back. Since (x + 1)^d = x^d + 1 where d is a power of two,
/// each step adds the upper half of every 2d bits to their lower half.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn change_basis<V: Vector>(mut bits: V) -> V {
    let token = bits.token();
    unroll!(distance in [1, 2, 4, 8, 16, 32] {
        let lower = V::constant(token, u128::MAX / ((1 << distance) + 1));
        bits = bits ^ bits.shr64(distance as u32) & lower;
    });
    bits ^ bits.zip64(V::zero(token))[1]
}

/// The low half, times y^64.
#[cfg_attr(not(unoptimised), inline(always))]
fn raise<V: Vector>(bits: V) -> V {
    V::zero(bits.token()).zip64(bits)[0]
}

/// A unit in powers of x, as a factor in split form.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn split<V: Vector>(unit: V) -> V {
    let unit = change_basis(unit);
    // Newton's iteration for 1 / u, which doubles the right bits each time. Every unit is its own
    // inverse to 2 bits, so five rounds give all 64.
    let mut reciprocal = unit;
    for _ in 0..5 {
        reciprocal = reciprocal.clmul::<false, false>(reciprocal).clmul::<false, false>(unit);
    }
    unit.zip64(unit.clmul::<true, false>(reciprocal))[0]
}

/// A product of factors in split form.
#[derive(Clone, Copy)]
pub(crate) struct SplitProduct<V> {
    /// The product of their u.
    pub(crate) product: V,
    /// The sum of their c, in the high half.
    pub(crate) sum: V,
}

/// The product of two units in powers of y, by three multiplications: y^128 is zero.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn truncated_product<V: Vector>(a: V, b: V) -> V {
    a.clmul::<false, false>(b) ^ raise(a.clmul::<true, false>(b) ^ a.clmul::<false, true>(b))
}

impl<V: Vector> SplitProduct<V> {
    /// Starts from a unit in powers of y.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new(unit: V) -> Self {
        Self { product: unit, sum: V::zero(unit.token()) }
    }

    /// Multiplies by two factors in split form. Their u are multiplied first, which takes one
    /// multiplication and does not have to wait for the factors before them.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn include(&mut self, [f, g]: [V; 2]) {
        *self = self.times(Self { product: f.clmul::<false, false>(g), sum: f ^ g });
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn times(self, other: Self) -> Self {
        Self { product: truncated_product(self.product, other.product), sum: self.sum ^ other.sum }
    }

    /// The product of all the lanes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn fold(self) -> SplitProduct<V::Lane> {
        let mut folded = SplitProduct { product: self.product.lane(0), sum: self.sum.fold() };
        for lane in 1..V::LANES {
            let sum = V::Lane::zero(self.sum.token());
            folded = folded.times(SplitProduct { product: self.product.lane(lane), sum });
        }
        folded
    }

    /// Lane i gets the product of all the lanes of `rows[i]`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn fold_each(rows: &[Self]) -> Self {
        let [a, b, c, d] = [rows[0], rows[1 % V::LANES], rows[2 % V::LANES], rows[3 % V::LANES]];
        let products = V::transpose_lanes([a.product, b.product, c.product, d.product]);
        let sums = V::transpose_lanes([a.sum, b.sum, c.sum, d.sum]);
        let mut folded = Self { product: products[0], sum: sums[0] };
        for lane in 1..V::LANES {
            folded = folded.times(Self { product: products[lane], sum: sums[lane] });
        }
        folded
    }

    /// The unit, in powers of x.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn finish(self) -> V {
        change_basis(self.product ^ raise(self.product.clmul::<false, true>(self.sum)))
    }
}
