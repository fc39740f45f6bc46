//! Other projects' ciphers.

use crate::contender::{Contender, HEADER, InPlace};
use aegis::aegis128l::Aegis128L;
use aes_gcm_soft::aead::{AeadInPlace, NewAead};
use std::hint::black_box;

/// `aws-lc-rs` copies the interface of `ring`, so one text serves both.
macro_rules! ring_like {
    ($name:ident, $home:ident) => {
        struct $name($home::aead::LessSafeKey);

        impl $name {
            fn contender(
                name: &'static str,
                algorithm: &'static $home::aead::Algorithm,
            ) -> Contender {
                Contender::peer(name, move || {
                    let key = black_box(&[7; 32][..algorithm.key_len()]);
                    let key = $home::aead::UnboundKey::new(algorithm, key).expect("a whole key");
                    Self($home::aead::LessSafeKey::new(key))
                })
            }
        }

        impl InPlace for $name {
            const TAG_LEN: usize = 16;

            fn seal(&self, buffer: &mut [u8]) {
                let (message, tag) = buffer.split_at_mut(buffer.len() - 16);
                let nonce = $home::aead::Nonce::assume_unique_for_key([0; 12]);
                let sealed = self.0.seal_in_place_separate_tag(
                    nonce,
                    $home::aead::Aad::from(HEADER),
                    message,
                );
                tag.copy_from_slice(sealed.expect("a length within the limits").as_ref());
            }

            fn open(&self, buffer: &mut [u8]) -> bool {
                let nonce = $home::aead::Nonce::assume_unique_for_key([0; 12]);
                self.0.open_in_place(nonce, $home::aead::Aad::from(HEADER), buffer).is_ok()
            }
        }
    };
}

ring_like!(AwsLc, aws_lc_rs);
ring_like!(Ring, ring);

struct Aegis([u8; 16]);

impl InPlace for Aegis {
    const TAG_LEN: usize = 16;

    fn seal(&self, buffer: &mut [u8]) {
        let (message, tag) = buffer.split_at_mut(buffer.len() - 16);
        tag.copy_from_slice(
            &Aegis128L::<16>::new(&self.0, &[0; 16]).encrypt_in_place(message, HEADER),
        );
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        let (message, tag) = buffer.split_last_chunk_mut().expect("a whole tag");
        Aegis128L::<16>::new(&self.0, &[0; 16]).decrypt_in_place(message, tag, HEADER).is_ok()
    }
}

struct Software<A>(A);

impl<A: AeadInPlace + NewAead + Send + 'static> Software<A> {
    fn contender(name: &'static str) -> Contender {
        Contender::peer(name, || Self(A::new(black_box(&Default::default()))))
    }
}

impl<A: AeadInPlace + Send + 'static> InPlace for Software<A> {
    const TAG_LEN: usize = 16;

    fn seal(&self, buffer: &mut [u8]) {
        let (message, tag) = buffer.split_at_mut(buffer.len() - 16);
        let sealed = self.0.encrypt_in_place_detached(&Default::default(), HEADER, message);
        tag.copy_from_slice(&sealed.expect("a length within the limits"));
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        let (message, tag) = buffer.split_at_mut(buffer.len() - 16);
        self.0
            .decrypt_in_place_detached(&Default::default(), HEADER, message, (&*tag).into())
            .is_ok()
    }
}

/// Every peer.
pub fn all() -> Vec<Contender> {
    use aws_lc_rs::aead as aws;
    vec![
        AwsLc::contender("aws-lc-rs AES-128-GCM-SIV", &aws::AES_128_GCM_SIV),
        AwsLc::contender("aws-lc-rs AES-256-GCM-SIV", &aws::AES_256_GCM_SIV),
        AwsLc::contender("aws-lc-rs AES-256-GCM", &aws::AES_256_GCM),
        AwsLc::contender("aws-lc-rs ChaCha20-Poly1305", &aws::CHACHA20_POLY1305),
        Ring::contender("ring AES-128-GCM", &ring::aead::AES_128_GCM),
        Ring::contender("ring AES-256-GCM", &ring::aead::AES_256_GCM),
        Contender::aead_peer::<aes_gcm_siv::Aes128GcmSiv>("aes-gcm-siv 128"),
        Contender::aead_peer::<aes_gcm_siv::Aes256GcmSiv>("aes-gcm-siv 256"),
        Contender::aead_peer::<aes_gcm::Aes256Gcm>("aes-gcm 256"),
        Contender::aead_peer::<chacha20poly1305::ChaCha20Poly1305>("chacha20poly1305"),
        Software::<aes_gcm_soft::Aes128Gcm>::contender("aes-gcm 0.9 128, software"),
        Software::<aes_gcm_soft::Aes256Gcm>::contender("aes-gcm 0.9 256, software"),
        Contender::peer("aegis AEGIS-128L", || Aegis(black_box([7; 16]))),
    ]
}
