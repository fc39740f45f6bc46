//! The powers of a hash key H that vectors of n lanes need. K stands for H^n.

use super::field::{Factor, sum_of_halves};
use simd_kit::{Cpu, LANE, STRIDE, Vector};

/// A hash key, which gives its powers from memory or works them out when they are asked for.
pub(crate) trait HashKey<V: Vector>: Copy {
    /// Whether the hash is GHASH, whose blocks have their bytes the other way round.
    const IS_GHASH: bool;
    /// From this many strides on, [`Self::all`] saves more time than it takes, as measured on Zen 4.
    const FEWEST_STRIDES: usize;
    /// Whether the hash has a loop over strides at all.
    const HAS_STRIDES: bool;

    /// H itself.
    fn first(self, token: V::Token) -> Factor<V::Lane>;
    /// K in the first lane, and so on down to H in the last.
    fn by_lane(self, token: V::Token) -> V;
    /// K^2 in every lane, given K.
    fn square(self, k: Factor<V>) -> V;
    /// Those that a stride needs.
    fn all(self, token: V::Token) -> Powers;
}

/// The POLYVAL key of one message. A short message never pays for the powers of a long one.
#[derive(Clone, Copy)]
pub(crate) struct MessageKey<V: Vector, const LONG: bool>(Factor<V::Lane>);

impl<V: Vector, const LONG: bool> MessageKey<V, LONG> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(key: V::Lane) -> Self {
        Self(Factor::new(key))
    }
}

impl<V: Vector, const LONG: bool> HashKey<V> for MessageKey<V, LONG> {
    const IS_GHASH: bool = false;
    const FEWEST_STRIDES: usize = 3;
    const HAS_STRIDES: bool = LONG;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn first(self, _: V::Token) -> Factor<V::Lane> {
        self.0
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn by_lane(self, _: V::Token) -> V {
        let (first, square) = (self.0.value, self.0.times(self.0.value));
        match V::LANES {
            1 => V::splat(first),
            2 => V::from_lanes([square, first, square, first]),
            _ => {
                let factor = Factor::new(square);
                V::from_lanes([factor.times(square), self.0.times(square), square, first])
            }
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn square(self, k: Factor<V>) -> V {
        k.times(k.value)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn all(self, token: V::Token) -> Powers {
        let mut all = Powers::ZERO;
        let by_lane = self.by_lane(token);
        by_lane.store(all.by_lane.as_flattened_mut());

        // The powers of K are made a vector at a time, from the end of their table.
        let mut powers = Self::new(by_lane.lane(0)).by_lane(token);
        let step = Factor::new(V::splat(powers.lane(0)));
        for index in (0..STRIDE / V::LANES).rev() {
            let at = index * V::LANES;
            powers.store(all.by_vector[at..].as_flattened_mut());
            sum_of_halves(powers).store(all.halves[at..].as_flattened_mut());
            powers = step.times(powers);
        }
        all
    }
}

/// Every power that one width of vector needs.
#[derive(Clone)]
#[repr(align(16))]
pub(crate) struct Powers {
    /// K down to H, at the front.
    by_lane: [[u8; LANE]; 4],
    /// K^8 down to K.
    by_vector: [[u8; LANE]; STRIDE],
    /// The sum of the two halves of each of those.
    halves: [[u8; LANE]; STRIDE],
}

impl Powers {
    const ZERO: Self = Self {
        by_lane: [[0; LANE]; 4],
        by_vector: [[0; LANE]; STRIDE],
        halves: [[0; LANE]; STRIDE],
    };

    /// The powers of the POLYVAL key `key`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn of_bytes<V: Vector>(cpu: Cpu<'_, V>, key: &[u8; LANE]) -> Self {
        MessageKey::<V, true>::new(V::Lane::load(cpu.token(), key)).all(cpu.token())
    }

    /// K^`exponent` in every lane, and the sum of its halves.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn of_k<V: Vector>(&self, token: V::Token, exponent: usize) -> [V; 2] {
        let (power, halves) = (&self.by_vector[STRIDE - exponent], &self.halves[STRIDE - exponent]);
        [V::splat(V::Lane::load(token, power)), V::splat(V::Lane::load(token, halves))]
    }
}

/// Only GHASH keys live long enough to keep their powers.
impl<V: Vector> HashKey<V> for &Powers {
    const IS_GHASH: bool = true;
    const FEWEST_STRIDES: usize = 2;
    const HAS_STRIDES: bool = true;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn first(self, token: V::Token) -> Factor<V::Lane> {
        Factor::new(V::Lane::load(token, &self.by_lane[V::LANES - 1]))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn by_lane(self, token: V::Token) -> V {
        V::load(token, self.by_lane.as_flattened())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn square(self, k: Factor<V>) -> V {
        self.of_k(k.value.token(), 2)[0]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn all(self, _: V::Token) -> Powers {
        self.clone()
    }
}
