//! One program, compiled against this package and against the published one, gives the same bytes.
#![allow(deprecated)]

use aead::consts::U16;
use cipher::{BlockCipher, BlockClosure, BlockEncrypt, BlockSizeUser, Key, KeyInit, KeySizeUser};
use std::marker::PhantomData;
use testkit::noise;

/// It is not AES, so it cannot be skipped. It is neither `'static` nor `Clone`.
struct Twice<'a>(aes::Aes128, PhantomData<&'a ()>);

impl KeySizeUser for Twice<'_> {
    type KeySize = U16;
}

impl KeyInit for Twice<'_> {
    fn new(key: &Key<Self>) -> Self {
        let mut derived = *key;
        aes::Aes128::new(key).encrypt_block(&mut derived);
        Self(aes::Aes128::new(&derived), PhantomData)
    }
}

impl BlockSizeUser for Twice<'_> {
    type BlockSize = U16;
}

impl BlockCipher for Twice<'_> {}

impl BlockEncrypt for Twice<'_> {
    fn encrypt_with_backend(&self, work: impl BlockClosure<BlockSize = U16>) {
        self.0.encrypt_with_backend(work);
    }
}

macro_rules! program {
    ($module:ident, $dependency:ident) => {
        mod $module {
            use super::{Twice, noise};
            use ::$dependency::aead::consts::*;
            use ::$dependency::aead::{Aead, OsRng, Payload};
            use ::$dependency::aes::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};
            use ::$dependency::*;

            pub(super) fn constants() -> [u64; 6] {
                let key: Key<Aes256Gcm> = Aes256Gcm::generate_key(OsRng);
                let nonce: Nonce<U12> = Aes256Gcm::generate_nonce(OsRng);
                let tag: Tag = Default::default();
                [A_MAX, P_MAX, C_MAX, key.len() as u64, nonce.len() as u64, tag.len() as u64]
            }

            fn keyed<A: KeyInit>(seed: usize) -> A {
                A::new_from_slice(&noise(seed as u64, A::key_size())).unwrap()
            }

            /// What a seal and a failed open leave in the buffer.
            fn exercise<A: AeadInPlace>(cipher: A, len: usize) -> [Vec<u8>; 2] {
                let (aad, msg) = (&noise(1, len % 40), &noise(2, len));
                let nonce = &noise(3, size_of::<aead::Nonce<A>>()).into_iter().collect();
                let sealed = cipher.encrypt(nonce, Payload { msg, aad }).unwrap();
                assert_eq!(&cipher.decrypt(nonce, Payload { msg: &sealed, aad }).unwrap(), msg);
                let mut buffer = msg.clone();
                let mut tag = cipher.encrypt_in_place_detached(nonce, aad, &mut buffer).unwrap();
                *tag.last_mut().unwrap() ^= 1;
                let refused = cipher.decrypt_in_place_detached(nonce, aad, &mut buffer, &tag);
                assert_eq!(refused, Err(Error));
                [sealed, buffer]
            }

            fn with_tag<T: TagSize>(len: usize) -> [Vec<u8>; 2] {
                exercise(keyed::<AesGcm<Aes256, U12, T>>(len), len)
            }

            pub(super) fn transcript(len: usize) -> Vec<[Vec<u8>; 2]> {
                vec![
                    exercise(keyed::<Aes128Gcm>(len), len),
                    exercise(keyed::<Aes256Gcm>(len).clone(), len),
                    exercise(keyed::<AesGcm<Aes128Enc, U1>>(len), len),
                    exercise(keyed::<AesGcm<Aes192, U12>>(len), len),
                    exercise(keyed::<AesGcm<Aes192Enc, U16, U12>>(len), len),
                    exercise(keyed::<AesGcm<Aes256, U16>>(len), len),
                    exercise(keyed::<AesGcm<Aes256Enc, U100>>(len), len),
                    exercise(keyed::<AesGcm<Twice<'_>, U8, U13>>(len), len),
                    exercise(Aes128Gcm::from(keyed::<Aes128>(len)), len),
                    exercise(AesGcm::<_, U12>::from(&keyed::<Aes256>(len)), len),
                    with_tag::<U12>(len),
                    with_tag::<U14>(len),
                    with_tag::<U15>(len),
                ]
            }
        }
    };
}

program!(theirs, upstream);
program!(ours, aes_gcm);

#[test]
fn constants_are_the_same() {
    assert_eq!(ours::constants(), theirs::constants());
}

#[test]
fn every_shape_gives_the_same_bytes() {
    for len in (0..50).map(|step| step * step) {
        assert_eq!(ours::transcript(len), theirs::transcript(len), "{len} bytes");
    }
}

#[test]
#[cfg(all(unix, target_pointer_width = "64"))]
fn a_message_over_the_standards_limit_is_not_touched() {
    use aes_gcm::{AeadInPlace, Aes128Gcm};
    let (cipher, nonce, len) = (Aes128Gcm::new(&[7; 16].into()), [1; 12].into(), (1 << 36) - 31);
    // SAFETY: a cipher reads only the length of input that is over its limit. One that reads more
    // faults, which is the failure that this test looks for.
    let mut memory = unsafe { testkit::memory::Fenced::untouchable(len) }.unwrap();
    let message = memory.slice(len, false);
    assert!(cipher.encrypt_in_place_detached(&nonce, b"", message).is_err());
    assert!(cipher.decrypt_in_place_detached(&nonce, b"", message, &[0; 16].into()).is_err());
}
