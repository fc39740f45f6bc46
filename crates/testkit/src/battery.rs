//! The tests that every type passes, on every back end that the CPU has.

mod answers;
#[cfg(feature = "proptest")]
mod drivers;
mod interfaces;
mod memory;
mod output;
mod refusals;

pub use answers::*;
#[cfg(feature = "proptest")]
pub use drivers::*;
pub use interfaces::*;
pub use memory::*;
pub use output::*;
pub use refusals::*;

use crate::noise;
use crate::reference::Sealer;
use crate::subject::{AnyCipher, Cipher, Subject};
use crate::vectors::Case;
use aead::inout::InOutBuf;

/// A type on every back end, and its reference, under one key and nonce.
struct KeyedSubject {
    key: Vec<u8>,
    nonce: Vec<u8>,
    reference: Sealer,
    ciphers: Vec<AnyCipher>,
}

impl KeyedSubject {
    fn new(subject: &Subject, seed: u64) -> Self {
        let key = noise(seed, subject.spec.sizes[0]);
        Self {
            nonce: noise(!seed, subject.spec.sizes[1]),
            reference: (subject.spec.reference)(&key),
            ciphers: subject.ciphers(&key),
            key,
        }
    }

    /// For the longest tests. Under an emulator they take only the best back end, so each of the
    /// others needs a run as a CPU whose best it is. All of them still meet every other test there.
    fn for_many_cases(subject: &Subject, seed: u64) -> Self {
        let mut keyed = Self::new(subject, seed);
        if crate::emulated() {
            keyed.ciphers.drain(..keyed.ciphers.len() - 1);
        }
        keyed
    }

    fn case(&self, associated_data_len: usize, message_len: usize) -> Case {
        self.case_of(noise(2, associated_data_len), noise(3, message_len))
    }

    fn case_of(&self, associated_data: Vec<u8>, message: Vec<u8>) -> Case {
        Case {
            key: self.key.clone(),
            nonce: self.nonce.clone(),
            sealed: (self.reference)(&self.nonce, &associated_data, &message),
            associated_data,
            message,
        }
    }

    fn assert_case(&self, case: &Case) {
        for cipher in &self.ciphers {
            assert_case(&**cipher, case);
        }
    }
}

fn describe(cipher: &dyn Cipher, case: &Case) -> String {
    format!(
        "{}, |A| = {}, |M| = {}",
        cipher.backend(),
        case.associated_data.len(),
        case.message.len()
    )
}

/// Asserts that `cipher` seals and opens `case`, with one buffer and with two.
pub fn assert_case(cipher: &dyn Cipher, case: &Case) {
    let (mut first, mut second) = (case.message.clone(), case.message.clone());
    assert_case_in(cipher, case, &case.associated_data, &mut first, &mut second);
}

/// As [`assert_case`], in the given memory.
fn assert_case_in(
    cipher: &dyn Cipher,
    case: &Case,
    associated_data: &[u8],
    first: &mut [u8],
    second: &mut [u8],
) {
    let (ciphertext, tag) = case.sealed.split_at(case.message.len());
    let mut computed = vec![0; tag.len()];
    let check = |holds: bool, step: &str| assert!(holds, "{step}: {}", describe(cipher, case));

    first.copy_from_slice(&case.message);
    second.fill(0xee);
    let result = cipher.seal(
        &case.nonce,
        associated_data,
        InOutBuf::new(first, second).unwrap(),
        &mut computed,
    );
    check(result.is_ok() && second == ciphertext && computed == tag, "sealing to a second buffer");
    let result = cipher.seal(&case.nonce, associated_data, first.into(), &mut computed);
    check(result.is_ok() && first == ciphertext && computed == tag, "sealing in place");

    second.fill(0xee);
    let result =
        cipher.open(&case.nonce, associated_data, InOutBuf::new(first, second).unwrap(), tag);
    check(result.is_ok() && second == case.message, "opening to a second buffer");
    let result = cipher.open(&case.nonce, associated_data, first.into(), tag);
    check(result.is_ok() && first == case.message, "opening in place");
}

/// Asserts that opening fails and keeps the failure rule, with one buffer and with two.
pub fn assert_refused(
    cipher: &dyn Cipher,
    nonce: &[u8],
    associated_data: &[u8],
    ciphertext: &[u8],
    tag: &[u8],
) {
    let check = |holds: bool, failure: &str| {
        assert!(holds, "{failure}: {}, |C| = {}", cipher.backend(), ciphertext.len());
    };
    let mut buffer = ciphertext.to_vec();
    check(
        cipher.open(nonce, associated_data, buffer.as_mut_slice().into(), tag).is_err(),
        "accepted",
    );
    check(buffer == ciphertext, "the ciphertext was not put back");

    let mut output = vec![0xee; ciphertext.len()];
    let two = InOutBuf::new(ciphertext, &mut output).unwrap();
    check(cipher.open(nonce, associated_data, two, tag).is_err(), "accepted with two buffers");
    check(output.iter().all(|&byte| byte == 0), "the output was not zeroed");
}
