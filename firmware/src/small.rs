//! SAEB over the small ciphers, under the names of their files in `vectors/`. `checks/platforms`
//! includes this too.
#![allow(missing_docs)]

use saeb::aead::consts::{U8, U15, U16};
use saeb::{Recommended, Saeb, Sizes, small};

pub type Aes128Saeb = Saeb<small::Aes128, Recommended>;
pub type Saeaes128A64T128 = Saeb<small::Aes128, Sizes<U8, U15, U8, U16>>;
pub type Speck128Saeb = Saeb<small::Speck128, Recommended>;
pub use saeb::Simon128Saeb;
