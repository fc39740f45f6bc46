//! A key's way into a keyset and out of it, and rings beside keys of other types.

use crate::device::{Device, Mood};
use crate::keyset_inputs::*;
use crate::keyset_vectors::MIXED;
use aead_envelope::Error::{Authentication, KeyIdTaken, KeyIsForeign, UnknownKeyId};
use aead_envelope::aead::KeyInit;
use aead_envelope::keyset::{EncryptedKeyset, Error, KeyType, Keyset, OpenValue, PrefixType};
use aead_envelope::{Keyring, gcm_siv::Aes256GcmSiv};
use std::io::ErrorKind;

const MESSAGE: &[u8] = b"a message";
const LIMIT: usize = 4 << 20;

#[test]
fn an_imported_key_has_its_bytes_type_and_prefix() {
    use PrefixType::{Crunchy, Legacy, Raw, Tink};
    for (prefix_type, number) in [Tink, Legacy, Raw, Crunchy].into_iter().zip(1..) {
        let mut keyset = read(71, &[Key::new(71)]).unwrap();
        let id = keyset.import(KeyType::Aes256GcmSiv, SECRET, prefix_type).unwrap();
        let expected = binary_of(71, &[Key::new(71), Key { prefix_type: number, ..Key::new(id) }]);
        assert_eq!(*keyset.to_binary(), expected);

        let error = Error::ImportedLength { found: 32, expected: 16 };
        assert_refused(keyset.import(KeyType::Aes128Gcm, SECRET, prefix_type), error, "32 bytes");
        assert_eq!(*keyset.to_binary(), expected);
    }
}

#[test]
fn only_a_key_that_is_not_enabled_is_removed() {
    let keys = [Key::new(71), Key { status: 2, ..Key::new(72) }, Key::new(73), Key::destroyed(74)];
    let mut keyset = read(71, &keys).unwrap();
    assert_refused(keyset.remove(71), Error::KeyIsPrimary(71), "or removed");
    assert_refused(keyset.remove(73), Error::KeyIsEnabled(73), "disable it");
    assert_refused(keyset.remove(75), Error::UnknownKeyId(75), "no key");
    assert_eq!(*keyset.to_binary(), binary_of(71, &keys));
    keyset.remove(72).and(keyset.remove(74)).unwrap();
    assert_eq!(*keyset.to_binary(), binary_of(71, &[Key::new(71), Key::new(73)]));
}

#[test]
fn a_keyset_stops_growing_while_every_form_can_be_read() {
    // The second start has long ids, and a type whose name JSON must escape.
    let odd = Key { status: 2, ..Key::of_type(1, &"\u{1}".repeat(180_000), SECRET) };
    let starts = [
        (1..14_900).map(Key::new).collect(),
        Vec::from_iter((1..10_000).map(|n| Key::new(!n)).chain([odd])),
    ];
    for keys in starts {
        let mut keyset = Keyset::from_binary(&binary_of(keys[0].id, &keys)).unwrap();
        let refusal = (0..5000).find_map(|_| keyset.add_key(KeyType::Aes256GcmSiv).err());
        assert!(keyset.keys().len() > keys.len());
        let wrapped =
            EncryptedKeyset::new([&keyset.to_binary()[..], &[0; 60_000]].concat(), &keyset);
        assert!(
            Keyset::from_json(&keyset.to_json()).is_ok()
                && Keyset::from_binary(&keyset.to_binary()).is_ok()
        );
        assert!(EncryptedKeyset::from_json(&wrapped.to_json()).is_ok());
        assert!(EncryptedKeyset::from_binary(&wrapped.to_binary()).is_ok());
        assert_eq!(refusal, Some(Error::Full));

        for key in &keys[1..3] {
            keyset.disable(key.id).and(keyset.remove(key.id)).unwrap();
        }
        keyset.add_key(KeyType::Aes256GcmSiv).unwrap();
    }
}

#[test]
fn a_keyset_that_is_fuller_than_that_is_still_read_and_changed() {
    let mut keyset = read(1, &Vec::from_iter((1..18_000).map(Key::new))).unwrap();
    assert_refused(keyset.add_key(KeyType::Aes128Gcm), Error::Full, "over 4 MiB");
    keyset.disable(2).and(keyset.remove(2)).and(keyset.set_primary(3)).unwrap();
    let many_destroyed =
        Vec::from_iter([Key::new(1)].into_iter().chain((2..9000).map(Key::destroyed)));
    assert_eq!(read(1, &many_destroyed).unwrap().keys().len(), 8999);
}

