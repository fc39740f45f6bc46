//! What a user is told when a stream, or its source, is at fault.

use crate::common::*;
use aead_envelope::stream::{Error, HEADER_LEN, Reader};
use std::collections::HashSet;
use std::io::{self, ErrorKind, Read};

#[test]
fn each_error_has_its_kind_and_a_message_of_its_own() {
    let cases = [
        (Error::WrongKey, ErrorKind::InvalidData, "wrong key"),
        (Error::TruncatedHeader, ErrorKind::InvalidData, "inside its header"),
        (Error::Truncated { chunk: 7 }, ErrorKind::InvalidData, "truncated at chunk 7"),
        (Error::Damaged { chunk: 7 }, ErrorKind::InvalidData, "chunk 7 is not authentic"),
        (Error::TooLong, ErrorKind::FileTooLarge, "2^38 chunks"),
        (Error::Finished, ErrorKind::InvalidInput, "ended"),
        (Error::PartialChunk, ErrorKind::InvalidInput, "part of a chunk"),
        (Error::OutputTooSmall, ErrorKind::InvalidInput, "too small"),
        (Error::Refused, ErrorKind::Other, "refused"),
        (Error::Random, ErrorKind::Other, "random generator"),
        (Error::InvalidRange, ErrorKind::InvalidInput, "runs backwards"),
        (Error::MoreThanAChunk, ErrorKind::InvalidInput, "more than one"),
    ];
    let mut messages = HashSet::new();
    for (error, kind, words) in cases {
        let wrapped = io::Error::from(error);
        assert_eq!(wrapped.kind(), kind);
        assert!(wrapped.to_string().contains(words), "{error:?} says: {wrapped}");
        assert!(messages.insert(wrapped.to_string()));
    }
}

#[test]
#[should_panic = "the source claims more bytes than it had room for"]
fn a_source_that_overstates_a_read_is_not_believed() {
    struct Boastful<'a>(&'a [u8]);

    impl Read for Boastful<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.0.is_empty() { Ok(buffer.len() + 1) } else { self.0.read(buffer) }
        }
    }

    let header = &sealed(b"message")[..HEADER_LEN];
    _ = Reader::<S, _>::new(&key(), CONTEXT, Boastful(header)).unwrap().read(&mut [0]);
}
