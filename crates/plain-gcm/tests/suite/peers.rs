//! Every shape that Python's `cryptography` has gives the same bytes there.

use crate::shapes::{all, inputs};
use std::process::Command;
use testkit::battery::assert_case;
use testkit::vectors::hex;

/// Each argument is a key, a nonce, associated data and a message. It prints the ciphertext and the tag.
const SEAL: &str = "
import sys
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
for case in sys.argv[1:]:
    key, nonce, associated_data, message = map(bytes.fromhex, case.split(','))
    print(AESGCM(key).encrypt(nonce, message, associated_data).hex())
";

#[test]
#[ignore = "needs cryptography: run scripts/peers"]
fn every_shape_agrees_with_cryptography() {
    let python = std::env::var_os("AEAD_PYTHON").expect("scripts/peers sets AEAD_PYTHON");
    let to_hex =
        |bytes: &Vec<u8>| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    for (subject, _) in all().iter().filter(|shape| (8..=128).contains(&shape.0.spec.sizes[1])) {
        let arguments = inputs(subject).map(|case| {
            [&case.key, &case.nonce, &case.associated_data, &case.message].map(to_hex).join(",")
        });
        let output = Command::new(&python).args(["-c", SEAL]).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let answers = String::from_utf8(output.stdout).unwrap();
        assert_eq!(answers.lines().count(), inputs(subject).count());
        for (mut case, answer) in inputs(subject).zip(answers.lines()) {
            case.sealed = hex(answer)[..case.message.len() + subject.spec.sizes[2]].to_vec();
            for cipher in subject.ciphers(&case.key) {
                assert_case(&*cipher, &case);
            }
        }
    }
}
