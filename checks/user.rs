//! The small program that `scripts/costs` builds around one type, which it names `Cipher`.
//! It seals and opens. With an argument, it also prints how many MB it seals in a second.

use family::aead::{AeadInOut, Key, KeyInit, Nonce};
use std::hint::black_box;
use std::time::{Duration, Instant};

const LEN: usize = 16 << 10;

/// The best of many short runs, which is the one that the machine disturbed least.
fn megabytes_a_second(seal: &mut dyn FnMut()) -> u128 {
    let run = |_| {
        let (start, mut bytes) = (Instant::now(), 0);
        while start.elapsed() < Duration::from_millis(10) {
            (0..8).for_each(|_| seal());
            bytes += 8 * LEN as u128;
        }
        bytes / start.elapsed().as_micros()
    };
    (0..40).map(run).fold(0, u128::max)
}

fn use_cipher(is_timed: bool) {
    let (key, nonce) = black_box((Key::<Cipher>::default(), Nonce::<Cipher>::default()));
    let (cipher, mut buffer) = (Cipher::new(&key), vec![1; LEN]);
    let mut seal = || {
        let message = black_box(&mut buffer[..]).into();
        cipher.encrypt_inout_detached(&nonce, black_box(b""), message).expect("a short message")
    };
    if is_timed {
        println!("{}", megabytes_a_second(&mut || _ = black_box(seal())));
    }
    let tag = seal();
    let ciphertext = black_box(&mut buffer[..]).into();
    assert!(cipher.decrypt_inout_detached(&nonce, black_box(b""), ciphertext, &tag).is_ok());
}

fn main() {
    let is_timed = std::env::args().len() > 1;
    if cfg!(feature = "cipher") {
        use_cipher(is_timed);
    } else {
        // This build shows how much of the program's size is not the cipher's.
        println!("{}", megabytes_a_second(&mut || _ = black_box(is_timed)));
    }
}
