//! What RIV gives away under a forgery or a repeated nonce looks like noise.

use riv_aead::aead::{Aead, Payload};
use riv_aead::{AeadInOut, Decrypted, KeyInit, Parts, Riv, Riv256, Riv1024};
use testkit::noise;

const LEN: usize = 256;

/// Of 2048 fair bits, 1024 ± 136 differ: six standard deviations.
fn assert_unrelated(a: &[u8], b: &[u8]) {
    let differing: u32 = a[..LEN].iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum();
    assert!(differing.abs_diff(1024) < 136, "{differing} bits differ");
}

fn assert_any_flip_scrambles<P: Parts>(cipher: &Riv<P>, nonce_len: usize) {
    let (message, associated_data, nonce) = (noise(1, LEN), noise(2, 20), noise(3, nonce_len));
    let payload = Payload { msg: &message, aad: &associated_data };
    let sealed = cipher.encrypt(nonce[..].try_into().unwrap(), payload).unwrap();
    let decrypt = |mut input: Vec<u8>| {
        let [ciphertext, tag, associated_data, nonce] = input
            .get_disjoint_mut([
                0..LEN,
                LEN..LEN + 16,
                LEN + 16..LEN + 36,
                LEN + 36..LEN + 36 + nonce_len,
            ])
            .unwrap();
        let (nonce, tag) = ((&*nonce).try_into().unwrap(), (&*tag).try_into().unwrap());
        match cipher.decrypt_with_verdict(nonce, associated_data, ciphertext.into(), tag).unwrap() {
            Decrypted::Authentic(bytes) => Ok(bytes.to_vec()),
            Decrypted::Forged(bytes) => Err(bytes.to_vec()),
        }
    };
    let input = [sealed, associated_data, nonce].concat();
    assert_eq!(decrypt(input.clone()).unwrap(), message);
    for bit in 0..8 * input.len() {
        let mut flipped = input.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert_unrelated(&decrypt(flipped).unwrap_err(), &message);
    }
}

#[test]
fn one_flipped_bit_anywhere_changes_half_of_the_unverified_plaintext() {
    assert_any_flip_scrambles(&Riv1024::new(&[7; 16].into()), 16);
    assert_any_flip_scrambles(&Riv256::new(&[7; 16].into()), 16);
    assert_any_flip_scrambles(&riv_aead::Riv1024Deterministic::new(&[7; 16].into()), 0);
}

#[test]
fn a_repeated_nonce_with_another_message_gives_an_unrelated_ciphertext() {
    fn check(cipher: impl AeadInOut) {
        let seal = |message: &[u8]| cipher.encrypt(&Default::default(), message).unwrap();
        let message = noise(4, LEN);
        for byte in 0..LEN {
            let mut other = message.clone();
            other[byte] ^= 1;
            assert_unrelated(&seal(&message), &seal(&other));
        }
    }
    check(Riv1024::new(&[8; 16].into()));
    check(riv_aead::Riv256TwoPass::new(&[8; 16].into()));
}
