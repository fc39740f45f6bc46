//! CLHASH and RIV.

use super::aes::Aes;
use super::{Sealer, le128, stream, words, xor, zpad};

/// a · b modulo x^`degree` + `low_terms`, a bit at a time. At degree 128 a product of two words
/// is never reduced.
fn multiply(a: u128, b: u128, degree: u32, low_terms: u128) -> u128 {
    (0..128 - b.leading_zeros()).rev().fold(0, |sum, bit| {
        let doubled =
            (sum << 1 & u128::MAX >> (128 - degree)) ^ ((sum >> (degree - 1)) * low_terms);
        doubled ^ (a * (b >> bit & 1))
    })
}

fn product(a: u64, b: u64) -> u128 {
    multiply(a.into(), b.into(), 128, 0)
}

/// CLHASH\[m, t\].
pub fn clhash(m: usize, t: usize, key: &[u8], input: &[u8]) -> Vec<u8> {
    assert_eq!(key.len(), 8 * m + 56 * t - 16);
    let (kn, rest) = key.split_at(8 * (m + 2 * t - 2));
    let (kn, kp, ka, kl) = (words(kn), &rest[..16 * t], &rest[16 * t..], words(&rest[32 * t..]));
    let output_word = |i: usize| {
        let sum_of = |block: &[u8]| {
            let (w, k) = (words(&zpad(16, block)), &kn[2 * i..]);
            (0..w.len()).step_by(2).fold(0, |a, j| a ^ product(w[j] ^ k[j], w[j + 1] ^ k[j + 1]))
        };
        let point = le128(&kp[16 * i..][..16]) & u128::MAX >> 2;
        let sums = input.chunks(8 * m).map(sum_of);
        let mut h = sums.reduce(|o, a| multiply(o, point, 128, 0b110) ^ a).unwrap_or(0);
        if input.len() > 8 * m {
            h ^= le128(&ka[16 * i..][..16]);
            h = product(h as u64, (h >> 64) as u64);
        }
        multiply(1, h ^ product(kl[i], input.len() as u64), 64, 0b11011) as u64
    };
    (0..t).flat_map(|i| output_word(i).to_le_bytes()).collect()
}

/// RIV with blocks of `M` words, in two or three passes.
pub fn riv<const M: usize, const PASSES: usize>(key: &[u8]) -> Sealer {
    let master = Aes::new(key);
    let keys = stream(&vec![0; 8 * M + 112], 16, |i| master.encrypt(&u128::from(i).to_le_bytes()));
    let aes = Aes::new(&keys[..16]);
    Box::new(move |nonce, header, message| {
        let prf = |domain: u64, text: &[u8]| {
            let lengths =
                [(domain << 60) + header.len() as u64, text.len() as u64].map(u64::to_be_bytes);
            let input =
                [&zpad(16, header), nonce, &zpad(16, text), lengths.as_flattened()].concat();
            aes.encrypt(&clhash(M, 2, &keys[16..], &input))
        };
        let iv = prf(1, message);
        let start = le128(&aes.encrypt(&iv));
        let ciphertext =
            stream(message, 16, |i| aes.encrypt(&(start ^ u128::from(i)).to_le_bytes()));
        let tag = if PASSES == 3 { xor(&prf(2, &ciphertext), &iv) } else { iv };
        [ciphertext, tag].concat()
    })
}
