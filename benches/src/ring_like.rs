//! The ciphers of `ring` and `aws-lc-rs`. `checks/arm-speed` has this file too.

use bench_kit::{ASSOCIATED_DATA, InPlace, NONCE_BYTE};

pub(crate) const LIMITS: &str = "a length within the limits";

pub(crate) fn split(buffer: &mut [u8]) -> (&mut [u8], &mut [u8; 16]) {
    buffer.split_last_chunk_mut().expect("room for a tag")
}

/// `aws-lc-rs` has the interface of `ring`, so one text serves both.
macro_rules! ring_like {
    ($name:ident, $home:ident) => {
        pub(crate) struct $name($home::aead::LessSafeKey);

        impl $name {
            pub(crate) fn new(algorithm: &'static $home::aead::Algorithm) -> Self {
                let key = std::hint::black_box(&[7; 32][..algorithm.key_len()]);
                let key = $home::aead::UnboundKey::new(algorithm, key).expect("a whole key");
                Self($home::aead::LessSafeKey::new(key))
            }
        }

        impl InPlace for $name {
            fn seal(&self, buffer: &mut [u8]) {
                let (message, tag) = split(buffer);
                let nonce = $home::aead::Nonce::assume_unique_for_key([NONCE_BYTE; 12]);
                let associated_data = $home::aead::Aad::from(ASSOCIATED_DATA);
                let sealed = self.0.seal_in_place_separate_tag(nonce, associated_data, message);
                tag.copy_from_slice(sealed.expect(LIMITS).as_ref());
            }

            fn open(&self, buffer: &mut [u8]) -> bool {
                let nonce = $home::aead::Nonce::assume_unique_for_key([NONCE_BYTE; 12]);
                self.0.open_in_place(nonce, $home::aead::Aad::from(ASSOCIATED_DATA), buffer).is_ok()
            }
        }
    };
}

ring_like!(AwsLc, aws_lc_rs);
ring_like!(Ring, ring);
