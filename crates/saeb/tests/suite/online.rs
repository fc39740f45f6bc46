//! The online and fixed-header interfaces give the one-shot bytes.

use saeb::aead::consts::{U1, U2, U7, U8};
use saeb::aead::{Aead, Nonce, Payload, inout::InOutBuf};
use saeb::cipher::BlockCipherEncrypt;
use saeb::{AeadInOut, Aes128Saeb, KeyInit, Parameters, Recommended, Saeb, Sizes};
use testkit::memory::{allocations, bytes_after_drop};
use testkit::{noise, reference};

/// Every way to cut `bytes` in two, and then its single bytes.
fn splits(bytes: &[u8]) -> Vec<Vec<&[u8]>> {
    let in_two = (0..=bytes.len()).map(|at| vec![&bytes[..at], &bytes[at..]]);
    in_two.chain([bytes.chunks(1).collect()]).collect()
}

fn assert_online_equals_one_shot<C: BlockCipherEncrypt + KeyInit + Clone, P: Parameters>() {
    let cipher = Saeb::<C, P>::new_from_slice(&noise(1, C::key_size())).unwrap();
    let nonce = Nonce::<Saeb<C, P>>::from_fn(|i| i as u8);
    for len in 0..=49 {
        let (header, message) = (noise(2, len), noise(3, 49 - len));
        let sealed = cipher.encrypt(&nonce, Payload { msg: &message, aad: &header }).unwrap();
        let (ciphertext, tag) = sealed.split_at(message.len());
        let tag = tag.try_into().unwrap();
        let started = |pieces: &[&[u8]]| {
            let mut started = cipher.start();
            pieces.iter().for_each(|piece| started.update(piece));
            started
        };
        for pieces in splits(&header) {
            assert_eq!(started(&pieces).fix().encrypt(&nonce, &message[..]).unwrap(), sealed);
        }

        let fixed = cipher.with_header(&header).clone();
        assert_eq!(fixed.decrypt(&nonce, &sealed[..]).unwrap(), message);
        let (mut in_place, mut decryptor) =
            (ciphertext.to_vec(), fixed.unverified_decryptor(&nonce));
        decryptor.update(&mut in_place);
        assert!(decryptor.finish(tag).is_ok() && in_place == message);
        for pieces in splits(&message) {
            for mut sealer in [fixed.sealer(&nonce), started(&[&header]).sealer(&nonce)] {
                let mut output: Vec<Vec<u8>> = pieces.iter().map(|piece| piece.to_vec()).collect();
                output.iter_mut().for_each(|piece| sealer.update(piece));
                assert_eq!((&output.concat()[..], &sealer.finish()), (ciphertext, tag));
            }
        }
        for pieces in splits(ciphertext) {
            for mut verifier in [fixed.verifier(&nonce), started(&[&header]).verifier(&nonce)] {
                pieces.iter().for_each(|piece| verifier.update(piece));
                assert!(verifier.finish(tag).is_ok());
            }
            let from_pieces = started(&[&header]).unverified_decryptor(&nonce);
            for mut decryptor in [fixed.unverified_decryptor(&nonce), from_pieces] {
                let mut output: Vec<Vec<u8>> =
                    pieces.iter().map(|piece| vec![0; piece.len()]).collect();
                for (piece, output) in pieces.iter().zip(&mut output) {
                    decryptor.update_inout(InOutBuf::new(piece, output).unwrap());
                }
                assert!(decryptor.finish(tag).is_ok());
                assert_eq!(output.concat(), message);
            }
        }
    }
}

#[test]
fn every_split_gives_the_one_shot_result() {
    use saeb::aead::consts::{U10, U15, U16};
    assert_online_equals_one_shot::<aes::Aes128Enc, Recommended>();
    assert_online_equals_one_shot::<aes::Aes128Enc, Sizes<U15, U8, U10, U16>>();
    assert_online_equals_one_shot::<aes::Aes256Enc, Sizes<U8, U15, U8, U8>>();
    assert_online_equals_one_shot::<speck_cipher::Speck64_128, Sizes<U1, U7, U2, U8>>();
}

#[test]
fn a_borrowed_cipher_with_a_short_block_equals_the_reference() {
    let engine = speck_cipher::Speck64_128::new(&[5; 16].into());
    let cipher = Saeb::<_, Sizes<U7, U7, U2, U8>>::from(&engine);
    let copy = engine.clone();
    let encrypt = move |block: &[u8]| {
        let mut block = block.try_into().unwrap();
        copy.encrypt_block(&mut block);
        block.to_vec()
    };
    let seal = reference::saeb::saeb(encrypt, [8, 7, 2, 8]);
    for len in 0..30 {
        let (aad, msg) = (&noise(1, len)[..], &noise(2, 29 - len)[..]);
        assert_eq!(
            cipher.encrypt(&[6; 7].into(), Payload { msg, aad }).unwrap(),
            seal(&[6; 7], aad, msg)
        );
    }
}

#[test]
fn forgeries_are_refused_online_and_under_a_fixed_header() {
    let fixed = Aes128Saeb::new(&[1; 16].into()).with_header(b"header");
    let nonce = [2; 8].into();
    let sealed = fixed.encrypt(&nonce, &noise(3, 21)[..]).unwrap();
    for bit in 0..8 * sealed.len() {
        let mut forged = sealed.clone();
        forged[bit / 8] ^= 1 << (bit % 8);
        let (mut buffer, tag) = (forged[..21].to_vec(), forged[21..].try_into().unwrap());

        let mut verifier = fixed.verifier(&nonce);
        verifier.update(&buffer);
        assert!(verifier.finish(tag).is_err());

        assert!(fixed.decrypt_inout_detached(&nonce, b"", (&mut buffer[..]).into(), tag).is_err());
        assert_eq!(buffer, forged[..21]);
        let two = InOutBuf::new(&forged[..21], &mut buffer).unwrap();
        assert!(fixed.decrypt_inout_detached(&nonce, b"", two, tag).is_err());
        assert_eq!(buffer, [0; 21]);

        let mut decryptor = fixed.unverified_decryptor(&nonce);
        decryptor.update(&mut forged.clone()[..21]);
        assert!(decryptor.finish(tag).is_err());
    }
}

#[test]
fn a_fixed_header_takes_no_more_associated_data() {
    let fixed = Aes128Saeb::new(&[1; 16].into()).with_header(b"header");
    let (nonce, mut buffer) = ([2; 8].into(), vec![3; 40]);
    assert!(fixed.encrypt_in_place(&nonce, b"more", &mut buffer).is_err());
    assert_eq!(buffer, [3; 40]);
    fixed.encrypt_in_place(&nonce, b"", &mut buffer).unwrap();
    assert!(fixed.decrypt_in_place(&nonce, b"more", &mut buffer).is_err());
}

#[test]
fn each_stage_is_a_block_and_a_position_and_is_wiped() {
    let (cipher, nonce) = (Aes128Saeb::new(&[1; 16].into()), [2; 8].into());
    let fixed = cipher.with_header(b"header");
    let mut header = cipher.start();
    assert_eq!(allocations(|| header.update(&[3; 20])), 0);
    for stage in [
        bytes_after_drop(header),
        bytes_after_drop(fixed.sealer(&nonce)),
        bytes_after_drop(fixed.verifier(&nonce)),
        bytes_after_drop(fixed.unverified_decryptor(&nonce)),
    ] {
        // The block, the position with its padding, and the reference to the cipher.
        assert_eq!(stage, vec![0; 16 + 2 * size_of::<usize>()]);
    }
    assert!(bytes_after_drop(fixed).iter().all(|&byte| byte == 0));
}
