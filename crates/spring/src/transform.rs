//! The inverse transform modulo 257, from 128 values to the parities of 128 coefficients.
//!
//! A polynomial takes one lane of 16 vectors of 16-bit elements, so a wider vector does several with
//! the same code.
//!
//! With ψ = 3, value k = c + 8n and coefficient i = r + 16s, the factor ψ^-(2k+1)i splits into
//!
//! ```text
//! ω^nr  ·  ψ^-(2c+1)r  ·  ω^(2c+1)s        where ω = ψ^-16 = 32
//! ```
//!
//! That is a transform of length 16 across the vectors, a twist, a transposition, and one of length
//! 8. Every power of ω is a power of two or its negative, so most products need no reduction.
//!
//! The code is written over [`Residues`], and the tests also run it on bounds instead of numbers.

#[cfg(test)]
mod tests;

use crate::element::EVERY_WORD;
use simd_kit::{Vector, unroll};

/// The values come with a factor of 3 to this power, because the tables in `round.rs` start at 3^133
/// and 3^9 instead of 1. The twist takes it out again.
pub(crate) const EXCESS: usize = 142;
/// The most that can be reduced or folded: 127 · 257, the largest multiple of 257 in an `i16`.
pub(crate) const MAX_INPUT: i16 = 32_639;
/// The inverse of 257 modulo 2^16.
const INVERSE: i16 = -255;

/// 3^`exponent` modulo 257, between -128 and 128.
pub(crate) const fn power_of_three(exponent: usize) -> i16 {
    let (mut power, mut left) = (1, exponent % 256);
    while left > 0 {
        (power, left) = (3 * power % 257, left - 1);
    }
    if power > 128 { power - 257 } else { power }
}

/// Eight factors, and each times [`INVERSE`], as lanes.
#[derive(Clone, Copy)]
pub(crate) struct Factors {
    plain: u128,
    scaled: u128,
}

impl Factors {
    /// 3^(`first` + c · `step`) for element c.
    const fn powers(first: usize, step: usize) -> Self {
        let (mut factors, mut c) = (Self { plain: 0, scaled: 0 }, 0);
        while c < 8 {
            let factor = power_of_three(first + c * step);
            factors.plain |= (factor as u16 as u128) << (16 * c);
            factors.scaled |= (factor.wrapping_mul(INVERSE) as u16 as u128) << (16 * c);
            c += 1;
        }
        factors
    }
}

/// The twist of each vector.
const TWISTS: [Factors; 16] = {
    // The transform's 1/128 is -2 = 3^176.
    const SCALE: usize = 176 + 256 - EXCESS;
    let (mut twists, mut r) = ([Factors::powers(0, 0); 16], 0);
    while r < 16 {
        twists[r] = Factors::powers(SCALE - r, 256 - 2 * r);
        r += 1;
    }
    twists
};

/// Rows of eight residues modulo 257.
pub(crate) trait Residues: Copy {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Multiplies by 2^`count`, and does not reduce.
    fn shift(self, count: u32) -> Self;
    /// Multiplies and reduces, to at most 129 + |`self`| / 512.
    fn times(self, factors: Factors) -> Self;
    /// Reduces to at most 129.
    fn reduce(self) -> Self;
    /// Reduces in less time, to at most 129 + |`self`| / 256.
    fn fold(self) -> Self;
    /// Sets the top bit if the least residue of `self` · `factor` is over 128. The product must be
    /// at most 63 · 257.
    fn in_upper_half(self, factor: i16) -> Self;
    fn transpose(rows: &[Self; 8]) -> [Self; 8];
}

#[derive(Clone, Copy)]
pub(crate) struct Lanes<V>(pub(crate) V);

impl<V: Vector> Lanes<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn repeat(self, value: i16) -> V {
        V::constant(self.0.token(), u128::from(value as u16) * EVERY_WORD)
    }
}

impl<V: Vector> Residues for Lanes<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn plus(self, other: Self) -> Self {
        Self(self.0.add16(other.0))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn minus(self, other: Self) -> Self {
        Self(self.0.sub16(other.0))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn shift(self, count: u32) -> Self {
        Self(self.0.shl16(count))
    }

    /// Montgomery's product. It brings no factor of its own, because 2^16 is 1 modulo 257.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn times(self, factors: Factors) -> Self {
        let token = self.0.token();
        let quotient = self.0.mul_low16(V::constant(token, factors.scaled));
        let high = self.0.mul_high16(V::constant(token, factors.plain));
        Self(high.sub16(quotient.mul_high16(self.repeat(257))))
    }

