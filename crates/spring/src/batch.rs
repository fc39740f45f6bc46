//! The products for many secret inputs at once.
//!
//! A lane holds the same nibble of a group of sixteen inputs, so that one shuffle looks up what that
//! nibble adds to one logarithm of all sixteen. The tables for those shuffles would take 64 KiB, so
//! each is made when it is needed, and serves every group.

use crate::element::{EVERY_BYTE, EVERY_WORD, Element, add_lanes, set_vector, vector_at};
use crate::key::{INPUT_LEN, Row, Tables};
use crate::parity::{SplitProduct, truncated_product};
use crate::select::parity_of_a;
use simd_kit::{Cpu, LANE, Vector, unroll};

/// The inputs in a group: one for each byte of a lane.
pub(crate) const GROUP_LEN: usize = LANE;
/// The most groups in a batch. More would share the tables better, and take more stack.
pub(crate) const MAX_GROUPS: usize = 3;

/// The inputs of a group: the high and the low nibble of each byte. A lane has all sixteen inputs.
type Nibbles = [Row; 2];
/// For both nibbles of each byte and each of eight logarithms, the sixteen sums that it can select.
type Sums = [[Row; 8]; 2];
/// The products of a group.
type Group = [Element; GROUP_LEN];

const BLANK_ROW: Row = [[0; LANE]; INPUT_LEN];

#[repr(C, align(64))]
struct Memory {
    nibbles: [Nibbles; MAX_GROUPS],
    sums: Sums,
}

/// Makes the products for up to [`MAX_GROUPS`] groups of inputs.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn select<V: Vector>(
    cpu: Cpu<'_, V>,
    tables: &Tables,
    inputs: &[u128],
    products: &mut [Group; MAX_GROUPS],
) {
    assert!(V::IS_TUNED, "portable keys have no tables for batches");
    let token = cpu.token();
    let mut memory = Memory { nibbles: [[BLANK_ROW; 2]; MAX_GROUPS], sums: [[BLANK_ROW; 8]; 2] };
    let Memory { nibbles, sums } = &mut memory;
    for (group, inputs) in inputs.chunks(GROUP_LEN).enumerate() {
        cut_into_nibbles::<V::Lane>(token, inputs, &mut nibbles[group]);
    }
    let groups = &nibbles[..inputs.len().div_ceil(GROUP_LEN)];
    for index in 0..8 {
        unroll!(half in [0, 1] {
            make_sums::<V>(token, tables, index, half, sums);
            for (group, nibbles) in groups.iter().enumerate() {
                let totals = add_selected::<V>(token, sums, nibbles);
                // Until `sort_logarithms`, the products hold these totals transposed: the total
                // for byte b of a lane, which covers all the inputs, is that lane of product b.
                for byte in 0..8 {
                    totals[byte].store(&mut products[group][8 * half + byte].logarithms[index]);
                }
            }
        });
    }
    for (group, nibbles) in groups.iter().enumerate() {
        sort_logarithms::<V>(token, tables, &mut products[group]);
        multiply_parities::<V>(token, tables, nibbles, &mut products[group]);
    }
}

