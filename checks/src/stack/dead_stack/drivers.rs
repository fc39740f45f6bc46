//! A mode whose engine fails. Its state is then a secret that was never encrypted.

use super::search::{Recording, report, search};
use super::{NONCE_BYTE, secrets};
use crate::variants;
use aead::{Key, Nonce, Tag};
use mode_kit::DriverError;
use testkit::driver::{DriverMode, Mock};

type Scenario = fn(&[u8], &mut Recording);

const CASES: &[(&str, Scenario)] = &[
    #[cfg(feature = "gcm-siv")]
    ("Aes128GcmSivFailingDriver", fail_each_call::<variants::GcmSivDriver>),
    #[cfg(feature = "saeb")]
    ("Aes128SaebFailingDriver", fail_each_call::<variants::SaebDriver>),
];

fn fail_each_call<M: DriverMode>(key: &[u8], recording: &mut Recording) {
    let key: &Key<M::Aes> = key.try_into().expect("the type's key size");
    let (nonce, tag) = (Nonce::<M::Like>::from_fn(|_| NONCE_BYTE), Tag::<M::Like>::default());
    let mut frame: [u8; 20] = [0; _];
    for step in ["seal", "open"] {
        let mut call = |mock: &mut Mock<M::Aes>| {
            frame.fill(1);
            match step {
                "seal" => M::seal(mock, key, &nonce, b"header", frame[..].as_mut().into()).err(),
                _ => M::open(mock, key, &nonce, b"header", frame[..].as_mut().into(), &tag).err(),
            }
        };
        let mut sound = Mock::new(None);
        call(&mut sound);
        for failing in 1..=sound.calls {
            recording.detail = format!("failing at call {failing}");
            recording.record(step, &mut || {
                assert_eq!(call(&mut Mock::new(Some(failing))), Some(DriverError::Driver(failing)));
            });
        }
    }
}

/// Whether each case whose name starts with `prefix` is clean.
pub(super) fn run(prefix: &str) -> Vec<bool> {
    let is_clean = |(name, calls): &(&str, Scenario)| {
        report(name, &search(16, &|key| secrets::of(name, key, &[NONCE_BYTE; 12]), calls))
    };
    CASES.iter().filter(|case| case.0.starts_with(prefix)).map(is_clean).collect()
}
