//! The named instances.

use crate::one_shot::Saeb;
use crate::parameters::Recommended;
#[cfg(feature = "aes")]
use {
    crate::parameters::Sizes,
    aead::consts::{U8, U10, U15, U16},
};

/// AES-128 with the paper's recommended parameters. Its 8-byte nonce must be a counter.
#[cfg(feature = "aes")]
pub type Aes128Saeb = Saeb<aes::Aes128Enc, Recommended>;

/// AES-128 with 10 message bytes a block, as in the paper's section 5.2. Its 8-byte nonce must be
/// a counter, and a key should see no more than about 21,800 blocks of distinct associated data
/// and of forgeries.
#[cfg(feature = "aes")]
pub type Aes128SaebFast = Saeb<aes::Aes128Enc, Sizes<U15, U8, U10, U16>>;

/// Speck128/128 with the paper's recommended parameters. Its 8-byte nonce must be a counter.
#[cfg(feature = "speck")]
pub type Speck128Saeb = Saeb<speck_cipher::Speck128_128, Recommended>;

/// Simon128/128 with the paper's recommended parameters. Its 8-byte nonce must be a counter.
#[cfg(feature = "small")]
pub type Simon128Saeb = Saeb<crate::small::Simon128, Recommended>;

macro_rules! saeaes {
    ($($name:ident: $cipher:ident, $header_rate:ident, $tag:ident;)+) => {$(
        /// An instance of SAEAES, with a 15-byte nonce. Its name gives the bits of the AES key, of
        /// a block of associated data, and of the tag.
        #[cfg(feature = "aes")]
        pub type $name = Saeb<aes::$cipher, Sizes<$header_rate, U15, U8, $tag>>;
    )+};
}

saeaes! {
    Saeaes128A64T64: Aes128Enc, U8, U8;
    Saeaes128A64T128: Aes128Enc, U8, U16;
    Saeaes128A120T64: Aes128Enc, U15, U8;
    Saeaes128A120T128: Aes128Enc, U15, U16;
    Saeaes192A64T64: Aes192Enc, U8, U8;
    Saeaes192A64T128: Aes192Enc, U8, U16;
    Saeaes192A120T128: Aes192Enc, U15, U16;
    Saeaes256A64T64: Aes256Enc, U8, U8;
    Saeaes256A64T128: Aes256Enc, U8, U16;
    Saeaes256A120T128: Aes256Enc, U15, U16;
}
