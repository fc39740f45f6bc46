//! Multiplication in POLYVAL's field, in every lane of a vector.
//!
//! A product here is RFC 8452's `dot(a, b)`, which is a · b · x^-128. So a power of H, too, means
//! repeated `dot`.

use simd_kit::Vector;

/// x^63 + x^62 + x^57: the middle terms of the modulus x^128 + x^127 + x^126 + x^121 + 1, over x^64.
const MODULUS: u128 = 0xc200_0000_0000_0000;

/// One step of Montgomery reduction: adds the multiple of the modulus that clears the low half.
#[cfg_attr(not(unoptimised), inline(always))]
fn over_x64<V: Vector>(value: V) -> V {
    value.swap64() ^ value.clmul::<false, false>(V::constant(value.token(), MODULUS))
}

/// RFC 8452's `mulX_POLYVAL`. Rotating the element by a bit reduces by the modulus's lowest term.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn times_x<V: Vector>(value: V) -> V {
    let carries = value.shr64(63);
    let overflow = carries & V::constant(value.token(), 1 << 64);
    let middle_terms = overflow.shl64(63) ^ overflow.shl64(62) ^ overflow.shl64(57);
    value.shl64(1) ^ carries.swap64() ^ middle_terms
}

/// An element that others are multiplied by.
///
/// It keeps its own quotient by x^64, so that a product needs only one step of reduction:
/// dot(a, b) = (a_low · (b / x^64) + a_high · b) / x^64. This form has the least latency.
#[derive(Clone, Copy)]
pub(crate) struct Factor<V> {
    pub(super) value: V,
    over_x64: V,
}

impl<V: Vector> Factor<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(value: V) -> Self {
        Self { value, over_x64: over_x64(value) }
    }

    /// The terms in 1 and in x^64 of the product, before its division by x^64.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn terms(self, a: V) -> [V; 2] {
        [
            a.clmul::<true, false>(self.value) ^ a.clmul::<false, false>(self.over_x64),
            a.clmul::<true, true>(self.value) ^ a.clmul::<false, true>(self.over_x64),
        ]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn times(self, a: V) -> V {
        let [low, high] = self.terms(a);
        over_x64(low) ^ high
    }

    /// `self.times(a) ^ other.times(b)`, with one reduction.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn times_plus(self, a: V, other: Self, b: V) -> V {
        let ([other_low, other_high], [low, high]) = (other.terms(b), self.terms(a));
        over_x64(low ^ other_low) ^ high ^ other_high
    }
}

/// An unreduced sum of products by Karatsuba's method. This form has the fewest multiplications.
#[derive(Clone, Copy)]
pub(super) struct Products<V> {
    pub(super) low: V,
    /// Karatsuba's middle products, from which `reduce` subtracts `low` and `high`.
    pub(super) middle: V,
    pub(super) high: V,
}

/// The XOR of the two halves of each lane, which Karatsuba's middle term multiplies.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn sum_of_halves<V: Vector>(value: V) -> V {
    value ^ value.swap64()
}

impl<V: Vector> Products<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn zero(token: V::Token) -> Self {
        let zero = V::zero(token);
        Self { low: zero, middle: zero, high: zero }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn add(&mut self, a: V, b: V, halves_of_b: V) {
        self.low = self.low ^ a.clmul::<false, false>(b);
        self.middle = self.middle ^ sum_of_halves(a).clmul::<false, false>(halves_of_b);
        self.high = self.high ^ a.clmul::<true, true>(b);
    }

    /// Makes the compiler finish these sums here. See [`Vector::pinned`].
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn pin(&mut self) {
        (self.low, self.middle, self.high) =
            (self.low.pinned(), self.middle.pinned(), self.high.pinned());
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn reduce(self) -> V {
        let Self { low, middle, high } = self;
        over_x64(over_x64(low) ^ middle ^ low ^ high) ^ high
    }
}
