//! The product of the elements that an input selects. Every element is read, whatever the input.

use crate::key::{Element, QUARTER_BITS, QUARTERS, Row, Tables};
use crate::parity::{Running, cyclic_product};
use crate::round::round;
use mode_kit::secret::Secret;
use mode_kit::simd::{Kernel, LANE, Vector};
use mode_kit::unroll;

pub(crate) const EVERY_BYTE: u128 = u128::MAX / 0xff;

/// A ring element in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Product<V> {
    pub(crate) logarithms: [V; 8],
    pub(crate) parity: V,
}

impl<V: Vector> Product<V> {
    /// This times `element`, in every lane.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn times(mut self, element: &Element) -> Self {
        let token = self.parity.token();
        for index in 0..8 {
            let logarithms = V::splat(V::Lane::load(token, &element.logarithms[index]));
            self.logarithms[index] = self.logarithms[index].add8(logarithms);
        }
        self.parity = cyclic_product(self.parity, V::splat(V::Lane::load(token, &element.parity)));
        self
    }
}

/// As many quarters of `row` as there are lanes, from `first` on.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn quarters<V: Vector>(token: V::Token, row: &Row, first: usize) -> V {
    V::load(token, row[first.min(QUARTERS - V::LANES)..].as_flattened())
}

/// The bytewise sum of all the lanes.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn add_lanes<V: Vector>(vector: V) -> V::Lane {
    let mut sum = vector.lane(0);
    for lane in 1..V::LANES {
        sum = sum.add8(vector.lane(lane));
    }
    sum
}

/// The elements that one input selects, with each lane holding the product of a share of them.
#[derive(Clone, Copy)]
struct Shares<V> {
    logarithms: [V; 8],
    parity: Running<V>,
}

impl<V: Vector> Shares<V> {
    #[cfg_attr(optimised, inline(always))]
    fn one(token: V::Token) -> Self {
        Self { logarithms: [V::zero(token); 8], parity: Running::one(token) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn of(token: V::Token, tables: &Tables, input: u128) -> Self {
        let (input, mut shares) = (V::constant(token, input), Self::one(token));
        let mut lanes = [V::Lane::zero(token); 4];
        unroll!(lane in [0, 1, 2, 3] {
            lanes[lane] = V::Lane::constant(token, (15 - 4 * lane as u128) * EVERY_BYTE);
        });
        // The byte of the input that each lane is at. The first is the number's highest.
        let mut byte_index = V::from_lanes(lanes);
        for step in 0..QUARTERS / V::LANES {
            let mut bits = input;
            // One pair at a time: unrolled, the sums are reordered until they spill.
            for pair in 0..QUARTER_BITS / 2 {
                if pair % 4 == 0 {
                    bits = input.shuffle8(byte_index);
                    byte_index = byte_index.sub8(V::constant(token, EVERY_BYTE));
                }
                shares.select_pair(
                    tables,
                    step * V::LANES,
                    pair,
                    [has_bit(bits, 7), has_bit(bits, 6)],
                );
                bits = bits.shl16(2);
            }
            byte_index =
                byte_index.sub8(V::constant(token, 4 * (V::LANES as u128 - 1) * EVERY_BYTE));
        }
        shares
    }

    /// Multiplies in the elements of bit `2 * pair` and the next, where `masks` are set.
    #[cfg_attr(optimised, inline(always))]
    fn select_pair(&mut self, tables: &Tables, quarter: usize, pair: usize, masks: [V; 2]) {
        let token = masks[0].token();
        let [first, second, both] = &tables.pairs[pair];
        let first = quarters::<V>(token, first, quarter) & masks[0];
        let both = quarters::<V>(token, both, quarter) & masks[0];
        let second = (quarters::<V>(token, second, quarter) ^ both) & masks[1];
        self.parity.include(V::constant(token, 1) ^ first ^ second);
        for bit in 0..2 {
            for index in 0..8 {
                let row = quarters(token, &tables.logarithms[2 * pair + bit][index], quarter);
                self.logarithms[index] = self.logarithms[index].add8_where(row, masks[bit]);
            }
        }
    }
}

/// All ones in the bytes that have `bit` set.
#[cfg_attr(optimised, inline(always))]
fn has_bit<V: Vector>(bytes: V, bit: usize) -> V {
    let bit = V::constant(bytes.token(), EVERY_BYTE << bit);
    (bytes & bit).eq8(bit)
}

/// The product for one input, with the lanes sharing the work.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn product_of<V: Vector>(
    token: V::Token,
    tables: &Tables,
    input: u128,
) -> Product<V::Lane> {
    let shares = Shares::<V>::of(token, tables, input);
    let mut logarithms = [V::Lane::zero(token); 8];
    for index in 0..8 {
        logarithms[index] = add_lanes(shares.logarithms[index]);
    }
    Product { logarithms, parity: shares.parity.fold().finish() }.times(&tables.base)
}

/// From a first value, XORs in each block and evaluates.
pub(crate) struct Chain<'a>(pub(crate) &'a Tables, pub(crate) u128, pub(crate) &'a [u128]);

impl Kernel for Chain<'_> {
    type Output = u128;

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) -> u128 {
        let Self(tables, mut value, blocks) = self;
        for block in blocks {
            value = round(&product_of::<V>(token, tables, value ^ block))[0];
        }
        value
    }
}

/// Evaluates up to a vector of inputs in place. They share the rounding.
pub(crate) struct EvaluateLanes<'a>(pub(crate) &'a Tables, pub(crate) &'a mut [[u8; LANE]]);

impl Kernel for EvaluateLanes<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(tables, blocks) = self;
        // With one lane this is `Chain`, and is not called.
        if const { V::LANES > 1 } {
            let mut shares = Secret::new([Shares::<V>::one(token); 4]);
            for (shares, block) in shares.iter_mut().zip(&*blocks) {
                *shares = Shares::of(token, tables, u128::from_be_bytes(*block));
            }
            let [a, b, c, d] = &*shares;
            let mut logarithms = [V::zero(token); 8];
            for index in 0..8 {
                let rows = [
                    a.logarithms[index],
                    b.logarithms[index],
                    c.logarithms[index],
                    d.logarithms[index],
                ];
                for column in &V::transpose_lanes(rows)[..V::LANES] {
                    logarithms[index] = logarithms[index].add8(*column);
                }
            }
            let parity = Running::fold_each([a.parity, b.parity, c.parity, d.parity]).finish();
            let outputs = round(&Product { logarithms, parity }.times(&tables.base));
            for (block, output) in blocks.iter_mut().zip(outputs) {
                *block = output.to_be_bytes();
            }
        }
    }
}
