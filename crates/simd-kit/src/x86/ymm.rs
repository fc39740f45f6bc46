//! 256-bit vectors.

use super::shared::{multiplications, opaque, pick_halves};
use super::tokens::{HasAvx2, HasVaes};
use super::xmm::Xmm;
use crate::vector::{AesVector, LANE, Vector};
use core::arch::x86_64::*;

vector_type!(Ymm<HasAvx2>(__m256i): _mm256_xor_si256, _mm256_and_si256, _mm256_or_si256);

impl<T: HasAvx2> Vector for Ymm<T> {
    type Token = T;
    type Lane = Xmm<T>;
    lanes!(2);

    memory_access!(__m256i);
    opaque!(__m256i, ymm_reg, "avx2");
    multiplications!(__m256i, ymm_reg, "avx2",
        mul_low16: "vpmullw" or _mm256_mullo_epi16, mul_high16: "vpmulhw" or _mm256_mulhi_epi16);

    instructions! {
        shuffle8(a, b) _mm256_shuffle_epi8(a, b);
        add8(a, b) _mm256_add_epi8(a, b);
        sub8(a, b) _mm256_sub_epi8(a, b);
        eq8(a, b) _mm256_cmpeq_epi8(a, b);
        mul_add8(a, b) _mm256_maddubs_epi16(a, b);
        add16(a, b) _mm256_add_epi16(a, b);
        sub16(a, b) _mm256_sub_epi16(a, b);
        shl16(a; count) _mm256_sll_epi16(a, _mm_cvtsi32_si128(count as i32));
        shr16(a; count) _mm256_srl_epi16(a, _mm_cvtsi32_si128(count as i32));
        add32(a, b) _mm256_add_epi32(a, b);
        add64(a, b) _mm256_add_epi64(a, b);
        sub64(a, b) _mm256_sub_epi64(a, b);
        shl64(a; count) _mm256_sll_epi64(a, _mm_cvtsi32_si128(count as i32));
        shr64(a; count) _mm256_srl_epi64(a, _mm_cvtsi32_si128(count as i32));
        swap64(a) _mm256_shuffle_epi32::<0x4e>(a);
    }

    zips! {
        zip8(a, b) _mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b);
        zip16(a, b) _mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b);
        zip32(a, b) _mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b);
        zip64(a, b) _mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn signs16(self, other: Self) -> u64 {
        // SAFETY: the token proves AVX2.
        u64::from(unsafe { _mm256_movemask_epi8(_mm256_packs_epi16(self.0, other.0)) as u32 })
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(token: T, value: u128) -> Self {
        Self::splat(Xmm::constant(token, value))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(lane: Xmm<T>) -> Self {
        // SAFETY: the token proves AVX2.
        Self(unsafe { _mm256_broadcastsi128_si256(lane.0) }, lane.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_lanes([low, high, ..]: [Xmm<T>; 4]) -> Self {
        // SAFETY: the token proves AVX2.
        Self(unsafe { _mm256_set_m128i(high.0, low.0) }, low.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn lane(self, index: usize) -> Xmm<T> {
        // SAFETY: the token proves AVX2.
        let lane = unsafe {
            match index {
                0 => _mm256_castsi256_si128(self.0),
                _ => _mm256_extracti128_si256::<1>(self.0),
            }
        };
        Xmm(lane, self.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_partial(token: T, bytes: &[u8]) -> Self {
        assert!(bytes.len() < Self::BYTES);
        let (whole, rest) = bytes.as_chunks::<LANE>();
        let last = Xmm::load_partial(token, rest);
        match whole.first() {
            Some(whole) => Self::from_lanes([Xmm::load(token, whole), last, last, last]),
            None => Self::widen(last),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_partial(self, bytes: &mut [u8]) {
        assert!(bytes.len() < Self::BYTES);
        let (whole, rest) = bytes.as_chunks_mut::<LANE>();
        let mut last = self.lane(0);
        if let Some(whole) = whole.first_mut() {
            last.store(whole);
            last = self.lane(1);
        }
        last.store_partial(rest);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold(self) -> Xmm<T> {
        self.lane(0) ^ self.lane(1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn transpose_lanes([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        [a.low_lanes(b), a.high_lanes(b), c.low_lanes(d), c.high_lanes(d)]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self {
        if !T::VPCLMULQDQ {
            let low = self.lane(0).clmul::<HIGH, OTHER_HIGH>(other.lane(0));
            let high = self.lane(1).clmul::<HIGH, OTHER_HIGH>(other.lane(1));
            return Self::from_lanes([low, high, low, high]);
        }
        // SAFETY: the token proves VPCLMULQDQ.
        let product =
            unsafe { pick_halves!(_mm256_clmulepi64_epi128(self.0, other.0), HIGH, OTHER_HIGH) };
        Self(product, self.1)
    }
}

impl<T: HasAvx2> Ymm<T> {
    instructions! {
        low_lanes(a, b) _mm256_permute2x128_si256::<0x20>(a, b);
        high_lanes(a, b) _mm256_permute2x128_si256::<0x31>(a, b);
    }
}

impl<T: HasVaes> AesVector for Ymm<T> {
    instructions! {
        aes_first(a, key) _mm256_xor_si256(a, key);
        aes_round(a, key) _mm256_aesenc_epi128(a, key);
        aes_last(a, key) _mm256_aesenclast_epi128(a, key);
        aes_substitute(a, key) _mm256_aesenclast_epi128(a, key);
    }
}
