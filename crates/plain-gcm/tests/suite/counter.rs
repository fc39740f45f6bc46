//! The counter is big-endian, so a carry runs the other way from the vectors' own.

use aead::consts::U16;
use plain_gcm::{Aes256Gcm, AesGcm};
use testkit::battery::{assert_case, assert_refused};
use testkit::noise;
use testkit::reference::aes::Aes;
use testkit::reference::gcm_siv::wrapping_nonce;
use testkit::spec::Spec;
use testkit::subject::Subject;
use testkit::vectors::Case;

#[test]
fn the_counter_carries_into_its_third_byte_and_leaves_the_nonce_alone() {
    let (key, nonce, blocks) = (noise(1, 32), [0xff; 12], (1 << 16) + 40);
    let aes = Aes::new(&key);
    for cipher in Subject::of::<Aes256Gcm>("Aes256Gcm").ciphers(&key) {
        let keystream = cipher.seal_to_vec(&nonce, &[], &vec![0; 16 * blocks]).unwrap();
        for index in (240..270).chain(blocks - 80..blocks) {
            let counter = [&nonce[..], &(index as u32 + 2).to_be_bytes()].concat();
            assert_eq!(keystream[16 * index..][..16], aes.encrypt(&counter), "block {index}");
        }
    }
}

#[test]
fn a_hashed_counter_wraps_at_every_place() {
    for subject in [
        Subject::with_spec::<AesGcm<aes::Aes128, U16>>(Spec::of_gcm::<16>("Aes128GcmN16", 16, 16)),
        Subject::with_spec::<AesGcm<aes::Aes256, U16>>(Spec::of_gcm::<16>("Aes256GcmN16", 32, 16)),
    ] {
        let key = noise(2, subject.spec.sizes[0]);
        let (reference, ciphers) = ((subject.spec.reference)(&key), subject.ciphers(&key));
        // With the widest vectors, the long one has a first stride, an interleaved one and a remainder.
        let lengths = [16 * 5, 16 * 20 - 3, 16 * (2 * 32 + 7) - 9];
        for before_wrap in 0..=2 * 32 + 7 {
            let nonce = wrapping_nonce(&key, before_wrap);
            for len in lengths.into_iter().filter(|len| len / 16 + 1 >= before_wrap as usize) {
                let (associated_data, message) = (noise(3, 13), noise(4, len));
                let sealed = reference(&nonce, &associated_data, &message);
                let case = Case {
                    key: key.clone(),
                    nonce: nonce.clone(),
                    associated_data,
                    message,
                    sealed,
                };
                for cipher in &ciphers {
                    assert_case(&**cipher, &case);
                    assert_refused(
                        &**cipher,
                        &nonce,
                        b"",
                        &case.sealed[..len],
                        &case.sealed[len..],
                    );
                }
            }
        }
    }
}
