//! The choice of a back end, and the way into it.

use mode_kit::Backend;
use mode_kit::engine::AesEngine;

/// A back end that this CPU has. `None` inside stands for the portable one.
#[derive(Clone, Copy)]
pub struct Engine(pub(crate) Option<AesEngine>);

impl Engine {
    /// The one that any CPU has.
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

/// Keys in the form that their back end needs. All keys of one value are on the same back end.
#[derive(Clone)]
pub enum OnBackend<P, T> {
    /// As the `aes` and `ghash` crates hold them.
    Portable(P),
    /// As the kernels of this crate hold them.
    Tuned(AesEngine, T),
}

impl<P, T> OnBackend<P, T> {
    /// The name by which users know the back end.
    #[inline]
    pub fn backend(&self) -> Backend {
        match self {
            Self::Portable(_) => Backend::Portable,
            Self::Tuned(engine, _) => engine.backend(),
        }
    }
}

/// The stack that the `aes`, `polyval` and `ghash` crates take under the entry. The deepest is the
/// `aes` crate's AVX-512 code, which keeps 64 blocks and 15 wide round keys there.
/// `scripts/dead-stack` finds this depth, and the others in this crate.
pub const PORTABLE_CALLEES: usize = if cfg!(for_size) { 8192 } else { 6144 };

/// Whether wide vectors would take longer to set up than they save, for strings of up to `longest`
/// bytes. The two measured level just over 128 on Zen 4. A build for size has only the wide code.
#[inline(always)]
pub fn is_short(longest: usize) -> bool {
    !cfg!(for_size) && longest <= 128
}

/// `enter!(key, |view| body)` runs `body` on the back end of `key`, and scrubs the stack afterwards.
///
/// For an [`Aes`](crate::Aes), `view` is an [`AesPolyval`](crate::AesPolyval). For a
/// [`GhashAndAes`](crate::GhashAndAes), it is a new [`Hash`](crate::Hash) and two [`Cipher`](crate::Cipher)s.
///
/// With `longest: len`, the length of the longest string, `body` gets a second copy for short strings.
/// That runs on one lane and has a small frame, which takes less time to scrub.
#[doc(hidden)]
#[macro_export]
macro_rules! enter {
    ($key:expr, $(longest: $longest:expr,)? |$view:pat_param| $body:expr) => {
        match $key.on_backend() {
            $crate::OnBackend::Portable(keys) => ::mode_kit::scrubbed(
                ::mode_kit::Depth::LIBRARY,
                #[inline(always)]
                || { let $view = keys.view(); $body },
            ),
            $(
                $crate::OnBackend::Tuned(engine, _keys) if $crate::is_short($longest) => {
                    $crate::enter_tuned!(*engine, 0, |cpu| { let $view = _keys.short_view(cpu); $body })
                }
            )?
            $crate::OnBackend::Tuned(engine, _keys) => {
                $crate::enter_tuned!(*engine, 0, |cpu| { let $view = _keys.view(cpu); $body })
            }
        }
    };
}

/// The tuned half of [`enter`], for work under several keys that share `engine`.
#[doc(hidden)]
#[macro_export]
macro_rules! enter_tuned {
    ($engine:expr, $callees:expr, |$cpu:ident| $body:expr) => {
        ::mode_kit::dispatch!(AesEngine: $engine, |$cpu| $cpu.enter($callees, #[inline(always)] || $body))
    };
}

/// `enter_measured!(key, |aes, frames| body)` is [`enter`] for an [`Aes`](crate::Aes) and a hash of
/// another primitive. With `frames`, that hash has its own frames scrubbed together with the first.
///
/// The 128 bytes cover small functions that `opt-level = "s"` does not inline, as `scripts/dead-stack` checks.
#[doc(hidden)]
#[macro_export]
macro_rules! enter_measured {
    ($key:expr, $(longest: $longest:expr,)? |$aes:ident, $frames:ident| $body:expr) => {
        match $key.on_backend() {
            $crate::OnBackend::Portable(key) => $crate::Cipher::cpu(&key.view()).enter_measured(
                $crate::PORTABLE_CALLEES,
                #[inline(always)]
                |$frames| { let $aes = key.view(); $body },
            ),
            $($crate::OnBackend::Tuned(engine, _key) if $crate::is_short($longest) => {
                ::mode_kit::dispatch!(AesEngine: *engine, |cpu| cpu.narrow().enter_measured(128, #[inline(always)] |$frames| {
                    // Knowing this, the compiler leaves out the hash's code for long strings.
                    assert!($crate::is_short($longest));
                    let $aes = _key.short_view(cpu);
                    $body
                }))
            })?
            $crate::OnBackend::Tuned(engine, _key) => ::mode_kit::dispatch!(AesEngine: *engine, |cpu| {
                cpu.enter_measured(128, #[inline(always)] |$frames| { let $aes = _key.view(cpu); $body })
            }),
        }
    };
}
