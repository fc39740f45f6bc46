//! The counter starts at the tag. With the key, a message can be solved for any tag.

use aes::cipher::{BlockCipherDecrypt, KeyInit};
use testkit::battery::assert_case;
use testkit::reference::gcm_siv::{dot, message_keys, polyval};
use testkit::reference::{le128, zpad};
use testkit::subject::{Mode, Subject};
use testkit::{noise, vectors::Case};

/// The inverse under `dot`: the power 2^128 - 2.
fn invert(element: u128) -> u128 {
    let power = (1..127).fold(element, |power, _| dot(dot(power, power), element));
    dot(power, power)
}

/// A message whose counter starts at `start`. `len` is a multiple of 16.
pub(crate) fn solve<C: BlockCipherDecrypt + KeyInit>(
    key: &[u8],
    nonce: &[u8],
    start: u32,
    len: usize,
) -> Vec<u8> {
    let (hash_key, aes_key) = message_keys(key, nonce);
    let aes = C::new_from_slice(&aes_key).unwrap();
    let tag_input = |filler: u128| {
        let mut block = (filler << 32 | u128::from(start)).to_le_bytes();
        aes.decrypt_block((&mut block[..]).try_into().unwrap());
        le128(&block)
    };
    let wanted = (0..).map(tag_input).find(|block| block >> 127 == 0).unwrap();
    let mut message = [noise(1, len - 16), vec![0; 16]].concat();
    let missing = wanted ^ le128(&zpad(16, nonce)) ^ polyval(hash_key, &[], &message);
    let inverse = invert(hash_key);
    message[len - 16..].copy_from_slice(&dot(dot(missing, inverse), inverse).to_le_bytes());
    message
}

fn assert_wraps<A: Mode, C: BlockCipherDecrypt + KeyInit>(name: &str) {
    let subject = Subject::of::<A>(name);
    let (key, nonce) = (noise(2, subject.spec.sizes[0]), noise(3, 12));
    // No stride; then, with the widest vectors, a first stride, an interleaved one and a remainder.
    for blocks in [8, 2 * 32 + 7] {
        for before_wrap in 1..=blocks {
            let start = 0u32.wrapping_sub(before_wrap);
            let message = solve::<C>(&key, &nonce, start, 16 * blocks as usize);
            let sealed = (subject.spec.reference)(&key)(&nonce, &[], &message);
            assert_eq!(sealed[message.len()..][..4], start.to_le_bytes());
            let case = Case {
                key: key.clone(),
                nonce: nonce.clone(),
                associated_data: vec![],
                message,
                sealed,
            };
            for cipher in subject.ciphers(&key) {
                assert_case(&*cipher, &case);
            }
        }
    }
}

#[test]
fn the_counter_wraps_at_every_position() {
    assert_wraps::<gcm_siv::Aes128GcmSiv, aes::Aes128>("Aes128GcmSiv");
    assert_wraps::<gcm_siv::Aes256GcmSiv, aes::Aes256>("Aes256GcmSiv");
}
