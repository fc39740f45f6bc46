//! One way to seal, open and set up a key, whoever made the cipher.

use crate::timing::{Trial, repeat};
use aead::array::typenum::Unsigned;
use aead::{AeadInOut, Key, KeyInit, Nonce};
use mode_kit::{Backend, WithBackend};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// The associated data of every message, as long as a TLS 1.2 record's.
pub const HEADER: &[u8; 13] = b"thirteen byte";

/// What is timed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    /// Sealing this many bytes in place, the same buffer again and again.
    Seal(usize),
    /// Opening this many bytes in place. The ciphertexts are put back while the clock is stopped.
    Open(usize),
    /// Setting up a key, and dropping it.
    SetUp,
}

/// A keyed cipher that works in place on a message with its tag behind it.
pub trait InPlace: Send + 'static {
    /// The length of the tag.
    const TAG_LEN: usize;
    /// Seals all but the end of `buffer`, and puts the tag there.
    fn seal(&self, buffer: &mut [u8]);
    /// Opens `buffer`, and says whether it was authentic.
    fn open(&self, buffer: &mut [u8]) -> bool;
}

struct ThroughAead<A>(A);

impl<A: AeadInOut + Send + 'static> InPlace for ThroughAead<A> {
    const TAG_LEN: usize = A::TagSize::USIZE;

    fn seal(&self, buffer: &mut [u8]) {
        let (message, tag) = buffer.split_at_mut(buffer.len() - Self::TAG_LEN);
        let nonce = Nonce::<A>::default();
        let sealed =
            self.0.encrypt_inout_detached(black_box(&nonce), black_box(HEADER), message.into());
        tag.copy_from_slice(&sealed.expect("a length within the limits"));
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        let (message, tag) = buffer.split_at_mut(buffer.len() - Self::TAG_LEN);
        let (nonce, tag) = (Nonce::<A>::default(), (&*tag).try_into().expect("a whole tag"));
        self.0
            .decrypt_inout_detached(black_box(&nonce), black_box(HEADER), message.into(), tag)
            .is_ok()
    }
}

type MakeTrial = dyn Fn(Operation, Option<Backend>) -> Option<Trial>;

/// A named implementation.
pub struct Contender {
    /// Its name in tables.
    pub name: &'static str,
    /// The back end that it takes by itself, if it is one of ours.
    pub backend: Option<Backend>,
    make: Box<MakeTrial>,
}

impl Contender {
    /// One of ours.
    pub fn of<A: AeadInOut + WithBackend + Send + 'static>(name: &'static str) -> Self {
        let key = || Key::<A>::from_fn(|i| i as u8);
        let make = move |operation: Operation, backend: Option<Backend>| {
            let key = key();
            let Some(backend) = backend else {
                return Some(trial(operation, move || ThroughAead(A::new(black_box(&key)))));
            };
            A::with_backend(&key, backend)?;
            let build = move || A::with_backend(black_box(&key), backend).expect("just built");
            Some(trial(operation, move || ThroughAead(build())))
        };
        Self { name, backend: Some(A::new(&key()).backend()), make: Box::new(make) }
    }

    /// A peer with the `aead` traits.
    pub fn aead_peer<A: AeadInOut + KeyInit + Send + 'static>(name: &'static str) -> Self {
        Self::peer(name, || ThroughAead(A::new(black_box(&Key::<A>::default()))))
    }

    /// Any other peer.
    pub fn peer<C: InPlace>(
        name: &'static str,
        build: impl Fn() -> C + Copy + Send + 'static,
    ) -> Self {
        let make = move |operation: Operation, _: Option<Backend>| Some(trial(operation, build));
        Self { name, backend: None, make: Box::new(make) }
    }

    /// Times `operation` as a program gets it.
    pub fn trial(&self, operation: Operation) -> Trial {
        (self.make)(operation, None).expect("a default back end")
    }

    /// Times `operation` on `backend`, if the CPU and the type have it.
    pub fn trial_on(&self, operation: Operation, backend: Backend) -> Option<Trial> {
        (self.make)(operation, Some(backend))
    }
}

/// Memory that starts on a cache line, so that no contender gains by the allocator's luck.
pub struct Aligned(Vec<u8>, usize);

impl Aligned {
    /// `len` bytes.
    pub fn new(len: usize) -> Self {
        Self(vec![0x5a; len + 64], len)
    }

    /// The bytes.
    pub fn bytes(&mut self) -> &mut [u8] {
        let start = self.0.as_ptr().align_offset(64);
        &mut self.0[start..][..self.1]
    }
}

fn trial<C: InPlace>(operation: Operation, build: impl Fn() -> C + Send + 'static) -> Trial {
    match operation {
        Operation::SetUp => repeat(move || _ = black_box(&build())),
        Operation::Seal(len) => {
            let (cipher, mut buffer) = (build(), Aligned::new(len + C::TAG_LEN));
            repeat(move || cipher.seal(black_box(buffer.bytes())))
        }
        Operation::Open(len) => opening(build(), len),
    }
}

fn opening<C: InPlace>(cipher: C, len: usize) -> Trial {
    let mut sealed = vec![0x5a; len + C::TAG_LEN];
    cipher.seal(&mut sealed);
    // Enough copies to hide the cost of reading the clock, and few enough to stay in the cache.
    let slot_len = sealed.len().next_multiple_of(64);
    let slots = (24_000 / slot_len).max(1);
    let mut memory = Aligned::new(slots * slot_len);
    Box::new(move |mut left| {
        let mut elapsed = Duration::ZERO;
        while left > 0 {
            let batch = left.min(slots as u64);
            let memory = &mut memory.bytes()[..batch as usize * slot_len];
            for slot in memory.chunks_exact_mut(slot_len) {
                slot[..sealed.len()].copy_from_slice(&sealed);
            }
            let start = Instant::now();
            for slot in memory.chunks_exact_mut(slot_len) {
                assert!(cipher.open(black_box(&mut slot[..sealed.len()])));
            }
            elapsed += start.elapsed();
            left -= batch;
        }
        elapsed
    })
}
