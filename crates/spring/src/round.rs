//! From a product to the output: the top bit of each coefficient modulo 514.
//!
//! That bit is the parity of the coefficient modulo 257, XOR the coefficient modulo 2.

use crate::element::{EVERY_BYTE, EVERY_WORD, Elements};
use crate::transform::{self, Lanes, Residues, power_of_three};
use simd_kit::{Vector, unroll};

// A value is the product of an unsigned byte and a signed one, looked up by the two nibbles of its
// logarithm, and two such products must add up to no more than the transform takes. Trying every
// base and every first entry of each table shows that these three give the smallest entries.

/// Logarithms are to the base 3^65.
const BASE: usize = 65;
/// The table for the low nibble starts at 3^133.
const FIRST_LOW: usize = 133;
/// The table for the high nibble starts at 3^9.
const FIRST_HIGH: usize = 9;

/// The largest entries that this choice gives, as the two tables assert.
const MAX_LOW: i16 = 137;
const MAX_HIGH: i16 = 106;

const _: () = assert!(2 * MAX_LOW * MAX_HIGH <= transform::MAX_INPUT);
const _: () = assert!(FIRST_LOW + FIRST_HIGH == transform::EXCESS);
const _: () = assert!(to_base(BASE as u8) == 1);

/// From a logarithm to the base 3, to one to the base 3^65. The inverse of 65 modulo 256 is 1 - 64.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) const fn to_base(logarithm: u8) -> u8 {
    logarithm.wrapping_sub(logarithm << 6)
}

const LOW_POWERS: u128 = {
    let (mut table, mut n) = ([0; 16], 0);
    while n < 16 {
        let power = power_of_three(FIRST_LOW + BASE * n).rem_euclid(257);
        assert!(power <= MAX_LOW);
        (table[n], n) = (power as u8, n + 1);
    }
    u128::from_le_bytes(table)
};

const HIGH_POWERS: u128 = {
    let (mut table, mut n) = ([0; 16], 0);
    while n < 16 {
        let power = power_of_three(FIRST_HIGH + BASE * 16 * n);
        assert!(power.abs() <= MAX_HIGH);
        (table[n], n) = (power as u8, n + 1);
    }
    u128::from_le_bytes(table)
};

/// Turns logarithms into values, and does the transform's first layer on the way: it gives the sum
/// of each two values, and their difference times ω^`n`. The tables are looked up in registers.
#[cfg_attr(not(unoptimised), inline(always))]
fn exponentiate<V: Vector>(logarithms: V, n: usize) -> [Lanes<V>; 2] {
    let token = logarithms.token();
    let nibble = V::constant(token, 0xf * EVERY_BYTE);
    let low = V::constant(token, LOW_POWERS).shuffle8(logarithms & nibble);
    let high_bits = logarithms.shr16(4) & nibble;
    // One place along the table is a factor of 1 / ω, and eight are a factor of -1, which the
    // second value of each two gets.
    let negated = high_bits ^ V::constant(token, 0x0800 * EVERY_WORD);
    let turned = V::constant(token, HIGH_POWERS.rotate_left(8 * n as u32)).shuffle8(negated);
    let high = V::constant(token, HIGH_POWERS).shuffle8(high_bits);
    [Lanes(low.mul_add8(high)), Lanes(low.mul_add8(turned))]
}

/// The output of each lane as a big-endian number, whose last bit is zero.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn round<V: Vector>(product: &Elements<V>) -> [u128; 4] {
    let (mut sums, mut differences) = ([Lanes(product.parity); 8], [Lanes(product.parity); 8]);
    unroll!(n in [0, 1, 2, 3, 4, 5, 6, 7] {
        [sums[n], differences[n]] = exponentiate(product.logarithms[n], n);
    });
    let rows = transform::parities(&sums, &differences);
    // Each of these words has sixteen bits for every lane, and transposing them sorts that out.
    let token = product.parity.token();
    let mut words = [Lanes(V::Lane::zero(token)); 8];
    for index in 0..8 {
        let signs = rows[2 * index].0.signs16(rows[2 * index + 1].0);
        words[index] = Lanes(V::Lane::constant(token, signs.into()));
    }
    let (odd, mut outputs) = (Lanes::transpose(&words), [0; 4]);
    for lane in 0..V::LANES {
        let bits = (odd[lane].0 ^ product.parity.lane(lane)) & V::Lane::constant(token, !1);
        outputs[lane] = u128::from_le_bytes(bits.to_bytes());
    }
    outputs
}
