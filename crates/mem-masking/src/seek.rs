//! α^i is the polynomial x^i modulo α's minimal polynomial, evaluated at α.

use crate::{TweakSpace, Xor};

const MAX_DEGREE: usize = 1600;

/// Room for a square before it is reduced.
struct Polynomial([u64; 2 * MAX_DEGREE / 64]);

impl Polynomial {
    fn has(&self, exponent: usize) -> bool {
        self.0.get(exponent / 64).is_some_and(|word| word >> (exponent % 64) & 1 == 1)
    }

    fn flip(&mut self, exponent: usize) {
        if let Some(word) = self.0.get_mut(exponent / 64) {
            *word ^= 1 << (exponent % 64);
        }
    }

    fn power_of_x(index: u64, degree: usize, lower_terms: &[u16]) -> Self {
        let mut power = Self([0; _]);
        power.flip(0);
        for bit in (0..u64::BITS - index.leading_zeros()).rev() {
            let shift = (index >> bit & 1) as usize;
            let mut next = Self([0; _]);
            for exponent in (0..degree).filter(|&exponent| power.has(exponent)) {
                next.flip(2 * exponent + shift);
            }
            for exponent in (degree..2 * degree).rev() {
                if next.has(exponent) {
                    next.flip(exponent);
                    lower_terms
                        .iter()
                        .for_each(|&term| next.flip(exponent - degree + usize::from(term)));
                }
            }
            power = next;
        }
        power
    }
}

pub(crate) fn seek<M: TweakSpace>(mask: &M::Mask, index: u64) -> M::Mask {
    const { assert!(M::DEGREE >= 1 && M::DEGREE <= MAX_DEGREE) };
    if index <= 2 * M::DEGREE as u64 {
        return (0..index).fold(*mask, |mask, _| M::alpha(&mask));
    }
    let power = Polynomial::power_of_x(index, M::DEGREE, M::LOWER_TERMS);
    (0..M::DEGREE).rev().fold(mask.xor(mask), |sum, exponent| {
        let sum = M::alpha(&sum);
        if power.has(exponent) { sum.xor(mask) } else { sum }
    })
}
