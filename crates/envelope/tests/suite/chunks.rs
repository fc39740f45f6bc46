//! The core, with no I/O, and the arithmetic of lengths.

use crate::ciphers::{Awkward, ForeignGcm, Tagless};
use crate::common::*;
use aead_envelope::stream::hazmat::ChunkSealer;
use aead_envelope::stream::{self, Error, HEADER_LEN, Key, Opened, Opener, Sealer, Suite};
use aead_envelope::stream::{Gcm256, plain_len, sealed_len, sealed_range};

fn opener<T: Suite>(key: &Key<T>, whole: &[u8]) -> Opener<T> {
    Opener::new(key, CONTEXT, whole.first_chunk().unwrap()).unwrap()
}

#[test]
fn any_run_of_chunks_opens_from_any_thread() {
    let plain = plaintext(9 * CHUNK + 7);
    let whole = sealed(&plain);
    let opener = opener::<S>(&key(), &whole);
    let open_from = |first: usize| {
        for end in first..=10 {
            let run = &whole[chunk_start(first)..chunk_start(end).min(whole.len())];
            let expected = &plain[first * CHUNK..plain.len().min(end * CHUNK)];
            let mut output = vec![0; expected.len()];
            let opened = opener.open_chunks(first as u64, run, &mut output);
            assert_eq!(opened, Ok(Opened { len: expected.len(), ends_stream: end == 10 }));
            assert!(output == expected);
        }
    };
    std::thread::scope(|scope| (0..10).for_each(|first| _ = scope.spawn(move || open_from(first))));
}

fn assert_damage_is_named_and_wiped<T: Suite>() {
    let (key, plain) = (Key::<T>::default(), plaintext(9 * CHUNK + 7));
    let whole = seal_with(Sealer::<T>::new(&key, CONTEXT).unwrap(), &plain);
    let opener = opener::<T>(&key, &whole);
    for chunk in 1..10 {
        let mut damaged = whole.clone();
        damaged[chunk_start(chunk)] ^= 1;
        let mut output = vec![0xff; 8 * CHUNK + 7];
        let result = opener.open_chunks(1, &damaged[chunk_start(1)..], &mut output);
        assert_eq!(result, Err(Error::Damaged { chunk: chunk as u64 }));
        let (good, rest) = output.split_at((chunk - 1) * CHUNK);
        assert!(good == &plain[CHUNK..chunk * CHUNK] && rest.iter().all(|&byte| byte == 0));
    }
    let mut output = vec![0; CHUNK];
    let result = opener.open_chunks(0, &whole[HEADER_LEN..chunk_start(1) + 15], &mut output);
    assert!(result == Err(Error::Truncated { chunk: 1 }) && output == plain[..CHUNK]);
}

#[test]
fn damage_is_named_and_wiped_with_any_cipher() {
    assert_damage_is_named_and_wiped::<S>();
    assert_damage_is_named_and_wiped::<ForeignGcm>();
    assert_damage_is_named_and_wiped::<Gcm256>();
    assert_damage_is_named_and_wiped::<Awkward>();
}

#[test]
fn whole_chunks_do_not_end_a_stream_even_without_a_tag() {
    let (key, plain) = (Key::<Tagless>::default(), plaintext(CHUNK + 1));
    let whole = seal_with(Sealer::<Tagless>::new(&key, CONTEXT).unwrap(), &plain);
    let first = &whole[HEADER_LEN..][..CHUNK];
    let opened = opener::<Tagless>(&key, &whole).open_chunks(0, first, &mut vec![0; CHUNK]);
    assert_eq!(opened, Ok(Opened { len: CHUNK, ends_stream: false }));
}

#[test]
fn a_users_suite_has_the_bytes_of_the_specification() {
    use aead_envelope::aead::{Aead, KeyInit};
    let (key, plain) = (Key::<Awkward>::from_fn(|at| at as u8), plaintext(CHUNK + 3));
    let sealer = Sealer::<Awkward>::with_rng(&key, CONTEXT, &mut Replay(&[9; 24])).unwrap();

    let info = [b"c2sp.org/chunked-encryption@v1+awkward\0", &[9; 24][..], CONTEXT].concat();
    let mut derived = [0; 80 + 24 + 32];
    hkdf::Hkdf::<sha2::Sha512>::from_prk(&key).unwrap().expand(&info, &mut derived).unwrap();
    let cipher = Awkward::new_from_slice(&derived[..80]).unwrap();
    let mut expected = [&[9; 24], &derived[104..]].concat();
    for (number, chunk) in plain.chunks(CHUNK).enumerate() {
        let mut nonce: [u8; 24] = derived[80..104].try_into().unwrap();
        nonce[23] ^= number as u8;
        expected.extend(cipher.encrypt(&nonce.into(), chunk).unwrap());
    }
    assert!(seal_with(sealer, &plain) == expected);
}

