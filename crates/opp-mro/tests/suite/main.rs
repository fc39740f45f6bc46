//! One test program, so that the kernels are compiled once.

#[cfg(feature = "rayon")]
mod threads;

use testkit::battery::{assert_case, assert_refused};
use testkit::subject::Subject;
use testkit::{noise, vectors::Case};

testkit::battery!(opp_mro: Opp4, Opp6, Mro4, Mro6, Mrs4, Mrs6, Mrso4, Mrso6);

fn case(subject: &Subject, associated_data_len: usize, message: Vec<u8>) -> Case {
    let (key, nonce, associated_data) = (noise(1, 32), noise(2, 16), noise(3, associated_data_len));
    let sealed = (subject.spec.reference)(&key)(&nonce, &associated_data, &message);
    Case { key, nonce, associated_data, message, sealed }
}

/// The tag as the paper prints it does not bind the message's length, and would accept this.
#[test]
fn a_last_block_of_zeros_cannot_be_cut_off() {
    for subject in [Subject::of::<opp_mro::Opp4>("Opp4"), Subject::of::<opp_mro::Opp6>("Opp6")] {
        for kept in [0, 128, 1024] {
            let case = case(&subject, 128, [noise(4, kept), vec![0; 128]].concat());
            for cipher in subject.ciphers(&case.key) {
                assert_case(&*cipher, &case);
                let (shorter, tag) = (&case.sealed[..kept], &case.sealed[kept + 128..]);
                assert_refused(&*cipher, &case.nonce, &case.associated_data, shorter, tag);
            }
        }
    }
}

#[test]
fn associated_data_and_message_share_wide_calls_in_every_proportion() {
    for subject in [Subject::of::<opp_mro::Opp4>("Opp4"), Subject::of::<opp_mro::Mro4>("Mro4")] {
        let lengths = || (0..20).map(|half_blocks| 64 * half_blocks);
        for (associated_data_len, len) in lengths().flat_map(|a| lengths().map(move |m| (a, m))) {
            let case = case(&subject, associated_data_len, noise(5, len));
            for cipher in subject.ciphers(&case.key) {
                assert_case(&*cipher, &case);
            }
        }
    }
}
