//! An AES key that outlives a call.

use crate::backends::{Engine, OnBackend};
use crate::operations::AesPolyval;
use crate::portable::PortableAes;
use crate::tuned::{RoundKeys, TunedAes, TunedBackend};
use crate::variant::{Variant, is_variant};
use aes::{Aes128, Aes256};
use cipher::{Key, KeyInit};
use mode_kit::{Short, dispatch};
use simd_kit::{Cpu, Depth, Frames, Secret, Vector};

/// A key for the block cipher `C`. Only the two [`Variant`]s are ever on a tuned back end.
#[derive(Clone)]
pub struct Aes<C>(Secret<OnBackend<C, RoundKeys>>);

impl<C: KeyInit + 'static> Aes<C> {
    /// Whether `C` has kernels here.
    #[inline(always)]
    pub fn has_kernels() -> bool {
        is_variant::<C, Aes128>() || is_variant::<C, Aes256>()
    }

    /// Expands `key`, for `engine` if `C` has kernels, and otherwise for the portable back end.
    #[inline(always)]
    pub fn new(frames: Frames<'_>, engine: Engine, key: &Key<C>) -> Self {
        if matches!(engine, Engine::Portable) || !Self::has_kernels() {
            frames.cover(Depth::LIBRARY);
            return Self::from(C::new(key));
        }
        let expand = if const { size_of::<Key<C>>() == 16 } { expand_128 } else { expand_256 };
        Self(Secret::new(OnBackend::Tuned(engine, expand(frames, engine, key))))
    }
}

fn expand_128(frames: Frames<'_>, engine: Engine, key: &[u8]) -> RoundKeys {
    expand::<Aes128>(frames, engine, key)
}

fn expand_256(frames: Frames<'_>, engine: Engine, key: &[u8]) -> RoundKeys {
    expand::<Aes256>(frames, engine, key)
}

#[inline(always)]
fn expand<A: Variant>(frames: Frames<'_>, engine: Engine, key: &[u8]) -> RoundKeys {
    dispatch!(
        engine,
        |detected| detected.narrow().enter_within(
            frames,
            #[inline(always)]
            move |cpu| RoundKeys::of_bytes::<A, _>(cpu, key)
        ),
        else unreachable!("the `aes` crate expands portable keys")
    )
}

impl<C> Aes<C> {
    /// The back end to enter for this key.
    #[inline(always)]
    pub fn engine(&self) -> Engine {
        self.0.engine()
    }

    /// The round keys. Panics on the portable back end.
    #[inline(always)]
    pub fn round_keys(&self) -> &RoundKeys {
        self.0.tuned()
    }

    /// [`Self::on`] for a user's cipher, which derived keys go to as well.
    #[inline(always)]
    pub fn on_own_cipher<'a>(&'a self, frames: Frames<'a>) -> PortableAes<'a, &'a C, C> {
        frames.cover(Depth::LIBRARY);
        PortableAes::new(frames, self.0.portable())
    }
}

impl<A: Variant> Aes<A> {
    /// The operations under this key, once [`Self::engine`] has been entered.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn on<'a, B: AesBackend<'a>>(&'a self, cpu: B) -> impl AesPolyval<Vector = B::Vector> {
        cpu.aes(self)
    }
}

/// A block cipher does not give out its key, so this is always the portable back end.
impl<C> From<C> for Aes<C> {
    #[inline(always)]
    fn from(cipher: C) -> Self {
        Self(Secret::new(OnBackend::Portable(cipher)))
    }
}

/// What `enter!` gives for an [`Engine`].
pub trait AesBackend<'a>: Copy {
    /// The vector that it works in.
    type Vector: Vector;

    /// [`Aes::on`].
    fn aes<A: Variant>(self, key: &'a Aes<A>) -> impl AesPolyval<Vector = Self::Vector>;
}

impl<'a, V: TunedBackend> AesBackend<'a> for Cpu<'a, V> {
    type Vector = V;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes<A: Variant>(self, key: &'a Aes<A>) -> impl AesPolyval<Vector = V> {
        TunedAes::<A, V, _, true>::new(self, key.round_keys())
    }
}

impl<'a, V: TunedBackend> AesBackend<'a> for Short<'a, V> {
    type Vector = V;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes<A: Variant>(self, key: &'a Aes<A>) -> impl AesPolyval<Vector = V> {
        TunedAes::<A, V, _, false>::new(self.0, key.round_keys())
    }
}

impl<'a> AesBackend<'a> for Frames<'a> {
    type Vector = simd_kit::Soft;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes<A: Variant>(self, key: &'a Aes<A>) -> impl AesPolyval<Vector = Self::Vector> {
        PortableAes::<_, A::EncryptOnly>::new(self, key.0.portable())
    }
}
