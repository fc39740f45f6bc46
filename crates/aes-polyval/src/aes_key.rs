//! An AES key that outlives a call.

use crate::backends::{Engine, OnBackend};
use crate::operations::AesPolyval;
use crate::portable::PortableAes;
use crate::tuned::{RoundKeys, TunedAes, TunedBackend};
use crate::variant::Variant;
use aes::{Aes128, Aes256};
use cipher::{Key, KeyInit};
use mode_kit::{Short, dispatch, precompiled};
use simd_kit::{Cpu, Depth, Frames, Secret, Vector};

/// A key for the block cipher `C`. Only the two [`Variant`]s are ever on a tuned back end.
#[derive(Clone)]
pub struct AesKey<C>(Secret<OnBackend<C, RoundKeys>>);

impl<C: KeyInit + 'static> AesKey<C> {
    /// Whether `C` has kernels here.
    #[inline(always)]
    pub fn has_kernels() -> bool {
        Expand::<C>::get().is_some()
    }

    /// Expands `key`, for `engine` if `C` has kernels, and otherwise for the portable back end.
    #[inline(always)]
    pub fn new(frames: Frames<'_>, engine: Engine, key: &Key<C>) -> Self {
        match Expand::get() {
            Some(expand) => expand.0(frames, engine, key),
            None => Self::portable(frames, key),
        }
    }

    /// This has a frame of its own, so that a tuned back end need not scrub it.
    #[inline(never)]
    fn portable(frames: Frames<'_>, key: &Key<C>) -> Self {
        frames.cover(Depth::LIBRARY);
        Self::from(C::new(key))
    }
}

/// Key expansion for a cipher that has kernels. It makes the whole [`AesKey`], which is then not moved.
struct Expand<C: KeyInit>(fn(Frames<'_>, Engine, &Key<C>) -> AesKey<C>);

static AES_128: Expand<Aes128> = Expand::BUILT_IN;
static AES_256: Expand<Aes256> = Expand::BUILT_IN;

impl<A: Variant> Expand<A> {
    const BUILT_IN: Self = Self(|frames, engine, key| {
        dispatch!(
            engine,
            |detected| detected.narrow().enter_within(
                frames,
                #[inline(always)]
                move |cpu| {
                    let round_keys = RoundKeys::of_bytes::<A, _>(cpu, key);
                    AesKey(Secret::new(OnBackend::Tuned(engine, round_keys)))
                }
            ),
            else AesKey::portable(frames, key)
        )
    });
}

impl<C: KeyInit + 'static> Expand<C> {
    #[inline(always)]
    fn get() -> Option<&'static Self> {
        precompiled(if const { size_of::<Key<C>>() == 16 } { &AES_128 } else { &AES_256 })
    }
}

impl<C> AesKey<C> {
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

impl<A: Variant> AesKey<A> {
    /// The operations under this key, once [`Self::engine`] has been entered.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn on<'a, B: AesBackend<'a>>(&'a self, cpu: B) -> impl AesPolyval<Vector = B::Vector> {
        cpu.aes(self)
    }
}

/// A block cipher does not give out its key, so this is always the portable back end.
impl<C> From<C> for AesKey<C> {
    #[inline(always)]
    fn from(cipher: C) -> Self {
        Self(Secret::new(OnBackend::Portable(cipher)))
    }
}

/// What `enter!` gives for an [`Engine`].
pub trait AesBackend<'a>: Copy {
    /// The vector that it works in.
    type Vector: Vector;

    /// [`AesKey::on`].
    fn aes<A: Variant>(self, key: &'a AesKey<A>) -> impl AesPolyval<Vector = Self::Vector>;
}

impl<'a, V: TunedBackend> AesBackend<'a> for Cpu<'a, V> {
    type Vector = V;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes<A: Variant>(self, key: &'a AesKey<A>) -> impl AesPolyval<Vector = V> {
        TunedAes::<A, V, _, true>::new(self, key.round_keys())
    }
}

impl<'a, V: TunedBackend> AesBackend<'a> for Short<'a, V> {
    type Vector = V;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes<A: Variant>(self, key: &'a AesKey<A>) -> impl AesPolyval<Vector = V> {
        TunedAes::<A, V, _, false>::new(self.0, key.round_keys())
    }
}

impl<'a> AesBackend<'a> for Frames<'a> {
    type Vector = simd_kit::Soft;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn aes<A: Variant>(self, key: &'a AesKey<A>) -> impl AesPolyval<Vector = Self::Vector> {
        PortableAes::<_, A::EncryptOnly>::new(self, key.0.portable())
    }
}
