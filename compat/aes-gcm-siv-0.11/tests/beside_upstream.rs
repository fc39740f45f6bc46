//! One program, compiled against this package and against the published one, gives the same bytes.
#![allow(deprecated)]

use aead::consts::{U16, U32};
use cipher::{BlockCipher, BlockClosure, BlockEncrypt, BlockSizeUser, Key, KeyInit, KeySizeUser};

/// A user's own cipher. It is not `Clone`, and is not AES, so it cannot be skipped.
struct Inverted(aes::Aes256);

impl KeySizeUser for Inverted {
    type KeySize = U32;
}

impl KeyInit for Inverted {
    fn new(key: &Key<Self>) -> Self {
        Self(aes::Aes256::new(&key.iter().map(|byte| !byte).collect()))
    }
}

impl BlockSizeUser for Inverted {
    type BlockSize = U16;
}

impl BlockCipher for Inverted {}

impl BlockEncrypt for Inverted {
    fn encrypt_with_backend(&self, work: impl BlockClosure<BlockSize = U16>) {
        self.0.encrypt_with_backend(work);
    }
}

macro_rules! program {
    ($module:ident, $dependency:ident) => {
        mod $module {
            use ::$dependency::aead::consts::{U0, U12, U16};
            use ::$dependency::aead::{Aead, OsRng, Payload};
            use ::$dependency::{
                A_MAX, AeadCore, AeadInPlace, Aes128GcmSiv, Aes256GcmSiv, AesGcmSiv, C_MAX, Error,
                Key, KeyInit, KeySizeUser, Nonce, P_MAX, Tag,
            };

            pub(super) fn constants() -> [u64; 6] {
                let key: Key<Aes256GcmSiv> = Aes256GcmSiv::generate_key(OsRng);
                let nonce: Nonce = Aes256GcmSiv::generate_nonce(OsRng);
                let short_key = Aes128GcmSiv::key_size();
                [A_MAX, P_MAX, C_MAX, key.len() as u64, nonce.len() as u64, short_key as u64]
            }

            /// What a seal and a failed open leave in the buffer.
            fn exercise<A>(cipher: A, aad: &[u8], msg: &[u8]) -> [Vec<u8>; 2]
            where
                A: AeadInPlace<NonceSize = U12, TagSize = U16, CiphertextOverhead = U0>,
            {
                let nonce = Nonce::from_slice(b"twelve bytes");
                let sealed = cipher.encrypt(nonce, Payload { msg, aad }).unwrap();
                assert_eq!(cipher.decrypt(nonce, Payload { msg: &sealed, aad }).unwrap(), msg);
                let mut buffer = msg.to_vec();
                let tag: Tag = cipher.encrypt_in_place_detached(nonce, aad, &mut buffer).unwrap();
                let refused = cipher.decrypt_in_place_detached(nonce, b"?", &mut buffer, &tag);
                assert_eq!(refused, Err(Error));
                [sealed, buffer]
            }

            pub(super) fn transcript(aad: &[u8], msg: &[u8]) -> [[Vec<u8>; 2]; 6] {
                let key: [u8; 32] = std::array::from_fn(|i| (i + msg.len()) as u8);
                let (short, long) = (key[..16].into(), (&key).into());
                [
                    exercise(Aes128GcmSiv::new(short), aad, msg),
                    exercise(Aes256GcmSiv::new(long).clone(), aad, msg),
                    exercise(Aes128GcmSiv::from(aes::Aes128::new(short)), aad, msg),
                    exercise(Aes256GcmSiv::from(aes::Aes256::new(long)), aad, msg),
                    exercise(AesGcmSiv::<aes::Aes128Enc>::new(short), aad, msg),
                    exercise(AesGcmSiv::<super::Inverted>::new(long), aad, msg),
                ]
            }
        }
    };
}

program!(theirs, upstream);
program!(ours, aes_gcm_siv);

#[test]
fn constants_are_the_same() {
    assert_eq!(ours::constants(), theirs::constants());
}

#[test]
fn every_kind_of_cipher_gives_the_same_bytes() {
    let bytes: Vec<u8> = (0..2000).map(|i| (i * 7) as u8).collect();
    for len in [0, 1, 15, 16, 17, 127, 128, 129, 300, 1500] {
        let (aad, msg) = (&bytes[len..][..len % 40], &bytes[..len]);
        assert_eq!(ours::transcript(aad, msg), theirs::transcript(aad, msg), "{len} bytes");
    }
}
