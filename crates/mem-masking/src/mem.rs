//! MEM as a tweakable block cipher.

use crate::masking::{TweakSpace, Xor};
use core::fmt;
use core::marker::PhantomData;
use mode_kit::{Depth, Secret, scrubbed};

/// A public permutation, computed in constant time.
pub trait Permutation {
    /// What it permutes.
    type State: Xor;

    /// Applies it.
    fn permute(state: &mut Self::State);

    /// Undoes it.
    fn invert(state: &mut Self::State);
}

/// Selects the mask γ^k(β^j(α^i(L))). A tweak is public.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct Tweak {
    /// The power of α: a block's index.
    pub i: u64,
    /// The power of β.
    pub j: u8,
    /// The power of γ.
    pub k: u8,
}

/// The tweak is outside the space for which MEM is proven.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct InvalidTweak;

impl fmt::Display for InvalidTweak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tweak outside the proven space")
    }
}

impl core::error::Error for InvalidTweak {}

/// The tweakable block cipher of permutation `P` and masking `M`, under one key and nonce.
pub struct Mem<P: Permutation, M> {
    base_mask: Secret<P::State>,
    masking: PhantomData<M>,
}

impl<P: Permutation, M: TweakSpace<Mask = P::State>> Mem<P, M> {
    /// Starts from L = P(`nonce_and_key`). The caller lays out that block.
    pub fn new(nonce_and_key: &P::State) -> Self {
        scrubbed(Depth::BLOCK_CIPHER, || {
            let mut base_mask = *nonce_and_key;
            P::permute(&mut base_mask);
            Self { base_mask: Secret::new(base_mask), masking: PhantomData }
        })
    }

    /// Encrypts `block`.
    ///
    /// # Errors
    /// If `tweak` exceeds [`TweakSpace::MAX_CLASS`]. The block is then unchanged.
    pub fn encrypt(&self, tweak: Tweak, block: &mut P::State) -> Result<(), InvalidTweak> {
        self.masked(tweak, block, P::permute)
    }

    /// Decrypts `block`.
    ///
    /// # Errors
    /// As [`Self::encrypt`], and at the tweak (0, 0, 0), where a zero block would give away most
    /// of L.
    pub fn decrypt(&self, tweak: Tweak, block: &mut P::State) -> Result<(), InvalidTweak> {
        if tweak == Tweak::default() {
            return Err(InvalidTweak);
        }
        self.masked(tweak, block, P::invert)
    }

    fn masked(
        &self,
        tweak: Tweak,
        block: &mut P::State,
        permute: fn(&mut P::State),
    ) -> Result<(), InvalidTweak> {
        if tweak.j > M::MAX_CLASS.0 || tweak.k > M::MAX_CLASS.1 {
            return Err(InvalidTweak);
        }
        scrubbed(Depth::BLOCK_CIPHER, || {
            let mut mask = M::seek(&self.base_mask, tweak.i);
            (0..tweak.j).for_each(|_| mask = M::beta(&mask));
            (0..tweak.k).for_each(|_| mask = M::gamma(&mask));
            // The caller's block never holds a masked value, which would give the mask away.
            let mut state = block.xor(&mask);
            permute(&mut state);
            *block = state.xor(&mask);
        });
        Ok(())
    }
}

impl<P: Permutation, M> Clone for Mem<P, M> {
    fn clone(&self) -> Self {
        Self { base_mask: self.base_mask.clone(), masking: PhantomData }
    }
}

#[cfg(feature = "zeroize")]
impl<P: Permutation, M> mode_kit::zeroize::ZeroizeOnDrop for Mem<P, M> {}

mode_kit::opaque_debug!([P: Permutation, M] Mem<P, M>);
