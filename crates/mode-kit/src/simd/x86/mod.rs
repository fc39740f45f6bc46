//! The tokens and engines of x86-64.
#![allow(unsafe_code)]

mod xmm;
mod ymm;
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
token!(Avx512, has_avx512:
    "avx2", "pclmulqdq", "aes", "vpclmulqdq", "vaes", "avx512f", "avx512bw", "avx512vl");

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
proves!(Avx512: true, true, true, HasAes, HasVaes, HasAvx512);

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

/// One bit for each of the first `len` bytes of a vector. It is never more than `len` bits.
#[inline(always)]
fn byte_mask(len: usize) -> u64 {
    (1 << (len % 64)) - 1
}
