//! A long-lived AES key, and the choice of its back end.

use crate::ghash_key::Interleave;
use crate::portable::Portable;
use crate::tuned::{RoundKeys, Tuned};
use crate::{Counter, GhashHasher, Job, Rekey};
use cipher::consts::U16;
use cipher::inout::InOutBuf;
use cipher::{BlockCipherEncrypt, Key, KeyInit};
use core::marker::PhantomData;
use mode_kit::Backend;
use mode_kit::secret::Secret;
use mode_kit::simd::{self, AesEngine, AesKernel, STRIDE, TUNED_LANES, Vector};

/// AES-128 or AES-256, named by its type in the `aes` crate.
pub trait Variant: BlockCipherEncrypt<BlockSize = U16> + KeyInit + Clone {
    /// The number of rounds.
    const ROUNDS: usize;
    /// The type that makes no keys for decryption.
    type EncryptOnly: BlockCipherEncrypt<BlockSize = U16> + KeyInit;
}

impl Variant for aes::Aes128 {
    const ROUNDS: usize = 10;
    type EncryptOnly = aes::Aes128Enc;
}

impl Variant for aes::Aes256 {
    const ROUNDS: usize = 14;
    type EncryptOnly = aes::Aes256Enc;
}

/// A back end that this CPU has. `None` inside stands for the portable one.
#[derive(Clone, Copy)]
pub struct Engine(pub(crate) Option<AesEngine>);

impl Engine {
    /// Any CPU.
    pub const PORTABLE: Self = Self(None);

    /// The fastest.
    #[inline]
    pub fn best() -> Self {
        Self(AesEngine::best())
    }

    /// That of `backend`, if the CPU has it.
    pub fn new(backend: Backend) -> Option<Self> {
        let tuned = AesEngine::new(backend);
        (tuned.is_some() || backend == Backend::Portable).then_some(Self(tuned))
    }
}

/// An AES key on some back end.
#[derive(Clone)]
pub struct Aes<A>(Secret<Keyed<A>>);

#[derive(Clone)]
enum Keyed<A> {
    Portable(A),
    Tuned(AesEngine, RoundKeys),
}

/// The powers of a POLYVAL key that a short message gets. More would take longer than they save.
const SHORT_POWERS: usize = 4;

impl<A: Variant> Aes<A> {
    /// Expands `key`.
    pub fn new(engine: Engine, key: &Key<A>) -> Self {
        match engine.0 {
            Some(engine) => Self(Secret::new(Keyed::Tuned(engine, engine.run(Expand::<A>(key))))),
            None => A::new(key).into(),
        }
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        match &*self.0 {
            Keyed::Portable(_) => Backend::Portable,
            Keyed::Tuned(engine, _) => engine.backend(),
        }
    }

    /// Runs `job`, whose longest string has `longest` bytes, on the vectors that suit it.
    #[cfg_attr(optimised, inline(always))]
    pub fn run<J: Job>(&self, longest: usize, job: J) -> J::Output {
        if longest <= J::SHORT_LEN {
            self.run_on::<J, true>(job)
        } else {
            self.run_on::<J, false>(job)
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn run_on<J: Job, const SHORT: bool>(&self, job: J) -> J::Output {
        match &*self.0 {
            Keyed::Portable(aes) => run_portable(aes, job),
            Keyed::Tuned(engine, keys) => engine.run(Run::<A, J, SHORT>(keys, job, PhantomData)),
        }
    }

    /// Encrypts one block.
    pub fn encrypt(&self, block: &[u8; 16]) -> [u8; 16] {
        self.run_on::<_, true>(EncryptBlock(block))
    }

    /// XORs `buffer` with the encrypted counter blocks.
    pub fn counter_mode<N: Counter>(&self, first: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        self.run_on::<_, false>(CounterMode::<N>(first, buffer, PhantomData));
    }

    /// As [`Self::counter_mode`], with GHASH of the output running between the rounds.
    pub fn counter_mode_and_hash<N: Counter>(
        &self,
        first: &[u8; 16],
        mut buffer: InOutBuf<'_, '_, u8>,
        hasher: &mut GhashHasher<'_>,
    ) {
        if let (Keyed::Tuned(engine, keys), Some(hash)) = (&*self.0, hasher.tuned()) {
            engine.run(Interleave::<A, N> { keys, first, buffer, hash, kinds: PhantomData });
        } else {
            self.counter_mode::<N>(first, buffer.reborrow());
            hasher.update_padded(buffer.get_out());
        }
    }
}

/// The `aes` crate does not give out its key, so this is always the portable back end.
impl<A: Variant> From<A> for Aes<A> {
    fn from(aes: A) -> Self {
        Self(Secret::new(Keyed::Portable(aes)))
    }
}

/// Keeps the portable code's stack frame out of the tuned paths.
#[inline(never)]
fn run_portable<A: Variant, J: Job>(aes: &A, job: J) -> J::Output {
    job.run(&Portable(aes))
}

struct Run<'a, A, J, const SHORT: bool>(&'a RoundKeys, J, PhantomData<A>);

impl<A: Variant, J: Job, const SHORT: bool> AesKernel for Run<'_, A, J, SHORT> {
    type Output = J::Output;
    const MAY_SPILL: bool = !SHORT;

    #[cfg_attr(optimised, inline(always))]
    fn run<V: simd::Aes<Lane: simd::Aes>>(self, token: V::Token) -> J::Output {
        let Self(keys, job, _) = self;
        if const { SHORT } {
            job.run(&Tuned::<A, V::Lane, SHORT_POWERS>::new(token, keys))
        } else {
            job.run(&Tuned::<A, V, { STRIDE * TUNED_LANES }>::new(token, keys))
        }
    }
}

struct Expand<'a, A: Variant>(&'a Key<A>);

impl<A: Variant> AesKernel for Expand<'_, A> {
    type Output = RoundKeys;

    #[cfg_attr(optimised, inline(always))]
    fn run<V: simd::Aes<Lane: simd::Aes>>(self, token: V::Token) -> RoundKeys {
        let last_half = &self.0[self.0.len() - 16..];
        let mut keys = RoundKeys::ZERO;
        keys.expand::<A, _>([V::Lane::load(token, self.0), V::Lane::load(token, last_half)]);
        keys
    }
}

struct EncryptBlock<'a>(&'a [u8; 16]);

impl Job for EncryptBlock<'_> {
    type Output = [u8; 16];

    #[cfg_attr(optimised, inline(always))]
    fn run<C: Rekey>(self, aes: &C) -> [u8; 16] {
        aes.encrypt(aes.load(self.0)).to_bytes()
    }
}

struct CounterMode<'a, N>(&'a [u8; 16], InOutBuf<'a, 'a, u8>, PhantomData<N>);

impl<N: Counter> Job for CounterMode<'_, N> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<C: Rekey>(self, aes: &C) {
        aes.counter_mode::<N>(aes.load(self.0), self.1, &mut ());
    }
}
