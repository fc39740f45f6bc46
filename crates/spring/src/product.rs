//! The product of the elements that an input selects. Every element is read, whatever the input.

use crate::key::{Element, QUARTER_BITS, QUARTERS, Row, Tables, cyclic_product};
use crate::round::round;
use mode_kit::secret::Secret;
use mode_kit::simd::{Kernel, LANE, Vector};

const EVERY_BYTE: u128 = u128::MAX / 0xff;

/// A ring element in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Product<V> {
    pub(crate) logarithms: [V; 8],
    pub(crate) parity: V,
}

impl<V: Vector> Product<V> {
    #[inline(always)]
    fn one(token: V::Token) -> Self {
        Self { logarithms: [V::zero(token); 8], parity: V::constant(token, 1) }
    }

    /// `element` in every lane.
    #[inline(always)]
    pub(crate) fn load(token: V::Token, element: &Element) -> Self {
        let mut product = Self::one(token);
        for index in 0..8 {
            product.logarithms[index] = V::splat(V::Lane::load(token, &element.logarithms[index]));
        }
        product.parity = V::splat(V::Lane::load(token, &element.parity));
        product
    }

    /// Lane i gets the product of all the lanes of `factors[i]`.
    #[inline(always)]
    fn multiply_across(factors: &[Self; 4]) -> Self {
        let mut columns = *factors;
        for index in 0..8 {
            let mut rows = [factors[0].parity; 4];
            for row in 0..V::LANES {
                rows[row] = factors[row].logarithms[index];
            }
            rows = V::transpose_lanes(rows);
            for column in 0..V::LANES {
                columns[column].logarithms[index] = rows[column];
            }
        }
        let parities = V::transpose_lanes([
            factors[0].parity,
            factors[1].parity,
            factors[2].parity,
            factors[3].parity,
        ]);
        for column in 0..V::LANES {
            columns[column].parity = parities[column];
        }
        let product = columns[0].times(columns[1]);
        if const { V::LANES == 4 } { product.times(columns[2].times(columns[3])) } else { product }
    }

