//! The known answers in `vectors/`.

use crate::ciphers::ForeignGcm;
use crate::common::{Replay, from_hex, seal_with};
use aead_envelope::aead::{KeyInit, Payload};
use aead_envelope::gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use aead_envelope::stream::{Gcm128, Gcm256, GcmSiv128, GcmSiv256};
use aead_envelope::stream::{Key, Reader, Sealer, Suite};
use aead_envelope::{Cipher, Keyring};
use sha2::{Digest, Sha256};
use std::io::Read;

pub(crate) fn cases(text: &str) -> Vec<Vec<&str>> {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split(' ').collect()).collect()
}

/// Opens a value, and seals it again under the same nonce. The fields are a line of the vectors.
pub(crate) fn assert_value(fields: &[&str]) {
    fn check<A: Cipher + KeyInit>(id: Option<u32>, [key, aad, msg, value]: [Vec<u8>; 4]) {
        let cipher = A::new_from_slice(&key).unwrap();
        let (plain, sealed) =
            (Payload { msg: &msg, aad: &aad }, Payload { msg: &value, aad: &aad });
        if let Some(id) = id {
            let keys = Keyring::new(id, cipher);
            assert_eq!(keys.open(sealed).unwrap(), msg);
            assert_eq!(keys.seal_with_rng(plain, &mut Replay(&value[5..])).unwrap(), value);
        } else {
            assert_eq!(aead_envelope::open(&cipher, sealed).unwrap(), msg);
            let again = aead_envelope::seal_with_rng(&cipher, plain, &mut Replay(&value));
            assert_eq!(again.unwrap(), value);
        }
    }
    let (id, bytes) = (fields[0].parse().ok(), [1, 2, 3, 4].map(|at| from_hex(fields[at])));
    match bytes[0].len() {
        16 => check::<Aes128GcmSiv>(id, bytes),
        _ => check::<Aes256GcmSiv>(id, bytes),
    }
}

#[test]
fn values() {
    let cases = cases(include_str!("../../../../vectors/envelope-values.txt"));
    assert_eq!(cases.len(), 24);
    cases.iter().for_each(|fields| assert_value(fields));
}

pub(crate) fn open_stream<S: Suite>(key: &[u8], context: &[u8], whole: &[u8]) -> Vec<u8> {
    let mut reader = Reader::<S, _>::new(key.try_into().unwrap(), context, whole).unwrap();
    let mut plain = Vec::new();
    reader.read_to_end(&mut plain).unwrap();
    plain
}

fn assert_stream<S: Suite>(fields: &[&str]) {
    let [key, salt, context, commitment, digest] = [1, 2, 3, 5, 6].map(|at| from_hex(fields[at]));
    let len: usize = fields[4].parse().unwrap();
    let plain: Vec<u8> = (0..len).map(|at| ((192 + at) % 251) as u8).collect();
    let key = Key::<S>::try_from(&key[..]).unwrap();
    let whole =
        seal_with(Sealer::<S>::with_rng(&key, &context, &mut Replay(&salt)).unwrap(), &plain);
    assert_eq!(whole[..56], [salt, commitment].concat());
    assert_eq!(Sha256::digest(&whole)[..], digest);
    assert!(open_stream::<S>(&key, &context, &whole) == plain);
}

#[test]
fn streams() {
    let cases = cases(include_str!("../../../../vectors/envelope-streams.txt"));
    assert_eq!(cases.len(), 36);
    for fields in cases {
        match fields[0] {
            "GcmSiv128" => assert_stream::<GcmSiv128>(&fields),
            "GcmSiv256" => assert_stream::<GcmSiv256>(&fields),
            "Cobblestone128" => {
                assert_stream::<Gcm128>(&fields);
            }
            "Cobblestone256" => {
                assert_stream::<ForeignGcm>(&fields);
                assert_stream::<Gcm256>(&fields);
            }
            other => panic!("unknown suite {other}"),
        }
    }
}
