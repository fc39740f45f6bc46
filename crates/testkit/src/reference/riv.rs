//! CLHASH and RIV.

use super::aes::Aes;
use super::{Sealer, le128, stream, words, xor, zpad};
use crate::vectors::Case;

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

/// The AES key and then the hash key, for blocks of `m` words.
pub fn derived_keys(m: usize, key: &[u8]) -> Vec<u8> {
    let master = Aes::new(key);
    stream(&vec![0; 8 * m + 112], 16, |i| master.encrypt(&u128::from(i).to_le_bytes()))
}

/// RIV's PRF and stream cipher, with blocks of `M` words.
struct Parts<const M: usize> {
    aes: Aes,
    hash_key: Vec<u8>,
}

impl<const M: usize> Parts<M> {
    fn new(key: &[u8]) -> Self {
        let keys = derived_keys(M, key);
        Self { aes: Aes::new(&keys[..16]), hash_key: keys[16..].to_vec() }
    }

    fn prf(&self, domain: u64, nonce: &[u8], associated_data: &[u8], text: &[u8]) -> Vec<u8> {
        let lengths = [(domain << 60) + associated_data.len() as u64, text.len() as u64]
            .map(u64::to_be_bytes);
        let input =
            [&zpad(16, associated_data), nonce, &zpad(16, text), lengths.as_flattened()].concat();
        self.aes.encrypt(&clhash(M, 2, &self.hash_key, &input))
    }

    fn counter_mode(&self, iv: &[u8], text: &[u8]) -> Vec<u8> {
        let start = le128(&self.aes.encrypt(iv));
        stream(text, 16, |i| self.aes.encrypt(&(start ^ u128::from(i)).to_le_bytes()))
    }
}

/// RIV with blocks of `M` words, in two or three passes.
pub fn riv<const M: usize, const PASSES: usize>(key: &[u8]) -> Sealer {
    let parts = Parts::<M>::new(key);
    Box::new(move |nonce, associated_data, message| {
        let iv = parts.prf(1, nonce, associated_data, message);
        let ciphertext = parts.counter_mode(&iv, message);
        let tag = if PASSES == 3 {
            xor(&parts.prf(2, nonce, associated_data, &ciphertext), &iv)
        } else {
            iv
        };
        [ciphertext, tag].concat()
    })
}

/// What three-pass RIV decrypts `case.sealed` to, whether or not its tag is right.
pub fn unverified<const M: usize>(case: &Case) -> Vec<u8> {
    let parts = Parts::<M>::new(&case.key);
    let (ciphertext, tag) = case.sealed.split_at(case.sealed.len() - 16);
    let iv = xor(&parts.prf(2, &case.nonce, &case.associated_data, ciphertext), tag);
    parts.counter_mode(&iv, ciphertext)
}
