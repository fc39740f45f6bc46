//! No public call gives `open_short` a long message, so this program includes the mode's source.
#![allow(dead_code, unfulfilled_lint_expectations)]
#![cfg(not(feature = "rayon"))]

#[path = "../src/key.rs"]
mod key;
#[path = "../src/opp.rs"]
mod opp;
#[path = "../src/spread.rs"]
mod spread;

use aead::inout::InOutBuf;
use mem_masking::bulk::Engine;

fn refuses(buffer: InOutBuf<u8>) -> bool {
    let key = key::MemKey { engine: Engine::Portable, rounds: 4, bytes: [7; 32] };
    mode_kit::enter_portable(|frames| {
        opp::open_short(key.on(frames), &key, &[1; 16], b"", buffer, &Default::default()).is_err()
    })
}

#[test]
fn a_message_that_is_not_short_is_refused_by_the_failure_rule() {
    let (mut ciphertext, mut output) = ([5; 128], [0xee; 128]);
    assert!(refuses(InOutBuf::new(&ciphertext, &mut output).unwrap()));
    assert_eq!(output, [0; 128]);
    assert!(refuses(ciphertext.as_mut_slice().into()));
    assert_eq!(ciphertext, [5; 128]);
}
