//! SAEB over a chip's AES engine.

use saeb::aead::consts::{U8, U15};
use saeb::driver::{open, seal};
use saeb::{Aes128Saeb, Recommended, Saeaes256A64T64, Sizes};
use testkit::battery::{driver_failures, driver_matches};

type ShortTag = Sizes<U8, U15, U8, U8>;

testkit::driver_mode!(Paper: Aes128Saeb, aes::Aes128Enc, seal::<Recommended, _>, open::<Recommended, _>);
testkit::driver_mode!(Nist: Saeaes256A64T64, aes::Aes256Enc, seal::<ShortTag, _>, open::<ShortTag, _>);

#[test]
fn an_engine_gives_the_bytes_of_the_types() {
    driver_matches::<Paper>("Aes128Saeb");
    driver_matches::<Nist>("Saeaes256A64T64");
}

#[test]
fn a_failure_at_any_call_leaves_zeros() {
    driver_failures::<Paper>("Aes128Saeb");
    driver_failures::<Nist>("Saeaes256A64T64");
}
