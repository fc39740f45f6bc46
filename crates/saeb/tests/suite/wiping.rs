//! What `zeroize` promises beyond the battery: the marker trait, and the scrub for any cipher.

use mode_kit::zeroize::ZeroizeOnDrop;
use saeb::hazmat::Decryptor;
use saeb::{FixedHeader, Header, Recommended, Sealer, Verifier};

/// This is checked when it compiles.
#[expect(dead_code)]
fn types_that_hold_secrets_are_zeroize_on_drop() {
    fn wiped<T: ZeroizeOnDrop>() {}
    wiped::<saeb::Aes128Saeb>();
    wiped::<saeb::Speck128Saeb>();
    wiped::<saeb::Simon128Saeb>();
    wiped::<FixedHeader<aes::Aes256, Recommended>>();
    // A stage only borrows its cipher, so that need not have the trait.
    wiped::<Header<'_, &aes::Aes128, Recommended>>();
    wiped::<Sealer<'_, &aes::Aes128, Recommended>>();
    wiped::<Verifier<'_, &aes::Aes128, Recommended>>();
    wiped::<Decryptor<'_, &aes::Aes128, Recommended>>();
}

#[cfg(all(not(miri), target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod dead_stack {
    use saeb::aead::consts::U16;
    use saeb::cipher::{BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser};
    use saeb::small::Speck128;
    use saeb::{AeadInOut, KeyInit, Recommended, Saeb};
    use std::hint::black_box;
    use testkit::stack::PaintedStack;

    const KEY: [u8; 16] = *b"left on a stack!";

    /// A user's cipher that leaves its key all over `DEPTH` bytes of stack.
    #[derive(Clone)]
    struct Careless<const DEPTH: usize>(Speck128);

    impl<const DEPTH: usize> BlockSizeUser for Careless<DEPTH> {
        type BlockSize = U16;
    }

    impl<const DEPTH: usize> BlockCipherEncrypt for Careless<DEPTH> {
        #[inline(never)]
        fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
            let mut litter = [0; DEPTH];
            litter.as_chunks_mut().0.fill(KEY);
            black_box(&litter);
            self.0.encrypt_with_backend(work);
        }
    }

    /// For each way into the cipher, whether the key was left behind.
    #[expect(unsafe_code)]
    fn leaks<const DEPTH: usize>() -> Vec<bool> {
        let cipher = Saeb::<_, Recommended>::from(Careless::<DEPTH>(Speck128::new(&KEY.into())));
        let (fixed, nonce, tag) = (cipher.with_header(b"header"), [1; 8].into(), [2; 16].into());
        let mut stack = PaintedStack::new(1 << 17);
        let calls: [&mut dyn FnMut(); _] = [
            &mut || _ = cipher.encrypt_inout_detached(&nonce, b"", (&mut [0; 20][..]).into()),
            &mut || _ = cipher.decrypt_inout_detached(&nonce, b"", (&mut [0; 20][..]).into(), &tag),
            &mut || _ = fixed.encrypt_inout_detached(&nonce, b"", (&mut [0; 20][..]).into()),
            &mut || _ = fixed.decrypt_inout_detached(&nonce, b"", (&mut [0; 20][..]).into(), &tag),
            &mut || _ = cipher.with_header(b"header"),
            &mut || cipher.start().update(&[0; 20]),
            &mut || _ = cipher.start().fix(),
            &mut || _ = fixed.sealer(&nonce),
            &mut || _ = cipher.start().sealer(&nonce).finish(),
            &mut || _ = fixed.verifier(&nonce).finish(&tag),
        ];
        // SAFETY: the calls are Rust code that needs a fraction of this stack.
        let remains = calls.map(|call| unsafe { stack.run(call) }.stack);
        remains.iter().map(|stack| stack.windows(16).any(|bytes| bytes == KEY)).collect()
    }

    #[test]
    fn every_call_scrubs_the_stated_depth_under_any_cipher() {
        const STATED: usize = if cfg!(debug_assertions) { 16 << 10 } else { 5 << 10 };
        // The frames around the litter take the last eighth.
        assert_eq!(leaks::<{ STATED - STATED / 8 }>(), [false; 10]);
    }

    #[test]
    fn a_cipher_that_goes_deeper_is_found() {
        assert_eq!(leaks::<{ 48 << 10 }>(), [true; 10]);
    }
}
