//! The passes, written once for every back end.

use crate::{Block, Context};
use aead::inout::InOutBuf;
use aes_polyval::{Block as Lane, Cipher, Xor64};
use clhash::bulk::{Key, Running};
use mode_kit::simd::{Absorb, Vector};

/// The PRF, with the associated data and the nonce taken in.
#[derive(Clone, Copy)]
struct Prf<'a, V: Vector, const M: usize> {
    hash: Running<'a, V, M, 2>,
    context: &'a Context<'a>,
}

impl<'a, V: Vector, const M: usize> Prf<'a, V, M> {
    #[inline(always)]
    fn start(token: V::Token, key: &'a Key<M, 2>, context: &'a Context<'a>) -> Self {
        let mut hash = Running::new(token, key);
        hash.absorb_padded(context.associated_data);
        if let Some(nonce) = context.nonce.first_chunk::<16>() {
            hash.absorb_pair(V::Lane::load(token, nonce));
        }
        Self { hash, context }
    }

    #[inline(always)]
    fn of(mut self, aes: &impl Cipher<Vector = V>, text: &[u8]) -> V::Lane {
        self.hash.absorb_padded(text);
        let domain = self.context.domain;
        self.finish(aes, domain, text.len())
    }

    /// Applies the keystream of `iv`, and hashes its output on the way.
    #[inline(always)]
    fn of_output(
        mut self,
        aes: &impl Cipher<Vector = V>,
        iv: V::Lane,
        buffer: InOutBuf<'_, '_, u8>,
        domain: u8,
    ) -> V::Lane {
        let len = buffer.len();
        apply(aes, iv, buffer, &mut self.hash);
        self.finish(aes, domain, len)
    }

    #[inline(always)]
    fn finish(mut self, aes: &impl Cipher<Vector = V>, domain: u8, text_len: usize) -> V::Lane {
        let (header_len, text_len) = (self.context.associated_data.len() as u64, text_len as u64);
        let lengths = u128::from(u64::from(domain) << 60 | header_len) << 64 | u128::from(text_len);
        self.hash.absorb_pair(aes.block(lengths.swap_bytes()));

        let padded = header_len.next_multiple_of(16) + text_len.next_multiple_of(16);
        let [low, high] = self.hash.finish(padded + self.context.nonce.len() as u64 + 16);
        aes.encrypt(low.zip64(high)[0])
    }
}

/// The stream cipher.
#[inline(always)]
fn apply<C: Cipher>(
    aes: &C,
    iv: Lane<C>,
    buffer: InOutBuf<'_, '_, u8>,
    hash: &mut impl Absorb<C::Vector>,
) {
    aes.counter_mode_then_hash::<Xor64>(aes.encrypt(iv), buffer, hash);
}

pub(super) struct Apply<'a>(pub(super) &'a Block, pub(super) InOutBuf<'a, 'a, u8>);

impl Apply<'_> {
    #[inline(always)]
    pub(super) fn run<C: Cipher>(self, aes: &C) {
        aes.counter_mode::<Xor64>(aes.encrypt(aes.load(self.0)), self.1);
    }
}

pub(super) struct Evaluate<'a, const M: usize>(
    pub(super) &'a Key<M, 2>,
    pub(super) &'a Context<'a>,
    pub(super) &'a [u8],
);

impl<const M: usize> Evaluate<'_, M> {
    #[inline(always)]
    pub(super) fn run<C: Cipher>(self, aes: &C) -> Block {
        let Self(key, context, text) = self;
        Prf::start(aes.cpu().token(), key, context).of(aes, text).to_bytes()
    }
}

pub(super) struct ApplyAndEvaluate<'a, const M: usize>(
    pub(super) &'a Key<M, 2>,
    pub(super) &'a Context<'a>,
    pub(super) &'a Block,
    pub(super) InOutBuf<'a, 'a, u8>,
);

impl<const M: usize> ApplyAndEvaluate<'_, M> {
    #[inline(always)]
    pub(super) fn run<C: Cipher>(self, aes: &C) -> Block {
        let Self(key, context, iv, buffer) = self;
        let prf = Prf::start(aes.cpu().token(), key, context);
        prf.of_output(aes, aes.load(iv), buffer, context.domain).to_bytes()
    }
}

/// The domain is hashed last, so both calls of the PRF share the work on the associated data.
pub(super) struct ThreePasses<'a, const M: usize> {
    pub(super) key: &'a Key<M, 2>,
    pub(super) context: &'a Context<'a>,
    pub(super) offset: &'a Block,
    pub(super) buffer: InOutBuf<'a, 'a, u8>,
    pub(super) output_domain: u8,
}

impl<const M: usize> ThreePasses<'_, M> {
    #[inline(always)]
    pub(super) fn run<C: Cipher>(self, aes: &C) -> [Block; 2] {
        let Self { key, context, offset, buffer, output_domain } = self;
        let prf = Prf::start(aes.cpu().token(), key, context);
        let iv = prf.of(aes, buffer.get_in()) ^ aes.load(offset);
        [iv.to_bytes(), prf.of_output(aes, iv, buffer, output_domain).to_bytes()]
    }
}