#[test]
fn json_is_read_from_any_source_up_to_the_limit() {
    let device = Device::with(MIXED.json.as_bytes());
    device.set(Mood::Moody(Box::new(crate::common::Dice::new(1)), &[ErrorKind::Interrupted; 4]));
    assert_eq!(
        *Keyset::read_json(device).unwrap().to_binary(),
        *Keyset::from_json(MIXED.json).unwrap().to_binary()
    );

    let padded = MIXED.json.to_owned() + &" ".repeat(LIMIT - MIXED.json.len());
    assert!(Keyset::read_json(padded.as_bytes()).is_ok());
    let device = Device::with((padded + "    ").as_bytes());
    assert_refused(Keyset::read_json(device.clone()), Error::TooLarge, "4 MiB");
    assert_eq!(device.state().file.position(), LIMIT as u64 + 1);

    device.set(Mood::FailsAt(0, ErrorKind::TimedOut));
    assert_refused(Keyset::read_json(device), Error::Read(ErrorKind::TimedOut), "timed out");
    for bytes in [MIXED.binary, b"{\0}\0"] {
        assert_refused(Keyset::read_json(bytes), Error::NotUtf8, "UTF-16");
    }
}

/// Its values are the key, the context and the message.
fn toy_cipher(key: &[u8]) -> OpenValue {
    let key = key.to_vec();
    Box::new(move |value| Some(value.msg.strip_prefix(&key[..])?.strip_prefix(value.aad)?.into()))
}

#[test]
fn a_ring_opens_with_keys_of_other_types_and_never_seals_with_them() {
    let other = |id: u32, prefix_type: u32| Key {
        prefix_type,
        ..Key::of_type(id, OTHER_URL, &[id as u8; 30])
    };
    let later = Key::of_type(6, GCM_SIV_URL, &number(1, 1));
    let keys = [
        Key::new(1),
        other(2, 1),
        other(3, 2),
        other(4, 3),
        Key { status: 2, ..other(5, 1) },
        later,
    ];
    let mut asked = Vec::new();
    let ring = read(1, &keys).unwrap().keyring_with(|info, value| {
        asked.push(info.id);
        (info.type_url == OTHER_URL).then(|| toy_cipher(value))
    });
    let mut ring = ring.unwrap().clone();
    assert!(asked == [2, 3, 4, 6] && ring.ids().eq([1, 2, 3, 4]));

    let value = |prefix: &[u8], id: u8| [prefix, &[id; 30], MESSAGE].concat();
    for (value, expected) in [
        (value(&[1, 0, 0, 0, 2], 2), Ok(2)),
        (value(&[0, 0, 0, 0, 3], 3), Ok(3)),
        (value(&[], 4), Ok(4)),
        (value(&[0, 0, 0, 0, 2], 2), Err(Authentication)),
        (value(&[1, 0, 0, 0, 2], 3), Err(Authentication)),
        (value(&[1, 0, 0, 0, 6], 6), Err(UnknownKeyId(6))),
    ] {
        let expected = expected.map(|id| (MESSAGE.to_vec(), id));
        assert_eq!(ring.open_all([&value[..]]), [ring.open_with_id(&value[..])]);
        assert_eq!(ring.open_with_id(&value[..]), expected);
    }
    assert_eq!(ring.set_primary(2), Err(KeyIsForeign(2)));
    assert_eq!(ring.add(2, Aes256GcmSiv::new(SECRET.into()).into()), Err(KeyIdTaken(2)));
    ring.remove(2).unwrap();
    assert_eq!(ring.open(&value(&[1, 0, 0, 0, 2], 2)[..]), Err(UnknownKeyId(2)));

    let damaged = read(1, &[Key::new(1), Key::of_type(2, GCM_SIV_URL, SECRET)]).unwrap();
    assert_refused(damaged.keyring_with(|_, _| None), Error::DamagedKey(2), "damaged");
}

#[test]
fn a_ring_tells_which_key_a_value_names() {
    let cipher = || Aes256GcmSiv::new(SECRET.into());
    let mut ring = Keyring::new(7, cipher());
    let (own, unknown) =
        (ring.seal(MESSAGE).unwrap(), Keyring::new(8, cipher()).seal(MESSAGE).unwrap());
    let values = [&own[..], &unknown, &[2; 40], &own[..4]];
    assert_eq!(values.map(|value| ring.key_id_of(value)), [Some(7), Some(8), None, None]);
    ring.add_unprefixed(8, cipher()).unwrap();
    assert_eq!(values.map(|value| ring.key_id_of(value)), [Some(7), None, None, None]);

    let legacy = read(9, &[Key { prefix_type: 2, ..Key::new(9) }]).unwrap().keyring().unwrap();
    assert_eq!(legacy.key_id_of(&legacy.seal(MESSAGE).unwrap()), Some(9));
}
