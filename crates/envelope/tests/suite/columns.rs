//! `seal_all` and `open_all` give what one call for each value would.

use crate::ciphers::Awkward;
use crate::common::{Dice, Replay, plaintext};
use crate::keyset_vectors::MIXED;
use aead_envelope::aead::{Key, KeyInit, Payload};
use aead_envelope::gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use aead_envelope::keyset::{Keyset, Status};
use aead_envelope::{AnyAes, Cipher, Error, Keyring};
use std::collections::HashSet;

/// Counts on both sides of a cipher's group, of a batch, and of one draw of nonces.
const COUNTS: [usize; 17] = [0, 1, 2, 3, 4, 5, 8, 9, 31, 32, 33, 64, 65, 127, 128, 129, 300];

/// A message or a sealed value, and its context.
type Row = (Vec<u8>, Vec<u8>);

fn payload((msg, aad): &Row) -> Payload<'_, '_> {
    Payload { msg, aad }
}

fn row(dice: &mut Dice) -> Row {
    let bound = [1, 17, 100, 700][dice.below(4)];
    let mut bytes = |bound: usize| (0..dice.below(bound)).map(|_| dice.below(256) as u8).collect();
    (bytes(bound), bytes(40))
}

/// Rings of the same four keys, each with another primary. Two of the keys are unprefixed.
fn rings_of<A: Cipher + KeyInit>() -> Vec<Keyring<A>> {
    let cipher = |id: u32| A::new(&Key::<A>::from_fn(|_| id as u8));
    let ring = |primary: u32| {
        let start = if primary < 3 { Keyring::new } else { Keyring::new_unprefixed };
        let mut keys = start(primary, cipher(primary));
        for id in (1..=4).filter(|&id| id != primary) {
            let add = if id < 3 { Keyring::add } else { Keyring::add_unprefixed };
            add(&mut keys, id, cipher(id)).unwrap();
        }
        keys
    };
    (1..=4).map(ring).collect()
}

/// The same for keys of every cipher and prefix type.
fn mixed_rings() -> Vec<Keyring<AnyAes>> {
    let keyset = Keyset::from_json(MIXED.json).unwrap();
    let enabled = keyset.keys().filter(|key| key.status == Status::Enabled);
    let ring = |id: u32| {
        let mut keyset = keyset.clone();
        keyset.set_primary(id).and_then(|()| keyset.keyring()).unwrap()
    };
    enabled.map(|key| ring(key.id)).collect()
}

fn assert_seals_as_one_by_one<A: Cipher + 'static>(rings: &[Keyring<A>]) {
    let dice = &mut Dice::new(1);
    let mut nonces: HashSet<Vec<u8>> = HashSet::new();
    for (keys, count) in rings.iter().flat_map(|keys| COUNTS.map(|count| (keys, count))) {
        let rows: Vec<Row> = (0..count).map(|_| row(dice)).collect();
        let values = keys.seal_all(rows.iter().map(payload)).unwrap();
        assert_eq!(values.len(), count);
        for (row, value) in rows.iter().zip(&values) {
            let bare = &value[value.len() - row.0.len() - aead_envelope::overhead::<A>()..];
            assert_eq!(&keys.seal_with_rng(payload(row), &mut Replay(bare)).unwrap(), value);
            assert!(nonces.insert(bare[..12].into()));
        }
    }
}

#[test]
fn a_column_is_sealed_as_its_values_would_be_and_under_distinct_nonces() {
    assert_seals_as_one_by_one(&rings_of::<Aes128GcmSiv>());
    assert_seals_as_one_by_one(&rings_of::<Aes256GcmSiv>());
    assert_seals_as_one_by_one(&rings_of::<Awkward>());
    assert_seals_as_one_by_one(&mixed_rings());
}

fn damage((value, context): &mut Row, dice: &mut Dice) {
    let at = dice.below(value.len());
    match dice.below(4) {
        0 => value.truncate(at),
        1 => value[at] ^= 1,
        2 => value[at % 5] ^= 1,
        _ => context.push(0),
    }
}

fn assert_opens_as_one_by_one<A: Cipher + 'static>(rings: &[Keyring<A>]) {
    let dice = &mut Dice::new(2);
    let mut errors: HashSet<std::mem::Discriminant<Error>> = HashSet::new();
    for (count, key_count) in COUNTS.into_iter().flat_map(|n| [(n, 1), (n, 2), (n, rings.len())]) {
        let (keys, first) = (&rings[dice.below(rings.len())], dice.below(rings.len()));
        let (mut rows, mut expected) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let (sealer, plain) =
                (&rings[(first + dice.below(key_count)) % rings.len()], row(dice));
            let mut sealed = (sealer.seal_with_rng(payload(&plain), &mut dice.0).unwrap(), plain.1);
            expected.push(if dice.below(5) == 0 {
                damage(&mut sealed, dice);
                Err(keys.open_with_id(payload(&sealed)).unwrap_err())
            } else {
                Ok((plain.0, sealer.primary()))
            });
            rows.push(sealed);
        }
        assert_eq!(keys.open_all(rows.iter().map(payload)), expected);
        errors.extend(expected.iter().filter_map(|r| r.as_ref().err()).map(std::mem::discriminant));
    }
    assert_eq!(errors.len(), 3, "the damage must bring about each error of opening");
}

#[test]
fn a_column_under_any_mix_of_keys_opens_and_each_failure_is_alone() {
    assert_opens_as_one_by_one(&rings_of::<Aes128GcmSiv>());
    assert_opens_as_one_by_one(&rings_of::<Aes256GcmSiv>());
    assert_opens_as_one_by_one(&mixed_rings());
}

#[test]
fn an_unprefixed_value_that_seems_to_name_a_key_opens_in_a_column() {
    let rings = rings_of::<Aes256GcmSiv>();
    let nonce = [1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0];
    for message in [0, 4, 5, 64].map(plaintext) {
        let value = rings[3].seal_with_rng(&message[..], &mut Replay(&nonce)).unwrap();
        assert_eq!(rings[0].open_all([&value[..]; 9]), vec![Ok((message, 4)); 9]);
    }
}

#[test]
fn another_cipher_opens_a_column_and_its_refusal_stops_the_sealing() {
    let keys = &rings_of::<Awkward>()[0];
    let values = keys.seal_all([&b"one"[..], b"two"]).unwrap();
    assert_eq!(
        keys.open_all([&values[0][..], b"", &values[1]]),
        [Ok((b"one".into(), 1)), Err(Error::TooShort), Ok((b"two".into(), 1))]
    );
    assert_eq!(keys.seal_all([&b"one"[..], b"refuse this"]), Err(Error::Refused));
}
