//! RFC 8452 over a chip's AES engine.

use gcm_siv::driver::{self, AesDriver, DriverError};
use gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use testkit::battery::{driver_failures, driver_matches};
use testkit::driver::Mock;

testkit::driver_mode!(Short: Aes128GcmSiv, aes::Aes128Enc, driver::seal, driver::open);
testkit::driver_mode!(Long: Aes256GcmSiv, aes::Aes256Enc, driver::seal, driver::open);

#[test]
fn an_engine_gives_the_bytes_of_the_rfc() {
    driver_matches::<Short>("Aes128GcmSiv");
    driver_matches::<Long>("Aes256GcmSiv");
}

#[test]
fn a_failure_at_any_call_leaves_zeros() {
    driver_failures::<Short>("Aes128GcmSiv");
    driver_failures::<Long>("Aes256GcmSiv");
}

#[test]
fn the_engine_gets_many_blocks_at_once() {
    let (key, nonce) = ([7; 32].into(), [1; 12].into());
    for (len, calls) in [(0, 2), (200, 3), (256, 3), (257, 4)] {
        let (mut mock, mut frame) = (Mock::<aes::Aes256>::new(None), vec![0; len]);
        let tag = driver::seal(&mut mock, &key, &nonce, b"", frame[..].as_mut().into()).unwrap();
        assert_eq!(mock.calls, calls);
        // A driver may be chosen at run time.
        let engine: &mut dyn AesDriver<KeySize = _, Error = _> = &mut mock;
        driver::open(engine, &key, &nonce, b"", frame[..].as_mut().into(), &tag).unwrap();
        assert_eq!(mock.calls, 2 * calls);
    }
}

#[test]
fn an_error_names_its_cause() {
    use std::error::Error;
    let failed = DriverError::Driver(std::fmt::Error);
    assert_eq!(failed.to_string(), "the AES engine failed");
    assert!(failed.source().unwrap().is::<std::fmt::Error>());
    assert!(DriverError::<std::fmt::Error>::Refused.source().is_none());
}
