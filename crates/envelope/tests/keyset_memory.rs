//! What keysets leave in freed memory, and what whole columns take beyond their results.

mod watcher;

use aead_envelope::keyset::{EncryptedKeyset, KeyType, Keyset};
use base64ct::{Base64, Encoding};
use std::collections::HashSet;
use std::hint::black_box;
use watcher::{Use, freed_by, watch};

const JSON: &str = include_str!("../../../vectors/keysets/mixed.json");
const BINARY: &[u8] = include_bytes!("../../../vectors/keysets/mixed.bin");

/// Whether `freed` has 12 bytes in a row of a key of this keyset, as they are or in base64.
fn holds_a_key(freed: &[u8], keyset_json: &str) -> bool {
    let tree: serde_json::Value = serde_json::from_str(keyset_json).unwrap();
    let keys = tree["key"].as_array().unwrap().iter();
    let secrets: Vec<Vec<u8>> = keys
        .map(|key| key["keyData"]["value"].as_str().unwrap())
        .flat_map(|text| [text.into(), Base64::decode_vec(text).unwrap()])
        .collect();
    let pieces: HashSet<&[u8]> = secrets.iter().flat_map(|secret| secret.windows(12)).collect();
    freed.windows(12).any(|piece| pieces.contains(piece))
}

#[test]
fn a_planted_key_is_found_in_either_form() {
    assert!(holds_a_key(&freed_by(|| drop(black_box(JSON.to_owned()))), JSON));
    assert!(holds_a_key(&freed_by(|| drop(black_box(BINARY.to_vec()))), JSON));
}

#[test]
fn reading_writing_and_dropping_a_keyset_free_no_key() {
    let freed = freed_by(|| {
        for keyset in [Keyset::from_json(JSON).unwrap(), Keyset::from_binary(BINARY).unwrap()] {
            let clone = keyset.clone();
            drop(keyset);
            black_box((clone.to_json(), clone.to_binary(), format!("{clone:?}")));
            black_box(EncryptedKeyset::new([1; 40], &clone).to_json());
            #[cfg(feature = "zeroize")]
            black_box(clone.keyring().unwrap().clone());
        }
    });
    assert!(!holds_a_key(&freed, JSON));
}

#[test]
fn refusing_a_keyset_frees_no_key() {
    let damaged: [String; 5] = [
        JSON.replace("DISABLED", "RETIRED"),
        JSON.replace("\"keyId\": 6", "\"keyId\": 5"),
        JSON.replace("\"keyId\": 6", "\"id\": 6"),
        JSON.replacen("==", "!!", 1),
        JSON[..JSON.len() - 1].into(),
    ];
    let freed = freed_by(|| {
        damaged.iter().for_each(|text| assert!(Keyset::from_json(text).is_err()));
        assert!(Keyset::from_binary(&BINARY[..BINARY.len() - 1]).is_err());
        assert!(Keyset::from_binary(JSON.as_bytes()).is_err());
        assert!(EncryptedKeyset::from_json(JSON).is_err());
        assert!(EncryptedKeyset::from_binary(BINARY).is_err());
    });
    assert!(!holds_a_key(&freed, JSON));
}

#[test]
fn escapes_in_a_key_free_no_key() {
    for (plain, escaped) in [("=", "\\u003d"), ("/", "\\/")] {
        let text = JSON.replace(plain, escaped);
        assert!(!holds_a_key(&freed_by(|| drop(Keyset::from_json(&text).unwrap())), JSON));
    }
}

#[test]
fn reading_a_source_frees_no_key() {
    let freed = freed_by(|| {
        assert!(Keyset::read_json(JSON.as_bytes()).is_ok());
        assert!(Keyset::read_json(&JSON.as_bytes()[..JSON.len() - 9]).is_err());
    });
    assert!(!holds_a_key(&freed, JSON));
}

/// The keys of a binary input share its copy, so the others could keep a removed one in memory.
#[test]
fn a_removed_key_goes_with_the_input_that_it_came_in() {
    let mut keyset = Keyset::from_binary(BINARY).unwrap();
    let freed = freed_by(|| keyset.remove(5).unwrap());
    let longest_zeros = freed.split(|&byte| byte != 0).map(<[u8]>::len).max().unwrap();
    assert!(longest_zeros >= BINARY.len() && !holds_a_key(&freed, JSON));
}

