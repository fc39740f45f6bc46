//! SPRING and its counter mode against vectors and the schoolbook reference, on every back end.

use spring_prf::cipher::{KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use spring_prf::{Backend, Spring, SpringCtr, WithBackend};
use testkit::memory::bytes_after_drop;
use testkit::reference::spring::{self as reference, Bits, MATERIAL_LEN, bits, bytes, expand};
use testkit::{noise, vectors};

const KEY: [u8; 32] = [9; 32];
const NONCE: &[u8; 12] = b"twelve bytes";

fn springs(key: &[u8]) -> Vec<Spring> {
    Backend::ALL
        .iter()
        .filter_map(|&backend| Spring::with_backend(key.try_into().unwrap(), backend))
        .collect()
}

fn reference_of(key: &[u8]) -> reference::Spring {
    reference::Spring::new(&expand("SPRING", key, MATERIAL_LEN))
}

#[test]
fn the_reference_reads_key_material_as_the_vectors_do() {
    let material = expand("SPRING", &[0; 32], 288);
    for (row, element) in vectors::generated("spring-units").iter().zip(material.chunks(144)) {
        assert_eq!(vectors::hex(&row[0]), element);
        let coefficients: Vec<i16> =
            row[1..].iter().map(|number| number.parse().unwrap()).collect();
        assert_eq!(reference::unit(element), coefficients);
    }
}

#[test]
fn both_reproduce_the_vectors() {
    for row in vectors::generated("spring") {
        let [key, input, output] = [0, 1, 2].map(|field| vectors::hex(&row[field]));
        assert_eq!(bytes(&reference_of(&key).evaluate(&bits(&input))), output);
        for spring in springs(&key) {
            assert_eq!(
                spring.evaluate(input[..].try_into().unwrap())[..],
                output,
                "{}",
                spring.backend()
            );
        }
    }
}

#[test]
fn batches_of_every_size_equal_the_reference() {
    let single_bits = (0..128).map(|bit| (1u128 << bit).to_be_bytes());
    let inputs: Vec<[u8; 16]> =
        single_bits.chain(noise(1, 16 * 43).as_chunks().0.iter().copied()).collect();
    let reference = reference_of(&KEY);
    let expected: Vec<u8> =
        inputs.iter().flat_map(|input| bytes(&reference.evaluate(&bits(input)))).collect();
    for spring in springs(&KEY) {
        spring.evaluate_batch(&mut []);
        for size in (1..=17).chain([22, 23, 31, 32, 33, 38, 39, 47, 48, 49, 61, 62, inputs.len()]) {
            let mut blocks = inputs.clone();
            blocks.chunks_mut(size).for_each(|batch| spring.evaluate_batch(batch));
            assert_eq!(blocks.as_flattened(), expected, "{size} on {}", spring.backend());
        }
    }
}

#[test]
fn any_material_is_a_key() {
    for material in [vec![0; MATERIAL_LEN], vec![0xff; MATERIAL_LEN], noise(2, MATERIAL_LEN)] {
        let spring = Spring::from_material(material[..].try_into().unwrap());
        let reference = reference::Spring::new(&material);
        for input in [[0; 16], [0xff; 16], [0x5a; 16]] {
            assert_eq!(spring.evaluate(&input)[..], bytes(&reference.evaluate(&bits(&input))));
        }
    }
}

/// The keystream from the start of a group, by direct evaluation.
fn direct(spring: &Spring, group: u64, len: usize) -> Vec<u8> {
    let block = |counter: u64| {
        let input = [&NONCE[..], &((counter ^ counter >> 1) as u32).to_be_bytes()].concat();
        bits(&spring.evaluate(input[..].try_into().unwrap()))[..127].to_vec()
    };
    bytes(&(8 * group + 1..).flat_map(block).take(8 * len).collect::<Bits>())
}

#[test]
fn counter_mode_equals_direct_evaluation_across_every_carry() {
    for spring in springs(&KEY) {
        let mut stream = SpringCtr::with_key(&spring, NONCE);
        // Each bit of the Gray code is set at 2^n, and cleared at 3 · 2^n.
        let carries = (0..29).flat_map(|n| [1 << n, 3 << n]).filter(|&group| group < 1 << 29);
        for group in carries.chain([(1 << 29) - 1]).map(|group: u64| group - 1) {
            let mut keystream = vec![1; 2 * 127 - 16];
            stream.seek(127 * group);
            stream.write_keystream(&mut keystream);
            assert_eq!(keystream, direct(&spring, group, keystream.len()), "group {group}");
        }
        assert_eq!(stream.current_pos::<u64>(), SpringCtr::MAX_LEN);
    }
}

#[test]
fn the_stream_is_the_same_from_any_position_and_in_any_pieces() {
    for spring in springs(&KEY) {
        let (expected, mut stream) = (direct(&spring, 0, 300), SpringCtr::with_key(&spring, NONCE));
        for split in 0..=300 {
            let mut text = [0; 300];
            stream.seek(split);
            stream.apply_keystream(&mut text[split..]);
            stream.seek(0);
            text[..split]
                .chunks_mut(1 + split % 40)
                .for_each(|piece| stream.apply_keystream(piece));
            assert_eq!(text[..], expected);
        }
    }
    let mut text = [0; 50];
    SpringCtr::new(&KEY.into(), NONCE.into()).apply_keystream(&mut text);
    assert_eq!(text[..], direct(&Spring::new(&KEY.into()), 0, 50));
}

#[test]
fn the_end_of_the_keystream_is_an_error() {
    let mut stream = SpringCtr::new(&KEY.into(), NONCE.into());
    assert!(stream.try_seek(SpringCtr::MAX_LEN + 1).is_err() && stream.try_seek(-1).is_err());
    stream.seek(SpringCtr::MAX_LEN - 2);
    assert!(stream.try_current_pos::<u32>().is_err());
    let mut text = [5; 3];
    assert!(stream.try_apply_keystream(&mut text).is_err());
    assert_eq!(text, [5; 3]);
    assert!(stream.try_apply_keystream(&mut text[..2]).is_ok());
    assert!(stream.try_apply_keystream(&mut text[..1]).is_err());
}

#[test]
fn a_key_is_under_40_kib_and_is_wiped_as_a_stream_is() {
    let spring = Spring::new(&KEY.into());
    assert!(size_of_val(&spring) < 30 << 10);
    let mut stream = SpringCtr::with_key(&spring, NONCE);
    stream.apply_keystream(&mut [0; 99]);
    let reference_to_key = (&raw const spring as usize).to_ne_bytes();
    let remains = bytes_after_drop(stream);
    assert!(
        remains
            .as_chunks()
            .0
            .iter()
            .all(|word| *word == reference_to_key || usize::from_ne_bytes(*word) == 0)
    );
    assert!(bytes_after_drop(spring).iter().all(|&byte| byte == 0));
}

#[test]
fn running_past_the_end_unchecked_does_not_spoil_a_later_seek() {
    for spring in springs(&KEY) {
        let (mut stream, mut text) = (SpringCtr::with_key(&spring, NONCE), [0; 50]);
        stream.seek(SpringCtr::MAX_LEN - 20);
        stream.unchecked_apply_keystream(&mut [0; 21]);
        stream.seek(0);
        stream.apply_keystream(&mut text);
        assert_eq!(text[..], direct(&spring, 0, 50));
    }
}

#[test]
#[cfg(feature = "zeroize")]
fn keys_and_streams_say_that_they_are_wiped() {
    fn wiped<T: mode_kit::zeroize::ZeroizeOnDrop>() {}
    wiped::<Spring>();
    wiped::<SpringCtr>();
    wiped::<SpringCtr<&Spring>>();
}

/// Counter mode selects its elements by other code than `evaluate` does.
#[test]
fn every_bit_of_a_nonce_selects_the_same_element_as_in_a_secret_input() {
    for spring in springs(&KEY) {
        for nonce in (32..128).map(|bit| 1u128 << bit).chain([0, !0 << 32]) {
            let mut keystream = [0; 15];
            SpringCtr::with_key(&spring, nonce.to_be_bytes().first_chunk().unwrap())
                .apply_keystream(&mut keystream);
            assert_eq!(keystream, spring.evaluate(&(nonce | 1).to_be_bytes())[..15]);
        }
    }
}
