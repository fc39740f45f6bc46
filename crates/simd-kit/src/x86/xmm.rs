//! 128-bit vectors.

use super::shared::{byte_mask, multiplications, opaque, pick_halves};
use super::tokens::{HasAes, HasAvx2};
use crate::partial::read_short;
use crate::vector::{AesVector, Vector, soft_clmul};
use core::arch::x86_64::*;

vector_type!(Xmm<HasAvx2>(__m128i): _mm_xor_si128, _mm_and_si128, _mm_or_si128);

impl<T: HasAvx2> Vector for Xmm<T> {
    type Token = T;
    type Lane = Self;
    lanes!(1);

    memory_access!(__m128i);
    single_lane!();
    opaque!(__m128i, xmm_reg, "avx2");
    multiplications!(__m128i, xmm_reg, "avx2",
        mul_low16: "vpmullw" or _mm_mullo_epi16, mul_high16: "vpmulhw" or _mm_mulhi_epi16);

    instructions! {
        shuffle8(a, b) _mm_shuffle_epi8(a, b);
        add8(a, b) _mm_add_epi8(a, b);
        sub8(a, b) _mm_sub_epi8(a, b);
        eq8(a, b) _mm_cmpeq_epi8(a, b);
        mul_add8(a, b) _mm_maddubs_epi16(a, b);
        add16(a, b) _mm_add_epi16(a, b);
        sub16(a, b) _mm_sub_epi16(a, b);
        shl16(a; count) _mm_sll_epi16(a, _mm_cvtsi32_si128(count as i32));
        shr16(a; count) _mm_srl_epi16(a, _mm_cvtsi32_si128(count as i32));
        add32(a, b) _mm_add_epi32(a, b);
        add64(a, b) _mm_add_epi64(a, b);
        sub64(a, b) _mm_sub_epi64(a, b);
        shl64(a; count) _mm_sll_epi64(a, _mm_cvtsi32_si128(count as i32));
        shr64(a; count) _mm_srl_epi64(a, _mm_cvtsi32_si128(count as i32));
        swap64(a) _mm_shuffle_epi32::<0x4e>(a);
    }

    zips! {
        zip8(a, b) _mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b);
        zip16(a, b) _mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b);
        zip32(a, b) _mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b);
        zip64(a, b) _mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn signs16(self, other: Self) -> u64 {
        // SAFETY: the token proves AVX2.
        u64::from(unsafe { _mm_movemask_epi8(_mm_packs_epi16(self.0, other.0)) as u32 })
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(token: T, value: u128) -> Self {
        // SAFETY: the token proves AVX2.
        Self(unsafe { _mm_set_epi64x((value >> 64) as i64, value as i64) }, token)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self {
        if !T::PCLMULQDQ {
            return soft_clmul::<Self, HIGH, OTHER_HIGH>(self, other);
        }
        // SAFETY: the token proves PCLMULQDQ.
        let product =
            unsafe { pick_halves!(_mm_clmulepi64_si128(self.0, other.0), HIGH, OTHER_HIGH) };
        Self(product, self.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_partial(token: T, bytes: &[u8]) -> Self {
        if !T::AVX512 {
            return Self::constant(token, read_short(bytes));
        }
        let mask = byte_mask::<Self>(bytes.len()) as u16;
        // SAFETY: the token proves AVX-512 BW and VL, and the mask selects only bytes of the slice.
        Self(unsafe { _mm_maskz_loadu_epi8(mask, bytes.as_ptr().cast()) }, token)
    }
}

impl<T: HasAes> AesVector for Xmm<T> {
    instructions! {
        aes_first(a, key) _mm_xor_si128(a, key);
        aes_round(a, key) _mm_aesenc_si128(a, key);
        aes_last(a, key) _mm_aesenclast_si128(a, key);
        aes_substitute(a, key) _mm_aesenclast_si128(a, key);
    }
}
