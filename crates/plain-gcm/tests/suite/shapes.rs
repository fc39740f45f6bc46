//! Other lengths of key, nonce and tag.

use aead::consts::*;
use aead::{Aead, KeyInit, Payload};
use aes::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};
use plain_gcm::{Aes256Gcm, AesGcm, Backend};
use testkit::spec::Spec;
use testkit::subject::Subject;
use testkit::vectors::{Case, hex};
use testkit::{battery, noise};

/// Seals as the `aes-gcm` crate does.
pub(crate) type Upstream = fn(&Case) -> Vec<u8>;

fn seal_with<A: Aead + KeyInit>(case: &Case) -> Vec<u8> {
    let payload = Payload { msg: &case.message, aad: &case.associated_data };
    let nonce = case.nonce[..].try_into().unwrap();
    A::new_from_slice(&case.key).unwrap().encrypt(nonce, payload).unwrap()
}

macro_rules! shapes {
    ($($aes:ident $nonce:ident $tag:ident,)+) => {
        vec![$((
            Subject::with_spec::<AesGcm<$aes, $nonce, $tag>>(Spec::of_gcm::<{ size_of::<aes_gcm::Tag<$tag>>() }>(
                stringify!($aes $nonce $tag),
                size_of::<aead::Key<$aes>>(),
                size_of::<aes_gcm::Nonce<$nonce>>(),
            )),
            seal_with::<aes_gcm::AesGcm<$aes, $nonce, $tag>> as Upstream,
        )),+]
    };
}

/// Every cipher and every tag, and nonces that reach each path of the hash.
pub(crate) fn all() -> Vec<(Subject, Upstream)> {
    shapes! {
        Aes128 U1 U16, Aes128 U8 U12, Aes128 U12 U13, Aes128 U16 U16, Aes128 U128 U4,
        Aes128Enc U12 U16, Aes128Enc U13 U14,
        Aes192 U12 U16, Aes192 U16 U12, Aes192Enc U12 U8, Aes192Enc U60 U15,
        Aes256 U11 U15, Aes256 U12 U4, Aes256 U12 U12, Aes256 U16 U16, Aes256 U17 U8, Aes256 U2048 U16,
        Aes256Enc U12 U16, Aes256Enc U32 U13,
    }
}

/// Seeded cases of many lengths, which are not sealed yet.
pub(crate) fn inputs(subject: &Subject) -> impl Iterator<Item = Case> {
    let [key_len, nonce_len, _] = subject.spec.sizes;
    (0..40).map(move |seed| Case {
        key: noise(seed, key_len),
        nonce: noise(seed + 100, nonce_len),
        associated_data: noise(seed + 200, seed as usize * 37 % 150),
        message: noise(seed + 300, (seed * seed) as usize),
        sealed: vec![],
    })
}

#[test]
fn every_shape_agrees_with_aes_gcm_and_the_reference() {
    for (subject, upstream) in all() {
        for mut case in inputs(&subject) {
            case.sealed = upstream(&case);
            for cipher in subject.ciphers(&case.key) {
                battery::assert_case(&*cipher, &case);
            }
        }
        battery::random_cases(&subject);
    }
}

#[test]
fn every_shape_refuses_forgeries_and_is_wiped() {
    for (subject, _) in all() {
        // Flipping each bit of a long nonce would take seconds.
        if subject.spec.sizes[1] <= 60 {
            battery::forgeries(&subject);
        }
        battery::short_input(&subject);
        battery::length_limits(&subject);
        battery::buffer_types(&subject);
        battery::wiped_on_drop(&subject);
    }
}

#[test]
fn every_shape_has_the_kernels_but_for_aes_192() {
    let usual = Subject::of::<Aes256Gcm>("Aes256Gcm");
    let best = (usual.new)(&[0; 32]).backend();
    for (subject, _) in all() {
        let key = vec![0; subject.spec.sizes[0]];
        let found = (subject.backends(), (subject.new)(&key).backend());
        match key.len() {
            24 => assert_eq!(found, (vec![Backend::Portable], Backend::Portable)),
            _ => assert_eq!(found, (usual.backends(), best)),
        }
    }
}

#[test]
fn a_cipher_is_small() {
    assert!(size_of::<Aes256Gcm>() <= 1216);
}

/// A value is its nonce, its ciphertext and its tag.
fn open_row<A: Aead + KeyInit>(key: &str, value: &str) -> Vec<u8> {
    let value = hex(value);
    let (nonce, msg) = value.split_at(size_of::<aead::Nonce<A>>());
    let cipher = A::new_from_slice(&hex(key)).unwrap();
    cipher.decrypt(nonce.try_into().unwrap(), Payload { msg, aad: b"rows:7" }).unwrap()
}

#[test]
fn rows_from_node_and_webcrypto_open() {
    for row in [
        open_row::<AesGcm<Aes192>>(
            "8f9a5dd6c1bae7c5ddfbea2b009a72da68905a673f5ad115",
            "2bc0adadcc17e186187ffc302047325c71d5c419240309b54fcdc057651655791a439921170e1d1e38f03ee06be8ba888751bf101906",
        ),
        open_row::<AesGcm<Aes256, U16>>(
            "c456f6880abaa16cc1c36dac213c3feeac6913e9fa83aa281b0899cfb7e3b21d",
            "8d516ad79c6abf7caa8fba26bceecb0d4f0b856a1c2c6e44e590576f0ad820a1cc388ffdd30ec5c7797926b07663338f063b82680f6875779aa1",
        ),
        open_row::<AesGcm<Aes256, U12, U12>>(
            "3fd1e0c436e382883f4441b5e67b3f5ae3d5aa6f98603ce667a14355e2025970",
            "b9700dd8bd4432c47a0482f6fd89eaec2c878ab9c207ea2d5a2f867d079faca359cbb75254835be13bff07ebfc85f254689a",
        ),
    ] {
        assert_eq!(row, b"a row from the old service");
    }
}