#[test]
fn another_suite_is_a_wrong_key() {
    let result = Opener::<ForeignGcm>::new(&key(), CONTEXT, sealed(b"").first_chunk().unwrap());
    assert_eq!(result.unwrap_err(), Error::WrongKey);
}

#[test]
fn a_refused_call_leaves_nothing_and_does_not_move_the_stream() {
    let (key, plain) = (Key::<Awkward>::default(), plaintext(CHUNK));
    let mut sealer = Sealer::<Awkward>::new(&key, CONTEXT).unwrap();
    let mut output = vec![0; 2 * SEALED_CHUNK];
    assert_eq!(sealer.seal_chunks(&plain[1..], &mut output), Err(Error::PartialChunk));
    let short = &mut output[..SEALED_CHUNK + 15];
    assert_eq!(sealer.seal_last(&plain, short), Err(Error::OutputTooSmall));
    let refused = [&plain[..], b"refuse"].concat();
    assert_eq!(sealer.seal_last(&refused, &mut output), Err(Error::Refused));
    assert!(output.iter().all(|&byte| byte == 0));

    assert_eq!(sealer.seal_chunks(&[], &mut []), Ok(0));
    assert_eq!(sealer.seal_last(&plain, &mut output), Ok(SEALED_CHUNK + 16));
    assert_eq!(sealer.seal_last(&[], &mut output), Err(Error::Finished));
    assert_eq!(sealer.seal_chunks(&plain, &mut output), Err(Error::Finished));
    let (opener, run) = (opener::<Awkward>(&key, sealer.header()), &output[..SEALED_CHUNK + 16]);
    assert_eq!(opener.open_chunks(0, run, &mut [0; CHUNK - 1]), Err(Error::OutputTooSmall));
    assert!(opener.open_chunks(0, run, &mut [0; CHUNK]).unwrap().ends_stream);
}

#[test]
fn parts_sealed_by_number_join_into_the_stream() {
    let plain = plaintext(9 * CHUNK + 7);
    let first = ChunkSealer::<S>::with_rng(&key(), CONTEXT, &mut Replay(&[9; 24])).unwrap();
    let second = ChunkSealer::<S>::from_header(&key(), CONTEXT, first.header()).unwrap();
    let mut whole = first.header().to_vec();
    whole.resize(sealed(&plain).len(), 0);
    let (head, tail) = whole[HEADER_LEN..].split_at_mut(5 * SEALED_CHUNK);
    std::thread::scope(|scope| {
        scope.spawn(|| second.seal_last(5, &plain[5 * CHUNK..], tail).unwrap());
        scope.spawn(|| first.seal_chunks(0, &plain[..5 * CHUNK], head).unwrap());
    });
    assert!(whole == sealed(&plain));
    let stranger = ChunkSealer::<S>::from_header(&key(), b"other", first.header());
    assert_eq!(stranger.unwrap_err(), Error::WrongKey);
}

#[test]
fn a_stream_has_at_most_2_to_the_38_chunks() {
    let sealer = ChunkSealer::<S>::new(&key(), CONTEXT).unwrap();
    let (opener, last) = (opener::<S>(&key(), sealer.header()), (1 << 38) - 1);
    let (mut run, mut plain) = (vec![0; SEALED_CHUNK + 17], vec![1; CHUNK + 1]);
    sealer.seal_last(last - 1, &plain, &mut run).unwrap();
    assert!(opener.open_chunks(last - 1, &run, &mut plain).unwrap().ends_stream);
    // The high bits of the number reach the nonce.
    let low = (last - 1) & 0xffff_ffff;
    assert_eq!(opener.open_chunks(low, &run, &mut plain), Err(Error::Damaged { chunk: low }));
    for first in [last, last + 1, u64::MAX] {
        assert_eq!(sealer.seal_chunks(first, &plain[1..], &mut run), Err(Error::TooLong));
        assert_eq!(opener.open_chunks(first, &run, &mut plain), Err(Error::TooLong));
    }
    assert_eq!(sealer.seal_last(last + 1, &[], &mut run), Err(Error::TooLong));
}

