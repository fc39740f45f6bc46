//! Carry-less multiplication from integer multiplication, with no table and no branch.
//!
//! Each factor is split into combs that keep every n-th bit. The product of two combs has its sums
//! n bits apart, and n is large enough that no carry reaches the next sum.

#[inline]
pub(crate) fn multiply(a: u64, b: u64) -> u128 {
    if cfg!(target_pointer_width = "64") { multiply_wide(a, b) } else { multiply_narrow(a, b) }
}

/// Every `spacing`-th bit, from bit 0.
const fn comb(spacing: u32) -> u128 {
    let (mut comb, mut bit) = (0, 0);
    while bit < u128::BITS {
        comb |= 1 << bit;
        bit += spacing;
    }
    comb
}

/// Defines the product of two `$factor`s with a comb at each of the given offsets.
macro_rules! comb_product {
    ($name:ident, $factor:ty, $product:ty, $offsets:tt) => {
        #[inline]
        fn $name(a: $factor, b: $factor) -> $product {
            const SPACING: usize = $offsets.len();
            const COMB: $product = comb(SPACING as u32) as $product;
            let mut product = 0;
            // Unrolled, because the remainder would be a library call on small CPUs.
            crate::unroll!(residue in $offsets {
                let mut sums: $product = 0;
                crate::unroll!(i in $offsets {
                    let j = (residue + SPACING - i) % SPACING;
                    let a = <$product>::from(a & (COMB << i) as $factor);
                    sums ^= a.wrapping_mul((b & (COMB << j) as $factor).into());
                });
                product |= sums & COMB << residue;
            });
            product
        }
    };
}

// At most 13 terms a sum, in 5 bits.
comb_product!(multiply_wide, u64, u128, [0, 1, 2, 3, 4]);
// At most 6 terms a sum, in 3 bits.
comb_product!(multiply16, u16, u32, [0, 1, 2]);

/// Defines a product by Karatsuba's three products of half the width.
macro_rules! karatsuba {
    ($name:ident, $factor:ty, $product:ty, $half:ty, $half_product:ident) => {
        fn $name(a: $factor, b: $factor) -> $product {
            let (a0, a1) = (a as $half, (a >> <$half>::BITS) as $half);
            let (b0, b1) = (b as $half, (b >> <$half>::BITS) as $half);
            let (low, high) = ($half_product(a0, b0), $half_product(a1, b1));
            let middle = $half_product(a0 ^ a1, b0 ^ b1) ^ low ^ high;
            <$product>::from(low)
                ^ <$product>::from(middle) << <$half>::BITS
                ^ <$product>::from(high) << <$factor>::BITS
        }
    };
}

// Only 32-bit results: longer ones are a library call on Cortex-M0, and take a time that depends
// on the data on Cortex-M3.
karatsuba!(multiply32, u32, u64, u16, multiply16);
karatsuba!(multiply_narrow, u64, u128, u32, multiply32);

#[cfg(test)]
mod tests {
    #[test]
    fn both_widths_equal_shift_and_add() {
        let mut words = [u64::MAX, 0, 1, 1 << 63, 0, 0, 0, 0, 0, 0, 0, 0];
        for i in 4..words.len() {
            words[i] = (words[i - 1] ^ i as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        for a in words {
            for b in words {
                let expected = (0..64)
                    .filter(|bit| b >> bit & 1 == 1)
                    .fold(0, |sum, bit| sum ^ u128::from(a) << bit);
                assert_eq!(super::multiply_wide(a, b), expected);
                assert_eq!(super::multiply_narrow(a, b), expected);
            }
        }
    }
}
