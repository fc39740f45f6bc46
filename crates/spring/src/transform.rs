//! The inverse transform modulo 257, from 128 values to 128 coefficients, in 16-bit elements.
//!
//! A polynomial takes one lane of 16 vectors, so a wider vector does several with the same code.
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

use mode_kit::simd::Vector;
use mode_kit::unroll;

/// The values come as products of two factors of at most this size.
pub(crate) const MAX_FACTOR: i16 = 127;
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

/// ω^n in every element, and the twist of vector n.
const TABLES: ([Factors; 16], [Factors; 16]) = {
    // The transform's 1/128 is -2 = 3^176, and the values have a factor 3 to lose.
    const SCALE: usize = 175;
    let (mut tables, mut n) = (([Factors::powers(0, 0); 16], [Factors::powers(0, 0); 16]), 0);
    while n < 16 {
        tables.0[n] = Factors::powers(256 - 16 * n, 0);
        tables.1[n] = Factors::powers(SCALE + 256 - n, 256 - 2 * n);
        n += 1;
    }
    tables
};
const OMEGA: [Factors; 16] = TABLES.0;
const TWISTS: [Factors; 16] = TABLES.1;

/// Rows of eight residues modulo 257.
pub(crate) trait Residues: Copy {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Multiplies, and does not reduce.
    fn scale(self, factor: i16) -> Self;
    /// Multiplies and reduces, to at most 129 + |`self`| / 512.
    fn times(self, factors: Factors) -> Self;
    /// Reduces at most 32,639 to at most 129.
    fn reduce(self) -> Self;
    fn transpose(rows: &[Self; 8]) -> [Self; 8];
}

#[derive(Clone, Copy)]
pub(crate) struct Lanes<V>(pub(crate) V);

impl<V: Vector> Lanes<V> {
    #[inline(always)]
    fn repeat(self, value: i16) -> V {
        V::constant(self.0.token(), u128::from(value as u16) * (u128::MAX / 0xffff))
    }
}

impl<V: Vector> Residues for Lanes<V> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0.add16(other.0))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(self.0.sub16(other.0))
    }

    #[inline(always)]
    fn scale(self, factor: i16) -> Self {
        Self(self.0.mul_low16(self.repeat(factor)))
    }

    /// Montgomery's product. It brings no factor of its own, because 2^16 is 1 modulo 257.
    #[inline(always)]
    fn times(self, factors: Factors) -> Self {
        let token = self.0.token();
        let quotient = self.0.mul_low16(V::constant(token, factors.scaled));
        let high = self.0.mul_high16(V::constant(token, factors.plain));
        Self(high.sub16(quotient.mul_high16(self.repeat(257))))
    }

    /// The same product, where the high half is so small that rounding can stand in for it.
    #[inline(always)]
    fn reduce(self) -> Self {
        Self(self.scale(-INVERSE).0.add16(self.repeat(128)).mul_high16(self.repeat(257)))
    }

    #[inline(always)]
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
#[inline(always)]
fn cross<R: Residues>([a, b, c, d]: [R; 4]) -> [R; 4] {
    [a.plus(c), a.minus(c), b.plus(d), b.minus(d)]
}

/// Its second layer, once the last input has been multiplied by ω^4 = 16.
#[inline(always)]
fn join<R: Residues>([sum, difference, other_sum, turned]: [R; 4]) -> [R; 4] {
    [sum.plus(other_sum), difference.plus(turned), sum.minus(other_sum), difference.minus(turned)]
}

/// Multiplies by ω^`n`, and reduces only where the product would be too large.
#[inline(always)]
fn twiddle<R: Residues>(value: R, n: usize) -> R {
    match OMEGA[n].plain as i16 {
        1 => value,
        factor @ -64..=64 => value.scale(factor),
        _ => value.times(OMEGA[n]),
    }
}

#[inline(always)]
fn length_16<R: Residues>(x: &[R; 16]) -> [R; 16] {
    let (mut inner, mut y) = ([[x[0]; 4]; 4], *x);
    unroll!(n in [0, 1, 2, 3] {
        let [a, b, c, d] = cross([x[n], x[n + 4], x[n + 8], x[n + 12]]);
        let [a, b, c, d] = join([a.reduce(), b.reduce(), c.reduce(), d.times(OMEGA[4])]);
        inner[n] = [a, twiddle(b, n), twiddle(c, 2 * n), twiddle(d, 3 * n)];
    });
    unroll!(r in [0, 1, 2, 3] {
        let [a, b, c, d] = cross([inner[0][r], inner[1][r], inner[2][r], inner[3][r]]);
        [y[r], y[r + 4], y[r + 8], y[r + 12]] = join([a, b, c, d.times(OMEGA[4])]);
    });
    y
}

/// With the root ω² = -4, and no reduction.
#[inline(always)]
fn length_8<R: Residues>(x: &[R; 8]) -> [R; 8] {
    let [a, b, c, d] = cross([x[0], x[2], x[4], x[6]]);
    let even = join([a, b, c, d.scale(16)]);
    let [a, b, c, d] = cross([x[1], x[3], x[5], x[7]]);
    // The odd half's second layer and its twiddles as one. `first` and `third` are negated, so
    // that every factor is a plain shift.
    let (first, third) = (b.scale(4).plus(d.scale(64)), b.scale(64).plus(d.scale(4)));
    let (zeroth, second) = (a.plus(c), a.minus(c).scale(16));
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

/// From three times the values to the coefficients, both eight to a row and in order. The values
/// are at most [`MAX_FACTOR`] squared, and the coefficients are between -256 and 256.
#[inline(always)]
pub(crate) fn interpolate<R: Residues>(values: &[R; 16]) -> [R; 16] {
    let columns = length_16(values);
    let mut coefficients = columns;
    unroll!(half in [0, 1] {
        let mut twisted = [columns[0]; 8];
        for r in 0..8 {
            twisted[r] = columns[8 * half + r].times(TWISTS[8 * half + r]);
        }
        let rows = length_8(&R::transpose(&twisted));
        for s in 0..8 {
            coefficients[2 * s + half] = rows[s].times(OMEGA[s]);
        }
    });
    coefficients
}