#[test]
fn a_list_of_empty_entries_takes_at_most_ten_times_its_input() {
    const LEN: usize = (4 << 20) - 100;
    let destroyed = r#"{"status":3,"outputPrefixType":1,"keyData":{}},"#;
    for (start, end) in
        [(r#"{"key":["#, "{}]}"), (r#"{"encryptedKeyset":"AA","keysetInfo":{"keyInfo":["#, "{}]}}")]
    {
        for entry in
            ["{},", r#"{"keyData":{}},"#, r#"{"status":3,"outputPrefixType":1},"#, destroyed]
        {
            let text = [start, &entry.repeat(LEN / entry.len()), end].concat();
            let seen = watch(|| {
                _ = (Keyset::from_json(&text).is_ok(), EncryptedKeyset::from_json(&text).is_ok())
            });
            assert!(seen.peak < 10 * LEN, "{} bytes for {start}{entry}", seen.peak);
        }
    }
    for entry in [
        &[0x12, 0][..],
        &[0x12, 2, 0x0a, 0],
        &[0x12, 2, 0x10, 3],
        &[0x12, 6, 0x0a, 0, 0x10, 3, 0x20, 1],
    ] {
        let list = entry.repeat(LEN / entry.len());
        let mut info = vec![0x12, 1, 7, 0x1a];
        prost::encode_length_delimiter(list.len(), &mut info).unwrap();
        for bytes in [[&info[..], &list].concat(), list] {
            let seen = watch(|| {
                _ = (
                    Keyset::from_binary(&bytes).is_ok(),
                    EncryptedKeyset::from_binary(&bytes).is_ok(),
                )
            });
            assert!(seen.peak < 10 * LEN, "{} bytes for {entry:?}", seen.peak);
        }
    }
}

#[test]
fn generating_keys_frees_no_key() {
    let mut text = None;
    let freed = freed_by(|| {
        let mut keyset = Keyset::generate(KeyType::Aes256GcmSiv).unwrap();
        for key_type in [KeyType::Aes128GcmSiv, KeyType::Aes256Gcm].repeat(10) {
            keyset.add_key(key_type).unwrap();
        }
        text = Some(keyset.to_json());
    });
    assert!(!holds_a_key(&freed, &text.unwrap()));
}

#[test]
fn reading_takes_memory_in_proportion_to_the_keys() {
    let allocated = |count: usize| {
        let mut keyset = Keyset::generate(KeyType::Aes256GcmSiv).unwrap();
        (1..count).for_each(|_| _ = keyset.add_key(KeyType::Aes256GcmSiv).unwrap());
        let (json, binary) = (keyset.to_json(), keyset.to_binary());
        let load = || {
            black_box(Keyset::from_json(&json).unwrap().keyring().unwrap());
            black_box(Keyset::from_binary(&binary).unwrap().keyring().unwrap());
        };
        watch(load).allocated
    };
    assert!(allocated(2000) < 12 * allocated(200));
}

/// The bytes that a call allocated and did not return, and the depth of its stack.
fn beyond_results<T>(seen: Use, results: &Vec<T>, len_of: fn(&T) -> usize) -> (usize, usize) {
    let returned = results.capacity() * size_of::<T>() + results.iter().map(len_of).sum::<usize>();
    (seen.allocated - returned, seen.stack_depth)
}

#[test]
fn a_column_takes_no_memory_beyond_its_results_and_a_constant_stack() {
    for key_type in [KeyType::Aes128GcmSiv, KeyType::Aes256GcmSiv, KeyType::Aes256Gcm] {
        let keys = Keyset::generate(key_type).unwrap().keyring().unwrap();
        let costs = [256, 20_000].map(|count: usize| {
            let (mut sealed, mut opened) = (Vec::new(), Vec::new());
            let messages = std::iter::repeat_n(&[7; 64][..], count);
            let sealing = watch(|| sealed = keys.seal_all(messages).unwrap());
            let opening = watch(|| opened = keys.open_all(sealed.iter().map(Vec::as_slice)));
            [
                beyond_results(sealing, &sealed, Vec::capacity),
                beyond_results(opening, &opened, |result| result.as_ref().unwrap().0.capacity()),
            ]
        });
        for ((few_heap, few_stack), (many_heap, many_stack)) in costs[0].into_iter().zip(costs[1]) {
            assert_eq!((few_heap, many_heap), (0, 0));
            // The compiler may make a copy of the call for each count, with a frame of its own.
            assert!(few_stack > 0 && many_stack < few_stack + 1024, "{costs:?}");
        }
    }
}
