//! What the three widths of vector have in common.

/// Calls a carry-less multiplication with the immediate that picks the given halves.
macro_rules! pick_halves {
    ($instruction:ident($a:expr, $b:expr), $high:expr, $other_high:expr) => {
        match ($high, $other_high) {
            (false, false) => $instruction::<0x00>($a, $b),
            (true, false) => $instruction::<0x01>($a, $b),
            (false, true) => $instruction::<0x10>($a, $b),
            (true, true) => $instruction::<0x11>($a, $b),
        }
    };
}
pub(super) use pick_halves;

/// Defines `opaque` and `pinned` for a register type and its class, and a rotation that relies on the first.
macro_rules! opaque {
    ($register:ty, $class:ident, $feature:literal) => {
        #[cfg(not(miri))]
        #[cfg_attr(not(unoptimised), inline(always))]
        fn opaque(self) -> Self {
            #[inline]
            #[target_feature(enable = $feature)]
            fn hide(mut value: $register) -> $register {
                // SAFETY: the assembly is only a comment.
                unsafe {
                    core::arch::asm!(
                        "/* {0} */",
                        inout($class) value,
                        options(pure, nomem, nostack, preserves_flags)
                    );
                }
                value
            }
            // SAFETY: `self` holds a token for the feature that its own register needs.
            Self(unsafe { hide(self.0) }, self.1)
        }

        #[cfg(not(miri))]
        #[cfg_attr(not(unoptimised), inline(always))]
        fn pinned(self) -> Self {
            #[inline]
            #[target_feature(enable = $feature)]
            fn pin(mut value: $register) -> $register {
                // SAFETY: the assembly is only a comment. It is not `pure`, so it stays in its place.
                unsafe {
                    core::arch::asm!("/* {0} */", inout($class) value, options(nomem, nostack, preserves_flags));
                }
                value
            }
            // SAFETY: `self` holds a token for the feature that its own register needs.
            Self(unsafe { pin(self.0) }, self.1)
        }

        /// Before AVX-512 a rotation by whole bytes is a shuffle. The compiler would move that
        /// back across an XOR, and so make two.
        #[cfg_attr(not(unoptimised), inline(always))]
        fn rotr64(self, count: u32) -> Self {
            let value = if T::AVX512 || !count.is_multiple_of(8) { self } else { self.opaque() };
            value.shr64(count) | value.shl64(64 - count)
        }
    };
}
pub(super) use opaque;

/// Defines multiplications in assembly. The intrinsics are generic arithmetic, which the compiler
/// turns into several shifts, or widens and moves out of a loop in halves. Miri runs no assembly,
/// so it gets them all the same.
macro_rules! multiplications {
    ($register:ty, $class:ident, $feature:literal, $($name:ident: $instruction:literal or $intrinsic:ident),+) => {$(
        #[cfg(miri)]
        instructions!($name(a, b) $intrinsic(a, b););

        #[cfg(not(miri))]
        #[cfg_attr(not(unoptimised), inline(always))]
        fn $name(self, other: Self) -> Self {
            #[inline]
            #[target_feature(enable = $feature)]
            fn multiply(a: $register, b: $register) -> $register {
                let product;
                // SAFETY: this function has the instruction's feature, and it uses only registers.
                unsafe {
                    core::arch::asm!(
                        concat!($instruction, " {0}, {1}, {2}"),
                        lateout($class) product,
                        in($class) a,
                        in($class) b,
                        options(pure, nomem, nostack, preserves_flags)
                    );
                }
                product
            }
            // SAFETY: `self` holds a token for the feature that its own register needs.
            Self(unsafe { multiply(self.0, other.0) }, self.1)
        }
    )+};
}
pub(super) use multiplications;

/// One bit for each of the first `len` bytes of a `V`. Panics unless that is less than all of it.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn byte_mask<V: crate::vector::Vector>(len: usize) -> u64 {
    assert!(len < V::BYTES);
    (1 << len) - 1
}
