//! The items that this package adds to those of `plain-gcm` are the published crate's.

use aes_gcm::aead::consts::{U12, U16};

#[test]
fn constants_and_aliases_are_the_same() {
    assert_eq!([aes_gcm::A_MAX, aes_gcm::P_MAX], [upstream::A_MAX, upstream::P_MAX]);
    assert_eq!(aes_gcm::Nonce::<U16>::default(), upstream::Nonce::<U16>::default());
    assert_eq!(aes_gcm::Tag::<U12>::default(), upstream::Tag::<U12>::default());
    assert_eq!(<aes_gcm::Tag>::default(), <upstream::Tag>::default());
}
