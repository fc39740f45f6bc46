//! `AesGcmSiv` over a block cipher that it does not know.

use aes::cipher::consts::{U1, U16};
use aes::cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
    ParBlocksSizeUser,
};
use gcm_siv::{AeadInOut, AesGcmSiv, Backend, Key, KeyInit, KeySizeUser, WithBackend};
use std::cell::Cell;
use testkit::noise;

thread_local!(static BLOCKS: Cell<usize> = const { Cell::new(0) });

/// It is not `Clone`, takes one block at a time, and counts them.
struct Counting<C>(C);

impl<C: KeySizeUser> KeySizeUser for Counting<C> {
    type KeySize = C::KeySize;
}

impl<C: KeyInit> KeyInit for Counting<C> {
    fn new(key: &Key<Self>) -> Self {
        Self(C::new(key))
    }
}

impl<C> BlockSizeUser for Counting<C> {
    type BlockSize = U16;
}

impl<C> ParBlocksSizeUser for Counting<C> {
    type ParBlocksSize = U1;
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> BlockCipherEncBackend for Counting<C> {
    fn encrypt_block(&self, block: InOut<'_, '_, Block<Self>>) {
        BLOCKS.set(BLOCKS.get() + 1);
        self.0.encrypt_block_inout(block);
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> BlockCipherEncrypt for Counting<C> {
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        work.call(self);
    }
}

fn assert_same_as_built_in<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static>() {
    let key = Key::<C>::try_from(&noise(1, C::key_size())[..]).unwrap();
    let (own, built_in) = (AesGcmSiv::<Counting<C>>::new(&key), AesGcmSiv::<C>::new(&key));
    for &backend in Backend::ALL {
        let cipher = AesGcmSiv::<Counting<C>>::with_backend(&key, backend);
        assert_eq!(
            cipher.map(|cipher| cipher.backend()),
            Some(backend).filter(|&b| b == Backend::Portable)
        );
    }
    for len in [0, 1, 16, 17, 64, 200, 1500] {
        let (nonce, message) = ([7; 12].into(), noise(2, len));
        let (mut ours, mut expected) = (message.clone(), message.clone());
        BLOCKS.set(0);
        let tag = own.encrypt_inout_detached(&nonce, b"context", ours[..].as_mut().into());
        // The keys, the tag and the keystream all come from the user's cipher, with none to spare.
        assert_eq!(BLOCKS.get(), 2 + key.len() / 8 + 1 + len.div_ceil(16));
        assert_eq!(
            tag,
            built_in.encrypt_inout_detached(&nonce, b"context", expected[..].as_mut().into())
        );
        assert_eq!(ours, expected);

        let tag = tag.unwrap();
        assert!(
            own.decrypt_inout_detached(&nonce, b"other", ours[..].as_mut().into(), &tag).is_err()
        );
        assert_eq!(ours, expected);
        own.decrypt_inout_detached(&nonce, b"context", ours[..].as_mut().into(), &tag).unwrap();
        assert_eq!(ours, message);
    }
}

#[test]
fn a_users_cipher_does_all_the_work_and_gives_the_same_bytes() {
    assert_same_as_built_in::<aes::Aes128>();
    assert_same_as_built_in::<aes::Aes256>();
}
