//! Other projects' ciphers.

use crate::ring_like::{AwsLc, LIMITS, Ring, split};
use aead::consts::{U12, U16};
use bench_kit::{ASSOCIATED_DATA, Contender, InPlace, NONCE_BYTE};
use catalog::gcm_siv::{Aes256GcmSiv, Backend, WithBackend};
use rscrypto::aead::expert::AeadWithNonce;
use stand_in_0_11::aead::{AeadInPlace, KeyInit};
use std::hint::black_box;

/// The implementations of plain AES-256-GCM from which the fastest is taken.
pub const PLAIN_GCM: &[&str] =
    &["ring AES-256-GCM", "aws-lc-rs AES-256-GCM", "rscrypto AES-256-GCM"];
/// `ring` and `aws-lc-rs` alone, with each size of key.
pub const RING_AND_AWS: [&[&str]; 2] = [
    &["ring AES-128-GCM", "aws-lc-rs AES-128-GCM"],
    &["ring AES-256-GCM", "aws-lc-rs AES-256-GCM"],
];
/// The other implementations of AES-256-GCM-SIV.
pub const GCM_SIV: &[&str] =
    &["aws-lc-rs AES-256-GCM-SIV", "rscrypto AES-256-GCM-SIV", AES_GCM_SIV];
/// RustCrypto's AES-256-GCM-SIV.
pub const AES_GCM_SIV: &str = "aes-gcm-siv AES-256";
/// The fastest ChaCha20-Poly1305 here.
pub const CHACHA: &str = "aws-lc-rs ChaCha20-Poly1305";
/// The yardstick of RIV, which is built on AES-128.
pub const GCM_SIV_128: &str = "aws-lc-rs AES-128-GCM-SIV";
/// Our own `compat/aes-gcm-siv-0.11`, which has no back end to choose and so is timed like a peer.
pub const STAND_IN: &str = "the stand-in for 0.11";
/// The same of `compat/aes-gcm-0.10`.
pub const GCM_STAND_IN: &str = "the stand-in for aes-gcm 0.10";

/// A contender for one of `rscrypto`'s ciphers.
macro_rules! rscrypto {
    ($name:expr, $cipher:ident, $key:ident, $tag:ident) => {{
        use rscrypto::aead::{Nonce96, $cipher, $key, $tag};
        const NONCE: Nonce96 = Nonce96::from_bytes([NONCE_BYTE; 12]);
        struct Peer($cipher);

        impl InPlace for Peer {
            fn seal(&self, buffer: &mut [u8]) {
                let (message, tag) = split(buffer);
                let sealed = self.0.encrypt_in_place(&NONCE, ASSOCIATED_DATA, message);
                tag.copy_from_slice(sealed.expect(LIMITS).as_ref());
            }

            fn open(&self, buffer: &mut [u8]) -> bool {
                let (message, tag) = split(buffer);
                self.0
                    .decrypt_in_place(&NONCE, ASSOCIATED_DATA, message, &$tag::from_bytes(*tag))
                    .is_ok()
            }
        }
        Contender::peer($name, || Peer($cipher::new(black_box(&$key::from_bytes([7; 32])))))
    }};
}

/// A contender for one of the AEGIS-128 ciphers, which take their key with every message.
macro_rules! aegis {
    ($name:expr, $cipher:ty) => {{
        struct Peer([u8; 16]);

        impl InPlace for Peer {
            fn seal(&self, buffer: &mut [u8]) {
                let (message, tag) = split(buffer);
                *tag = <$cipher>::new(&self.0, &[NONCE_BYTE; 16])
                    .encrypt_in_place(message, ASSOCIATED_DATA);
            }

            fn open(&self, buffer: &mut [u8]) -> bool {
                let (message, tag) = split(buffer);
                let cipher = <$cipher>::new(&self.0, &[NONCE_BYTE; 16]);
                cipher.decrypt_in_place(message, tag, ASSOCIATED_DATA).is_ok()
            }
        }
        Contender::peer($name, || Peer(black_box([7; 16])))
    }};
}

