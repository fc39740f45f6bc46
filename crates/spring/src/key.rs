//! The key's ring elements, laid out for selection.
//!
//! An element is held modulo 257 and modulo 2. Modulo 257 it is the logarithms of its 128 values,
//! so that a product is a sum of bytes. Modulo 2 it is 128 bits, its parity, in an order that is
//! one rotation from the output's.

use crate::material::Material;
use crate::parity::{cyclic_product, inverse, split};
use crate::round::to_base;
use mode_kit::secret::Secret;
use mode_kit::simd::{Kernel, LANE, MixedEngine, TUNED_LANES, Vector};

pub(crate) const ELEMENT_LEN: usize = 144;
/// The input is read as four quarters, so that each lane of a vector can take one.
pub(crate) const QUARTERS: usize = 4;
pub(crate) const QUARTER_BITS: usize = 32;

pub(crate) const NIBBLES: usize = QUARTER_BITS / 4;
/// Only tuned code looks at whole nibbles.
const WINDOWS: usize = if TUNED_LANES > 0 { NIBBLES } else { 0 };

pub(crate) type Lane = [u8; LANE];
/// The same lane of the four elements that are a quarter of the input apart.
pub(crate) type Row = [Lane; QUARTERS];

/// A ring element at rest. Byte 2c + h of lane v is the logarithm of value 64h + 8v + c.
#[derive(Clone, Copy)]
pub(crate) struct Element {
    pub(crate) logarithms: [Lane; 8],
    pub(crate) parity: Lane,
}

impl Element {
    pub(crate) const ZERO: Self = Self { logarithms: [[0; LANE]; 8], parity: [0; LANE] };

    fn read(&mut self, material: &mut dyn Material) {
        for block in 0..8 {
            for (at, logarithm) in material.next_block().into_iter().enumerate() {
                let index = LANE * block + at;
                self.logarithms[index / 8 % 8][2 * (index % 8) + index / 64] = to_base(logarithm);
            }
        }
        let bits = u128::from_be_bytes(material.next_block()) & !1;
        // An odd number of ones makes it a unit.
        let folded =
            [64, 32, 16, 8, 4, 2, 1].into_iter().fold(bits, |bits, shift| bits ^ bits >> shift);
        self.parity = (bits | !folded & 1).rotate_left(1).to_le_bytes();
    }
}

#[derive(Clone)]
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub(crate) struct Tables {
    /// For each bit of a quarter, the eight lanes of logarithms.
    pub(crate) logarithms: [[Row; 8]; QUARTER_BITS],
    /// For each two bits s and t of a quarter, the terms in s, t and st of the parity that they
    /// select, in split form. The constant term is 1.
    pub(crate) pairs: [[Row; 3]; QUARTER_BITS / 2],
    /// For each nibble of a quarter and each byte of a split parity, that byte for its 16 values.
    pub(crate) windows: [[Row; LANE]; WINDOWS],
    /// For each bit of the last quarter, which counts: the parity's inverse, and the parity.
    pub(crate) counter_parities: [[Lane; 2]; QUARTER_BITS],
    /// The element a. Its parity lacks the rotation, which is then gone from every product.
    pub(crate) base: Element,
}

impl Tables {
    pub(crate) const ZERO: Self = Self {
        logarithms: [[[[0; LANE]; QUARTERS]; 8]; QUARTER_BITS],
        pairs: [[[[0; LANE]; QUARTERS]; 3]; QUARTER_BITS / 2],
        windows: [[[[0; LANE]; QUARTERS]; LANE]; WINDOWS],
        counter_parities: [[[0; LANE]; 2]; QUARTER_BITS],
        base: Element::ZERO,
    };

    pub(crate) fn fill(&mut self, engine: MixedEngine, material: &mut dyn Material) {
        self.base.read(material);
        self.base.parity = u128::from_le_bytes(self.base.parity).rotate_right(1).to_le_bytes();
        let mut element = Secret::new(Element::ZERO);
        for quarter in 0..QUARTERS {
            for bit in 0..QUARTER_BITS {
                element.read(material);
                for (row, lane) in self.logarithms[bit].iter_mut().zip(&element.logarithms) {
                    row[quarter] = *lane;
                }
                self.counter_parities[bit][1] = element.parity;
            }
            engine.run(Combine(self, quarter));
        }
    }
}

/// Fills in one quarter of the parity tables, from the parities in `counter_parities`.
struct Combine<'a>(&'a mut Tables, usize);

impl Kernel for Combine<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let (Tables { pairs, windows, counter_parities, .. }, quarter) =
            (self.0, self.1 % QUARTERS);
        let one = V::Lane::constant(token, 1);
        for (terms, bits) in pairs.iter_mut().zip(counter_parities.as_chunks().0) {
            let [[_, p], [_, q]] = bits;
            let (p, q) = (V::Lane::load(token, p), V::Lane::load(token, q));
            let mut sum = V::Lane::zero(token);
            for (index, unit) in [p, q, cyclic_product(p, q)].into_iter().enumerate() {
                let term = split(unit) ^ one;
                sum = sum ^ term;
                if index < 2 { term } else { sum }.store(&mut terms[index][quarter]);
            }
        }
        if const { V::IS_TUNED } {
            for (window, bits) in windows.iter_mut().zip(counter_parities.as_chunks::<4>().0) {
                let mut units = Secret::new([one; 16]);
                for value in 0..16_usize {
                    if value > 0 {
                        let last_bit =
                            V::Lane::load(token, &bits[3 - value.trailing_zeros() as usize][1]);
                        units[value] = cyclic_product(units[value & (value - 1)], last_bit);
                    }
                    for (row, byte) in window.iter_mut().zip(split(units[value]).to_bytes()) {
                        row[quarter][value] = byte;
                    }
                }
            }
        }
        if quarter == QUARTERS - 1 {
            for [inverted, parity] in counter_parities {
                inverse(V::Lane::load(token, parity)).store(inverted);
            }
        }
    }
}
