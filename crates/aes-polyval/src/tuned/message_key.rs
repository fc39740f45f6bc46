//! The POLYVAL key of one message, which works out only the powers that its length needs.

use super::field::{Factor, sum_of_halves};
use super::hash_key::{HashKey, StridePowers};
use simd_kit::{LANE, STRIDE, Vector};

/// The key H. Without `LONG`, it never takes the loop over strides.
#[derive(Clone, Copy)]
pub(crate) struct MessageKey<V: Vector, const LONG: bool>(Factor<V::Lane>);

impl<V: Vector, const LONG: bool> MessageKey<V, LONG> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(key: V::Lane) -> Self {
        Self(Factor::new(key))
    }

    /// K in the first lane, and so on down to H in the last.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn by_lane(self) -> V {
        let first = self.0.value;
        if const { V::LANES == 1 } {
            return V::splat(first);
        }
        let square = self.0.times(first);
        if const { V::LANES == 2 } {
            V::from_lanes([square, first, square, first])
        } else {
            V::from_lanes([Factor::new(square).times(square), self.0.times(square), square, first])
        }
    }

    /// Hashes the whole vectors at the front of `bytes`, which has one or more, and returns the rest.
    /// Two steps of Horner's rule share one reduction.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_vectors<'b>(self, state: &mut V::Lane, bytes: &'b [u8]) -> &'b [u8] {
        let (token, by_lane) = (state.token(), self.by_lane());
        let (mut sums, mut rest) = (V::widen(*state) ^ V::load(token, bytes), &bytes[V::BYTES..]);
        if rest.len() >= V::BYTES {
            let k = Factor::new(V::splat(by_lane.lane(0)));
            if rest.len() / V::BYTES % 2 == 1 {
                sums = k.times(sums) ^ V::load(token, rest);
                rest = &rest[V::BYTES..];
            }
            if rest.len() >= 2 * V::BYTES {
                let square = Factor::new(k.times(k.value));
                while let Some((pair, after)) = rest.split_at_checked(2 * V::BYTES) {
                    sums = square.times_plus(sums, k, V::load(token, pair))
                        ^ V::load(token, &pair[V::BYTES..]);
                    rest = after;
                }
            }
        }
        *state = Factor::new(by_lane).times(sums).fold();
        rest
    }
}

impl<V: Vector, const LONG: bool> HashKey<V> for MessageKey<V, LONG> {
    const IS_GHASH: bool = false;
    const FEWEST_STRIDES: usize = 3;
    const HAS_STRIDES: bool = LONG;
    type Powers = MessagePowers<V>;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn first(self, _: V::Token) -> Factor<V::Lane> {
        self.0
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn stride_powers(self, _: V::Token) -> MessagePowers<V> {
        let zeros = [[0; LANE]; STRIDE];
        let mut all = MessagePowers { by_lane: self.by_lane(), of_k: zeros, halves: zeros };

        // The powers of K are made a vector at a time, from the end of their table.
        let mut powers = Self::new(all.by_lane.lane(0)).by_lane();
        let step = Factor::new(V::splat(powers.lane(0)));
        for index in (0..STRIDE / V::LANES).rev() {
            let at = index * V::LANES;
            powers.store(all.of_k[at..].as_flattened_mut());
            sum_of_halves(powers).store(all.halves[at..].as_flattened_mut());
            powers = step.times(powers);
        }
        all
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn state_after(self, mut state: V::Lane, mut bytes: &[u8]) -> V::Lane {
        let token = state.token();
        if bytes.len() >= V::BYTES {
            bytes = self.absorb_vectors(&mut state, bytes);
        }
        if const { V::LANES > 1 } {
            while let Some((block, rest)) = bytes.split_first_chunk::<LANE>() {
                state = self.0.times(state ^ V::Lane::load(token, block));
                bytes = rest;
            }
        }
        if !bytes.is_empty() {
            state = self.0.times(state ^ V::Lane::load_partial(token, bytes));
        }
        state
    }
}

/// What [`MessageKey`] works out for a long message.
pub(crate) struct MessagePowers<V> {
    by_lane: V,
    /// K^8 down to K.
    of_k: [[u8; LANE]; STRIDE],
    /// The sum of the two halves of each of those.
    halves: [[u8; LANE]; STRIDE],
}

impl<V: Vector> StridePowers<V> for MessagePowers<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn by_lane(&self, _: V::Token) -> V {
        self.by_lane
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn of_k(&self, token: V::Token, exponent: usize) -> [V; 2] {
        let (power, halves) = (&self.of_k[STRIDE - exponent], &self.halves[STRIDE - exponent]);
        [V::splat(V::Lane::load(token, power)), V::splat(V::Lane::load(token, halves))]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn tables(&self, exponent: usize) -> [&[u8]; 2] {
        [
            self.of_k[STRIDE - exponent..].as_flattened(),
            self.halves[STRIDE - exponent..].as_flattened(),
        ]
    }
}
