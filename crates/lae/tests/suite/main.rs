//! The battery, and what is special to these modes.

use lae::KeyInit;
use testkit::battery::{assert_case, assert_refused};
use testkit::reference::spring::expand;
use testkit::subject::{Cipher, Subject};
use testkit::{noise, vectors::Case};

testkit::battery!(lae: Lae1, Lae2, Lae3);

fn subjects() -> [Subject; 3] {
    [
        Subject::of::<lae::Lae1>("Lae1"),
        Subject::of::<lae::Lae2>("Lae2"),
        Subject::of::<lae::Lae3>("Lae3"),
    ]
}

fn cases(subject: &Subject, lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = Case> {
    let (key, nonce) = (noise(1, 32), noise(2, 12));
    let reference = (subject.spec.reference)(&key);
    lengths.map(move |len| {
        let (associated_data, message) = (noise(3, 5), noise(4, len));
        let sealed = reference(&nonce, &associated_data, &message);
        Case { key: key.clone(), nonce: nonce.clone(), associated_data, message, sealed }
    })
}

/// A group of blocks ends at each multiple of 127 bytes, and LAE3 renews δ after 3,810 and 7,620.
#[test]
fn lengths_around_each_group_and_each_new_delta() {
    let groups = (1..=60).filter(|&groups| !testkit::emulated() || groups < 5);
    let around_groups = groups.flat_map(|groups| 127 * groups - 1..=127 * groups + 1);
    let around_deltas =
        [3810, 7620].map(|at| [at + 1, at - 16, at - 1, at, at + 15, at + 16, at + 32]);
    let around_deltas =
        around_deltas.concat().into_iter().take(if testkit::emulated() { 1 } else { 14 });
    for subject in subjects() {
        let ciphers = subject.ciphers(&noise(1, 32));
        for case in cases(&subject, around_groups.clone().chain(around_deltas.clone())) {
            ciphers.iter().for_each(|cipher| assert_case(&**cipher, &case));
        }
    }
}

/// LAE3 evaluates associated data in batches of 14 to 48 inputs, and one of the first is the tag's own.
#[test]
fn associated_data_around_each_batch() {
    let (subject, key, nonce) = (subjects()[2], noise(1, 32), noise(2, 12));
    let (reference, ciphers) = ((subject.spec.reference)(&key), subject.ciphers(&key));
    for len in [0, 127, 190, 191, 333, 334, 746, 747, 761, 762, 763, 1508, 1509, 1524, 1900] {
        let (associated_data, message) = (noise(3, len), noise(4, 20));
        let sealed = reference(&nonce, &associated_data, &message);
        let case =
            Case { key: key.clone(), nonce: nonce.clone(), associated_data, message, sealed };
        ciphers.iter().for_each(|cipher| assert_case(&**cipher, &case));
    }
}

/// As the paper prints LAE1, its tag sees only the XOR of the last two blocks.
#[test]
fn the_same_flip_in_the_last_two_blocks_of_lae1_is_refused() {
    let subject = subjects()[0];
    for case in cases(&subject, [31, 40, 127].into_iter()) {
        let (ciphertext, tag) = case.sealed.split_at(case.message.len());
        let last_block = (8 * ciphertext.len() - 1) / 127 * 127;
        for cipher in subject.ciphers(&case.key) {
            for bit in last_block..8 * ciphertext.len() {
                let mut forged = ciphertext.to_vec();
                [bit, bit - 127].iter().for_each(|bit| forged[bit / 8] ^= 0x80 >> (bit % 8));
                assert_refused(&*cipher, &case.nonce, &case.associated_data, &forged, tag);
            }
        }
    }
}

#[test]
fn full_material_gives_the_cipher_of_its_key() {
    let material = |label, len| expand(label, &noise(1, 32), len);
    let ciphers: [Box<dyn Cipher>; 3] = [
        Box::new(lae::Lae1::from_material(material("LAE1", 37168)[..].try_into().unwrap())),
        Box::new(lae::Lae2::from_material(material("LAE2", 18592)[..].try_into().unwrap())),
        Box::new(lae::Lae3::from_material(material("LAE3", 18576)[..].try_into().unwrap())),
    ];
    for (subject, cipher) in subjects().iter().zip(ciphers) {
        cases(subject, [0, 200].into_iter()).for_each(|case| assert_case(&*cipher, &case));
    }
}

#[test]
fn keys_have_their_documented_size_and_set_up_in_256_kib_of_stack() {
    fn size_after_use<A: KeyInit + lae::AeadInOut>() -> usize {
        let work = || {
            let cipher = A::new(&Default::default());
            cipher
                .encrypt_inout_detached(
                    &Default::default(),
                    b"context",
                    (&mut [0; 3000][..]).into(),
                )
                .unwrap();
            size_of_val(&cipher).div_ceil(1024)
        };
        std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap()
    }
    assert!(size_after_use::<lae::Lae1>() <= 57);
    assert!(size_after_use::<lae::Lae2>() <= 30);
    assert!(size_after_use::<lae::Lae3>() <= 29);
}

#[test]
#[cfg(feature = "zeroize")]
fn ciphers_say_that_they_are_wiped() {
    fn wiped<T: mode_kit::zeroize::ZeroizeOnDrop>() {}
    wiped::<lae::Lae1>();
    wiped::<lae::Lae2>();
    wiped::<lae::Lae3>();
}

/// The other crates export this one of `mode-kit`. An overflow would end the process.
#[test]
fn lae_in_a_program_does_not_deepen_the_other_crates_scrub() {
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    assert_eq!(thread.spawn(|| mode_kit::scrub_after(|| 7)).unwrap().join().unwrap(), 7);
}
