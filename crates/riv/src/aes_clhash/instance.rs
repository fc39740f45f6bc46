//! The paper's keys, PRF and stream cipher, written once for every back end.

use crate::mode::{Block, Buffer, Functions, Inputs};
use aes::Aes128;
use aes_polyval::{Absorb, AesKey, Block as Value, Cipher, Engine, LittleEndian32, Xor64};
use clhash::RunningBeside;
use mode_kit::{Frames, Secret, enter};

/// F hashes its domain in the top four bits of the 64 that hold the length of A.
pub(super) const DOMAIN_SHIFT: u32 = 60;

#[derive(Clone)]
pub(super) struct Keys<const M: usize> {
    pub(super) kh: clhash::Key<M, 2>,
    pub(super) ke: AesKey<Aes128>,
}

impl<const M: usize> Keys<M> {
    /// Ke ‖ Kh = AES(K, 0) ‖ AES(K, 1) ‖ ….
    #[inline(always)]
    pub(super) fn derive(frames: Frames<'_>, engine: Engine, key: &Block) -> Secret<Self> {
        let (k, mut ke) = (AesKey::<Aes128>::new(frames, engine, key.into()), Block::default());
        encrypt_counters(frames, &k, 0, &mut ke);
        // Kh is filled in place, because each move of it would take as much stack again.
        let mut keys = Secret::new(Self {
            kh: clhash::Key::ZERO,
            ke: AesKey::new(frames, engine, (&ke).into()),
        });
        keys.kh.fill(|offset, part| {
            encrypt_counters(frames, &k, 1 + offset / size_of::<Block>(), part)
        });
        keys
    }
}

/// Replaces `zeros` with AES(K, `first`) ‖ AES(K, `first` + 1) ‖ …. A key has far fewer than 2^32
/// blocks, so a 32-bit counter gives the bytes of `le128`.
#[inline(never)]
fn encrypt_counters(frames: Frames<'_>, k: &AesKey<Aes128>, first: usize, zeros: &mut [u8]) {
    enter!(k.engine(), within frames, |cpu| {
    let aes = k.on(cpu);
    aes.counter_mode::<LittleEndian32>(aes.block(first as u128), zeros.into());
    });
}

/// Stream(IV, X): V = AES(Ke, IV), and block i of the keystream is AES(Ke, V ⊕ i). A text has
/// fewer than 2^64 blocks, so i changes only the first eight bytes.
#[inline(always)]
pub(super) fn stream<C: Cipher>(aes: &C, iv: Value<C>, buffer: Buffer<'_>) {
    aes.counter_mode::<Xor64>(aes.encrypt(iv), buffer);
}

/// The stream cipher and F for one message, where
/// F(d, X) = AES(Ke, CLHASH(Kh, zeros(A, 16) ‖ N ‖ zeros(X, 16) ‖ d and the lengths)).
pub(super) struct Instance<'a, C: Cipher, const M: usize> {
    aes: &'a C,
    /// The hash after A and N. The domain comes last, so both calls of F go on from here.
    prefix: RunningBeside<'a, C, M, 2>,
    associated_data_len: u64,
}

impl<'a, C: Cipher, const M: usize> Instance<'a, C, M> {
    #[inline(always)]
    pub(super) fn new(aes: &'a C, kh: &'a clhash::Key<M, 2>, inputs: &Inputs<'_>) -> Self {
        let mut prefix = kh.on(aes.cpu());
        prefix.absorb_padded(inputs.associated_data);
        prefix.absorb_padded(inputs.nonce);
        Self { aes, prefix, associated_data_len: inputs.associated_data.len() as u64 }
    }

    /// The rest of F, once `hash` has taken in a text of `len` bytes.
    #[inline(always)]
    fn finish(&self, hash: &mut RunningBeside<'a, C, M, 2>, domain: u8, len: usize) -> Value<C> {
        // These are be64(d · 2^60 + len(A)) ‖ be64(len(X)), as one little-endian integer.
        let first = u64::from(domain) << DOMAIN_SHIFT | self.associated_data_len;
        let lengths = (u128::from(first) << 64 | len as u128).swap_bytes();
        self.aes.encrypt(hash.finish_with(self.aes.block(lengths)))
    }
}

impl<C: Cipher, const M: usize> Functions for Instance<'_, C, M> {
    type Value = Value<C>;

    #[inline(always)]
    fn load(&self, bytes: &Block) -> Value<C> {
        self.aes.load(bytes)
    }

    #[inline(always)]
    fn bytes(&self, value: Value<C>) -> Block {
        self.aes.bytes(value)
    }

    #[inline(always)]
    fn prf(&self, domain: u8, text: &[u8]) -> Value<C> {
        let mut hash = self.prefix;
        hash.absorb_padded(text);
        self.finish(&mut hash, domain, text.len())
    }

    #[inline(always)]
    fn stream(&self, iv: Value<C>, buffer: Buffer<'_>) {
        stream(self.aes, iv, buffer);
    }

    #[inline(always)]
    fn stream_then_prf(&self, iv: Value<C>, buffer: Buffer<'_>, domain: u8) -> Value<C> {
        let (mut hash, len) = (self.prefix, buffer.len());
        self.aes.counter_mode_then_hash::<Xor64>(self.aes.encrypt(iv), buffer, &mut hash);
        self.finish(&mut hash, domain, len)
    }
}
