//! Arithmetic on polynomials over GF(2), one in each lane.

use simd_kit::Vector;

/// The product of the two words of `pair ^ key`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn pair_product<V: Vector>(pair: V, key: &[u8]) -> V {
    let masked = pair ^ V::load(pair.token(), key);
    masked.clmul::<false, true>(masked)
}

/// a · b modulo x^128 + x² + x, where b has at most 126 bits.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn multiply<V: Vector>(a: V, b: V) -> V {
    let zero = V::zero(a.token());
    // By Karatsuba's method, the product is low + middle · x^64 + high · x^128.
    let (low, high) = (a.clmul::<false, false>(b), a.clmul::<true, true>(b));
    let middle = (a ^ a.swap64()).clmul::<false, false>(b ^ b.swap64()) ^ low ^ high;
    let overflow = high ^ middle.zip64(zero)[1];
    // x^128 is x² + x, so the overflow is shifted by one bit and by two. Shifts stay within a
    // word, and the bits that leave the low word are carried by hand.
    let carries = overflow.shr64(63) ^ overflow.shr64(62);
    low ^ overflow.shl64(1) ^ overflow.shl64(2) ^ zero.zip64(middle ^ carries)[0]
}

/// Gives `a` modulo x^64 + x⁴ + x³ + x + 1 in the low word. The high word means nothing.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn reduce_to_word<V: Vector>(a: V) -> V {
    /// x⁴ + x³ + x + 1, which x^64 is equal to.
    const LOW_TERMS: u128 = 0b1_1011;
    let low_terms = V::constant(a.token(), LOW_TERMS);
    let folded = a.clmul::<true, false>(low_terms);
    a ^ folded ^ folded.clmul::<true, false>(low_terms)
}
