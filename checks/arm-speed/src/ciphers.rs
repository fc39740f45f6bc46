//! The ciphers by their names.

use crate::Call;
use crate::ring_like::{AwsLc, LIMITS, Ring, split};
use bench_kit::{ASSOCIATED_DATA, InPlace, NONCE_BYTE, ThroughAead};
use catalog::gcm_siv::aead::{AeadInOut, Key};
use catalog::gcm_siv::{AeadBatch, Aes256GcmSiv, Backend, Tag, WithBackend};
use catalog::{lae, opp_mro, plain_gcm, riv_aead};

pub(crate) fn call(name: &str, call: Call) {
    let (name, backend) = name.split_once(':').unwrap_or((name, ""));
    match name {
        "Aes128Gcm" => call.make(ours::<plain_gcm::Aes128Gcm>(backend)),
        "Aes256Gcm" => call.make(ours::<plain_gcm::Aes256Gcm>(backend)),
        "Aes256GcmSiv" => call.make(ours::<Aes256GcmSiv>(backend)),
        "batch" => call.make(Batch(ours(backend).0)),
        "Opp4" => call.make(ours::<opp_mro::Opp4>(backend)),
        "Mro4" => call.make(ours::<opp_mro::Mro4>(backend)),
        "Riv1024" => call.make(ours::<riv_aead::Riv1024>(backend)),
        "Lae2" => call.make(ours::<lae::Lae2>(backend)),
        "ring-128" => call.make(Ring::new(&ring::aead::AES_128_GCM)),
        "ring-256" => call.make(Ring::new(&ring::aead::AES_256_GCM)),
        "aws-128" => call.make(AwsLc::new(&aws_lc_rs::aead::AES_128_GCM)),
        "aws-256" => call.make(AwsLc::new(&aws_lc_rs::aead::AES_256_GCM)),
        "aws-chacha" => call.make(AwsLc::new(&aws_lc_rs::aead::CHACHA20_POLY1305)),
        _ => panic!("no cipher is called {name}"),
    }
}

/// A core that lacks the named back end runs its default.
fn ours<A: AeadInOut + WithBackend>(backend: &str) -> ThroughAead<A> {
    let named = Backend::ALL.iter().find(|each| each.to_string() == backend);
    assert!(named.is_some() || backend.is_empty(), "no back end is called {backend}");
    let key = Key::<A>::default();
    ThroughAead(named.and_then(|&each| A::with_backend(&key, each)).unwrap_or_else(|| A::new(&key)))
}

const PACKETS: usize = 8;

/// Takes its input as a batch of equal packets.
struct Batch(Aes256GcmSiv);

fn packets(buffer: &mut [u8]) -> [(&mut [u8], &mut Tag); PACKETS] {
    let mut parts = buffer.chunks_exact_mut(buffer.len() / PACKETS);
    std::array::from_fn(|_| {
        let (message, tag) = split(parts.next().expect("a packet"));
        (message, tag.into())
    })
}

impl InPlace for Batch {
    const TAG_LEN: usize = 16 * PACKETS;

    fn seal(&self, buffer: &mut [u8]) {
        let mut batch = packets(buffer).map(|(message, tag)| {
            self.0.to_seal([NONCE_BYTE; 12].into(), ASSOCIATED_DATA, message.into(), tag)
        });
        Aes256GcmSiv::encrypt_batch(&mut batch).expect(LIMITS);
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        let mut batch = packets(buffer).map(|(message, tag)| {
            self.0.to_open([NONCE_BYTE; 12].into(), ASSOCIATED_DATA, message.into(), tag)
        });
        Aes256GcmSiv::decrypt_batch(&mut batch).is_ok()
    }
}
