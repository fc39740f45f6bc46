//! What each target makes its engines from.

/// Defines an engine from its back ends, the best first.
macro_rules! engine {
    ($name:ident { $($variant:ident: $backend:ident, $vector:ty;)* }) => {
        /// One of the ways in which this CPU can run a kind of kernel.
        #[derive(Clone, Copy)]
        pub enum $name {
            $(
                #[doc = concat!("Runs on `", stringify!($vector), "`.")]
                $variant(simd_kit::Cpu<$vector>),
            )*
        }

        impl $name {
            /// The fastest one, if the CPU has any.
            #[inline]
            pub fn best() -> Option<Self> {
                None$(.or_else(|| simd_kit::Cpu::detect().map(Self::$variant)))*
            }

            /// The one of `backend`, if the CPU has it.
            #[inline]
            pub fn new(backend: $crate::backend::Backend) -> Option<Self> {
                let engines: &[Option<Self>] = &[$(simd_kit::Cpu::detect().map(Self::$variant)),*];
                engines.iter().flatten().copied().find(|engine| engine.backend() == backend)
            }

            /// The name by which users know it.
            #[inline]
            pub fn backend(self) -> $crate::backend::Backend {
                match self {
                    $(Self::$variant(_) => $crate::backend::Backend::$backend,)*
                }
            }

            /// The lanes of its vector type.
            #[inline]
            pub fn lanes(self) -> usize {
                match self {
                    $(Self::$variant(_) => <$vector as simd_kit::Vector>::LANES,)*
                }
            }
        }
    };
    ($name:ident { $($tuned:tt)* } and portable) => {
        engine!($name { $($tuned)* Portable: Portable, simd_kit::Soft; });

        impl $name {
            /// The one that any CPU has.
            pub const PORTABLE: Self = Self::Portable(simd_kit::Cpu::PORTABLE);
        }

        /// The fastest one.
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::best().unwrap_or(Self::PORTABLE)
            }
        }
    };
}

/// The `match` of `dispatch`, over the listed variants.
#[doc(hidden)]
#[macro_export]
macro_rules! match_engine {
    ([$($variant:ident),*] $name:ident: $engine:expr, |$cpu:ident| $body:expr) => {
        match $engine {
            $($crate::engine::$name::$variant($cpu) => $body,)*
        }
    };
}
