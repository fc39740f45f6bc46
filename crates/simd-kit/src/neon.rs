//! The tokens and the vector of little-endian aarch64.
#![allow(unsafe_code)]

use crate::token::Token;
use crate::vector::{AesVector, Vector, soft_clmul};
use core::arch::aarch64::*;
use core::arch::asm;

token!(Neon, has_neon: "neon");
// Rust's "aes" stands for AES and PMULL together.
token!(NeonAes, has_neon_aes: "neon", "aes");
token!(Sha3, has_sha3: "neon", "aes", "sha3");

/// A token that proves NEON, and whichever of the rest it says. The vector's soundness rests on the
/// impls below matching the feature lists above.
pub trait HasNeon: Token {
    /// Whether it proves PMULL.
    const PMULL: bool;
    /// Whether it proves the SHA3 extension. The compiler finds that one's XOR of three by itself.
    const SHA3: bool = false;
}

/// Also proves AES.
pub trait HasAes: HasNeon {}

impl HasNeon for Neon {
    const PMULL: bool = false;
}

impl HasNeon for NeonAes {
    const PMULL: bool = true;
}

impl HasNeon for Sha3 {
    const PMULL: bool = true;
    const SHA3: bool = true;
}

impl HasAes for NeonAes {}
impl HasAes for Sha3 {}

vector_type!(Quad<HasNeon>(uint8x16_t): veorq_u8, vandq_u8, vorrq_u8);

/// Applies an instruction to registers as elements of another size.
macro_rules! on {
    (u16, $instruction:ident($($register:expr),+ $(; $other:expr)?)) => {
        vreinterpretq_u8_u16($instruction($(vreinterpretq_u16_u8($register)),+ $(, $other)?))
    };
    (u32, $instruction:ident($($register:expr),+)) => {
        vreinterpretq_u8_u32($instruction($(vreinterpretq_u32_u8($register)),+))
    };
    (u64, $instruction:ident($($register:expr),+ $(; $other:expr)?)) => {
        vreinterpretq_u8_u64($instruction($(vreinterpretq_u64_u8($register)),+ $(, $other)?))
    };
}

impl<T: HasNeon> Vector for Quad<T> {
    type Token = T;
    type Lane = Self;
    const IS_NEON: bool = true;
    lanes!(1);

    memory_access!(uint8x16_t);
    single_lane!();

    instructions! {
        shuffle8(a, b) vqtbl1q_u8(a, b);
        add8(a, b) vaddq_u8(a, b);
        sub8(a, b) vsubq_u8(a, b);
        eq8(a, b) vceqq_u8(a, b);
        mul_add8(a, b) {
            let (a, b) = (vreinterpretq_u16_u8(a), vreinterpretq_s16_u8(b));
            let even = vreinterpretq_u16_s16(vshrq_n_s16::<8>(vshlq_n_s16::<8>(b)));
            let odd = vreinterpretq_u16_s16(vshrq_n_s16::<8>(b));
            let even = vmulq_u16(vandq_u16(a, vdupq_n_u16(0xff)), even);
            vreinterpretq_u8_u16(vmlaq_u16(even, vshrq_n_u16::<8>(a), odd))
        };
        add16(a, b) on!(u16, vaddq_u16(a, b));
        sub16(a, b) on!(u16, vsubq_u16(a, b));
        mul_low16(a, b) on!(u16, vmulq_u16(a, b));
        // Twice the product, which saturates only for two of `i16::MIN`.
        mul_high16(a, b) vreinterpretq_u8_s16(
            vshrq_n_s16::<1>(vqdmulhq_s16(vreinterpretq_s16_u8(a), vreinterpretq_s16_u8(b)))
        );
        shl16(a; count) on!(u16, vshlq_u16(a; vdupq_n_s16(count as i16)));
        shr16(a; count) on!(u16, vshlq_u16(a; vdupq_n_s16(-(count as i16))));
        add32(a, b) on!(u32, vaddq_u32(a, b));
        add64(a, b) on!(u64, vaddq_u64(a, b));
        sub64(a, b) on!(u64, vsubq_u64(a, b));
        shl64(a; count) on!(u64, vshlq_u64(a; vdupq_n_s64(count.into())));
        shr64(a; count) on!(u64, vshlq_u64(a; vdupq_n_s64(-i64::from(count))));
        swap64(a) vextq_u8::<8>(a, a);
    }

