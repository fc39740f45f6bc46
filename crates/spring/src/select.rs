//! The product of a and the elements that one input selects.
//!
//! Each lane takes a share of the input's bytes, and the shares are multiplied at the end.

use crate::element::{EVERY_BYTE, Element, add_lanes, vector_at};
use crate::key::{INPUT_LEN, Row, Tables};
use crate::parity::SplitProduct;
use core::hint::black_box;
use simd_kit::{Cpu, LANE, Vector, unroll};

/// The product for a secret input. Every element is read, and masks leave out the others.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn secret<V: Vector>(
    cpu: Cpu<'_, V>,
    tables: &Tables,
    input: u128,
    product: &mut Element,
) {
    let token = cpu.token();
    let (mut sums, mut parity) = ([V::zero(token); 8], parity_of_a(token, tables));
    let mut bits = InputBits::<V>::new(token, input);
    for step in 0..INPUT_LEN / V::LANES {
        bits.next_bytes();
        for nibble in 0..2 {
            let mut factors = [V::zero(token); 2];
            unroll!(half in [0, 1] {
                let (pair, masks) = (2 * nibble + half, [bits.next(), bits.next()]);
                let hidden = hide(masks);
                factors[half] = selected_parities(tables, step, pair, hidden);
                // AVX-512 adds under a mask register, and for that the compiler must see the masks.
                let masks = if V::LANES == 4 { masks } else { hidden };
                add_where(&mut sums, &tables.logarithms[2 * pair], step, masks[0]);
                add_where(&mut sums, &tables.logarithms[2 * pair + 1], step, masks[1]);
            });
            parity.include(factors);
        }
    }
    for index in 0..8 {
        let a = V::Lane::load(token, &tables.first_logarithms[index]);
        add_lanes(sums[index]).add8(a).store(&mut product.logarithms[index]);
    }
    parity.fold().finish().store(&mut product.parity);
}

/// Adds the logarithms of each lane's element to `sums`, in the lanes where `mask` is set.
#[cfg_attr(not(unoptimised), inline(always))]
fn add_where<V: Vector>(sums: &mut [V; 8], logarithms: &[Row; 8], step: usize, mask: V) {
    for index in 0..8 {
        let term = vector_at(mask.token(), &logarithms[index], step);
        // Without `opaque`, the compiler reorders the additions until they spill.
        sums[index] = sums[index].add8_where(term, mask).opaque();
    }
}

/// The product for a public input, such as a nonce. It reads only the logarithms that it needs, so
/// its time and its addresses show the input.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn public<V: Vector>(
    cpu: Cpu<'_, V>,
    tables: &Tables,
    input: u128,
    product: &mut Element,
) {
    let token = cpu.token();
    let (mut sums, mut parity) = ([V::Lane::zero(token); 8], parity_of_a(token, tables));
    for index in 0..8 {
        sums[index] = V::Lane::load(token, &tables.first_logarithms[index]);
    }
    let (mut high, mut low) = ((input >> 64) as u64, input as u64);
    let mut bits = InputBits::<V>::new(token, input);
    // After the 12 bytes of a nonce, a counter of zero selects nothing.
    let len = if input as u32 == 0 { 12 } else { INPUT_LEN };
    for step in 0..len / V::LANES {
        bits.next_bytes();
        for nibble in 0..2 {
            parity.include([
                selected_parities(tables, step, 2 * nibble, [bits.next(), bits.next()]),
                selected_parities(tables, step, 2 * nibble + 1, [bits.next(), bits.next()]),
            ]);
            // Parities keep the multiplier busy and logarithms the loads, so the two are mixed.
            add_set_bits(&mut sums, tables, &mut high, 64, V::LANES + 1);
        }
    }
    add_set_bits(&mut sums, tables, &mut high, 64, usize::MAX);
    add_set_bits(&mut sums, tables, &mut low, 0, usize::MAX);
    for index in 0..8 {
        sums[index].store(&mut product.logarithms[index]);
    }
    parity.fold().finish().store(&mut product.parity);
}

/// Takes at most `most` set bits out of `word`, whose lowest is the input's bit `lowest`, and adds
/// their logarithms to `sums`.
#[cfg_attr(not(unoptimised), inline(always))]
fn add_set_bits<L: Vector>(
    sums: &mut [L; 8],
    tables: &Tables,
    word: &mut u64,
    lowest: usize,
    mut most: usize,
) {
    while *word != 0 && most > 0 {
        let from_end = lowest + word.trailing_zeros() as usize;
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = sum.add8(L::load(sum.token(), tables.logarithms_of(from_end, index)));
        }
        (*word, most) = (*word & (*word - 1), most - 1);
    }
}

/// Turns the bits of an input into masks. Each lane works on a byte of its own.
struct InputBits<V> {
    /// The input is inverted, because CPUs compare with zero in the fewest instructions.
    inverted: V,
    /// Where each lane's next byte is in `inverted`.
    byte_indices: V,
    /// Each lane's byte, repeated, with the next bit at the top.
    current: V,
}

impl<V: Vector> InputBits<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(token: V::Token, input: u128) -> Self {
        // The caller has just stored the input as two words, and one load of both would stall.
        let (high, low) = (input >> 64, black_box(input as u64));
        let inverted = V::constant(token, !(high << 64 | u128::from(low)));
        // The first byte is the number's highest, so it is the last of the lane.
        let byte_indices = vector_at(token, &[[15; LANE], [14; LANE], [13; LANE], [12; LANE]], 0);
        Self { inverted, byte_indices, current: inverted }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn next_bytes(&mut self) {
        self.current = self.inverted.shuffle8(self.byte_indices);
        let lanes = V::constant(self.current.token(), V::LANES as u128 * EVERY_BYTE);
        self.byte_indices = self.byte_indices.sub8(lanes);
    }

    /// All ones in the lanes whose next bit is set.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn next(&mut self) -> V {
        let (bytes, token) = (self.current, self.current.token());
        self.current = bytes.add8(bytes).opaque();
        (bytes & V::constant(token, 0x80 * EVERY_BYTE)).eq8(V::zero(token))
    }
}

/// Keeps the compiler from making loads that depend on secret masks.
#[cfg_attr(not(unoptimised), inline(always))]
fn hide<V: Vector>([s, t]: [V; 2]) -> [V; 2] {
    [s.opaque(), t.opaque()]
}

/// Where a product of parities starts: a in the first lane, and 1 in the others.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn parity_of_a<V: Vector>(token: V::Token, tables: &Tables) -> SplitProduct<V> {
    SplitProduct::new(vector_at(token, &tables.first_parities, 0))
}

/// In each lane, the parity that its pair of bits selects.
#[cfg_attr(not(unoptimised), inline(always))]
fn selected_parities<V: Vector>(tables: &Tables, step: usize, pair: usize, [s, t]: [V; 2]) -> V {
    let token = s.token();
    let a: V = vector_at(token, &tables.pair_terms[pair][0], step);
    let b: V = vector_at(token, &tables.pair_terms[pair][1], step);
    let c: V = vector_at(token, &tables.pair_terms[pair][2], step);
    V::constant(token, 1) ^ (a & s) ^ ((b ^ (c & s)) & t)
}
