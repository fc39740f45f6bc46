//! CLHASH against vectors and the reference, whole and in pieces, on every back end.

use clhash::{Backend, ClHash, ClHash64, Error};
use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher};
use testkit::memory::{allocations, bytes_after_drop};
use testkit::reference::{riv::clhash, words};
use testkit::{noise, pattern, vectors};

fn keys<const M: usize, const T: usize>(key: &[u8]) -> Vec<ClHash<M, T>> {
    let keys: Vec<_> = Backend::ALL
        .iter()
        .filter_map(|&backend| ClHash::with_backend(key, backend).ok())
        .collect();
    assert_eq!(keys[0].backend(), Backend::Portable);
    keys
}

fn known_answers<const M: usize, const T: usize>() -> usize {
    let key: Vec<u8> = (0..ClHash::<M, T>::KEY_LEN).map(|i| (7 * i % 251) as u8).collect();
    let mut rows = vectors::generated("clhash");
    rows.retain(|row| row[..2] == [M.to_string(), T.to_string()]);
    for row in &rows {
        let (input, expected) = (pattern(192, row[2].parse().unwrap()), vectors::hex(&row[3]));
        assert_eq!(clhash(M, T, &key, &input), expected);
        for key in keys::<M, T>(&key) {
            assert_eq!(key.hash(&input)[..], words(&expected), "{row:?} on {}", key.backend());
        }
    }
    rows.len()
}

#[test]
fn reproduces_every_vector() {
    let checked = known_answers::<128, 1>()
        + known_answers::<128, 2>()
        + known_answers::<32, 2>()
        + known_answers::<2, 1>()
        + known_answers::<32, 4>();
    assert_eq!(checked, vectors::generated("clhash").len());
}

fn every_length_and_split<const M: usize, const T: usize>() {
    let (key_bytes, input) = (noise(1, ClHash::<M, T>::KEY_LEN), noise(2, 16 * M + 300));
    let keys = keys::<M, T>(&key_bytes);
    #[cfg(unix)]
    let mut fenced = testkit::memory::Fenced::writable(input.len());
    let mut bytewise: Vec<_> = keys.iter().map(ClHash::hasher).collect();
    for len in 0..input.len() {
        let (front, back) = input.split_at(len);
        let expected = words(&clhash(M, T, &key_bytes, front));
        for (key, bytewise) in keys.iter().zip(&mut bytewise) {
            #[cfg(unix)]
            for at_end in [false, true] {
                fenced.slice(len, at_end).copy_from_slice(front);
                assert_eq!(key.hash(fenced.slice(len, at_end))[..], expected);
            }
            assert_eq!(bytewise.finalize()[..], expected, "{len} bytes on {}", key.backend());
            bytewise.update(&back[..1]);

            let mut hasher = key.hasher();
            hasher.update(front);
            hasher.update(back);
            assert_eq!(hasher.finalize(), key.hash(&input), "split at {len} on {}", key.backend());
        }
    }
}

#[test]
fn the_named_sizes_agree_at_every_length_and_split() {
    every_length_and_split::<128, 1>();
    every_length_and_split::<128, 2>();
    every_length_and_split::<32, 2>();
}

#[test]
fn blocks_that_no_vector_divides_do_too() {
    every_length_and_split::<2, 1>();
    every_length_and_split::<38, 3>();
}

#[test]
fn keys_a_hash_map() {
    let key = ClHash64::new(&noise(3, ClHash64::KEY_LEN)).unwrap();
    let mut map = HashMap::with_hasher(&key);
    map.extend((0..2000).map(|n| (n.to_string(), n)));
    assert!((0..2000).all(|n| map[&n.to_string()] == n));

    let mut hasher = map.hasher().build_hasher();
    assert_eq!(allocations(|| hasher.write(b"more than sixteen bytes")), 0);
    assert_eq!([hasher.finish()], key.hash(b"more than sixteen bytes"));
}

#[test]
fn a_key_of_the_wrong_length_is_refused() {
    for len in [0, 1063, 1065] {
        assert_eq!(ClHash64::new(&vec![0; len]).unwrap_err(), Error::KeyLength);
    }
}

#[test]
fn a_hasher_is_small_and_both_are_wiped() {
    let key = ClHash64::new(&noise(4, ClHash64::KEY_LEN)).unwrap();
    let mut hasher = key.hasher();
    hasher.update(&noise(5, 1111));
    assert!(size_of_val(&hasher) <= 80);
    #[cfg(feature = "zeroize")]
    let _: [&dyn mode_kit::zeroize::ZeroizeOnDrop; 2] = [&key, &hasher];
    assert!(bytes_after_drop(hasher).iter().all(|&byte| byte == 0));
    assert!(bytes_after_drop(key).iter().all(|&byte| byte == 0));
}
