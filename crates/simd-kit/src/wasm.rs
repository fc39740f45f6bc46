//! The vector of WebAssembly's simd128.
//!
//! A module cannot detect features, so this file is compiled only if the whole build has simd128.
//! Every token then proves enough.
#![allow(unsafe_code)]
#![allow(unused_unsafe, reason = "the shared macros expect unsafe intrinsics, and these are safe")]

use crate::token::Token;
use crate::vector::{Vector, soft_clmul};
use core::arch::wasm32::*;

vector_type!(V128<Token>(v128): v128_xor, v128_and, v128_or);

impl<T: Token> Vector for V128<T> {
    type Token = T;
    type Lane = Self;
    lanes!(1);

    memory_access!(v128);
    single_lane!();

    instructions! {
        shuffle8(a, b) u8x16_swizzle(a, b);
        add8(a, b) u8x16_add(a, b);
        sub8(a, b) u8x16_sub(a, b);
        eq8(a, b) u8x16_eq(a, b);
        mul_add8(a, b) {
            let even = i16x8_mul(v128_and(a, u16x8_splat(0xff)), i16x8_shr(i16x8_shl(b, 8), 8));
            i16x8_add(even, i16x8_mul(u16x8_shr(a, 8), i16x8_shr(b, 8)))
        };
        add16(a, b) u16x8_add(a, b);
        sub16(a, b) u16x8_sub(a, b);
        mul_low16(a, b) u16x8_mul(a, b);
        mul_high16(a, b) u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(
            i32x4_extmul_low_i16x8(a, b),
            i32x4_extmul_high_i16x8(a, b),
        );
        shl16(a; count) u16x8_shl(a, count);
        shr16(a; count) u16x8_shr(a, count);
        add32(a, b) u32x4_add(a, b);
        add64(a, b) u64x2_add(a, b);
        sub64(a, b) u64x2_sub(a, b);
        shl64(a; count) u64x2_shl(a, count);
        shr64(a; count) u64x2_shr(a, count);
        swap64(a) u64x2_shuffle::<1, 0>(a, a);
        straddle64(a, b) u64x2_shuffle::<1, 2>(a, b);
        // There is no rotation. Those that BLAKE2b and its inverse use have cheaper forms than shifts.
        rotr64(a; count) match count {
            16 => u16x8_shuffle::<1, 2, 3, 0, 5, 6, 7, 4>(a, a),
            24 => u8x16_shuffle::<3, 4, 5, 6, 7, 0, 1, 2, 11, 12, 13, 14, 15, 8, 9, 10>(a, a),
            32 => u32x4_shuffle::<1, 0, 3, 2>(a, a),
            40 => u8x16_shuffle::<5, 6, 7, 0, 1, 2, 3, 4, 13, 14, 15, 8, 9, 10, 11, 12>(a, a),
            48 => u16x8_shuffle::<3, 0, 1, 2, 7, 4, 5, 6>(a, a),
            63 => v128_or(u64x2_add(a, a), u64x2_shr(a, 63)),
            _ => v128_or(u64x2_shr(a, count), u64x2_shl(a, 64 - count)),
        };
    }

    zips! {
        zip8(a, b)
            u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
            u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b);
        zip16(a, b)
            u16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b),
            u16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b);
        zip32(a, b) u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b);
        zip64(a, b) u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn signs16(self, other: Self) -> u64 {
        u64::from(i16x8_bitmask(self.0)) | u64::from(i16x8_bitmask(other.0)) << 8
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(token: T, value: u128) -> Self {
        Self(u64x2(value as u64, (value >> 64) as u64), token)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self {
        soft_clmul::<Self, HIGH, OTHER_HIGH>(self, other)
    }
}