    /// Stores the first lane.
    #[inline(always)]
    pub(crate) fn store(&self, element: &mut Element) {
        for index in 0..8 {
            element.logarithms[index] = self.logarithms[index].to_bytes();
        }
        element.parity = self.parity.to_bytes();
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Product<V::Lane> {
        let mut product = Product::one(self.parity.token());
        for index in 0..8 {
            product.logarithms[index] = self.logarithms[index].lane(lane);
        }
        product.parity = self.parity.lane(lane);
        product
    }

    #[inline(always)]
    fn times(mut self, other: Self) -> Self {
        for index in 0..8 {
            self.logarithms[index] = self.logarithms[index].add8(other.logarithms[index]);
        }
        self.parity = cyclic_product(self.parity, other.parity);
        self
    }

    /// Adds the logarithms of input bits `2 * pair` and the next, in the lanes where `masks` are
    /// set, and returns the parity that is to be multiplied in.
    ///
    /// With `SPREAD`, the lanes stand for consecutive quarters. Without, all stand for one.
    #[inline(always)]
    pub(crate) fn select_pair<const SPREAD: bool>(
        &mut self,
        tables: &Tables,
        quarter: usize,
        pair: usize,
        masks: [V; 2],
    ) -> V {
        let token = self.parity.token();
        for bit in 0..2 {
            for index in 0..8 {
                let row =
                    fetch::<V, SPREAD>(token, &tables.logarithms[2 * pair + bit][index], quarter);
                self.logarithms[index] = self.logarithms[index].add8_where(row, masks[bit]);
            }
        }
        let [first, second, both] = &tables.pairs[pair];
        let first = fetch::<V, SPREAD>(token, first, quarter) & masks[0];
        let both = fetch::<V, SPREAD>(token, both, quarter) & masks[0];
        V::constant(token, 1)
            ^ first
            ^ (fetch::<V, SPREAD>(token, second, quarter) ^ both) & masks[1]
    }

    /// The product of the elements that `input` selects, as one factor in each lane.
    #[inline(always)]
    fn factors(token: V::Token, tables: &Tables, input: &[u8; LANE]) -> Self {
        let input = V::splat(V::Lane::load(token, input));
        let mut factors = Self::one(token);
        let mut byte_index = lane_numbers::<V>(token, 4);
        // Two chains of products take turns, because one would wait on its own latency.
        let mut other_parity = factors.parity;
        for step in 0..QUARTERS / V::LANES {
            let mut bits = input;
            // One pair at a time: unrolled, the sums are reordered until they spill.
            for pair in 0..QUARTER_BITS / 2 {
                if pair % 4 == 0 {
                    bits = input.shuffle8(byte_index);
                    byte_index = byte_index.add8(V::constant(token, EVERY_BYTE));
                }
                let masks = [has_bit(bits, 7), has_bit(bits, 6)];
                bits = bits.shl16(2);
                let parity = factors.select_pair::<true>(tables, step * V::LANES, pair, masks);
                (factors.parity, other_parity) =
                    (other_parity, cyclic_product(factors.parity, parity));
            }
            byte_index =
                byte_index.add8(V::constant(token, 4 * (V::LANES as u128 - 1) * EVERY_BYTE));
        }
        factors.parity = cyclic_product(factors.parity, other_parity);
        factors
    }
}

#[inline(always)]
fn fetch<V: Vector, const SPREAD: bool>(token: V::Token, row: &Row, quarter: usize) -> V {
    if const { SPREAD } {
        V::load(token, row[quarter.min(QUARTERS - V::LANES)..].as_flattened())
    } else {
        V::splat(V::Lane::load(token, &row[quarter % QUARTERS]))
    }
}

/// Each byte holds the index of its lane, times `scale`.
#[inline(always)]
pub(crate) fn lane_numbers<V: Vector>(token: V::Token, scale: u128) -> V {
    let mut lanes = [V::Lane::zero(token); 4];
    for lane in 1..4 {
        lanes[lane] = V::Lane::constant(token, lane as u128 * scale * EVERY_BYTE);
    }
    V::from_lanes(lanes)
}

/// All ones in the bytes that have `bit` set.
#[inline(always)]
pub(crate) fn has_bit<V: Vector>(bytes: V, bit: usize) -> V {
    let bit = V::constant(bytes.token(), EVERY_BYTE << bit);
    (bytes & bit).eq8(bit)
}

/// The product for one input, with the lanes sharing the work.
#[inline(always)]
pub(crate) fn product_of<V: Vector>(
    token: V::Token,
    tables: &Tables,
    input: &[u8; LANE],
) -> Product<V::Lane> {
    let shares = Product::<V>::factors(token, tables, input);
    let mut product = Product::load(token, &tables.base);
    if const { V::LANES == 4 } {
        product = product.times(shares.lane(2)).times(shares.lane(3));
    }
    if const { V::LANES >= 2 } {
        product.times(shares.lane(0).times(shares.lane(1)))
    } else {
        product.times(shares.lane(0))
    }
}

pub(crate) struct EvaluateOne<'a>(pub(crate) &'a Tables, pub(crate) &'a [u8; LANE]);

impl Kernel for EvaluateOne<'_> {
    type Output = [u8; LANE];

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) -> [u8; LANE] {
        round(&product_of::<V>(token, self.0, self.1)).to_bytes()
    }
}

/// Evaluates up to a vector of inputs in place.
pub(crate) struct EvaluateLanes<'a>(pub(crate) &'a Tables, pub(crate) &'a mut [[u8; LANE]]);

impl Kernel for EvaluateLanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(tables, blocks) = self;
        // With one lane this is `EvaluateOne`, and is not called.
        if const { V::LANES > 1 } {
            let mut factors = Secret::new([Product::<V>::one(token); 4]);
            for (factors, block) in factors.iter_mut().zip(&*blocks) {
                *factors = Product::factors(token, tables, block);
            }
            let product =
                Product::multiply_across(&factors).times(Product::load(token, &tables.base));
            let outputs = round(&product);
            for lane in 0..V::LANES {
                if let Some(block) = blocks.get_mut(lane) {
                    outputs.lane(lane).store(block);
                }
            }
        }
    }
}
