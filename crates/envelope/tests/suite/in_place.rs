//! Opening one chunk where it lies.

use crate::ciphers::{Awkward, ForeignGcm, Tagless};
use crate::common::*;
use aead_envelope::stream::{Error, HEADER_LEN, Key, Opened, Opener, Sealer, Suite};
use aead_envelope::stream::{Gcm128, Gcm256, GcmSiv128};

fn stream_of<T: Suite>(plain: &[u8]) -> (Opener<T>, Vec<u8>) {
    let key = Key::<T>::default();
    let mut whole = seal_with(Sealer::<T>::new(&key, CONTEXT).unwrap(), plain);
    let opener = Opener::new(&key, CONTEXT, whole.first_chunk().unwrap()).unwrap();
    (opener, whole.split_off(HEADER_LEN))
}

fn assert_chunks_open<T: Suite>(keeps_ciphertext: bool) {
    for plain in [0, 1, CHUNK - 1, CHUNK, 2 * CHUNK + 100].map(plaintext) {
        let (opener, chunks) = stream_of::<T>(&plain);
        for (number, chunk) in (0..).zip(chunks.chunks(SEALED_CHUNK)) {
            let expected = &plain[number as usize * CHUNK..][..chunk.len() - 16];
            let mut buffer = chunk.to_vec();
            let ends_stream = number as usize == plain.len() / CHUNK;
            let opened = opener.open_chunk_in_place(number, &mut buffer);
            assert_eq!(opened, Ok(Opened { len: expected.len(), ends_stream }));
            assert!(buffer.starts_with(expected));
            // The rest is the tag, and no second copy of any plaintext.
            let tag = &buffer[expected.len()..];
            assert!(chunk.starts_with(tag) || chunk.ends_with(tag));

            let mut changed = chunk.to_vec();
            changed[chunk.len() / 2] ^= 1;
            let cut = &chunk[..chunk.len() - 1];
            for (number, offered) in [(number + 1, chunk), (number, &changed), (number, cut)] {
                if offered.len() >= 16 {
                    let mut buffer = offered.to_vec();
                    let result = opener.open_chunk_in_place(number, &mut buffer);
                    assert_eq!(result, Err(Error::Damaged { chunk: number }));
                    let zeros = vec![0; offered.len()];
                    assert!(buffer == if keeps_ciphertext { offered } else { &zeros });
                }
            }
        }
    }
}

#[test]
fn a_chunk_opens_and_a_failure_leaves_no_plaintext() {
    assert_chunks_open::<S>(true);
    assert_chunks_open::<GcmSiv128>(true);
    assert_chunks_open::<Gcm128>(true);
    assert_chunks_open::<Gcm256>(true);
    assert_chunks_open::<ForeignGcm>(false);
    assert_chunks_open::<Awkward>(false);
}

#[test]
fn what_is_not_one_chunk_is_refused_untouched() {
    let (opener, chunks) = stream_of::<S>(&plaintext(2 * CHUNK));
    let last_number = (1 << 38) - 1;
    for (number, len, error) in [
        (3, 0, Error::Truncated { chunk: 3 }),
        (0, 15, Error::Truncated { chunk: 0 }),
        (0, SEALED_CHUNK + 1, Error::MoreThanAChunk),
        (0, 2 * SEALED_CHUNK, Error::MoreThanAChunk),
        (last_number, SEALED_CHUNK, Error::TooLong),
        (last_number, SEALED_CHUNK - 1, Error::Damaged { chunk: last_number }),
        (last_number + 1, 16, Error::TooLong),
        (u64::MAX, 16, Error::TooLong),
    ] {
        let mut buffer = chunks[..len].to_vec();
        assert_eq!(opener.open_chunk_in_place(number, &mut buffer), Err(error));
        assert!(buffer == chunks[..len]);
    }
}

#[test]
fn no_bytes_are_no_chunk_even_without_tags() {
    let result = stream_of::<Tagless>(b"").0.open_chunk_in_place(0, &mut []);
    assert_eq!(result, Err(Error::Truncated { chunk: 0 }));
}
