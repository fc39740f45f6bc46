//! Every type whose nonce has room for STREAM's counter works with `aead-stream`.

use aead_stream::aead::array::{ArraySize, typenum::Unsigned};
use aead_stream::aead::consts::U5;
use aead_stream::aead::{AeadCore, AeadInOut, KeyInit};
use aead_stream::{DecryptorBE32, EncryptorBE32};
use std::marker::PhantomData;
use std::ops::Sub;

struct Probe<A>(PhantomData<A>);

impl<A: AeadInOut<NonceSize: Sub<U5, Output: ArraySize>> + KeyInit> Probe<A> {
    /// Streams three chunks, and gives the bytes that are left for a nonce prefix.
    fn prefix_len(&self) -> Option<usize> {
        let (key, prefix) = (Default::default(), Default::default());
        let mut encryptor = EncryptorBE32::<A>::new(&key, &prefix);
        let [first, second] =
            [b"one", b"two"].map(|chunk| encryptor.encrypt_next(&chunk[..]).unwrap());
        let last = encryptor.encrypt_last(&b"end"[..]).unwrap();

        let decryptor = || DecryptorBE32::<A>::new(&key, &prefix);
        assert!(
            decryptor().decrypt_next(&second[..]).is_err()
                && decryptor().decrypt_last(&first[..]).is_err()
        );
        let mut decryptor = decryptor();
        assert_eq!(decryptor.decrypt_next(&first[..]).unwrap(), b"one");
        assert_eq!(decryptor.decrypt_next(&second[..]).unwrap(), b"two");
        assert_eq!(decryptor.decrypt_last(&last[..]).unwrap(), b"end");
        Some(prefix.len())
    }
}

/// Chosen only for a type to which the method above does not apply.
trait NonceTooShort {
    fn prefix_len(&self) -> Option<usize> {
        None
    }
}

impl<A> NonceTooShort for Probe<A> {}

#[test]
fn all_but_the_type_without_a_nonce_stream() {
    let results = catalog::each_type!(|A, name| (
        name,
        <A as AeadCore>::NonceSize::USIZE,
        Probe::<A>(PhantomData).prefix_len()
    ));
    for (name, nonce_len, prefix_len) in results {
        assert_eq!(prefix_len, nonce_len.checked_sub(5), "{name}");
        assert_eq!(prefix_len.is_none(), name == "Riv1024Deterministic");
    }
}
