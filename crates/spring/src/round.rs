//! From a product to the output: the top bit of each coefficient modulo 514.
//!
//! That bit is the parity of the coefficient modulo 257, XOR the coefficient modulo 2.

use crate::product::Product;
use crate::transform::{self, Lanes, power_of_three};
use mode_kit::simd::Vector;
use mode_kit::unroll;

/// 3^(`first` + n · `step`) in byte n, between -127 and 127.
const fn powers(first: usize, step: usize) -> u128 {
    let (mut table, mut n) = ([0; 16], 0);
    while n < 16 {
        let power = power_of_three(first + n * step);
        assert!(power.abs() <= transform::MAX_FACTOR);
        table[n] = power as u8;
        n += 1;
    }
    u128::from_le_bytes(table)
}

const LOW_POWERS: u128 = powers(0, 1);
/// Times 3, which the transform takes out again: without it, two entries would be ±128.
const HIGH_POWERS: u128 = powers(1, 16);
const EVERY_WORD: u128 = u128::MAX / 0xffff;

/// 3^(e + 1) for the even bytes and for the odd, unreduced. The tables are in registers.
#[inline(always)]
fn exponentiate<V: Vector>(logarithms: V) -> [Lanes<V>; 2] {
    let token = logarithms.token();
    let (nibble, high_byte) =
        (V::constant(token, 0x0f0f * EVERY_WORD), V::constant(token, 0xff00 * EVERY_WORD));
    let low = V::constant(token, LOW_POWERS).shuffle8(logarithms & nibble);
    let high = V::constant(token, HIGH_POWERS).shuffle8(logarithms.shr16(4) & nibble);
    [
        Lanes(low.shl16(8).mul_high16(high.shl16(8))),
        Lanes((low & high_byte).mul_high16(high & high_byte)),
    ]
}

/// Transposes each 64 bits as a matrix of 8 by 8.
#[inline(always)]
fn transpose_bits<V: Vector>(mut bits: V) -> V {
    const SWAPS: [(u32, u128); 3] =
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0xcccc_0000_cccc), (28, 0xf0f0_f0f0)];
    unroll!(index in [0, 1, 2] {
        let (distance, mask) = SWAPS[index];
        let difference =
            (bits ^ bits.shr64(distance)) & V::constant(bits.token(), mask << 64 | mask);
        bits = bits ^ difference ^ difference.shl64(distance);
    });
    bits
}

/// Packs the parities of the coefficients as a little-endian number, coefficient 0 at the top.
#[inline(always)]
fn parities<V: Vector>(coefficients: &[Lanes<V>; 16]) -> V {
    const BYTES_BY_HALF: u128 = 0x0103_0507_090b_0d0f_0002_0406_080a_0c0e;
    let token = coefficients[0].0.token();
    let (mut columns, top_bit) = (V::zero(token), V::constant(token, 0x8000 * EVERY_WORD));
    // Unrolled, because a 64-bit shift by a variable is a library call on small CPUs.
    unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
        // Adding 257 to a negative value, to make it the least residue, flips its parity.
        let value = coefficients[index].0;
        columns = columns | ((value ^ value.shl16(15)) & top_bit).shr16(index as u32);
    });
    transpose_bits(columns.shuffle8(V::constant(token, BYTES_BY_HALF)))
}

/// The output bytes of each lane.
#[inline(always)]
pub(crate) fn round<V: Vector>(product: &Product<V>) -> V {
    const REVERSE_BYTES: u128 = 0x0001_0203_0405_0607_0809_0a0b_0c0d_0e0f;
    let token = product.parity.token();
    let mut values = [Lanes(product.parity); 16];
    unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
        [values[2 * index], values[2 * index + 1]] = exponentiate(product.logarithms[index]);
    });
    let bits = parities(&transform::interpolate(&values)) ^ product.parity;
    (bits & V::constant(token, !1)).shuffle8(V::constant(token, REVERSE_BYTES))
}
