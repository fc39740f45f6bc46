//! The parts one at a time, as a user's own parts are run, and at a block length that no type names.

use riv_aead::aead::consts::{U0, U16};
use riv_aead::aead::inout::InOutBuf;
use riv_aead::aead::{Aead, Payload};
use riv_aead::{
    AeadInOut, AesClhash, Backend, Context, Decrypted, KeyInit, Parts, Prf, Riv, RivTwoPass,
    Stream, WithBackend,
};
use testkit::noise;
use testkit::reference::{Sealer, riv::riv};

const KEY: [u8; 16] = [9; 16];
const NONCE: [u8; 16] = [1; 16];

/// A pair has none of the shortcuts of `AesClhash`, so it takes the path of a user's parts.
fn pair() -> (AesClhash<128, U16>, AesClhash<128, U16>) {
    (AesClhash::new(&KEY.into()), AesClhash::new(&KEY.into()))
}

fn assert_seals_opens_and_refuses(
    cipher: &impl AeadInOut<NonceSize = U16, TagSize = U16>,
    reference: &Sealer,
) {
    for len in [0, 1, 64, 129, 700, 3000] {
        let (nonce, associated_data, message) = (NONCE.into(), noise(4, 21), noise(5, len));
        let sealed =
            cipher.encrypt(&nonce, Payload { msg: &message, aad: &associated_data }).unwrap();
        assert_eq!(sealed, reference(&NONCE, &associated_data, &message), "{len} bytes");
        let opened = cipher.decrypt(&nonce, Payload { msg: &sealed, aad: &associated_data });
        assert_eq!(opened.unwrap(), message);

        let (ciphertext, tag) = (&sealed[..len], sealed[len..].try_into().unwrap());
        let (mut in_place, mut output) = (ciphertext.to_vec(), vec![7; len]);
        for buffer in [(&mut in_place[..]).into(), InOutBuf::new(ciphertext, &mut output).unwrap()]
        {
            assert!(cipher.decrypt_inout_detached(&nonce, b"other", buffer, tag).is_err());
        }
        assert_eq!((&in_place[..], output), (ciphertext, vec![0; len]));
    }
}

#[test]
fn a_plain_pair_agrees_with_the_reference_and_keeps_the_failure_rule() {
    assert_seals_opens_and_refuses(&Riv::from(pair()), &riv::<128, 3>(&KEY));
    assert_seals_opens_and_refuses(&RivTwoPass::from(pair()), &riv::<128, 2>(&KEY));
}

#[test]
fn so_does_the_shortest_block() {
    for &backend in Backend::ALL {
        if let Some(cipher) = Riv::<AesClhash<8, U16>>::with_backend(&KEY.into(), backend) {
            assert_seals_opens_and_refuses(&cipher, &riv::<8, 3>(&KEY));
        }
    }
}

#[test]
fn a_plain_pair_gives_the_same_verdicts_and_bytes() {
    fn decrypt(
        cipher: &Riv<impl Parts<NonceSize = U16>>,
        associated_data: &[u8],
    ) -> (bool, Vec<u8>) {
        let mut text = noise(6, 300);
        let tag =
            cipher.encrypt_inout_detached(&NONCE.into(), b"", (&mut text[..]).into()).unwrap();
        match cipher.decrypt_with_verdict(
            &NONCE.into(),
            associated_data,
            (&mut text[..]).into(),
            &tag,
        ) {
            Ok(Decrypted::Authentic(bytes)) => (true, bytes.to_vec()),
            Ok(Decrypted::Forged(bytes)) => (false, bytes.to_vec()),
            Err(_) => panic!("the lengths are within the limits"),
        }
    }
    let (paired, whole) = (Riv::from(pair()), Riv::from(pair().0));
    assert_eq!(decrypt(&paired, b""), (true, noise(6, 300)));
    assert_eq!(decrypt(&paired, b"other"), (false, decrypt(&whole, b"other").1));
}

#[test]
fn the_fused_step_equals_its_two_halves() {
    let (parts, context) = (pair().0, Context::new(2, &NONCE, b"associated"));
    let (mut fused, mut plain) = (noise(7, 3000), noise(7, 3000));
    parts.apply(&[3; 16], (&mut plain[..]).into());
    let value = parts.apply_and_evaluate(&[3; 16], (&mut fused[..]).into(), context);
    assert_eq!((value, &fused), (parts.evaluate(context, &plain), &plain));
}

#[test]
#[should_panic = "the nonce must have `NonceSize` bytes"]
fn the_prf_refuses_a_nonce_of_another_length() {
    pair().0.evaluate(Context::new(1, &[0; 12], b""), b"");
}

#[test]
#[should_panic = "the domain must be below 16"]
fn the_prf_refuses_a_domain_that_it_would_take_for_another() {
    AesClhash::<32, U0>::new(&KEY.into()).evaluate(Context::new(16, b"", b""), b"");
}

#[cfg(feature = "zeroize")]
#[test]
fn parts_that_are_wiped_on_drop_make_a_cipher_that_is() {
    let (parts, cipher, two_pass) = (pair().0, Riv::from(pair()), RivTwoPass::from(pair()));
    let _: [&dyn mode_kit::zeroize::ZeroizeOnDrop; 3] = [&parts, &cipher, &two_pass];
    assert!(testkit::memory::bytes_after_drop(parts).iter().all(|&byte| byte == 0));
}
