//! Values that are too long for the cipher or for the memory. The cap on memory holds for the whole
//! process, so this is a program of its own, with one test.
#![cfg(all(target_os = "linux", target_pointer_width = "64"))]
#![allow(unsafe_code)]

use aead_envelope::aead::KeyInit;
use aead_envelope::{AnyAes, Cipher, Error, Keyring, gcm_siv, open, plain_gcm, seal};

const LEN: usize = (1 << 36) + 64;

/// Zeros that take no memory, in a process that has no room for as many again.
fn mapped_under_a_cap() -> &'static [u8] {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    let bytes = LEN as libc::rlim_t + (4 << 30);
    // SAFETY: the mapping is new, readable and never unmapped, and the limit is a live value.
    unsafe {
        let start = libc::mmap(std::ptr::null_mut(), LEN, libc::PROT_READ, flags, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        let cap = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
        assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &cap), 0);
        std::slice::from_raw_parts(start.cast(), LEN)
    }
}

fn assert_errors<A: Cipher + 'static>(cipher: A, input: &[u8], [sealing, opening]: [Error; 2]) {
    assert_eq!(seal(&cipher, input).err(), Some(sealing));
    assert_eq!(open(&cipher, input).err(), Some(opening));
    let keys = Keyring::new_unprefixed(1, cipher);
    assert_eq!(keys.seal(input).err(), Some(sealing));
    assert_eq!(keys.open(input).err(), Some(opening));
    assert_eq!(keys.seal_all([b"short", input]).err(), Some(sealing));
    let short = keys.seal(&b"short"[..]).unwrap();
    assert_eq!(keys.open_all([input, &short]), [Err(opening), Ok((b"short".to_vec(), 1))]);
}

#[test]
fn a_long_value_is_an_error_and_no_abort() {
    let (input, key) = (mapped_under_a_cap(), &[7; 32].into());
    let over_the_limit = [Error::Refused, Error::Authentication];
    assert_errors(gcm_siv::Aes256GcmSiv::new(key), input, over_the_limit);
    assert_errors(plain_gcm::Aes256Gcm::new(key), input, over_the_limit);
    assert_errors(AnyAes::from(plain_gcm::Aes256Gcm::new(key)), input, over_the_limit);
    // Nothing tells the limit of another cipher, and a value within the limit may not fit either.
    assert_errors(aes_gcm::Aes256Gcm::new(key), input, [Error::OutOfMemory; 2]);
    assert_errors(gcm_siv::Aes256GcmSiv::new(key), &input[..LEN / 2], [Error::OutOfMemory; 2]);
}
