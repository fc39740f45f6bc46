//! SAEB, CLHASH and SPRING's stream give the same bytes however their input is cut.
#![no_main]

use aead_fuzz::{LONGEST_LATTICE_TEXT, Text};
use arbitrary::Arbitrary;
use clhash::{Backend, ClHash};
use saeb::aead::consts::{U8, U10, U15, U16};
use saeb::aead::{Aead, Payload};
use saeb::{KeyInit, Parameters, Recommended, Saeb, Sizes};
use spring_prf::cipher::{StreamCipher, StreamCipherSeek};
use spring_prf::{Spring, SpringCtr, WithBackend};
use std::ops::Range;
use std::sync::LazyLock;
use testkit::reference::{riv::clhash, words};

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    interface: u8,
    key: [u8; 16],
    position: u64,
    cuts: Vec<u16>,
    associated_data: Text<'a>,
    message: Text<'a>,
}

impl Input<'_> {
    fn pieces(&self, len: usize) -> Vec<Range<usize>> {
        let mut ends: Vec<usize> =
            self.cuts.iter().map(|&cut| usize::from(cut) % (len + 1)).collect();
        ends.extend([0, len]);
        ends.sort_unstable();
        ends.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    fn saeb<P: Parameters>(&self) {
        let (cipher, nonce) =
            (Saeb::<catalog::gcm_siv::aes::Aes128, P>::new(&self.key.into()), Default::default());
        let (associated_data, message) = (self.associated_data.bytes(), self.message.bytes());
        let sealed =
            cipher.encrypt(&nonce, Payload { msg: &message, aad: &associated_data }).unwrap();
        let mut started = cipher.start();
        self.pieces(associated_data.len())
            .into_iter()
            .for_each(|piece| started.update(&associated_data[piece]));
        let fixed = started.fix();

        let (mut sealer, mut verifier) = (fixed.sealer(&nonce), fixed.verifier(&nonce));
        let mut decryptor = fixed.unverified_decryptor(&nonce);
        for piece in self.pieces(message.len()) {
            let mut buffer = message[piece.clone()].to_vec();
            sealer.update(&mut buffer);
            assert_eq!(buffer, sealed[piece.clone()]);
            verifier.update(&buffer);
            decryptor.update(&mut buffer);
            assert_eq!(buffer, message[piece]);
        }
        let tag = sealer.finish();
        assert_eq!(tag[..], sealed[message.len()..]);
        verifier.finish(&tag).and(decryptor.finish(&tag)).unwrap();
    }

    fn clhash<const M: usize, const T: usize>(&self) {
        let (key, message) =
            (testkit::noise(self.position, ClHash::<M, T>::KEY_LEN), self.message.bytes());
        let expected = words(&clhash(M, T, &key, &message));
        for key in Backend::ALL
            .iter()
            .filter_map(|&backend| ClHash::<M, T>::with_backend(&key, backend).ok())
        {
            let mut hasher = key.hasher();
            self.pieces(message.len()).into_iter().for_each(|piece| hasher.update(&message[piece]));
            assert_eq!(hasher.finalize()[..], expected);
        }
    }

    fn spring(&self) {
        static KEYS: LazyLock<Vec<Spring>> = LazyLock::new(|| {
            Backend::ALL
                .iter()
                .filter_map(|&backend| Spring::with_backend(&[1; 32].into(), backend))
                .collect()
        });
        let message = self.message.at_most(LONGEST_LATTICE_TEXT);
        let start = self.position % (SpringCtr::MAX_LEN + 1 - message.len() as u64);
        let run = |key: &Spring, pieces: Vec<Range<usize>>| {
            let (mut stream, mut buffer) = (SpringCtr::with_key(key, &[2; 12]), message.clone());
            stream.seek(start);
            pieces.into_iter().for_each(|piece| stream.apply_keystream(&mut buffer[piece]));
            buffer
        };
        let whole = run(&KEYS[KEYS.len() - 1], std::iter::once(0..message.len()).collect());
        KEYS.iter().for_each(|key| assert_eq!(run(key, self.pieces(message.len())), whole));
    }
}

libfuzzer_sys::fuzz_target!(|input: Input<'_>| match input.interface % 8 {
    0 => input.saeb::<Recommended>(),
    1 => input.saeb::<Sizes<U15, U8, U10, U16>>(),
    2 => input.saeb::<Sizes<U8, U15, U8, U8>>(),
    3 => input.clhash::<128, 1>(),
    4 => input.clhash::<128, 2>(),
    5 => input.clhash::<32, 2>(),
    6 => input.clhash::<6, 3>(),
    _ => input.spring(),
});
