//! Simon128/128 and Speck128/128 that keep only their 16-byte key, and make round keys on the fly.
//!
//! They show all that SAEB asks of a cipher: the traits in `block_cipher!`, and no decryption.
#![no_std]

use saeb::cipher::consts::{U1, U16};
use saeb::cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
    Key, KeyInit, KeySizeUser, ParBlocksSizeUser,
};
use saeb::{Recommended, Saeb};

/// SAEB over the small Simon.
pub type Simon128Saeb = Saeb<Simon, Recommended>;
/// SAEB over the small Speck. It gives the bytes of `saeb::Speck128Saeb`.
pub type Speck128Saeb = Saeb<Speck, Recommended>;

/// Two big-endian words, in the order that the designers print them.
type Pair = (u64, u64);

/// The same as 32-bit words, which a Cortex-M loads and stores in one instruction each.
type Words = [u32; 4];

#[inline(always)]
fn words(bytes: &[u8; 16]) -> Words {
    let word =
        |at: usize| u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
    [word(0), word(4), word(8), word(12)]
}

#[inline(always)]
fn pair([a, b, c, d]: Words) -> Pair {
    (u64::from(a) << 32 | u64::from(b), u64::from(c) << 32 | u64::from(d))
}

#[inline(always)]
fn simon((mut x, mut y): Pair, (mut k1, mut k0): Pair) -> Pair {
    // The constant sequence of 62 bits, from bit 0.
    const Z: u64 = 0x3369_f885_192c_0ef5;
    for round in 0..68 {
        (x, y) = (y ^ (x.rotate_left(1) & x.rotate_left(8)) ^ x.rotate_left(2) ^ k0, x);
        let z = Z >> if round < 62 { round } else { round - 62 } & 1;
        (k0, k1) = (k1, !k0 ^ 3 ^ z ^ k1.rotate_right(3) ^ k1.rotate_right(4));
    }
    (x, y)
}

#[inline(always)]
fn speck(mut block: Pair, mut key: Pair) -> Pair {
    let mix = |(x, y): Pair, key: u64| {
        let x = x.rotate_right(8).wrapping_add(y) ^ key;
        (x, y.rotate_left(3) ^ x)
    };
    for round in 0..32u32 {
        block = mix(block, key.1);
        key = mix(key, round.into());
    }
    block
}

macro_rules! block_cipher {
    ($(#[$doc:meta])+ $name:ident, $encrypt:ident) => {
        $(#[$doc])+
        #[derive(Clone)]
        pub struct $name(Words);

        impl KeySizeUser for $name {
            type KeySize = U16;
        }

        impl KeyInit for $name {
            fn new(key: &Key<Self>) -> Self {
                Self(words(&key.0))
            }
        }

        #[cfg(feature = "zeroize")]
        impl Drop for $name {
            fn drop(&mut self) {
                zeroize::Zeroize::zeroize(&mut self.0);
            }
        }

        #[cfg(feature = "zeroize")]
        impl zeroize::ZeroizeOnDrop for $name {}

        impl BlockSizeUser for $name {
            type BlockSize = U16;
        }

        impl ParBlocksSizeUser for $name {
            type ParBlocksSize = U1;
        }

        impl BlockCipherEncrypt for $name {
            // A hardware engine would be switched on around this call, once a message.
            #[inline(always)]
            fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
                work.call(self);
            }
        }

        impl BlockCipherEncBackend for $name {
            #[inline(never)]
            fn encrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
                let (x, y) = $encrypt(pair(words(&block.get_in().0)), pair(self.0));
                block.get_out().0 = (u128::from(x) << 64 | u128::from(y)).to_be_bytes();
            }
        }
    };
}

block_cipher! {
    /// Simon128/128.
    Simon, simon
}
block_cipher! {
    /// Speck128/128.
    Speck, speck
}
