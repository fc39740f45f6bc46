//! What each architecture makes its tokens, engines and vectors from.
#![allow(unused_macros, reason = "a target without tuned code needs only some")]

/// Defines a token: a type with a value only if the CPU has all the listed features.
macro_rules! token {
    ($name:ident, $detector:ident: $($feature:tt),+) => {
        cpufeatures::new!($detector, $($feature),+);

        #[doc = concat!("Proof that the CPU has", $(" ", $feature,)+ ".")]
        #[derive(Clone, Copy)]
        pub struct $name(());

        impl $name {
            #[inline]
            fn detect() -> Option<Self> {
                $detector::get().then_some(Self(()))
            }

            /// Calls `body`, which must be inlined, in a function compiled with the features.
            #[inline(always)]
            fn enter<A, R>(self, argument: A, body: impl FnOnce(A) -> R) -> R {
                #[inline(never)]
                $(#[target_feature(enable = $feature)])+
                fn with_features<A, R>(argument: A, body: impl FnOnce(A) -> R) -> R {
                    body(argument)
                }
                // SAFETY: `detect` made this token, so the CPU has these same features.
                unsafe { with_features(argument, body) }
            }
        }
    };
}

/// Defines an engine from its back ends, the best first. `portable` adds [`Soft`](super::Soft).
macro_rules! engine {
    (
        $name:ident runs $kernel:ident
        { $($backend:ident: $vector:ty, $token:ident;)* } $($portable:ident)?
    ) => {
        /// One of the ways in which this CPU can run a kind of kernel.
        #[derive(Clone, Copy)]
        #[allow(missing_docs)]
        pub enum $name {
            $($token($token),)*
            $($portable,)?
        }

        impl $name {
            /// The fastest one, if the CPU has any.
            #[inline]
            pub fn best() -> Option<Self> {
                None$(.or_else(|| $token::detect().map(Self::$token)))*
                    $(.or(Some(Self::$portable)))?
            }

            /// The one of `backend`, if the CPU has it.
            #[inline]
            pub fn new(backend: $crate::Backend) -> Option<Self> {
                let engines: &[Option<Self>] =
                    &[$($token::detect().map(Self::$token),)* $(Some(Self::$portable))?];
                engines.iter().flatten().copied().find(|engine| engine.backend() == backend)
            }

            /// Its back end.
            #[inline]
            pub fn backend(self) -> $crate::Backend {
                match self {
                    $(Self::$token(_) => $crate::Backend::$backend,)*
                    $(Self::$portable => $crate::Backend::Portable,)?
                }
            }

            /// The lanes of its vector type.
            #[inline]
            pub fn lanes(self) -> usize {
                match self {
                    $(Self::$token(_) => <$vector as $crate::simd::Vector>::LANES,)*
                    $(Self::$portable => 1,)?
                }
            }

            /// Runs `kernel`.
            #[inline(always)]
            #[allow(unused_variables, reason = "an engine may have no back end")]
            pub fn run<K: $crate::simd::$kernel>(self, kernel: K) -> K::Output {
                match self {
                    $(Self::$token(token) => token.enter(
                        kernel,
                        #[inline(always)]
                        move |kernel: K| {
                            if K::MAY_SPILL {
                                align_stack();
                            }
                            kernel.run::<$vector>(token)
                        },
                    ),)*
                    $(Self::$portable => $crate::simd::soft::run(kernel),)?
                }
            }
        }

        $(impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::best().unwrap_or(Self::$portable)
            }
        })?
    };
}

/// The operations across lanes, for a vector that has only one.
macro_rules! single_lane {
    () => {
        #[inline(always)]
        fn splat(lane: Self) -> Self {
            lane
        }

        #[inline(always)]
        fn from_lanes(lanes: [Self; 4]) -> Self {
            lanes[0]
        }

        #[inline(always)]
        fn lane(self, _index: usize) -> Self {
            self
        }

        #[inline(always)]
        fn transpose_lanes(rows: [Self; 4]) -> [Self; 4] {
            rows
        }
    };
}

/// Defines methods of a vector `Self(register, token)` from expressions on registers.
///
/// The expressions may use any instruction that the token proves, and must not touch memory.
macro_rules! instructions {
    ($($name:ident($a:ident $(, $b:ident)? $(; $count:ident)?) $body:expr;)+) => {$(
        #[inline(always)]
        fn $name(self $(, $b: Self)? $(, $count: u32)?) -> Self {
            let $a = self.0;
            $(let $b = $b.0;)?
            // SAFETY: `self` holds a token for these instructions, which use only registers.
            Self(unsafe { $body }, self.1)
        }
    )+};
}

/// As `instructions`, for the zips, which give two vectors.
macro_rules! zips {
    ($($name:ident($a:ident, $b:ident) $low:expr, $high:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> [Self; 2] {
            let ($a, $b) = (self.0, other.0);
            // SAFETY: `self` holds a token for these instructions, which use only registers.
            unsafe { [Self($low, self.1), Self($high, self.1)] }
        }
    )+};
}

/// Defines a vector type on a register type, with its bitwise operators.
macro_rules! vector_type {
    ($name:ident<$bound:ident>($register:ty): $xor:ident, $and:ident, $or:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name<T>(pub(super) $register, pub(super) T);

        impl<T: $bound> core::ops::BitXor for $name<T> {
            type Output = Self;
            instructions!(bitxor(a, b) $xor(a, b););
        }

        impl<T: $bound> core::ops::BitAnd for $name<T> {
            type Output = Self;
            instructions!(bitand(a, b) $and(a, b););
        }

        impl<T: $bound> core::ops::BitOr for $name<T> {
            type Output = Self;
            instructions!(bitor(a, b) $or(a, b););
        }
    };
}

/// The token, loads and stores of a vector `Self(register, token)` on a little-endian CPU.
macro_rules! memory_access {
    ($register:ty) => {
        #[inline(always)]
        fn token(self) -> Self::Token {
            self.1
        }

        #[inline(always)]
        fn load(token: Self::Token, bytes: &[u8]) -> Self {
            let source = bytes[..size_of::<$register>()].as_ptr();
            // SAFETY: the slice is as long as the register, and any bytes are a valid value.
            Self(unsafe { source.cast::<$register>().read_unaligned() }, token)
        }

        #[inline(always)]
        fn store(self, bytes: &mut [u8]) {
            let target = bytes[..size_of::<$register>()].as_mut_ptr();
            // SAFETY: the slice is as long as the register, which has no padding.
            unsafe { target.cast::<$register>().write_unaligned(self.0) };
        }
    };
}
