//! The way into the cipher's back end, and the scrub on the way out.

use crate::duplex::Duplex;
use cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
};
use mode_kit::{Depth, SMALL_CPU};

/// [`scrubbed_to`] the depth of a block cipher.
#[inline(always)]
pub(crate) fn scrubbed<R>(work: impl FnOnce() -> R) -> R {
    scrubbed_to(Depth::BLOCK_CIPHER, work)
}

/// Runs `work`, and then with `zeroize` overwrites the stack that it used.
///
/// On a microcontroller the scrub's frames would take half as much stack again as the mode. There
/// only the state is wiped, which is why each copy of it is a `Secret`.
#[inline(always)]
pub(crate) fn scrubbed_to<R>(depth: Depth, work: impl FnOnce() -> R) -> R {
    if const { SMALL_CPU } { work() } else { mode_kit::scrubbed(depth, work) }
}

/// What encrypts the state: a block cipher, or a driver with its key.
pub(crate) trait Keyed: BlockSizeUser {
    /// Runs `work` on the sponge that this and `state` make.
    ///
    /// Entering a cipher's back end can cost as much as three blocks, so a message does it once.
    ///
    /// Mark `work`, and all that it passes the sponge to, as `#[inline(always)]`. The compiler then sees
    /// which back end the sponge's `dyn` stands for, and puts the cipher's rounds into the mode's loops.
    /// Otherwise it also keeps software AES's unused wide round keys, which double firmware's stack.
    fn with_sponge(
        &self,
        state: &mut Block<Self>,
        work: impl FnOnce(&mut Duplex<'_, Self::BlockSize>),
    );
}

impl<C: BlockCipherEncrypt> Keyed for C {
    #[inline(always)]
    fn with_sponge(&self, state: &mut Block<C>, work: impl FnOnce(&mut Duplex<'_, C::BlockSize>)) {
        self.encrypt_with_backend(Closure::<C, _> { state, work });
    }
}

/// `work` in the only form to which a cipher lends its back end.
struct Closure<'a, C: BlockSizeUser, W> {
    state: &'a mut Block<C>,
    work: W,
}

impl<C: BlockSizeUser, W> BlockSizeUser for Closure<'_, C, W> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockSizeUser, W> BlockCipherEncClosure for Closure<'_, C, W>
where
    W: FnOnce(&mut Duplex<'_, C::BlockSize>),
{
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = C::BlockSize>>(self, backend: &B) {
        (self.work)(&mut Duplex { cipher: backend, state: self.state });
    }
}
