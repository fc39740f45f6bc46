//! Good input gives the right bytes.

use super::{KeyedSubject, assert_case, assert_case_in};
use crate::subject::Subject;
use crate::vectors::{self, Rows};
use crate::{noise, pattern};

fn assert_rows(subject: &Subject, rows: Rows) {
    for case in vectors::cases(rows) {
        for cipher in subject.ciphers(&case.key) {
            assert_case(&*cipher, &case);
        }
    }
}

/// The type reproduces this project's vectors.
pub fn generated_vectors(subject: &Subject) {
    assert_rows(subject, vectors::generated(subject.spec.name));
}

/// The type reproduces other people's vectors, where there are any.
pub fn published_vectors(subject: &Subject) {
    if subject.spec.published {
        assert_rows(subject, vectors::published(subject.spec.name));
    }
}

/// The type reproduces its digest in `sweeps.txt`.
pub fn sweep(subject: &Subject) {
    let nonce = pattern(64, subject.spec.sizes[1]);
    for cipher in subject.ciphers(&pattern(0, subject.spec.sizes[0])) {
        vectors::assert_sweep(subject.spec.name, |associated_data, message| {
            cipher.seal_to_vec(&nonce, associated_data, message).unwrap()
        });
    }
}

/// The type equals the reference at every length of message, and of associated data, to past twice
/// the widest stride.
pub fn every_length(subject: &Subject) {
    let keyed = KeyedSubject::for_many_cases(subject, 1);
    // The emulated targets have vectors a quarter as wide, and strides to match.
    let stride = subject.spec.stride;
    let stride = if crate::emulated() && stride >= 512 { stride / 4 } else { stride };
    for len in 0..=2 * stride + 33 {
        keyed.assert_case(&keyed.case(13 * (len % 2), len));
        keyed.assert_case(&keyed.case(len, 7 * (len % 2)));
    }
}

/// Buffers work at every offset from a cache line, and the bytes around them stay intact.
pub fn unaligned_buffers(subject: &Subject) {
    let keyed = KeyedSubject::new(subject, 4);
    let (associated_data_len, len) = (subject.spec.stride + 21, subject.spec.stride + 85);
    let case = keyed.case(associated_data_len, len);
    for offset in 0..64 {
        let associated_data = [noise(0, offset), case.associated_data.clone()].concat();
        for cipher in &keyed.ciphers {
            let (mut first, mut second) = (vec![0x55; len + 128], vec![0x55; len + 128]);
            let (first_at, second_at) = (offset, 7 * offset % 64);
            let buffers = (&mut first[first_at..][..len], &mut second[second_at..][..len]);
            assert_case_in(&**cipher, &case, &associated_data[offset..], buffers.0, buffers.1);
            for (memory, at) in [(first, first_at), (second, second_at)] {
                assert!(memory[..at].iter().chain(&memory[at + len..]).all(|&byte| byte == 0x55));
            }
        }
    }
}

/// The type equals the reference for random keys, nonces and contents.
#[cfg(feature = "proptest")]
pub fn random_cases(subject: &Subject) {
    use proptest::{collection::vec, prelude::any};
    let bytes = |longest: usize| vec(any::<u8>(), 0..longest);
    let stride = subject.spec.stride;
    crate::check_property(
        24,
        (any::<u64>(), bytes(2 * stride), bytes(5 * stride)),
        |(seed, associated_data, message)| {
            let keyed = KeyedSubject::new(subject, seed);
            keyed.assert_case(&keyed.case_of(associated_data, message));
        },
    );
}
