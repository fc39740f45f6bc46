//! The small ciphers give the bytes of the large ones. Simon has the whole battery.

use saeb::aead::consts::{U8, U15, U16};
use saeb::cipher::{BlockCipherEncrypt, KeyInit};
use saeb::{Recommended, Saeb, Sizes, small};
use testkit::battery;
use testkit::proptest::prelude::any;
use testkit::subject::{Mode, Subject};

fn assert_same_as<A: Mode>(name: &str) {
    let subject = Subject::of::<A>(name);
    assert_eq!(subject.size, 16);
    battery::generated_vectors(&subject);
    battery::published_vectors(&subject);
    battery::sweep(&subject);
    battery::wiped_on_drop(&subject);
    battery::debug_hides_the_key(&subject);
}

#[test]
fn saeb_has_the_same_bytes_over_them() {
    type Saeaes<Header, Tag> = Saeb<small::Aes128, Sizes<Header, U15, U8, Tag>>;
    assert_same_as::<Saeb<small::Speck128, Recommended>>("Speck128Saeb");
    assert_same_as::<Saeb<small::Aes128, Recommended>>("Aes128Saeb");
    assert_same_as::<Saeaes<U8, U8>>("Saeaes128A64T64");
    assert_same_as::<Saeaes<U8, U16>>("Saeaes128A64T128");
    assert_same_as::<Saeaes<U15, U8>>("Saeaes128A120T64");
    assert_same_as::<Saeaes<U15, U16>>("Saeaes128A120T128");
}

#[test]
fn the_small_aes_equals_the_aes_crate_on_random_keys() {
    testkit::check_property(2000, any::<[[u8; 16]; 2]>(), |[key, block]| {
        let (mut ours, mut theirs) = ([0; 16].into(), block.into());
        small::Aes128::new(&key.into()).encrypt_block_b2b(&block.into(), &mut ours);
        aes::Aes128::new(&key.into()).encrypt_block(&mut theirs);
        assert_eq!(ours, theirs);
    });
}