    /// The same product, where the high half is so small that rounding can stand in for it.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn reduce(self) -> Self {
        let quotient = self.0.mul_low16(self.repeat(-INVERSE));
        Self(quotient.add16(self.repeat(128)).mul_high16(self.repeat(257)))
    }

    /// Since 256 is -1, this is the low byte minus the high, once the value is positive. The bytes of
    /// -0xff are 1 and -1.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold(self) -> Self {
        Self(self.0.add16(self.repeat(MAX_INPUT)).mul_add8(self.repeat(-0xff)))
    }

    /// 255 is a little under 2^16 / 257, so this is the residue as a fraction of 2^16, less a 257th
    /// of the product. Residues are 255 apart, and 0 and 2^15 must each fall between two of them. The
    /// offset of 64 sees to that while the error is at most 63.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn in_upper_half(self, factor: i16) -> Self {
        Self(self.0.mul_low16(self.repeat(255 * factor)).add16(self.repeat(64)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn transpose(rows: &[Self; 8]) -> [Self; 8] {
        let (mut pairs, mut quads, mut columns) = ([[rows[0].0; 2]; 4], [[rows[0].0; 2]; 4], *rows);
        for i in 0..4 {
            pairs[i] = rows[2 * i].0.zip16(rows[2 * i + 1].0);
        }
        for i in 0..4 {
            quads[i] = pairs[i / 2 * 2][i % 2].zip32(pairs[i / 2 * 2 + 1][i % 2]);
        }
        for i in 0..4 {
            let [low, high] = quads[i / 2][i % 2].zip64(quads[i / 2 + 2][i % 2]);
            (columns[2 * i], columns[2 * i + 1]) = (Self(low), Self(high));
        }
        columns
    }
}

/// The first layer of a transform of length 4: a + c, a - c, b + d and b - d.
#[cfg_attr(not(unoptimised), inline(always))]
fn cross<R: Residues>([a, b, c, d]: [R; 4]) -> [R; 4] {
    [a.plus(c), a.minus(c), b.plus(d), b.minus(d)]
}

/// With the root ω² = -4, and no reduction.
#[cfg_attr(not(unoptimised), inline(always))]
fn length_8<R: Residues>(x: &[R; 8]) -> [R; 8] {
    let [a, b, c, d] = cross([x[0], x[2], x[4], x[6]]);
    let even = [a.plus(c), b.plus(d.shift(4)), a.minus(c), b.minus(d.shift(4))];
    let [a, b, c, d] = cross([x[1], x[3], x[5], x[7]]);
    // The odd half's second layer and its twiddles as one. `first` and `third` are negated, so
    // that every factor is a plain shift.
    let (first, third) = (b.shift(2).plus(d.shift(6)), b.shift(6).plus(d.shift(2)));
    let (zeroth, second) = (a.plus(c), a.minus(c).shift(4));
    [
        even[0].plus(zeroth),
        even[1].minus(first),
        even[2].plus(second),
        even[3].minus(third),
        even[0].minus(zeroth),
        even[1].plus(first),
        even[2].minus(second),
        even[3].plus(third),
    ]
}

#[cfg_attr(not(unoptimised), inline(always))]
fn reduced<R: Residues>(rows: &[R; 8]) -> [R; 8] {
    let mut rows = *rows;
    for index in 0..8 {
        rows[index] = rows[index].reduce();
    }
    rows
}

/// The coefficients' parities in the top bits, from last to first, eight to a row.
///
/// The first layer is done already: for rows x of values, it takes x\[n\] + x\[n + 8\] and
/// (x\[n\] - x\[n + 8\]) · ω^n, each at most [`MAX_INPUT`].
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn parities<R: Residues>(sums: &[R; 8], differences: &[R; 8]) -> [R; 16] {
    let columns = [length_8(&reduced(sums)), length_8(&reduced(differences))];
    let mut parities = [sums[0]; 16];
    unroll!(half in [0, 1] {
        let mut twisted = *sums;
        for r in 8 * half..8 * half + 8 {
            twisted[7 - r % 8] = columns[r % 2][r / 2].times(TWISTS[r]);
        }
        let rows = length_8(&R::transpose(&twisted));
        // A residue is odd if half of it is over 128, so row s is multiplied by ω^s / 2. Modulo 257
        // that is -128, 16, -2, -64, 8, -1, -32 and 4. The first is too large for one step, and
        // row 4 alone is small enough to need no folding.
        let rows = [
            rows[0].shift(4).fold().in_upper_half(-8),
            rows[1].fold().in_upper_half(16),
            rows[2].fold().in_upper_half(-2),
            rows[3].fold().in_upper_half(-64),
            rows[4].in_upper_half(8),
            rows[5].fold().in_upper_half(-1),
            rows[6].fold().in_upper_half(-32),
            rows[7].fold().in_upper_half(4),
        ];
        for s in 0..8 {
            parities[15 - 2 * s - half] = rows[s];
        }
    });
    parities
}
