//! A program written for `aes-gcm-siv` runs unchanged on this crate.

use testkit::check_property;
use testkit::proptest::{collection::vec, prelude::any};

/// One program text, compiled against either crate under the old crate's name.
macro_rules! program {
    ($module:ident, $dependency:ident) => {
        mod $module {
            use ::$dependency as aes_gcm_siv;

            use aes_gcm_siv::aead::{Aead, Generate, Payload};
            use aes_gcm_siv::{
                A_MAX, AeadCore, AeadInOut, Aes128GcmSiv, Aes256GcmSiv, AesGcmSiv, C_MAX, Error,
                Key, KeyInit, KeySizeUser, Nonce, P_MAX, Tag, aes,
            };

            pub(super) fn constants() -> impl std::fmt::Debug {
                let cipher = Aes256GcmSiv::new(&Key::<Aes256GcmSiv>::generate());
                let sizes = [Aes128GcmSiv::key_size(), Nonce::generate().len(), size_of::<Tag>()];
                (A_MAX, P_MAX, C_MAX, sizes, Aes128GcmSiv::TAG_POSITION, cipher)
            }

            pub(super) fn seal(
                key: &[u8; 32],
                nonce: [u8; 12],
                aad: &[u8],
                msg: &[u8],
            ) -> [Vec<u8>; 3] {
                let nonce = Nonce::from(nonce);
                let small = Aes128GcmSiv::new_from_slice(&key[..16]).unwrap();
                let large = AesGcmSiv::<aes::Aes256>::new(key.into());
                let wrapped = Aes256GcmSiv::from(aes::Aes256::new(key.into()));
                let mut buffer = msg.to_vec();
                let tag: Tag =
                    wrapped.encrypt_inout_detached(&nonce, aad, (&mut buffer[..]).into()).unwrap();
                buffer.extend(tag);
                [
                    small.encrypt(&nonce, Payload { msg, aad }).unwrap(),
                    large.encrypt(&nonce, Payload { msg, aad }).unwrap(),
                    buffer,
                ]
            }

            pub(super) fn open(
                key: &[u8; 32],
                nonce: [u8; 12],
                aad: &[u8],
                [mut small, large, _]: [Vec<u8>; 3],
            ) -> Result<[Vec<u8>; 2], Error> {
                let cipher = Aes128GcmSiv::new_from_slice(&key[..16]).unwrap();
                cipher.decrypt_in_place(&nonce.into(), aad, &mut small)?;
                let cipher = Aes256GcmSiv::new(key.into());
                Ok([small, cipher.decrypt(&nonce.into(), Payload { msg: &large, aad })?])
            }
        }
    };
}

program!(theirs, aes_gcm_siv);
program!(ours, gcm_siv);

#[test]
fn constants_and_debug_output_are_the_same() {
    assert_eq!(format!("{:?}", ours::constants()), format!("{:?}", theirs::constants()));
}

#[test]
fn each_opens_what_the_other_seals() {
    let bytes = |longest| vec(any::<u8>(), 0..longest);
    let inputs = (any::<[u8; 32]>(), any::<[u8; 12]>(), bytes(700), bytes(3000));
    check_property(200, inputs, |(key, nonce, associated_data, message)| {
        let by_us = ours::seal(&key, nonce, &associated_data, &message);
        let by_them = theirs::seal(&key, nonce, &associated_data, &message);
        assert_eq!(by_us, by_them);
        let expected = Ok([message.clone(), message]);
        assert_eq!(theirs::open(&key, nonce, &associated_data, by_us), expected);
        assert_eq!(ours::open(&key, nonce, &associated_data, by_them), expected);
    });
}

#[test]
fn every_feature_name_is_accepted() {
    let manifest = include_str!("../../Cargo.toml");
    let features = manifest.split_once("[features]").unwrap().1;
    for name in ["aes", "alloc", "arrayvec", "bytes", "getrandom", "rand_core", "zeroize"] {
        assert!(features.contains(&format!("\n{name} = [")), "{name}");
    }
}
