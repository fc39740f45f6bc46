//! Bad input is refused, and nothing is lost.

use super::{KeyedSubject, assert_refused};
use crate::subject::{Cipher, Subject};
use crate::vectors::Case;

/// Copies of `bytes` with one bit flipped: each `step`-th bit, and the last.
fn flips(bytes: &[u8], step: usize) -> impl Iterator<Item = Vec<u8>> {
    let bits = 8 * bytes.len();
    (0..bits).step_by(step).chain(bits.checked_sub(1)).map(|bit| {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    })
}

/// Copies of `bytes` that are cut short or extended with zeros.
fn resized(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    [1, 16, 128].into_iter().flat_map(move |change| {
        let shorter = bytes.len().checked_sub(change).map(|len| bytes[..len].to_vec());
        shorter.into_iter().chain([[bytes, &vec![0; change]].concat()])
    })
}

fn assert_forgeries_refused(cipher: &dyn Cipher, case: &Case) {
    let Case { nonce, associated_data, .. } = case;
    let (ciphertext, tag) = case.sealed.split_at(case.message.len());
    // Each bit for short messages, and a spread of them for long ones.
    let step = if ciphertext.len() < 32 { 1 } else { 13 };
    for tag in flips(tag, step) {
        assert_refused(cipher, nonce, associated_data, ciphertext, &tag);
    }
    for nonce in flips(nonce, step) {
        assert_refused(cipher, &nonce, associated_data, ciphertext, tag);
    }
    for associated_data in
        flips(associated_data, (associated_data.len() / 3) | 1).chain(resized(associated_data))
    {
        assert_refused(cipher, nonce, &associated_data, ciphertext, tag);
    }
    for ciphertext in flips(ciphertext, (ciphertext.len() / 3) | 1).chain(resized(ciphertext)) {
        assert_refused(cipher, nonce, associated_data, &ciphertext, tag);
    }
    for sealed in resized(&case.sealed) {
        let mut buffer = sealed.clone();
        assert!(cipher.open_buffer(nonce, associated_data, &mut buffer).is_err());
        assert_eq!(buffer, sealed);
    }
}

/// A flipped bit in any input is refused, and so is an input that is cut short or extended.
pub fn forgeries(subject: &Subject) {
    let keyed = KeyedSubject::new(subject, 5);
    let stride = subject.spec.stride;
    for (associated_data_len, len) in [(0, 0), (5, 21), (32, 128), (150, 2 * stride + 77)] {
        let case = keyed.case(associated_data_len, len);
        keyed.assert_case(&case);
        for cipher in &keyed.ciphers {
            assert_forgeries_refused(&**cipher, &case);
        }
    }
}

/// Input that is shorter than a tag is refused and left alone.
pub fn short_input(subject: &Subject) {
    let keyed = KeyedSubject::new(subject, 6);
    let sealed = keyed.case(0, 0).sealed;
    for cipher in &keyed.ciphers {
        for len in 0..sealed.len() {
            let mut buffer = sealed[..len].to_vec();
            assert!(cipher.open_to_vec(&keyed.nonce, &[], &buffer).is_err());
            assert!(cipher.open_buffer(&keyed.nonce, &[], &mut buffer).is_err());
            assert_eq!(buffer, sealed[..len]);
        }
    }
}

/// Lengths up to each limit pass, and one byte more does not. Sealing and opening get such an input
/// in memory that cannot be touched, where the address space has room for it.
pub fn length_limits(subject: &Subject) {
    let [associated_data_limit, message_limit] = subject.spec.limits;
    for under in [1, 0] {
        assert!(
            (subject.check_lengths)(associated_data_limit - under, message_limit - under).is_ok()
        );
    }
    if let Some(over) = associated_data_limit.checked_add(1) {
        assert!((subject.check_lengths)(over, 0).is_err());
    }
    if let Some(over) = message_limit.checked_add(1) {
        assert!((subject.check_lengths)(0, over).is_err());
    }
    #[cfg(unix)]
    if !crate::emulated() {
        assert_over_limit_untouched(subject);
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn assert_over_limit_untouched(subject: &Subject) {
    let keyed = KeyedSubject::new(subject, 7);
    let mut tag = vec![0; subject.spec.sizes[2]];
    for (limit, is_associated_data) in subject.spec.limits.into_iter().zip([true, false]) {
        let Some(len) = usize::try_from(limit).ok().filter(|_| limit < 1 << 40) else {
            continue;
        };
        // SAFETY: a cipher reads only the length of input that is over its limit. One that reads
        // more faults, which is the failure that this test looks for.
        let Some(mut memory) = (unsafe { crate::memory::Fenced::untouchable(len + 1) }) else {
            assert_eq!(usize::BITS, 32, "cannot reserve {len} bytes of addresses");
            continue;
        };
        for cipher in &keyed.ciphers {
            let (huge, small) = (memory.slice(len + 1, false), &mut [9; 40][..]);
            let (associated_data, message) =
                if is_associated_data { (huge, &mut *small) } else { (&mut *small, huge) };
            assert!(cipher.seal(&keyed.nonce, associated_data, message.into(), &mut tag).is_err());
            assert!(cipher.open(&keyed.nonce, associated_data, message.into(), &tag).is_err());
            assert_eq!(small, [9; 40]);
        }
    }
}
