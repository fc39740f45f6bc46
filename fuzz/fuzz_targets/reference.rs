//! Every type, on every back end, against the reference.
#![no_main]

use aead_fuzz::{Input, SUBJECTS};
use testkit::battery::assert_case;

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let (pair, mut case) = input.prepare(input.choose(&SUBJECTS));
    case.sealed = (pair.reference)(&case.nonce, &case.associated_data, &case.message);
    assert_case(&*pair.cipher, &case);
});
