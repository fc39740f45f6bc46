//! Ring elements, in memory and in vectors.
//!
//! An element is held modulo 257 and modulo 2. Modulo 257 it is the logarithms of its 128 values,
//! so that a product is a sum of bytes. Modulo 2 it is 128 bits, called its parity here.

use simd_kit::{LANE, TUNED_LANES, Vector};

/// Multiplying a byte by this puts it in every place of a lane.
pub(crate) const EVERY_BYTE: u128 = u128::MAX / 0xff;
/// The same for a 16-bit element.
pub(crate) const EVERY_WORD: u128 = u128::MAX / 0xffff;
/// The lanes of the widest vector on this target.
pub(crate) const MAX_LANES: usize = if TUNED_LANES > 1 { TUNED_LANES } else { 1 };

pub(crate) type Lane = [u8; LANE];

/// Byte 2c + h of lane n belongs to value 64h + 8n + c. So each two neighbours are the values that
/// the first layer of the transform adds and subtracts.
pub(crate) type Logarithms = [Lane; 8];

/// A ring element in memory.
#[derive(Clone, Copy)]
#[repr(C)]
#[cfg_attr(target_pointer_width = "64", repr(align(16)))]
pub(crate) struct Element {
    pub(crate) logarithms: Logarithms,
    pub(crate) parity: Lane,
}

impl Element {
    /// Room for an element.
    pub(crate) const BLANK: Self = Self { logarithms: [[0; LANE]; 8], parity: [0; LANE] };
}

/// A ring element in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Elements<V> {
    pub(crate) logarithms: [V; 8],
    pub(crate) parity: V,
}

impl<V: Vector> Elements<V> {
    /// Puts the first elements of the slice in the lanes, one in each.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn gather(token: V::Token, elements: &[Element]) -> Self {
        let zero = V::Lane::zero(token);
        let mut lanes = [Elements { logarithms: [zero; 8], parity: zero }; 4];
        for lane in 0..V::LANES {
            for index in 0..8 {
                lanes[lane].logarithms[index] =
                    V::Lane::load(token, &elements[lane].logarithms[index]);
            }
            lanes[lane].parity = V::Lane::load(token, &elements[lane].parity);
        }
        Self::from_lanes(&lanes)
    }

    /// Takes as many of `lanes` as the vector has.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn from_lanes([a, b, c, d]: &[Elements<V::Lane>; 4]) -> Self {
        let parity = V::from_lanes([a.parity, b.parity, c.parity, d.parity]);
        let mut logarithms = [parity; 8];
        for n in 0..8 {
            logarithms[n] =
                V::from_lanes([a.logarithms[n], b.logarithms[n], c.logarithms[n], d.logarithms[n]]);
        }
        Self { logarithms, parity }
    }
}

/// Vector number `index` of `lanes`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn vector_at<V: Vector>(token: V::Token, lanes: &[Lane], index: usize) -> V {
    V::load(token, lanes[index * V::LANES..].as_flattened())
}

/// Writes vector number `index` of `lanes`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn set_vector<V: Vector>(lanes: &mut [Lane], index: usize, vector: V) {
    vector.store(lanes[index * V::LANES..].as_flattened_mut());
}

/// Reads `lane` into every lane.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn repeated<V: Vector>(token: V::Token, lane: &Lane) -> V {
    V::splat(V::Lane::load(token, lane))
}

/// The bytewise sum of all the lanes.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn add_lanes<V: Vector>(vector: V) -> V::Lane {
    let mut sum = vector.lane(0);
    for lane in 1..V::LANES {
        sum = sum.add8(vector.lane(lane));
    }
    sum
}
