//! The way into the cipher's back end, and the scrub on the way out.
//!
//! A cipher lends its back end only to a closure that is generic over it. Rust has no syntax for
//! such a closure, so each is written out as a struct that implements [`Steps`].

use crate::duplex::Duplex;
use cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
};
use mode_kit::{Depth, SMALL_CPU};

/// Runs `work`, and then with `zeroize` overwrites the stack that it used.
///
/// On a microcontroller the scrub's frames would take half as much stack again as the mode. There
/// only the state is wiped, which is why each copy of it is a `Secret`.
#[inline(always)]
pub(crate) fn scrubbed<R>(work: impl FnOnce() -> R) -> R {
    if const { SMALL_CPU } { work() } else { mode_kit::scrubbed(Depth::BLOCK_CIPHER, work) }
}

/// Some steps of the mode, for any back end of the cipher.
pub(crate) trait Steps {
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>);
}

/// Runs `steps` on `state`. Entering can cost as much as three blocks, so a message does it once.
///
/// It is never inlined, so that sealing and opening share one copy of their steps.
#[inline(never)]
pub(crate) fn enter<C: BlockCipherEncrypt>(cipher: &C, state: &mut Block<C>, steps: impl Steps) {
    cipher.encrypt_with_backend(Closure::<C, _> { state, steps });
}

struct Closure<'a, C: BlockSizeUser, S> {
    state: &'a mut Block<C>,
    steps: S,
}

impl<C: BlockSizeUser, S> BlockSizeUser for Closure<'_, C, S> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockSizeUser, S: Steps> BlockCipherEncClosure for Closure<'_, C, S> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = C::BlockSize>>(self, backend: &B) {
        self.steps.run(&mut Duplex { backend, state: self.state });
    }
}
