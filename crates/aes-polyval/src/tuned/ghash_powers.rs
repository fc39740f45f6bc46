//! A GHASH key, which lives long enough to keep a power of H for every block of a stride.

use super::field::{Factor, Products, sum_of_halves, times_x};
use super::hash_key::{HashKey, StridePowers};
use super::message_key::MessageKey;
use crate::counter::reverse_bytes;
use simd_kit::{LANE, STRIDE, TUNED_LANES, Vector, unroll};

/// The blocks in a stride of the widest vector.
const MOST: usize = STRIDE * TUNED_LANES;

/// The powers of a key, for vectors of one width.
#[derive(Clone)]
#[repr(align(16))]
pub(crate) struct GhashPowers {
    /// H^n is at `MOST` − n, so the factors of any run of blocks lie in a row. Zeros follow H, for
    /// the lanes that the end of a run leaves empty.
    descending: [[u8; LANE]; MOST + TUNED_LANES],
    /// The sum of the two halves of K^8 down to K.
    halves: [[u8; LANE]; STRIDE],
}

impl GhashPowers {
    /// GHASH is POLYVAL on reversed blocks, under the reversed key times x (RFC 8452, appendix A).
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new<V: Vector>(key: V::Lane) -> Self {
        let mut all = Self { descending: [[0; LANE]; _], halves: [[0; LANE]; _] };
        let mut powers =
            [MessageKey::<V, true>::new(times_x(reverse_bytes(key))).by_lane(); STRIDE];
        // Each turn doubles the number of vectors, and its products do not wait for each other.
        unroll!(known in [1, 2, 4] {
            let factor = Factor::new(V::splat(powers[known - 1].lane(0)));
            for index in 0..known {
                powers[known + index] = factor.times(powers[index]);
            }
        });
        for index in 0..STRIDE {
            powers[index].store(all.descending[MOST - (index + 1) * V::LANES..].as_flattened_mut());
            sum_of_halves(powers[index].lane(0)).store(&mut all.halves[STRIDE - 1 - index]);
        }
        all
    }

    /// H^`exponent`, and all the lower powers after it.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn down_from(&self, exponent: usize) -> &[u8] {
        self.descending[MOST - exponent..].as_flattened()
    }
}

/// The powers as a hash key. Without `LONG` it never takes the loop over strides, and so it also
/// serves narrower vectors than the powers were made for.
#[derive(Clone, Copy)]
pub(crate) struct GhashKey<'a, const LONG: bool>(pub(crate) &'a GhashPowers);

impl<'a, V: Vector, const LONG: bool> HashKey<V> for GhashKey<'a, LONG> {
    const IS_GHASH: bool = true;
    const FEWEST_STRIDES: usize = 2;
    const HAS_STRIDES: bool = LONG;
    type Powers = &'a GhashPowers;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn first(self, token: V::Token) -> Factor<V::Lane> {
        Factor::new(V::Lane::load(token, self.0.down_from(1)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn stride_powers(self, _: V::Token) -> &'a GhashPowers {
        assert!(LONG, "the powers of K may be for another width");
        self.0
    }

    /// Up to a stride of blocks are each multiplied by their own power, and share one reduction.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn state_after(self, mut state: V::Lane, mut bytes: &[u8]) -> V::Lane {
        let token = state.token();
        if !cfg!(for_size) && (1..=LANE).contains(&bytes.len()) {
            // One block is common as associated data, and is quicker without the loop and its lanes.
            let block = match bytes.len() {
                LANE => V::Lane::load(token, bytes),
                _ => V::Lane::load_partial(token, bytes),
            };
            return HashKey::<V>::first(self, token).times(state ^ reverse_bytes(block));
        }
        while !bytes.is_empty() {
            let mut run: &[u8];
            (run, bytes) = bytes.split_at(bytes.len().min(STRIDE * V::BYTES));
            let (mut products, mut earlier) = (Products::zero(token), V::widen(state));
            while const { V::IS_NEON } && run.len() >= 2 * LANE {
                let pair =
                    [V::load(token, run) ^ reverse_bytes(earlier), V::load(token, &run[LANE..])];
                products
                    .add_pair(pair, StridePowers::<V>::tables(&self.0, run.len().div_ceil(LANE)));
                (run, earlier) = (&run[2 * LANE..], V::zero(token));
            }
            let mut powers = self.0.down_from(run.len().div_ceil(LANE));
            while !run.is_empty() {
                let blocks: V;
                (blocks, run) = match run.split_at_checked(V::BYTES) {
                    Some((whole, rest)) => (V::load(token, whole), rest),
                    None => (V::load_partial(token, run), &[][..]),
                };
                let factors = V::load(token, powers);
                products.add(reverse_bytes(blocks) ^ earlier, factors, sum_of_halves(factors));
                (powers, earlier) = (&powers[V::BYTES..], V::zero(token));
            }
            state = products.reduce().fold();
        }
        state
    }
}

impl<V: Vector> StridePowers<V> for &GhashPowers {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn by_lane(&self, token: V::Token) -> V {
        V::load(token, self.down_from(V::LANES))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn of_k(&self, token: V::Token, exponent: usize) -> [V; 2] {
        let (power, halves) =
            (self.down_from(exponent * V::LANES), &self.halves[STRIDE - exponent]);
        [V::splat(V::Lane::load(token, power)), V::splat(V::Lane::load(token, halves))]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn tables(&self, exponent: usize) -> [&[u8]; 2] {
        [self.down_from(exponent), self.halves[STRIDE - exponent..].as_flattened()]
    }
}
