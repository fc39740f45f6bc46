//! The sets of x86-64 instructions that there is code for.

use crate::token::Token;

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
/// the impls below matching the feature lists above. Other crates cannot name these traits, and so
/// cannot implement them.
pub trait HasAvx2: Token {
    /// Whether it proves 128-bit carry-less multiplication.
    const PCLMULQDQ: bool;
    /// Whether it proves the wider forms of that.
    const VPCLMULQDQ: bool;
    /// Whether it proves AVX-512 F, BW and VL.
    const AVX512: bool;
}

/// Also proves AES-NI.
pub trait HasAes: HasAvx2 {}
/// Also proves VAES.
pub trait HasVaes: HasAes {}
/// Proves all the features of [`Avx512`].
#[cfg(not(aead_backend = "doubled"))]
pub trait HasAvx512: HasVaes {}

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
