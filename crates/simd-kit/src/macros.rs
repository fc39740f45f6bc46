//! What each architecture makes its tokens and vectors from.
#![allow(unused_macros, reason = "a target without tuned code needs only some")]

/// Defines a module whose `get` tells whether the CPU has all the listed features.
macro_rules! detector {
    ($name:ident: $($feature:tt),+) => {
        #[cfg(not(all(target_arch = "aarch64", any(windows, target_os = "freebsd"))))]
        cpufeatures::new!($name, $($feature),+);

        #[cfg(all(target_arch = "aarch64", any(windows, target_os = "freebsd")))]
        mod $name {
            #[inline]
            pub(super) fn get() -> bool {
                $((cfg!(target_feature = $feature) || $crate::arm_system::has($feature)))&&+
            }
        }
    };
}

/// Defines a token: a type with a value only if the CPU has all the listed features.
macro_rules! token {
    ($name:ident, $detector:ident: $($feature:tt),+) => {
        detector!($detector: $($feature),+);

        #[doc = concat!("Proof that the CPU has", $(" ", $feature,)+ ".")]
        #[derive(Clone, Copy)]
        pub struct $name(());

        impl $crate::token::Sealed for $name {}

        impl $crate::token::Token for $name {
            #[inline]
            fn detect() -> Option<Self> {
                $detector::get().then_some(Self(()))
            }

            #[cfg_attr(not(unoptimised), inline(always))]
            fn call<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn with_features<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // The compiler ignores `inline(never)` beside `target_feature`, and inlines such
                // a function into a caller that has the features, as all do under
                // `-Ctarget-cpu=native`. The scrub would then miss the frame.
                #[inline(never)]
                fn never_inlined<R>(_proof: $name, work: impl FnOnce() -> R) -> R {
                    // SAFETY: `detect` made the token, so the CPU has these same features.
                    unsafe { with_features(work) }
                }
                never_inlined(self, work)
            }
        }
    };
}

/// The operations across lanes, for a vector that has only one.
macro_rules! single_lane {
    () => {
        #[cfg_attr(not(unoptimised), inline(always))]
        fn splat(lane: Self) -> Self {
            lane
        }

        #[cfg_attr(not(unoptimised), inline(always))]
        fn from_lanes(lanes: [Self; 4]) -> Self {
            lanes[0]
        }

        #[cfg_attr(not(unoptimised), inline(always))]
        fn lane(self, _index: usize) -> Self {
            self
        }

        #[cfg_attr(not(unoptimised), inline(always))]
        fn transpose_lanes(rows: [Self; 4]) -> [Self; 4] {
            rows
        }
    };
}

/// The items of a vector that follow from its number of lanes.
macro_rules! lanes {
    ($count:literal) => {
        type PerWord<E: Copy> = [E; 2 * $count];
        const LANES: usize = $count;

        #[cfg_attr(not(unoptimised), inline(always))]
        fn per_word<E: Copy>(value: E) -> [E; 2 * $count] {
            [value; 2 * $count]
        }
    };
}

/// Defines methods of a vector `Self(register, token)` from expressions on registers.
///
/// The expressions may use any instruction that the token proves, and must not touch memory.
macro_rules! instructions {
    ($($name:ident($a:ident $(, $b:ident)? $(; $count:ident)?) $body:expr;)+) => {$(
        #[cfg_attr(not(unoptimised), inline(always))]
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
        #[cfg_attr(not(unoptimised), inline(always))]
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
        #[doc = concat!("A vector in a `", stringify!($register), "`, made from a token `T`.")]
        #[derive(Clone, Copy)]
        pub struct $name<T>(pub(super) $register, pub(super) T);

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
        #[cfg_attr(not(unoptimised), inline(always))]
        fn token(self) -> Self::Token {
            self.1
        }

        #[cfg_attr(not(unoptimised), inline(always))]
        fn load(token: Self::Token, bytes: &[u8]) -> Self {
            // Slicing would stay a call in a build for size, and spill every vector register.
            assert!(bytes.len() >= size_of::<$register>());
            let source = bytes.as_ptr();
            // SAFETY: the slice is as long as the register, and any bytes are a valid value.
            Self(unsafe { source.cast::<$register>().read_unaligned() }, token)
        }

        #[cfg_attr(not(unoptimised), inline(always))]
        fn store(self, bytes: &mut [u8]) {
            assert!(bytes.len() >= size_of::<$register>());
            let target = bytes.as_mut_ptr();
            // SAFETY: the slice is as long as the register, which has no padding.
            unsafe { target.cast::<$register>().write_unaligned(self.0) };
        }
    };
}

/// Repeats a block for each listed value, where a loop is too long for the compiler to unroll.
#[doc(hidden)]
#[macro_export]
macro_rules! unroll {
    ($index:ident in [$($value:expr),+] $body:block) => {{
        // Without optimisation, copies would only cost compile time and stack.
        #[cfg(unoptimised)]
        for $index in [$($value),+] {
            let $index: usize = $index;
            $body
        }
        #[cfg(not(unoptimised))]
        {
            $({ let $index: usize = $value; $body })+
        }
    }};
}
