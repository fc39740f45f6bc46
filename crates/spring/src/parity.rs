//! Units modulo 2 and x^128 + 1, with coefficient i at bit -i mod 128.
//!
//! That modulus is y^128 for y = x + 1. In powers of y, a unit is u · (1 + y^64 · c) for some u and
//! c of 64 bits, and the c of a product simply add up. So a factor in this split form, with u in the
//! low half of a lane and c in the high, takes two carry-less multiplications instead of three.

use mode_kit::simd::Vector;
use mode_kit::unroll;

/// The product of two units in powers of x, by Karatsuba.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn cyclic_product<V: Vector>(a: V, b: V) -> V {
    let outer = a.clmul::<false, false>(b) ^ a.clmul::<true, true>(b);
    let middle = (a ^ a.swap64()).clmul::<false, false>(b ^ b.swap64()) ^ outer;
    outer ^ middle.swap64()
}

/// Every unit's 128th power is 1, so its inverse is its 127th.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn inverse<V: Vector>(unit: V) -> V {
    let mut power = unit;
    for _ in 0..6 {
        power = cyclic_product(cyclic_product(power, power), unit);
    }
    power
}

/// From powers of x to powers of y, or back.
#[cfg_attr(optimised, inline(always))]
fn change_basis<V: Vector>(mut bits: V) -> V {
    let token = bits.token();
    unroll!(distance in [1, 2, 4, 8, 16, 32] {
        let lower = V::constant(token, u128::MAX / ((1 << distance) + 1));
        bits = bits ^ bits.shr64(distance as u32) & lower;
    });
    bits ^ bits.zip64(V::zero(token))[1]
}

/// The low half, times y^64.
#[cfg_attr(optimised, inline(always))]
fn raise<V: Vector>(bits: V) -> V {
    V::zero(bits.token()).zip64(bits)[0]
}

/// A unit in powers of x, as a factor in split form.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn split<V: Vector>(unit: V) -> V {
    let unit = change_basis(unit);
    // Newton's iteration for 1 / u, which doubles the right bits each time.
    let mut reciprocal = unit;
    for _ in 0..5 {
        reciprocal = reciprocal.clmul::<false, false>(reciprocal).clmul::<false, false>(unit);
    }
    unit.zip64(unit.clmul::<true, false>(reciprocal))[0]
}

/// A product of factors in split form.
#[derive(Clone, Copy)]
pub(crate) struct Running<V> {
    /// The product of their u.
    pub(crate) product: V,
    /// The sum of their c, in the high half.
    pub(crate) sum: V,
}

/// `product` times the u in the low half of `factor`, or in the high.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn times_half<V: Vector, const HIGH: bool>(product: V, factor: V) -> V {
    product.clmul::<false, HIGH>(factor) ^ raise(product.clmul::<true, HIGH>(factor))
}

impl<V: Vector> Running<V> {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn one(token: V::Token) -> Self {
        Self { product: V::constant(token, 1), sum: V::zero(token) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn include(&mut self, factor: V) {
        self.product = times_half::<V, false>(self.product, factor);
        self.sum = self.sum ^ factor;
    }

    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn times(self, other: Self) -> Self {
        let (a, b) = (self.product, other.product);
        let product = times_half::<V, false>(a, b) ^ raise(a.clmul::<false, true>(b));
        Self { product, sum: self.sum ^ other.sum }
    }

    /// The product of all the lanes.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn fold(self) -> Running<V::Lane> {
        let mut folded = Running { product: self.product.lane(0), sum: self.sum.fold() };
        for lane in 1..V::LANES {
            let sum = V::Lane::zero(self.sum.token());
            folded = folded.times(Running { product: self.product.lane(lane), sum });
        }
        folded
    }

    /// Lane i gets the product of all the lanes of `rows[i]`.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn fold_each([a, b, c, d]: [Self; 4]) -> Self {
        let products = V::transpose_lanes([a.product, b.product, c.product, d.product]);
        let sums = V::transpose_lanes([a.sum, b.sum, c.sum, d.sum]);
        let mut folded = Self { product: products[0], sum: sums[0] };
        for lane in 1..V::LANES {
            folded = folded.times(Self { product: products[lane], sum: sums[lane] });
        }
        folded
    }

    /// The unit, in powers of x.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn finish(self) -> V {
        change_basis(self.product ^ raise(self.product.clmul::<false, true>(self.sum)))
    }
}
