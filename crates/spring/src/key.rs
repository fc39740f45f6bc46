//! The key's ring elements, laid out for selection.
//!
//! An element is held modulo 257 and modulo 2. Modulo 257 it is the logarithms of its 128 values,
//! so that a product is a sum of bytes. Modulo 2 it is 128 bits with coefficient i at bit -i mod
//! 128, which a cyclic carry-less product keeps, and which is one rotation from the output's order.

use crate::material::Material;
use mode_kit::secret::Secret;
use mode_kit::simd::{Kernel, LANE, MixedEngine, Vector};

pub(crate) const ELEMENT_LEN: usize = 144;
/// The input is read as four quarters, so that each lane of a vector can take one.
pub(crate) const QUARTERS: usize = 4;
pub(crate) const QUARTER_BITS: usize = 32;

type Lane = [u8; LANE];
/// The same lane of the four elements that are a quarter of the input apart.
pub(crate) type Row = [Lane; QUARTERS];

/// A ring element at rest. Byte 2c + h of lane v is the logarithm with index 16v + 8h + c.
#[derive(Clone, Copy)]
pub(crate) struct Element {
    pub(crate) logarithms: [Lane; 8],
    pub(crate) parity: Lane,
}

impl Element {
    pub(crate) const ZERO: Self = Self { logarithms: [[0; LANE]; 8], parity: [0; LANE] };

    fn read(&mut self, material: &mut dyn Material) {
        for lane in &mut self.logarithms {
            let given = material.next_block();
            for at in 0..LANE {
                lane[at] = given[at / 2 + at % 2 * 8];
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
    /// For each two bits of a quarter, with parities p and q: p + 1, q + 1 and (p + 1)(q + 1).
    pub(crate) pairs: [[Row; 3]; QUARTER_BITS / 2],
    /// For each bit of the last quarter, which counts: the parity's inverse, and the parity.
    pub(crate) counter_parities: [[Lane; 2]; QUARTER_BITS],
    /// The element a. Its parity lacks the rotation, which is then gone from every product.
    pub(crate) base: Element,
}

impl Tables {
    pub(crate) const ZERO: Self = Self {
        logarithms: [[[[0; LANE]; QUARTERS]; 8]; QUARTER_BITS],
        pairs: [[[[0; LANE]; QUARTERS]; 3]; QUARTER_BITS / 2],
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
                element.parity[0] ^= 1;
                self.pairs[bit / 2][bit % 2][quarter] = element.parity;
            }
        }
        engine.run(Precompute(self));
    }
}

/// The product modulo 2 and x^128 + 1, by Karatsuba.
#[inline(always)]
pub(crate) fn cyclic_product<V: Vector>(a: V, b: V) -> V {
    let outer = a.clmul::<false, false>(b) ^ a.clmul::<true, true>(b);
    let middle = (a ^ a.swap64()).clmul::<false, false>(b ^ b.swap64()) ^ outer;
    outer ^ middle.swap64()
}

struct Precompute<'a>(&'a mut Tables);

impl Kernel for Precompute<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        for [first, second, both] in &mut self.0.pairs {
            for quarter in 0..QUARTERS {
                let (p, q) =
                    (V::Lane::load(token, &first[quarter]), V::Lane::load(token, &second[quarter]));
                cyclic_product(p, q).store(&mut both[quarter]);
            }
        }
        // Every unit's 128th power is 1, so its inverse is its 127th.
        for [inverse, parity] in &mut self.0.counter_parities {
            let unit = V::Lane::load(token, parity);
            let mut power = unit;
            for _ in 0..6 {
                power = cyclic_product(cyclic_product(power, power), unit);
            }
            power.store(inverse);
        }
    }
}
