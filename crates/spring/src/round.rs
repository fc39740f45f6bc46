//! From a product to the output: the top bit of each coefficient modulo 514.
//!
//! That bit is the parity of the coefficient modulo 257, XOR the coefficient modulo 2.

use crate::product::{EVERY_BYTE, Product};
use crate::transform::{self, Lanes, power_of_three};
use mode_kit::simd::Vector;
use mode_kit::unroll;

// A value is the product of an unsigned byte and a signed one, looked up by the two nibbles of its
// logarithm. Of all bases and first entries, these give the smallest tables.
/// Logarithms are to the base 3^65.
const BASE: usize = 65;
const FIRST_LOW: usize = 133;
const FIRST_HIGH: usize = transform::EXCESS - FIRST_LOW;
const _: () = assert!(to_base(BASE as u8) == 1 && 2 * 137 * 106 <= transform::MAX_INPUT);

/// From a logarithm to the base 3, to one to [`BASE`].
#[cfg_attr(optimised, inline(always))]
pub(crate) const fn to_base(logarithm: u8) -> u8 {
    logarithm.wrapping_sub(logarithm << 6)
}

const LOW_POWERS: u128 = {
    let (mut table, mut n) = ([0; 16], 0);
    while n < 16 {
        let power = power_of_three(FIRST_LOW + BASE * n).rem_euclid(257);
        assert!(power <= 137);
        (table[n], n) = (power as u8, n + 1);
    }
    u128::from_le_bytes(table)
};

const HIGH_POWERS: u128 = {
    let (mut table, mut n) = ([0; 16], 0);
    while n < 16 {
        let power = power_of_three(FIRST_HIGH + BASE * 16 * n);
        assert!(power.abs() <= 106);
        (table[n], n) = (power as u8, n + 1);
    }
    u128::from_le_bytes(table)
};

/// The sum of each two values, and their difference times ω^`n`. The tables are in registers.
#[cfg_attr(optimised, inline(always))]
fn exponentiate<V: Vector>(logarithms: V, n: usize) -> [Lanes<V>; 2] {
    let token = logarithms.token();
    let nibble = V::constant(token, 0xf * EVERY_BYTE);
    let low = V::constant(token, LOW_POWERS).shuffle8(logarithms & nibble);
    let high_bits = logarithms.shr16(4) & nibble;
    // One place along the table is a factor of 1 / ω, and eight are a factor of -1.
    let negated = high_bits ^ V::constant(token, 0x0800 * (u128::MAX / 0xffff));
    let turned = V::constant(token, HIGH_POWERS.rotate_left(8 * n as u32)).shuffle8(negated);
    let high = V::constant(token, HIGH_POWERS).shuffle8(high_bits);
    [Lanes(low.mul_add8(high)), Lanes(low.mul_add8(turned))]
}

/// The output of each lane as a big-endian number, whose last bit is zero.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn round<V: Vector>(product: &Product<V>) -> [u128; 4] {
    let (mut sums, mut differences) = ([Lanes(product.parity); 8], [Lanes(product.parity); 8]);
    unroll!(n in [0, 1, 2, 3, 4, 5, 6, 7] {
        [sums[n], differences[n]] = exponentiate(product.logarithms[n], n);
    });
    let rows = transform::parities(&sums, &differences);
    let mut outputs = [0; 4];
    for lane in 0..V::LANES {
        outputs[lane] = u128::from_le_bytes(product.parity.lane(lane).to_bytes());
    }
    // Unrolled, because a long shift by a variable is a library call on small CPUs.
    unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
        let signs = rows[2 * index].0.signs16(rows[2 * index + 1].0);
        for lane in 0..V::LANES {
            outputs[lane] ^= u128::from((signs >> (16 * lane)) as u16) << (16 * index);
        }
    });
    for output in &mut outputs {
        *output &= !1;
    }
    outputs
}