#[test]
fn lengths_convert_both_ways() {
    for len in LENGTHS {
        assert_eq!(sealed_len::<S>(len as u64), Some(sealed(&plaintext(len)).len() as u64));
    }
    let mut next = 0;
    for len in 0..3 * SEALED_CHUNK as u64 {
        let is_possible = sealed_len::<S>(next) == Some(len);
        assert_eq!(plain_len::<S>(len), is_possible.then_some(next));
        next += u64::from(is_possible);
    }
    let longest = sealed_len::<S>((1 << 52) - 1).unwrap();
    assert_eq!(plain_len::<S>(longest), Some((1 << 52) - 1));
    assert_eq!([longest + 1, longest + 17, u64::MAX].map(plain_len::<S>), [None; 3]);
    assert_eq!([1 << 52, u64::MAX].map(sealed_len::<S>), [None; 2]);
}

#[test]
fn a_sealed_range_is_the_fewest_chunks_that_hold_the_plaintext() {
    let plain = plaintext(3 * CHUNK + 7);
    let whole = sealed(&plain);
    let opener = opener::<S>(&key(), &whole);
    let edges = [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 3 * CHUNK, plain.len()];
    for (start, end) in edges.into_iter().flat_map(|start| edges.map(|end| (start, end))) {
        let Some(range) = sealed_range::<S>(start as u64..end as u64) else {
            assert!(start > end);
            continue;
        };
        let run = &whole[range.bytes.start as usize..whole.len().min(range.bytes.end as usize)];
        let mut output = vec![0; run.len()];
        let len = opener.open_chunks(range.first_chunk, run, &mut output).unwrap().len;
        assert!(output[..len][range.skip..][..end - start] == plain[start..end]);
        assert!(range.skip < CHUNK && len - range.skip - (end - start) < CHUNK);
        assert_eq!(run.is_empty(), start == end);
    }
    assert_eq!(sealed_range::<S>(0..u64::MAX), None);
}

#[test]
fn types_with_a_key_hide_it_and_cross_threads() {
    fn shown(value: impl std::fmt::Debug + Send + Sync + Unpin) -> String {
        format!("{value:?}")
    }
    let whole = sealed(b"");
    assert_eq!(shown(opener::<S>(&key(), &whole)), "Opener { .. }");
    assert_eq!(shown(Sealer::<S>::new(&key(), b"").unwrap()), "Sealer { .. }");
    assert_eq!(shown(ChunkSealer::<S>::new(&key(), b"").unwrap()), "ChunkSealer { .. }");
    assert_eq!(shown(stream::Writer::<S, _>::new(&key(), b"", vec![]).unwrap()), "Writer { .. }");
    assert_eq!(
        shown(stream::Reader::<S, _>::new(&key(), CONTEXT, &whole[..]).unwrap()),
        "Reader { .. }"
    );
    assert_eq!(
        shown(stream::tokio::Writer::<S, _>::new(&key(), b"", vec![]).unwrap()),
        "Writer { .. }"
    );
    assert_eq!(shown(stream::tokio::Reader::<S, _>::new(&key(), b"", &whole[..])), "Reader { .. }");
}

/// This only has to compile.
#[cfg(feature = "zeroize")]
const _: () = {
    const fn wipes<T: zeroize::ZeroizeOnDrop>() {}
    const fn all_wipe<T: Suite<Cipher: zeroize::ZeroizeOnDrop>>() {
        wipes::<(zeroize::Zeroizing<Key<T>>, aead_envelope::Keyring<T::Cipher>)>();
        wipes::<(Opener<T>, Sealer<T>, ChunkSealer<T>)>();
        wipes::<(stream::Reader<T, ()>, stream::Writer<T, ()>)>();
        wipes::<(stream::tokio::Reader<T, ()>, stream::tokio::Writer<T, ()>)>();
    }
    all_wipe::<S>();
    all_wipe::<ForeignGcm>();
    all_wipe::<Gcm256>();
};
