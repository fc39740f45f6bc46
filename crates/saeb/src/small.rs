//! Block ciphers that keep only their 16-byte key, and derive round keys as they go, as in section 6
//! of the paper. They are for microcontrollers, and they only encrypt. None has a table, or a branch or
//! an address that depends on a secret.
//!
//! ```
//! use saeb::aead::consts::{U8, U15};
//! use saeb::{KeyInit, Recommended, Saeb, Sizes, small};
//!
//! /// It has the bytes of `Aes128Saeb`.
//! type Paper = Saeb<small::Aes128, Recommended>;
//! /// It has the bytes of `Saeaes128A120T64`.
//! type ShortTag = Saeb<small::Aes128, Sizes<U15, U15, U8, U8>>;
//!
//! assert_eq!(size_of_val(&ShortTag::new(&[7; 16].into())), 16);
//! ```

mod aes;
mod s_box;
mod simon_speck;

use cipher::consts::{U1, U16};
use cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
    Key, KeyInit, KeySizeUser, ParBlocksSizeUser,
};
use mode_kit::Secret;

/// Sixteen bytes as words, which a Cortex-M moves without `memcpy`.
type Words = [u32; 4];

#[inline(always)]
fn words(bytes: &[u8; 16], read: impl Fn([u8; 4]) -> u32) -> Words {
    let word = |at: usize| read([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
    [word(0), word(4), word(8), word(12)]
}

macro_rules! block_cipher {
    ($(#[$doc:meta])+ $name:ident, $read:path, $encrypt:path) => {
        $(#[$doc])+
        #[derive(Clone)]
        pub struct $name(Secret<Words>);

        impl KeySizeUser for $name {
            type KeySize = U16;
        }

        impl KeyInit for $name {
            #[inline]
            fn new(key: &Key<Self>) -> Self {
                Self(Secret::new(words(&key.0, $read)))
            }
        }

        impl BlockSizeUser for $name {
            type BlockSize = U16;
        }

        impl ParBlocksSizeUser for $name {
            type ParBlocksSize = U1;
        }

        impl BlockCipherEncrypt for $name {
            #[inline(always)]
            fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
                work.call(self);
            }
        }

        impl BlockCipherEncBackend for $name {
            #[inline(never)]
            fn encrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
                block.get_out().0 = $encrypt(words(&block.get_in().0, $read), *self.0);
            }
        }

        mode_kit::opaque_debug!([] $name);

        #[cfg(feature = "zeroize")]
        impl mode_kit::zeroize::ZeroizeOnDrop for $name {}
    };
}

block_cipher! {
    /// AES-128. The `aes` crate is far faster where the CPU has AES instructions.
    Aes128, u32::from_le_bytes, aes::encrypt
}
block_cipher! {
    /// Simon128/128.
    Simon128, u32::from_be_bytes, simon_speck::simon
}
block_cipher! {
    /// Speck128/128, with the bytes of the `speck-cipher` crate.
    Speck128, u32::from_be_bytes, simon_speck::speck
}
