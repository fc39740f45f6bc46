//! A mode over an engine gives the bytes of its type, and fails closed when the engine does.

use super::{KeyedSubject, forgeries, generated_vectors, length_limits, output_is_not_scratch};
use super::{no_allocation, published_vectors, random_cases, sweep};
use crate::driver::{Driven, DriverMode, Mock, Outcome};
use crate::subject::Subject;
use aead::inout::InOutBuf;
use mode_kit::DriverError;

/// The mode `M` passes the tests of the type called `name` that concern a single call.
pub fn driver_matches<M: DriverMode>(name: &str) {
    let subject = Subject::of::<Driven<M>>(name);
    for test in [
        generated_vectors,
        published_vectors,
        sweep,
        random_cases,
        forgeries,
        length_limits,
        no_allocation,
        output_is_not_scratch,
    ] {
        test(&subject);
    }
}

/// Whichever call of the engine fails, the mode reports that, makes no further call, and leaves
/// zeros. Nothing that came from the failed call is in the output even for a moment.
pub fn driver_failures<M: DriverMode>(name: &str) {
    let keyed = KeyedSubject::new(&Subject::of::<Driven<M>>(name), 17);
    let key = keyed.key[..].try_into().expect("the type's key size");
    let nonce = keyed.nonce[..].try_into().expect("the type's nonce size");
    for len in [0, 1, 40, 300] {
        let case = keyed.case(20, len);
        let (header, message) = (&case.associated_data, &case.message[..]);
        let (ciphertext, tag) = case.sealed.split_at(len);
        let tag: &aead::Tag<M::Like> = tag.try_into().expect("the type's tag size");
        fail_each_call(message, ciphertext, Ok(()), |mock, buffer| {
            M::seal(mock, key, nonce, header, buffer).map(drop)
        });
        fail_each_call(ciphertext, message, Ok(()), |mock, buffer| {
            M::open(mock, key, nonce, header, buffer, tag)
        });
        // The damage goes where decryption does not depend on it.
        let (mut header, mut tag) = (header.clone(), tag.clone());
        *(if name.contains("Gcm") { &mut header[0] } else { &mut tag[0] }) ^= 1;
        fail_each_call(ciphertext, message, Err(DriverError::Refused), |mock, buffer| {
            M::open(mock, key, nonce, &header, buffer, &tag)
        });
    }
}

/// `call` turns `input` into `output`, and gives `usual`, if the engine does not fail.
fn fail_each_call<C>(
    input: &[u8],
    output: &[u8],
    usual: Outcome<()>,
    call: impl Fn(&mut Mock<C>, InOutBuf<'_, '_, u8>) -> Outcome<()>,
) {
    for old in [input, &vec![0xee; input.len()]] {
        let is_in_place: bool = old.as_ptr() == input.as_ptr();
        let run = |mock: &mut Mock<C>, buffer: &mut [u8]| match is_in_place {
            true => call(mock, buffer.into()),
            false => call(mock, InOutBuf::new(input, buffer).expect("equal lengths")),
        };
        let mut sound = Mock::new(None);
        assert_eq!(run(&mut sound, &mut old.to_vec()), usual);
        for failing in 1..=sound.calls {
            watched([old, output, &vec![0; input.len()]], |buffer| {
                let mut mock = Mock::new(Some(failing));
                assert_eq!(run(&mut mock, buffer), Err(DriverError::Driver(failing)));
                assert_eq!(mock.calls, failing, "the engine was called after it had failed");
                assert!(buffer.iter().all(|&byte| byte == 0), "call {failing} left output");
            });
        }
    }
}

/// Runs `work` on a copy of the first of `allowed`. Where a buffer can be watched, each of its bytes
/// must at all times be that of one of them.
fn watched(allowed: [&[u8]; 3], work: impl FnOnce(&mut [u8])) {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if !crate::emulated() && (1..100).contains(&allowed[0].len()) {
        return assert_eq!(crate::watch::watch(allowed, work).stray, None);
    }
    work(&mut allowed[0].to_vec());
}
