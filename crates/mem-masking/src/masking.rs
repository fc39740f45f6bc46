//! The masking traits.

use crate::polynomial::{MAX_DEGREE, Polynomial};
use core::ops::BitXorAssign;

/// A string of bits that can be XORed with another: a mask, or a permutation's state.
pub trait Xor: Copy {
    /// The bitwise sum.
    #[must_use]
    fn xor(&self, other: &Self) -> Self;
}

impl<W: Copy + BitXorAssign, const N: usize> Xor for [W; N] {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor(&self, other: &Self) -> Self {
        let mut sum = *self;
        for index in 0..N {
            sum[index] ^= other[index];
        }
        sum
    }
}

impl Xor for u128 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor(&self, other: &Self) -> Self {
        self ^ other
    }
}

/// A linear map α that makes each mask from the one before, in constant time.
pub trait Masking {
    /// What it acts on.
    type Mask: Xor;

    /// The next mask.
    fn alpha(mask: &Self::Mask) -> Self::Mask;

    /// α + 1.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn beta(mask: &Self::Mask) -> Self::Mask {
        Self::alpha(mask).xor(mask)
    }

    /// α² + α + 1.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn gamma(mask: &Self::Mask) -> Self::Mask {
        Self::alpha(&Self::beta(mask)).xor(mask)
    }
}

/// A masking that is known to give a different mask to every [`Tweak`](crate::Tweak) up to
/// [`Self::MAX_CLASS`], with any 64-bit index.
pub trait TweakSpace: Masking + Sized {
    /// The degree of the minimal polynomial of α, from 1 to 1600.
    const DEGREE: usize;
    /// The exponents of that polynomial's other terms.
    const LOWER_TERMS: &'static [u16];
    /// The largest proven powers of β and of γ.
    const MAX_CLASS: (u8, u8);

    /// Applies α `index` times, in time that grows with the logarithm of `index`, which is public.
    fn seek(mask: &Self::Mask, index: u64) -> Self::Mask {
        const { assert!(Self::DEGREE >= 1 && Self::DEGREE <= MAX_DEGREE) };
        // The long way takes `DEGREE` steps of α itself, and about as long again for the rest.
        if index <= 2 * Self::DEGREE as u64 {
            return (0..index).fold(*mask, |mask, _| Self::alpha(&mask));
        }
        // α^index is x^index modulo the minimal polynomial, evaluated at α by Horner's rule.
        let power = Polynomial::power_of_x(index, Self::DEGREE, Self::LOWER_TERMS);
        (0..Self::DEGREE).rev().fold(mask.xor(mask), |sum, exponent| {
            let sum = Self::alpha(&sum);
            if power.has_term(exponent) { sum.xor(mask) } else { sum }
        })
    }
}
