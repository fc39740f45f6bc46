//! `AesGcm` over a block cipher that it does not know.

use aead::consts::{U12, U16};
use aead::{Aead, KeyInit, KeySizeUser};
use aes::cipher::{BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, Key};
use plain_gcm::{Aes128Gcm, AesGcm, Backend, WithBackend};
use std::marker::PhantomData;
use testkit::noise;

/// It is AES under another key, so it cannot be skipped. It is neither `'static` nor `Clone`.
struct Inverted<'a>(aes::Aes128, PhantomData<&'a ()>);

impl KeySizeUser for Inverted<'_> {
    type KeySize = U16;
}

impl KeyInit for Inverted<'_> {
    fn new(key: &Key<Self>) -> Self {
        Self(aes::Aes128::new(&key.map(|byte| !byte)), PhantomData)
    }
}

impl BlockSizeUser for Inverted<'_> {
    type BlockSize = U16;
}

impl BlockCipherEncrypt for Inverted<'_> {
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        self.0.encrypt_with_backend(work);
    }
}

/// Generic code needs no more bounds than with the `aes-gcm` crate.
fn keyed<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit>(key: &Key<C>) -> AesGcm<C> {
    AesGcm::new(key)
}

fn assert_is_gcm_under_sevens(cipher: &impl Aead<NonceSize = U12>) {
    let (built_in, nonce) = (Aes128Gcm::new(&[7; 16].into()), [1; 12].into());
    for message in [0, 1, 16, 17, 200, 1500].map(|len| noise(1, len)) {
        let sealed = cipher.encrypt(&nonce, &message[..]).unwrap();
        assert_eq!(sealed, built_in.encrypt(&nonce, &message[..]).unwrap());
        assert_eq!(cipher.decrypt(&nonce, &sealed[..]).unwrap(), message);
        assert!(cipher.decrypt(&[2; 12].into(), &sealed[..]).is_err());
    }
}

#[test]
fn a_users_cipher_does_the_work() {
    let key = [!7; 16].into();
    assert_is_gcm_under_sevens(&keyed::<Inverted<'_>>(&key));
    for &backend in Backend::ALL {
        let cipher = AesGcm::<Inverted<'_>>::with_backend(&key, backend);
        assert_eq!(cipher.is_some(), backend == Backend::Portable);
    }
}

#[test]
fn a_cipher_may_come_keyed_or_borrowed() {
    let aes = aes::Aes128::new(&[7; 16].into());
    assert_is_gcm_under_sevens(&AesGcm::<_>::from(&aes));
    assert_is_gcm_under_sevens(&Aes128Gcm::from(aes).clone());
}
