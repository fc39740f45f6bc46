//! The std and the tokio types behind one interface, so that each test runs on both.

use crate::common::{CONTEXT, Replay, S, key};
use crate::device::{Device, TROUBLES};
use crate::polled::{Polled, once};
use aead_envelope::stream::{self, Key, Opener};
use std::io::{self, BufRead, Read, Seek, Write};
use std::ops::Range;
use std::sync::Arc;
use tokio::io::AsyncWriteExt;

pub(crate) trait Reader: BufRead + Seek {
    fn key_index(&self) -> Option<usize>;
}

impl Reader for stream::Reader<S, Device> {
    fn key_index(&self) -> Option<usize> {
        Some(self.key_index())
    }
}

impl Reader for Polled<stream::tokio::Reader<S, Device>> {
    fn key_index(&self) -> Option<usize> {
        self.0.key_index()
    }
}

pub(crate) trait Writer: Write {
    fn try_finish(&mut self) -> io::Result<()>;
}

impl Writer for stream::Writer<S, Device> {
    fn try_finish(&mut self) -> io::Result<()> {
        self.try_finish()
    }
}

impl Writer for Polled<stream::tokio::Writer<S, Device>> {
    fn try_finish(&mut self) -> io::Result<()> {
        once(self.0.shutdown())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flavour {
    Std,
    Tokio,
}

impl Flavour {
    pub(crate) fn reader_with(
        self,
        keys: &[Key<S>],
        context: &[u8],
        device: &Device,
    ) -> io::Result<Box<dyn Reader>> {
        let device = device.clone();
        Ok(match self {
            Self::Std => Box::new(stream::Reader::with_keys(keys, context, device)?),
            Self::Tokio => {
                Box::new(Polled(stream::tokio::Reader::with_keys(keys, context, device)))
            }
        })
    }

    pub(crate) fn reader(self, device: &Device) -> Box<dyn Reader> {
        self.reader_with(&[key()], CONTEXT, device).unwrap()
    }

    pub(crate) fn range_reader(
        self,
        opener: &Arc<Opener<S>>,
        wanted: Range<u64>,
        device: &Device,
    ) -> io::Result<Box<dyn BufRead>> {
        let (opener, body) = (opener.clone(), device.clone());
        Ok(match self {
            Self::Std => Box::new(stream::RangeReader::new(opener, wanted, body)?),
            Self::Tokio => Box::new(Polled(stream::tokio::RangeReader::new(opener, wanted, body)?)),
        })
    }

    /// Its salt is that of `common::sealed`.
    pub(crate) fn sealing_reader(self, device: &Device) -> Box<dyn Read> {
        let (key, device, rng) = (&key(), device.clone(), &mut Replay(&[9; 24]));
        match self {
            Self::Std => Box::new(
                stream::SealingReader::<S, _>::with_rng(key, CONTEXT, device, rng).unwrap(),
            ),
            Self::Tokio => Box::new(Polled(
                stream::tokio::SealingReader::<S, _>::with_rng(key, CONTEXT, device, rng).unwrap(),
            )),
        }
    }

    pub(crate) fn sealing_reader_with_len(
        self,
        device: &Device,
        len: u64,
    ) -> io::Result<Box<dyn Read>> {
        let (key, device) = (&key(), device.clone());
        Ok(match self {
            Self::Std => {
                Box::new(stream::SealingReader::<S, _>::with_len(key, CONTEXT, device, len)?)
            }
            Self::Tokio => Box::new(Polled(stream::tokio::SealingReader::<S, _>::with_len(
                key, CONTEXT, device, len,
            )?)),
        })
    }

    /// Its salt is that of `common::sealed`.
    pub(crate) fn writer(self, device: &Device) -> Box<dyn Writer> {
        let (key, device, rng) = (&key(), device.clone(), &mut Replay(&[9; 24]));
        match self {
            Self::Std => Box::new(stream::Writer::with_rng(key, CONTEXT, device, rng).unwrap()),
            Self::Tokio => Box::new(Polled(
                stream::tokio::Writer::with_rng(key, CONTEXT, device, rng).unwrap(),
            )),
        }
    }
}

/// Tries again for as long as the error is one that the device makes up.
pub(crate) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if TROUBLES.contains(&error.kind()) => {}
            result => return result,
        }
    }
}

/// Reads `size` bytes at a time until the end or an error, and returns what came and how it ended.
pub(crate) fn read_all(reader: &mut dyn Read, size: usize) -> (Vec<u8>, io::Result<()>) {
    let (mut plain, mut buffer) = (Vec::new(), vec![0; size]);
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return (plain, Ok(())),
            Ok(len) => plain.extend_from_slice(&buffer[..len]),
            Err(error) => return (plain, Err(error)),
        }
    }
}

/// Makes two tests of each function that takes a `Flavour`.
macro_rules! for_std_and_tokio {
    ($($test:ident),* $(,)?) => {
        mod with_std {
            $(#[test] fn $test() { super::$test(super::Flavour::Std) })*
        }
        mod with_tokio {
            $(#[test] fn $test() { super::$test(super::Flavour::Tokio) })*
        }
    };
}
pub(crate) use for_std_and_tokio;