/// It has the traits of `aead` 0.5.
struct StandIn<A>(A);

#[inline(always)]
fn stand_in<A: KeyInit>() -> StandIn<A> {
    StandIn(A::new(black_box(&Default::default())))
}

impl<A: AeadInPlace<NonceSize = U12, TagSize = U16> + Send + 'static> InPlace for StandIn<A> {
    fn seal(&self, buffer: &mut [u8]) {
        let ((message, tag), nonce) = (split(buffer), [NONCE_BYTE; 12].into());
        let (nonce, data) = (black_box(&nonce), black_box(ASSOCIATED_DATA));
        *tag = self.0.encrypt_in_place_detached(nonce, data, message).expect(LIMITS).into();
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        let ((message, tag), nonce) = (split(buffer), [NONCE_BYTE; 12].into());
        let (nonce, data) = (black_box(&nonce), black_box(ASSOCIATED_DATA));
        self.0.decrypt_in_place_detached(nonce, data, message, (&*tag).into()).is_ok()
    }
}

/// AEGIS-128L, and each wider AEGIS-128 for which this CPU has AES instructions of that width.
pub fn aegis() -> Vec<Contender> {
    use aegis::{aegis128l::Aegis128L, aegis128x2::Aegis128X2, aegis128x4::Aegis128X4};
    let has = |backend: Backend| Aes256GcmSiv::with_backend(&[0; 32].into(), backend).is_some();
    let mut all = vec![aegis!("aegis AEGIS-128L", Aegis128L<16>)];
    all.extend(has(Backend::Vaes).then(|| aegis!("aegis AEGIS-128X2", Aegis128X2<16>)));
    all.extend(has(Backend::Avx512).then(|| aegis!("aegis AEGIS-128X4", Aegis128X4<16>)));
    all
}

/// Every peer.
pub fn all() -> Vec<Contender> {
    use aws_lc_rs::aead as aws;
    let mut all = vec![
        Contender::peer(GCM_SIV_128, || AwsLc::new(&aws::AES_128_GCM_SIV)),
        Contender::peer("aws-lc-rs AES-256-GCM-SIV", || AwsLc::new(&aws::AES_256_GCM_SIV)),
        Contender::peer("aws-lc-rs AES-128-GCM", || AwsLc::new(&aws::AES_128_GCM)),
        Contender::peer("aws-lc-rs AES-256-GCM", || AwsLc::new(&aws::AES_256_GCM)),
        Contender::peer(CHACHA, || AwsLc::new(&aws::CHACHA20_POLY1305)),
        Contender::peer("ring AES-128-GCM", || Ring::new(&ring::aead::AES_128_GCM)),
        Contender::peer("ring AES-256-GCM", || Ring::new(&ring::aead::AES_256_GCM)),
        rscrypto!("rscrypto AES-256-GCM-SIV", Aes256GcmSiv, Aes256GcmSivKey, Aes256GcmSivTag),
        rscrypto!("rscrypto AES-256-GCM", Aes256Gcm, Aes256GcmKey, Aes256GcmTag),
        Contender::aead_peer::<aes_gcm_siv::Aes128GcmSiv>("aes-gcm-siv AES-128"),
        Contender::aead_peer::<aes_gcm_siv::Aes256GcmSiv>(AES_GCM_SIV),
        Contender::aead_peer::<aes_gcm::Aes256Gcm>("aes-gcm AES-256"),
        Contender::aead_peer::<chacha20poly1305::ChaCha20Poly1305>("chacha20poly1305"),
        Contender::peer(STAND_IN, stand_in::<stand_in_0_11::Aes256GcmSiv>),
        Contender::peer(GCM_STAND_IN, stand_in::<stand_in_0_10::Aes256Gcm>),
    ];
    all.extend(aegis());
    all
}
