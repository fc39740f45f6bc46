//! The tokens and engines of x86-64.
#![allow(unsafe_code)]

mod xmm;
mod ymm;
#[cfg_attr(aead_backend = "doubled", path = "doubled.rs")]
mod zmm;

use xmm::Xmm;
use ymm::Ymm;
use zmm::Zmm;

/// The lanes of this target's widest tuned vector. It sizes buffers that only tuned code uses.
pub const TUNED_LANES: usize = 4;

/// Whether [`WordEngine`] is clearly ahead of scalar code.
pub const WORD_VECTORS_PAY: bool = true;

token!(Avx2, has_avx2: "avx2");
token!(Avx2Clmul, has_avx2_clmul: "avx2", "pclmulqdq");
token!(Avx2Aes, has_avx2_aes: "avx2", "pclmulqdq", "aes");
token!(Vaes, has_vaes: "avx2", "pclmulqdq", "aes", "vpclmulqdq", "vaes");
// Asking for VAES also leaves out the first AVX-512 CPUs, which slow their clock to run it.
#[cfg(not(aead_backend = "doubled"))]
token!(Avx512, has_avx512:
    "avx2", "pclmulqdq", "aes", "vpclmulqdq", "vaes", "avx512f", "avx512bw", "avx512vl");
#[cfg(aead_backend = "doubled")]
token!(Avx512, has_avx512: "avx2", "pclmulqdq", "aes", "vpclmulqdq", "vaes");

/// A token that proves AVX2, and whichever of the rest it says. The vectors' soundness rests on
/// the impls below matching the feature lists above.
trait HasAvx2: Copy {
    const PCLMULQDQ: bool;
    const VPCLMULQDQ: bool;
    const AVX512: bool;
}

/// Also proves AES-NI.
trait HasAes: HasAvx2 {}
/// Also proves VAES.
trait HasVaes: HasAes {}
/// Proves all the features of [`Avx512`].
#[cfg(not(aead_backend = "doubled"))]
trait HasAvx512: HasVaes {}

macro_rules! proves {
    ($token:ty: $pclmulqdq:literal, $vpclmulqdq:literal, $avx512:literal $(, $more:ident)*) => {
        impl HasAvx2 for $token {
            const PCLMULQDQ: bool = $pclmulqdq;
            const VPCLMULQDQ: bool = $vpclmulqdq;
            const AVX512: bool = $avx512;
        }
        $(impl $more for $token {})*
    };
}

proves!(Avx2: false, false, false);
proves!(Avx2Clmul: true, false, false);
proves!(Avx2Aes: true, false, false, HasAes);
proves!(Vaes: true, true, false, HasAes, HasVaes);
#[cfg(not(aead_backend = "doubled"))]
proves!(Avx512: true, true, true, HasAes, HasVaes, HasAvx512);
#[cfg(aead_backend = "doubled")]
proves!(Avx512: true, true, false, HasAes, HasVaes);

engine!(WordEngine runs Kernel {
    Avx512: Zmm<Avx512>, Avx512;
    Avx2: Ymm<Avx2>, Avx2;
});
engine!(ClmulEngine runs Kernel {
    Avx512: Zmm<Avx512>, Avx512;
    Vaes: Ymm<Vaes>, Vaes;
    Avx2: Xmm<Avx2Clmul>, Avx2Clmul;
} Portable);
engine!(MixedEngine runs Kernel {
    Avx512: Zmm<Avx512>, Avx512;
    Vaes: Ymm<Vaes>, Vaes;
    Avx2: Ymm<Avx2Clmul>, Avx2Clmul;
} Portable);
engine!(AesEngine runs AesKernel {
    Avx512: Zmm<Avx512>, Avx512;
    Vaes: Ymm<Vaes>, Vaes;
    Avx2: Xmm<Avx2Aes>, Avx2Aes;
});

/// Makes the compiler align the frame to a cache line. Left alone, it spills vectors to slots that
/// straddle two, which costs the MEM kernels a seventh of their speed.
#[inline(always)]
fn align_stack() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "it only takes up room")] u8);
    core::hint::black_box(core::mem::MaybeUninit::<Line>::uninit().as_ptr());
}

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
use pick_halves;

/// Defines `opaque` for a register type and its class, and a rotation that relies on it.
macro_rules! opaque {
    ($register:ty, $class:ident, $feature:literal) => {
        #[inline(always)]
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

        /// Before AVX-512 a rotation by whole bytes is a shuffle. The compiler would move that
        /// back across an XOR, and so make two.
        #[inline(always)]
        fn rotr64(self, count: u32) -> Self {
            let value = if T::AVX512 || !count.is_multiple_of(8) { self } else { self.opaque() };
            value.shr64(count) | value.shl64(64 - count)
        }
    };
}
use opaque;

/// Defines multiplications in assembly. The intrinsics are generic arithmetic, which the compiler
/// turns into several shifts, or widens and moves out of a loop in halves.
macro_rules! multiplications {
    ($register:ty, $class:ident, $feature:literal, $($name:ident: $instruction:literal),+) => {$(
        #[inline(always)]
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
use multiplications;

/// One bit for each of the first `len` bytes of a vector. It is never more than `len` bits.
#[inline(always)]
fn byte_mask(len: usize) -> u64 {
    (1 << (len % 64)) - 1
}
