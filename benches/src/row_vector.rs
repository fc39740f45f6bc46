//! The other way to run MRS's serial permutation: one block in four AVX2 registers, a row each.
//! It is here to be measured against the scalar code that `opp-mro` uses.
#![allow(unsafe_code)]

use crate::timing::{Trial, repeat};
use std::arch::x86_64::*;

#[target_feature(enable = "avx2")]
fn half_round([mut a, mut b, mut c, mut d]: [__m256i; 4]) -> [__m256i; 4] {
    let by_24 =
        _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0a09_080f_0e0d_0c0b, 0x0201_0007_0605_0403));
    let by_16 =
        _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0908_0f0e_0d0c_0b0a, 0x0100_0706_0504_0302));
    a = _mm256_add_epi64(a, b);
    d = _mm256_shuffle_epi32::<0xb1>(_mm256_xor_si256(d, a));
    c = _mm256_add_epi64(c, d);
    b = _mm256_shuffle_epi8(_mm256_xor_si256(b, c), by_24);
    a = _mm256_add_epi64(a, b);
    d = _mm256_shuffle_epi8(_mm256_xor_si256(d, a), by_16);
    c = _mm256_add_epi64(c, d);
    b = _mm256_xor_si256(b, c);
    [a, _mm256_or_si256(_mm256_srli_epi64::<63>(b), _mm256_add_epi64(b, b)), c, d]
}

/// Row b is finished last, so the other three are the ones to be rotated into diagonals.
#[target_feature(enable = "avx2")]
fn permute(state: &mut [u64; 16], rounds: usize) {
    // SAFETY: both types are 128 bytes of plain integers.
    let mut rows: [__m256i; 4] = unsafe { std::mem::transmute(*state) };
    for _ in 0..rounds {
        let [a, b, c, d] = half_round(rows);
        let (a, c) = (_mm256_permute4x64_epi64::<0x93>(a), _mm256_permute4x64_epi64::<0x39>(c));
        let [a, b, c, d] = half_round([a, b, c, _mm256_permute4x64_epi64::<0x4e>(d)]);
        let (a, c) = (_mm256_permute4x64_epi64::<0x39>(a), _mm256_permute4x64_epi64::<0x93>(c));
        rows = [a, b, c, _mm256_permute4x64_epi64::<0x4e>(d)];
    }
    // SAFETY: as above.
    *state = unsafe { std::mem::transmute::<[__m256i; 4], [u64; 16]>(rows) };
}

/// One four-round permutation after another, if the CPU has AVX2.
pub fn trial() -> Option<Trial> {
    if !is_x86_feature_detected!("avx2") {
        return None;
    }
    // SAFETY: AVX2 was just detected.
    let permute = |state: &mut [u64; 16]| unsafe { permute(state, 4) };
    let mut state: [u64; 16] = std::array::from_fn(|i| i as u64);
    let mut expected = state;
    mem_masking::bulk::permute(&mut expected, 4);
    permute(&mut state);
    assert_eq!(state, expected);
    Some(repeat(move || permute(std::hint::black_box(&mut state))))
}
