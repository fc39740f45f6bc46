//! α^i is the polynomial x^i modulo α's minimal polynomial, evaluated at α.

use crate::{TweakSpace, Xor};

const MAX_DEGREE: usize = 1600;

/// Room for a square before it is reduced, and a word to spare for unaligned runs of terms.
struct Polynomial([u64; 2 * MAX_DEGREE / 64 + 1]);

impl Polynomial {
    /// The 64 coefficients from `exponent` on.
    fn run_at(&self, exponent: usize) -> u64 {
        let pair = self.0.get(exponent / 64..).and_then(<[u64]>::first_chunk);
        pair.map_or(0, |&[low, high]| {
            ((u128::from(high) << 64 | u128::from(low)) >> (exponent % 64)) as u64
        })
    }

    fn add_at(&mut self, exponent: usize, run: u64) {
        let run = u128::from(run) << (exponent % 64);
        if let Some([low, high]) =
            self.0.get_mut(exponent / 64..).and_then(<[u64]>::first_chunk_mut)
        {
            *low ^= run as u64;
            *high ^= (run >> 64) as u64;
        }
    }

    fn reduce(&mut self, degree: usize, lower_terms: &[u16]) {
        // A run no longer than the gap below the leading term is not changed by its own reduction.
        let gap = degree - lower_terms.iter().copied().max().map_or(0, usize::from);
        for start in (degree..2 * degree).step_by(gap.clamp(1, 64)).rev() {
            let run = self.run_at(start);
            self.add_at(start, run);
            lower_terms
                .iter()
                .for_each(|&term| self.add_at(start - degree + usize::from(term), run));
        }
    }

    fn power_of_x(index: u64, degree: usize, lower_terms: &[u16]) -> Self {
        let mut power = Self([0; _]);
        power.add_at(0, 1);
        for bit in (0..u64::BITS - index.leading_zeros()).rev() {
            let shift = (index >> bit & 1) as usize;
            let mut next = Self([0; _]);
            for start in (0..degree).step_by(32) {
                next.add_at(2 * start, square(power.run_at(start) as u32) << shift);
            }
            next.reduce(degree, lower_terms);
            power = next;
        }
        power
    }
}

/// Squaring modulo 2 puts a zero after each coefficient.
fn square(run: u32) -> u64 {
    [16, 8, 4, 2, 1].into_iter().fold(run.into(), |run: u64, shift: u32| {
        (run | run << shift) & (u64::MAX / ((1 << shift) + 1))
    })
}

pub(crate) fn seek<M: TweakSpace>(mask: &M::Mask, index: u64) -> M::Mask {
    const { assert!(M::DEGREE >= 1 && M::DEGREE <= MAX_DEGREE) };
    if index <= 2 * M::DEGREE as u64 {
        return (0..index).fold(*mask, |mask, _| M::alpha(&mask));
    }
    let power = Polynomial::power_of_x(index, M::DEGREE, M::LOWER_TERMS);
    (0..M::DEGREE).rev().fold(mask.xor(mask), |sum, exponent| {
        let sum = M::alpha(&sum);
        if power.run_at(exponent) & 1 == 1 { sum.xor(mask) } else { sum }
    })
}