/// Transposes the bytes of `N` vectors, lane by lane. Counting through the lane of one vector after
/// another, byte b of vector v goes to the place `N`·b + v.
#[cfg_attr(not(unoptimised), inline(always))]
fn transpose<V: Vector, const N: usize>(vectors: &mut [V; N]) {
    for _ in 0..N.ilog2() {
        let before = *vectors;
        for index in 0..N / 2 {
            [vectors[2 * index], vectors[2 * index + 1]] =
                before[index].zip8(before[index + N / 2]);
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn cut_into_nibbles<L: Vector>(token: L::Token, inputs: &[u128], nibbles: &mut Nibbles) {
    let mut bytes = [L::zero(token); GROUP_LEN];
    for (index, &input) in inputs.iter().enumerate() {
        bytes[index] = L::constant(token, input);
    }
    transpose(&mut bytes);
    let low_bits = L::constant(token, 0xf * EVERY_BYTE);
    for byte in 0..LANE {
        // The first byte is the number's highest, so it was the last of the lane.
        let values = bytes[LANE - 1 - byte];
        (values.shr16(4) & low_bits).store(&mut nibbles[0][byte]);
        (values & low_bits).store(&mut nibbles[1][byte]);
    }
}

/// For each of the eight logarithms in one half of a lane, four bytes with all that two bits can
/// select from two elements: the second's, the first's, zero, and their sum.
#[cfg_attr(not(unoptimised), inline(always))]
fn choices<V: Vector>(first: V, second: V, half: usize) -> [V; 2] {
    let token = first.token();
    let both = second.zip8(first)[half];
    // Multiplying by 0x0101 adds the low byte to the high one.
    let sum = both.mul_low16(V::constant(token, EVERY_BYTE));
    both.zip16(sum & V::constant(token, 0xff00 * EVERY_WORD))
}

/// For each value of a nibble, which of the four `choices` its high two bits select, and its low two.
const BY_HIGH_BITS: u128 = 0x0303_0303_0101_0101_0000_0000_0202_0202;
const BY_LOW_BITS: u128 = 0x0301_0002_0301_0002_0301_0002_0301_0002;

/// Makes the sums for one half of lane `index` of the logarithms.
#[cfg_attr(not(unoptimised), inline(always))]
fn make_sums<V: Vector>(
    token: V::Token,
    tables: &Tables,
    index: usize,
    half: usize,
    sums: &mut Sums,
) {
    let mut orders = [[V::zero(token); 2]; 4];
    for byte in 0..4 {
        let offset = 4 * byte as u128 * EVERY_BYTE;
        // Without `opaque`, the compiler replaces each shuffle by several that it takes for cheaper.
        orders[byte] = [
            V::constant(token, BY_HIGH_BITS + offset).opaque(),
            V::constant(token, BY_LOW_BITS + offset).opaque(),
        ];
    }
    for (nibble, [a, b, c, d]) in tables.logarithms.as_chunks().0.iter().enumerate() {
        let [a, b, c, d] = [&a[index], &b[index], &c[index], &d[index]];
        for step in 0..INPUT_LEN / V::LANES {
            let high = choices::<V>(vector_at(token, a, step), vector_at(token, b, step), half);
            let low = choices::<V>(vector_at(token, c, step), vector_at(token, d, step), half);
            for byte in 0..8 {
                let [by_high, by_low] = orders[byte % 4];
                let sum = high[byte / 4].shuffle8(by_high).add8(low[byte / 4].shuffle8(by_low));
                set_vector(&mut sums[nibble][byte], step, sum);
            }
        }
    }
}

/// Adds up what a group's nibbles select from `sums`. Each total is one logarithm of every input.
#[cfg_attr(not(unoptimised), inline(always))]
fn add_selected<V: Vector>(token: V::Token, sums: &Sums, nibbles: &Nibbles) -> [V::Lane; 8] {
    let mut shares = [V::zero(token); 8];
    for step in 0..INPUT_LEN / V::LANES {
        for nibble in 0..2 {
            let values = vector_at(token, &nibbles[nibble], step);
            for byte in 0..8 {
                let selected = vector_at::<V>(token, &sums[nibble][byte], step).shuffle8(values);
                // Without `opaque`, the compiler reorders the additions until they spill.
                shares[byte] = shares[byte].add8(selected).opaque();
            }
        }
    }
    let mut totals = [V::Lane::zero(token); 8];
    for byte in 0..8 {
        totals[byte] = add_lanes(shares[byte]);
    }
    totals
}

/// Gives each product its own logarithms, and adds those of a.
#[cfg_attr(not(unoptimised), inline(always))]
fn sort_logarithms<V: Vector>(token: V::Token, tables: &Tables, products: &mut Group) {
    for part in 0..8 / V::LANES {
        let mut vectors = [V::zero(token); GROUP_LEN];
        for byte in 0..LANE {
            vectors[byte] = vector_at(token, &products[byte].logarithms, part);
        }
        transpose(&mut vectors);
        let a = vector_at(token, &tables.first_logarithms, part);
        for input in 0..GROUP_LEN {
            set_vector(&mut products[input].logarithms, part, vectors[input].add8(a));
        }
    }
}

/// Makes the parities of a group. Each lane multiplies the factors of a share of the nibbles.
#[cfg_attr(not(unoptimised), inline(always))]
fn multiply_parities<V: Vector>(
    token: V::Token,
    tables: &Tables,
    nibbles: &Nibbles,
    products: &mut Group,
) {
    let rows = tables.nibble_parities.as_slice();
    let mut shares = [parity_of_a::<V>(token, tables); GROUP_LEN];
    for step in 0..INPUT_LEN / V::LANES {
        let mut u = [[V::zero(token); 8]; 2];
        unroll!(nibble in [0, 1] {
            let values = vector_at(token, &nibbles[nibble], step);
            for byte in 0..8 {
                let table: V = vector_at(token, &rows[nibble][byte], step);
                u[nibble][byte] = table.shuffle8(values);
            }
            // Each vector now gets the factors of two inputs, one in each half of its lanes.
            transpose(&mut u[nibble]);
        });
        for (index, [even, odd]) in shares.as_chunks_mut().0.iter_mut().enumerate() {
            let (f, g) = (u[0][index], u[1][index]);
            even.product = truncated_product(even.product, f.clmul::<false, false>(g));
            odd.product = truncated_product(odd.product, f.clmul::<true, true>(g));
        }
    }
    // The c only add up, so they are transposed once, at the end.
    let mut c = [V::zero(token); 8];
    for step in 0..INPUT_LEN / V::LANES {
        for nibble in 0..2 {
            let values = vector_at(token, &nibbles[nibble], step);
            for byte in 0..8 {
                let table: V = vector_at(token, &rows[nibble][8 + byte], step);
                c[byte] = (c[byte] ^ table.shuffle8(values)).opaque();
            }
        }
    }
    transpose(&mut c);
    for (index, [even, odd]) in shares.as_chunks_mut().0.iter_mut().enumerate() {
        (even.sum, odd.sum) = (c[index].swap64(), c[index]);
    }
    for first in (0..GROUP_LEN / V::LANES).map(|step| step * V::LANES) {
        let parities = SplitProduct::fold_each(&shares[first..]).finish();
        for lane in 0..V::LANES {
            parities.lane(lane).store(&mut products[first + lane].parity);
        }
    }
}
