//! Words, and vectors of words, as one trait. The rounds and the LFSRs are written over it.

use simd_kit::{Vector, unroll};

/// An unsigned integer, or several side by side. Arithmetic wraps.
pub(crate) trait Word: Copy {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, bits: u8) -> Self;
    fn shl(self, count: u32) -> Self;
    fn shr(self, count: u32) -> Self;
    fn rotr(self, count: u32) -> Self;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_rotr(self, other: Self, count: u32) -> Self {
        self.xor(other).rotr(count)
    }
}

/// Defines methods that each take one argument and give `Self`.
macro_rules! operations {
    ($($name:ident($a:ident, $b:ident: $type:ty) $body:expr;)+) => {$(
        #[cfg_attr(not(unoptimised), inline(always))]
        fn $name(self, $b: $type) -> Self {
            let $a = self;
            $body
        }
    )+};
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Word for $integer {
            operations! {
                plus(a, b: Self) a.wrapping_add(b);
                minus(a, b: Self) a.wrapping_sub(b);
                xor(a, b: Self) a ^ b;
                and(a, bits: u8) a & Self::from(bits);
                shl(a, count: u32) a << count;
                shr(a, count: u32) a >> count;
                rotr(a, count: u32) a.rotate_right(count);
            }
        }
    )+};
}

integers!(u8, u32, u64);

/// A vector of 64-bit words.
#[derive(Clone, Copy)]
pub(crate) struct Wide<V>(pub(crate) V);

impl<V: Vector> Wide<V> {
    /// The number of words.
    pub(crate) const LEN: usize = 2 * V::LANES;

    /// Puts `word` in every place.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn splat(token: V::Token, word: u64) -> Self {
        Self(V::constant(token, u128::from(word) << 64 | u128::from(word)))
    }

    /// The vector that starts `words` words into this one, and goes on into `next`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn slide(self, next: Self, words: usize) -> Self {
        let start = self.slide_lanes(next, words / 2);
        let is_aligned = words.is_multiple_of(2);
        Self(if is_aligned {
            start
        } else {
            start.straddle64(self.slide_lanes(next, words / 2 + 1))
        })
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn slide_lanes(self, next: Self, count: usize) -> V {
        let mut lanes = [self.0.lane(0); 4];
        unroll!(lane in [0, 1, 2, 3] {
            let source = if lane + count < V::LANES { self } else { next };
            lanes[lane] = source.0.lane((lane + count) % V::LANES);
        });
        V::from_lanes(lanes)
    }
}

impl<V: Vector> Word for Wide<V> {
    operations! {
        plus(a, b: Self) Self(a.0.add64(b.0));
        minus(a, b: Self) Self(a.0.sub64(b.0));
        xor(a, b: Self) Self(a.0 ^ b.0);
        and(a, bits: u8) Self(a.0 & Self::splat(a.0.token(), bits.into()).0);
        shl(a, count: u32) Self(a.0.shl64(count));
        shr(a, count: u32) Self(a.0.shr64(count));
        rotr(a, count: u32) Self(a.0.rotr64(count));
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_rotr(self, other: Self, count: u32) -> Self {
        Self(self.0.xor_rotr64(other.0, count))
    }
}
