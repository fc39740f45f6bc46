//! Key set-up: the elements a and s_1 to s_128, laid out for the kernels.

use crate::backends::Engine;
use crate::element::{Element, Lane, Logarithms};
use crate::material::{Material, Reader};
use crate::parity::{change_basis, cyclic_product, inverse, split};
use crate::round::to_base;
use mode_kit::{Backend, enter};
use simd_kit::{Cpu, Depth, Frames, LANE, Soft, TUNED_LANES, Vector};

pub(crate) const INPUT_LEN: usize = 16;
/// The last bits of an input, in which counter mode counts.
const COUNTER_BITS: usize = 32;
/// Only batches look at whole nibbles, and only tuned back ends have batches.
const BATCH_NIBBLES: usize = if TUNED_LANES > 0 { 2 } else { 0 };

/// A lane for each byte of the input, so that a vector works on as many bytes as it has lanes.
pub(crate) type Row = [Lane; INPUT_LEN];

/// `N` SPRING keys, and the `Other` key that a mode has beside them. Its owner must wipe it.
///
/// Moving these takes much stack, so they start as [`Self::BLANK`] and are filled in place.
#[derive(Clone)]
pub struct SpringKeys<const N: usize = 1, Other = ()> {
    tables: [Tables; N],
    /// The engine that the tables were made for.
    pub(crate) engine: Engine,
    /// `None` while the keys are blank.
    other: Option<Other>,
}

/// One SPRING key.
#[derive(Clone)]
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub(crate) struct Tables {
    /// For each bit of a byte, from the top, the eight lanes of its element's logarithms.
    pub(crate) logarithms: [[Row; 8]; 8],
    /// The logarithms of a, from which every product starts.
    pub(crate) first_logarithms: Logarithms,
    /// Two bits s and t select the parity 1 + s·A + t·B + st·C, in split form. These are A, B and C
    /// for each pair of bits in a byte.
    pub(crate) pair_terms: [[Row; 3]; 4],
    /// For each nibble of a byte, the 16 bytes of the parity that it selects, in split form. A lane
    /// has one of those bytes for every value of the nibble.
    pub(crate) nibble_parities: [[Row; LANE]; BATCH_NIBBLES],
    /// The parity of a in powers of y, and then three ones: the lanes from which products start.
    pub(crate) first_parities: [Lane; 4],
    /// For each bit of the counter, from the lowest: the parity's inverse, and the parity.
    pub(crate) counter_parities: [[Lane; 2]; COUNTER_BITS],
}

impl<const N: usize, Other> SpringKeys<N, Other> {
    /// Room for keys. Any use of it but [`Self::fill`] panics.
    pub const BLANK: Self =
        Self { tables: [const { Tables::BLANK }; N], engine: Engine::Portable, other: None };

    /// Sets up the SPRING keys from the start of `material`, and takes the other key from `other`.
    pub fn fill(
        &mut self,
        frames: Frames<'_>,
        engine: Engine,
        material: Material<'_>,
        other: impl FnOnce() -> Other,
    ) {
        // BLAKE2b expands the key.
        frames.cover(Depth::LIBRARY);
        fill(&mut self.tables, engine, material, frames);
        frames.cpu().apart(
            #[inline(always)]
            || (self.engine, self.other) = (engine, Some(other())),
        );
    }

    /// The mode's own key.
    #[inline]
    pub fn other(&self) -> &Other {
        self.other.as_ref().expect("keys that are filled")
    }

    #[inline]
    pub(crate) fn tables(&self) -> &[Tables; N] {
        assert!(self.other.is_some(), "the keys are blank");
        &self.tables
    }

    /// The back end that these keys run on.
    pub fn backend(&self) -> Backend {
        self.engine.backend()
    }
}