    zips! {
        zip8(a, b) vzip1q_u8(a, b), vzip2q_u8(a, b);
        zip16(a, b) on!(u16, vzip1q_u16(a, b)), on!(u16, vzip2q_u16(a, b));
        zip32(a, b) on!(u32, vzip1q_u32(a, b)), on!(u32, vzip2q_u32(a, b));
        zip64(a, b) on!(u64, vzip1q_u64(a, b)), on!(u64, vzip2q_u64(a, b));
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn signs16(self, other: Self) -> u64 {
        let weights = Self::constant(self.1, 0x8040_2010_0804_0201_8040_2010_0804_0201);
        // SAFETY: the token proves NEON.
        unsafe {
            let high_bytes = vreinterpretq_s8_u8(vuzp2q_u8(self.0, other.0));
            let bits = vandq_u8(vcltzq_s8(high_bytes), weights.0);
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(token: T, value: u128) -> Self {
        Self::load(token, &value.to_le_bytes())
    }

    /// The compiler does not find the shuffle for whole bytes by itself.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn rotr64(self, count: u32) -> Self {
        if !count.is_multiple_of(8) {
            return self.shr64(count) | self.shl64(64 - count);
        }
        let low = u128::from(0x0706_0504_0302_0100_u64.rotate_right(count));
        self.shuffle8(Self::constant(self.1, (low | 0x0808_0808_0808_0808) << 64 | low))
    }

    /// Neoverse cores run XAR in one pipe of four, so the rotation by 32 is left to the others.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_rotr64(self, other: Self, count: u32) -> Self {
        let fused = match count {
            16 if T::SHA3 => xar::<16>,
            24 if T::SHA3 => xar::<24>,
            63 if T::SHA3 => xar::<63>,
            _ => return (self ^ other).rotr64(count),
        };
        // SAFETY: the token proves SHA3.
        Self(unsafe { fused(self.0, other.0) }, self.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn opaque(self) -> Self {
        // SAFETY: the token proves NEON, and the assembly is only a comment.
        unsafe {
            let mut words = vreinterpretq_u64_u8(self.0);
            asm!("/* {0:v} */", inout(vreg) words, options(pure, nomem, nostack, preserves_flags));
            Self(vreinterpretq_u8_u64(words), self.1)
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn pinned(mut self) -> Self {
        // SAFETY: the assembly is only a comment. It is not `pure`, so it stays in its place.
        unsafe {
            asm!("/* {0:v} */", inout(vreg) self.0, options(nomem, nostack, preserves_flags))
        };
        self
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self {
        if !T::PMULL {
            return soft_clmul::<Self, HIGH, OTHER_HIGH>(self, other);
        }
        let other = if HIGH == OTHER_HIGH { other } else { other.swap64() };
        // SAFETY: the token proves PMULL.
        Self(unsafe { pmull::<HIGH>(self.0, other.0) }, self.1)
    }
}

/// AESE starts with its key, so a block is always half a round ahead of where x86 has it.
impl<T: HasAes> AesVector for Quad<T> {
    instructions! {
        aes_first(a, key) aese(a, key);
        aes_round(a, key) aese(aesmc(a), key);
        aes_last(a, key) veorq_u8(a, key);
        aes_substitute(a, key) veorq_u8(aese(a, vdupq_n_u8(0)), key);
    }
}

// These intrinsics are inlined only into a function that names their feature. In turn, these
// functions are inlined once a kernel has been inlined into its engine.

/// The intrinsics take halves, which the compiler then loads and moves one by one.
#[inline]
#[target_feature(enable = "aes")]
fn pmull<const HIGH: bool>(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
    let product: uint8x16_t;
    // SAFETY: this function has the feature, and the instructions use only these registers.
    unsafe {
        if HIGH {
            asm!("pmull2 {:v}.1q, {:v}.2d, {:v}.2d", lateout(vreg) product, in(vreg) a, in(vreg) b, options(pure, nomem, nostack, preserves_flags));
        } else {
            asm!("pmull {:v}.1q, {:v}.1d, {:v}.1d", lateout(vreg) product, in(vreg) a, in(vreg) b, options(pure, nomem, nostack, preserves_flags));
        }
    }
    product
}

#[inline]
#[target_feature(enable = "aes")]
fn aese(block: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    vaeseq_u8(block, key)
}

#[inline]
#[target_feature(enable = "aes")]
fn aesmc(block: uint8x16_t) -> uint8x16_t {
    vaesmcq_u8(block)
}

#[inline]
#[target_feature(enable = "sha3")]
fn xar<const COUNT: i32>(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
    vreinterpretq_u8_u64(vxarq_u64::<COUNT>(vreinterpretq_u64_u8(a), vreinterpretq_u64_u8(b)))
}
