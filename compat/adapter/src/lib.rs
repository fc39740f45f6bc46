//! A block cipher of `cipher` 0.4 behind the traits of `cipher` 0.5, which our modes take.
#![no_std]
#![forbid(unsafe_code)]
// `generic-array` 0.14 deprecates itself, and `cipher` 0.4 is built on it.
#![allow(deprecated)]

use cipher::BlockEncrypt;
use core::marker::PhantomData;
use new_cipher::array::{Array, ArraySize};
use new_cipher::consts::{U8, U16};
use new_cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
    Key, KeyInit, KeySizeUser, ParBlocks, ParBlocksSizeUser,
};

/// `KeySize` repeats that of `Old`, because the two versions ask different traits of a size. A
/// cipher that comes keyed needs none.
#[derive(Clone)]
pub struct Adapter<Old, KeySize = ()>(Old, PhantomData<KeySize>);

impl<Old, KeySize> From<Old> for Adapter<Old, KeySize> {
    fn from(cipher: Old) -> Self {
        Self(cipher, PhantomData)
    }
}

impl<Old, KeySize: ArraySize> KeySizeUser for Adapter<Old, KeySize> {
    type KeySize = KeySize;
}

impl<Old: cipher::KeyInit, KeySize: ArraySize> KeyInit for Adapter<Old, KeySize> {
    fn new(key: &Key<Self>) -> Self {
        Old::new(key.as_slice().into()).into()
    }
}

impl<Old, KeySize> BlockSizeUser for Adapter<Old, KeySize> {
    type BlockSize = U16;
}

impl<Old, KeySize> ParBlocksSizeUser for Adapter<Old, KeySize> {
    /// `aes` 0.8 works on at most eight blocks at once.
    type ParBlocksSize = U8;
}

impl<Old: BlockEncrypt<BlockSize = U16>, KeySize> BlockCipherEncrypt for Adapter<Old, KeySize> {
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        work.call(self);
    }
}

impl<Old: BlockEncrypt<BlockSize = U16>, KeySize> BlockCipherEncBackend for Adapter<Old, KeySize> {
    fn encrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
        let mut copy: cipher::Block<Old> = block.get_in().0.into();
        self.0.encrypt_block(&mut copy);
        *block.get_out() = Array(copy.into());
    }

    fn encrypt_par_blocks(&self, mut blocks: InOut<'_, '_, ParBlocks<Self>>) {
        let mut copies: [cipher::Block<Old>; 8] = blocks.get_in().0.map(|block| block.0.into());
        self.0.encrypt_blocks(&mut copies);
        *blocks.get_out() = Array(copies.map(|copy| Array(copy.into())));
    }
}