fn fill(keys: &mut [Tables], engine: Engine, material: Material<'_>, frames: Frames<'_>) {
    let material = &mut Reader::new(material, 0);
    for tables in keys {
        let a = read_element(material);
        tables.first_logarithms = a.logarithms;
        tables.first_parities = [1_u128.to_le_bytes(); 4];
        // Rotating one factor rotates every product, here into the order of the output's bits.
        let rotated = u128::from_le_bytes(a.parity).rotate_right(1);
        tables.first_parities[0] = change_basis(Soft::constant((), rotated)).to_bytes();

        for nibble in 0..2 * INPUT_LEN {
            let mut parities = [[0; LANE]; 4];
            for bit in 0..4 {
                let element = read_element(material);
                for (index, lane) in element.logarithms.into_iter().enumerate() {
                    tables.logarithms[4 * (nibble % 2) + bit][index][nibble / 2] = lane;
                }
                parities[bit] = element.parity;
            }
            let (tables, parities) = (&mut *tables, &parities);
            enter!(engine, within frames, |cpu| tables.fill_parities(cpu.narrow(), nibble, parities));
        }
    }
}

/// Reads the bytes e and the bits u of the format. Coefficient i goes to bit -i mod 128.
fn read_element(material: &mut Reader<'_>) -> Element {
    let mut element = Element::BLANK;
    for block in 0..8 {
        for (at, logarithm) in material.next_block().into_iter().enumerate() {
            let k = LANE * block + at;
            element.logarithms[k / 8 % 8][2 * (k % 8) + k / 64] = to_base(logarithm);
        }
    }
    let bits = u128::from_be_bytes(material.next_block()) & !1;
    // The last coefficient makes the number of ones odd, and so makes the parity a unit.
    let folded = [64, 32, 16, 8, 4, 2, 1].into_iter().fold(bits, |sum, shift| sum ^ sum >> shift);
    element.parity = (bits | !folded & 1).rotate_left(1).to_le_bytes();
    element
}

impl Tables {
    const BLANK: Self = Self {
        logarithms: [[[[0; LANE]; INPUT_LEN]; 8]; 8],
        first_logarithms: [[0; LANE]; 8],
        pair_terms: [[[[0; LANE]; INPUT_LEN]; 3]; 4],
        nibble_parities: [[[[0; LANE]; INPUT_LEN]; LANE]; BATCH_NIBBLES],
        first_parities: [[0; LANE]; 4],
        counter_parities: [[[0; LANE]; 2]; COUNTER_BITS],
    };

    /// One lane of the logarithms of an input bit, which is counted from the lowest.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn logarithms_of(&self, from_end: usize, index: usize) -> &Lane {
        &self.logarithms[7 - from_end % 8][index][INPUT_LEN - 1 - from_end / 8]
    }

    /// Enters the parities of the four elements of one nibble in every table that has them.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn fill_parities<L: Vector>(&mut self, cpu: Cpu<'_, L>, nibble: usize, parities: &[Lane; 4]) {
        let token = cpu.token();
        let one = L::constant(token, 1);
        for (pair, [s, t]) in parities.as_chunks().0.iter().enumerate() {
            let (s, t) = (L::load(token, s), L::load(token, t));
            let mut terms = [s, t, cyclic_product(s, t)];
            for term in &mut terms {
                *term = split(*term) ^ one;
            }
            terms[2] = terms[2] ^ terms[0] ^ terms[1];
            for index in 0..3 {
                terms[index]
                    .store(&mut self.pair_terms[2 * (nibble % 2) + pair][index][nibble / 2]);
            }
        }
        if const { L::IS_TUNED } {
            let mut products = [one; 16];
            for value in 1..16_usize {
                let last_factor = L::load(token, &parities[3 - value.trailing_zeros() as usize]);
                products[value] = cyclic_product(products[value & (value - 1)], last_factor);
            }
            for (value, product) in products.into_iter().enumerate() {
                for (index, byte) in split(product).to_bytes().into_iter().enumerate() {
                    self.nibble_parities[nibble % 2][index][nibble / 2][value] = byte;
                }
            }
        }
        for (bit, parity) in parities.iter().enumerate() {
            let from_end = 8 * INPUT_LEN - 1 - (4 * nibble + bit);
            if from_end < COUNTER_BITS {
                let inverted = inverse(L::load(token, parity)).to_bytes();
                self.counter_parities[from_end] = [inverted, *parity];
            }
        }
    }
}
