//! 512-bit vectors.

use super::shared::{byte_mask, opaque, pick_halves};
use super::tokens::HasAvx512;
use super::xmm::Xmm;
use crate::vector::{AesVector, Vector};
use core::arch::x86_64::*;

vector_type!(Zmm<HasAvx512>(__m512i): _mm512_xor_si512, _mm512_and_si512, _mm512_or_si512);

/// The mask of the first n bytes, for each n. A shift would need a special case for all 64.
const FIRST_BYTES: [u64; 65] = {
    let mut masks = [u64::MAX; 65];
    let mut len: usize = 0;
    while len < 64 {
        masks[len] = (1 << len) - 1;
        len += 1;
    }
    masks
};

impl<T: HasAvx512> Vector for Zmm<T> {
    type Token = T;
    type Lane = Xmm<T>;
    lanes!(4);

    memory_access!(__m512i);
    opaque!(__m512i, zmm_reg, "avx512f");

    instructions! {
        shuffle8(a, b) _mm512_shuffle_epi8(a, b);
        add8(a, b) _mm512_add_epi8(a, b);
        sub8(a, b) _mm512_sub_epi8(a, b);
        eq8(a, b) _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b));
        mul_add8(a, b) _mm512_maddubs_epi16(a, b);
        add16(a, b) _mm512_add_epi16(a, b);
        sub16(a, b) _mm512_sub_epi16(a, b);
        mul_low16(a, b) _mm512_mullo_epi16(a, b);
        mul_high16(a, b) _mm512_mulhi_epi16(a, b);
        // Miri has only these forms of the shifts. A constant count gives the same instruction.
        shl16(a; count) _mm512_sllv_epi16(a, _mm512_set1_epi16(count as i16));
        shr16(a; count) _mm512_srlv_epi16(a, _mm512_set1_epi16(count as i16));
        add32(a, b) _mm512_add_epi32(a, b);
        add64(a, b) _mm512_add_epi64(a, b);
        sub64(a, b) _mm512_sub_epi64(a, b);
        shl64(a; count) _mm512_sllv_epi64(a, _mm512_set1_epi64(count as i64));
        shr64(a; count) _mm512_srlv_epi64(a, _mm512_set1_epi64(count as i64));
        swap64(a) _mm512_shuffle_epi32::<0x4e>(a);
    }

    zips! {
        zip8(a, b) _mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b);
        zip16(a, b) _mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b);
        zip32(a, b) _mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b);
        zip64(a, b) _mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn signs16(self, other: Self) -> u64 {
        // SAFETY: the token proves AVX-512 BW.
        unsafe { _mm512_movepi8_mask(_mm512_packs_epi16(self.0, other.0)) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(token: T, value: u128) -> Self {
        Self::splat(Xmm::constant(token, value))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(lane: Xmm<T>) -> Self {
        // SAFETY: the token proves AVX-512 F.
        Self(unsafe { _mm512_broadcast_i32x4(lane.0) }, lane.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_lanes([a, b, c, d]: [Xmm<T>; 4]) -> Self {
        // SAFETY: the token proves AVX2 and AVX-512 F.
        let joined = unsafe {
            let low = _mm512_castsi256_si512(_mm256_set_m128i(b.0, a.0));
            _mm512_inserti64x4::<1>(low, _mm256_set_m128i(d.0, c.0))
        };
        Self(joined, a.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn lane(self, index: usize) -> Xmm<T> {
        // SAFETY: the token proves AVX-512 F.
        let lane = unsafe {
            match index {
                0 => _mm512_castsi512_si128(self.0),
                1 => _mm512_extracti32x4_epi32::<1>(self.0),
                2 => _mm512_extracti32x4_epi32::<2>(self.0),
                _ => _mm512_extracti32x4_epi32::<3>(self.0),
            }
        };
        Xmm(lane, self.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold(self) -> Xmm<T> {
        (self.lane(0) ^ self.lane(1)) ^ (self.lane(2) ^ self.lane(3))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn transpose_lanes([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [a, b, c, d] = [a.even_lanes(b), a.odd_lanes(b), c.even_lanes(d), c.odd_lanes(d)];
        [a.even_lanes(c), b.even_lanes(d), a.odd_lanes(c), b.odd_lanes(d)]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self {
        // SAFETY: the token proves AVX-512 F and VPCLMULQDQ.
        let product =
            unsafe { pick_halves!(_mm512_clmulepi64_epi128(self.0, other.0), HIGH, OTHER_HIGH) };
        Self(product, self.1)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add8_where(self, other: Self, mask: Self) -> Self {
        // Or else `other` is loaded under the mask, which may be secret.
        let other = other.opaque();
        // SAFETY: the token proves AVX-512 BW.
        Self(
            unsafe { _mm512_mask_add_epi8(self.0, _mm512_movepi8_mask(mask.0), self.0, other.0) },
            self.1,
        )
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_partial(token: T, bytes: &[u8]) -> Self {
        let mask = byte_mask::<Self>(bytes.len());
        // SAFETY: the token proves AVX-512 BW, and the mask selects only bytes of the slice.
        Self(unsafe { _mm512_maskz_loadu_epi8(mask, bytes.as_ptr().cast()) }, token)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_padded(token: T, bytes: &[u8], start: usize) -> Self {
        // An empty slice may point at no page, and a masked load from there is very slow.
        if bytes.is_empty() {
            return Self::zero(token);
        }
        let rest = &bytes[start.min(bytes.len())..];
        let mask = FIRST_BYTES[rest.len().min(Self::BYTES)];
        // SAFETY: the token proves AVX-512 BW, and the mask selects only bytes of the slice.
        Self(unsafe { _mm512_maskz_loadu_epi8(mask, rest.as_ptr().cast()) }, token)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_partial(self, bytes: &mut [u8]) {
        let mask = byte_mask::<Self>(bytes.len());
        // SAFETY: the token proves AVX-512 BW, and the mask selects only bytes of the slice.
        unsafe { _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), mask, self.0) };
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_clipped(self, bytes: &mut [u8], start: usize) {
        // As with a load, a masked store to no page is very slow.
        if bytes.is_empty() {
            return;
        }
        let start = start.min(bytes.len());
        let rest = &mut bytes[start..];
        let mask = FIRST_BYTES[rest.len().min(Self::BYTES)];
        // SAFETY: the token proves AVX-512 BW, and the mask selects only bytes of the slice.
        unsafe { _mm512_mask_storeu_epi8(rest.as_mut_ptr().cast(), mask, self.0) };
    }
}

impl<T: HasAvx512> Zmm<T> {
    instructions! {
        even_lanes(a, b) _mm512_shuffle_i64x2::<0x88>(a, b);
        odd_lanes(a, b) _mm512_shuffle_i64x2::<0xdd>(a, b);
    }
}

impl<T: HasAvx512> AesVector for Zmm<T> {
    instructions! {
        aes_first(a, key) _mm512_xor_si512(a, key);
        aes_round(a, key) _mm512_aesenc_epi128(a, key);
        aes_last(a, key) _mm512_aesenclast_epi128(a, key);
        aes_substitute(a, key) _mm512_aesenclast_epi128(a, key);
    }
}
