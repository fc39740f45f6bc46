//! Powers of x modulo a polynomial over GF(2), for seeking. Nothing here is secret.

/// The degree of the largest LFSR in the paper.
pub(crate) const MAX_DEGREE: usize = 1600;

/// Coefficients, the lowest first. There is room for a square before it is reduced, and a word to
/// spare for runs of terms that do not start on a word.
pub(crate) struct Polynomial([u64; 2 * MAX_DEGREE / 64 + 1]);

impl Polynomial {
    /// Whether the coefficient of x^`exponent` is one.
    pub(crate) fn has_term(&self, exponent: usize) -> bool {
        self.run_at(exponent) & 1 == 1
    }

    /// The 64 coefficients from `exponent` on.
    fn run_at(&self, exponent: usize) -> u64 {
        let (low, high) = (self.0[exponent / 64], self.0[exponent / 64 + 1]);
        ((u128::from(high) << 64 | u128::from(low)) >> (exponent % 64)) as u64
    }

    /// Adds `run` to the 64 coefficients from `exponent` on.
    fn add_at(&mut self, exponent: usize, run: u64) {
        let run = u128::from(run) << (exponent % 64);
        self.0[exponent / 64] ^= run as u64;
        self.0[exponent / 64 + 1] ^= (run >> 64) as u64;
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

    /// x^`index` modulo the sum of x^`degree` and `lower_terms`, by squaring and multiplying.
    pub(crate) fn power_of_x(index: u64, degree: usize, lower_terms: &[u16]) -> Self {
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
