//! The type works where programs put it.

use super::{KeyedSubject, assert_case};
use crate::noise;
use crate::subject::Subject;
use aead::Buffer;
use aead::arrayvec::ArrayVec;
use aead::bytes::BytesMut;
use mode_kit::Backend;
use simd_kit::Detected;
use simd_kit::x86::{Avx512, Zmm};

/// The type works as an `Aead`, and in place in a `Vec`, a `BytesMut` and an `ArrayVec`.
pub fn buffer_types(subject: &Subject) {
    let keyed = KeyedSubject::new(subject, 8);
    let case = keyed.case(9, 100);
    let (nonce, associated_data) = (&case.nonce, &case.associated_data);
    for cipher in &keyed.ciphers {
        assert_eq!(cipher.seal_to_vec(nonce, associated_data, &case.message).unwrap(), case.sealed);
        assert_eq!(cipher.open_to_vec(nonce, associated_data, &case.sealed).unwrap(), case.message);

        let buffers: [&mut dyn Buffer; 3] =
            [&mut Vec::new(), &mut BytesMut::new(), &mut ArrayVec::<u8, 132>::new()];
        for buffer in buffers {
            buffer.extend_from_slice(&case.message).unwrap();
            cipher.seal_buffer(nonce, associated_data, buffer).unwrap();
            assert_eq!(buffer.as_ref(), case.sealed);
            cipher.open_buffer(nonce, associated_data, buffer).unwrap();
            assert_eq!(buffer.as_ref(), case.message);
        }

        let mut no_room_for_a_tag: ArrayVec<u8, 103> = case.message.iter().copied().collect();
        assert!(cipher.seal_buffer(nonce, associated_data, &mut no_room_for_a_tag).is_err());
        assert_eq!(no_room_for_a_tag[..], case.message);
    }
}

/// One cipher value serves several threads at once.
pub fn threads(subject: &Subject) {
    let keyed = KeyedSubject::new(subject, 9);
    let cipher = &*(subject.new)(&keyed.key);
    let cases = [0, 33, 200, 700].map(|len| keyed.case(5, len));
    std::thread::scope(|scope| {
        for case in &cases {
            scope.spawn(move || (0..8).for_each(|_| assert_case(cipher, case)));
        }
    });
}

/// `new` takes a back end that works, and the one that `AEAD_EXPECT_BACKENDS` names.
pub fn backend_choice(subject: &Subject) {
    let key = noise(10, subject.spec.sizes[0]);
    let available: Vec<Backend> = subject.ciphers(&key).iter().map(|c| c.backend()).collect();
    let chosen = (subject.new)(&key).backend();
    assert!(available.contains(&chosen));
    if cfg!(aead_backend = "portable") {
        assert_eq!(available, [Backend::Portable]);
    } else if cfg!(target_arch = "x86_64") {
        // MRS is serial, and stays in scalar code on a CPU with AVX-512.
        let is_mrs = matches!(subject.spec.name, "Mrs4" | "Mrs6");
        let is_scalar = is_mrs && has_avx512();
        assert_eq!(Some(&chosen), if is_scalar { available.first() } else { available.last() });
    }
    let expectations = std::env::var("AEAD_EXPECT_BACKENDS").unwrap_or_default();
    for (prefix, backend) in expectations.split(',').filter_map(|pair| pair.split_once('=')) {
        if subject.spec.name.starts_with(prefix) {
            assert_eq!(chosen.to_string(), backend);
        }
    }
}

/// `Debug` prints the same for any key.
pub fn debug_hides_the_key(subject: &Subject) {
    let print = |seed: u64| format!("{:#?}", subject.ciphers(&noise(seed, subject.spec.sizes[0])));
    assert_eq!(print(11), print(12));
}

fn has_avx512() -> bool {
    Detected::<Zmm<Avx512>>::new().is_some()
}
