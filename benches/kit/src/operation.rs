//! What can be timed.

use std::fmt;

/// The number of packets in a batch.
pub const BATCH_LEN: usize = 32;

/// What is timed. Messages are sealed and opened in place.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Operation {
    /// Sealing this many bytes, the same buffer again and again.
    Seal(usize),
    /// Opening this many bytes. The ciphertexts are put back while the clock is stopped.
    Open(usize),
    /// Setting up a key, and dropping it.
    SetUp,
    /// Setting up a key, sealing this many bytes with it, and dropping it.
    SetUpAndSeal(usize),
    /// Sealing all of these, each in a buffer of its own.
    SealAll(Packets),
    /// Opening all of these.
    OpenAll(Packets),
}

/// Messages that are at hand together.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Packets {
    /// A single one of this length.
    One(usize),
    /// [`BATCH_LEN`] of this length.
    Equal(usize),
    /// As many of this length, each under its own key.
    OwnKeys(usize),
    /// As many, with lengths spread evenly from 20 to 200 bytes, in a new random order each time.
    Mixed,
}

impl Packets {
    /// The length of each packet.
    pub fn lengths(self) -> Vec<usize> {
        match self {
            Self::One(len) => vec![len],
            Self::Equal(len) | Self::OwnKeys(len) => vec![len; BATCH_LEN],
            Self::Mixed => (0..BATCH_LEN).map(|index| 20 + 180 * index / (BATCH_LEN - 1)).collect(),
        }
    }
}

impl fmt::Display for Packets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(len) => write!(f, "1 × {len} B"),
            Self::Equal(len) => write!(f, "{BATCH_LEN} × {len} B"),
            Self::OwnKeys(len) => write!(f, "{BATCH_LEN} × {len} B, own keys"),
            Self::Mixed => write!(f, "{BATCH_LEN} × 20 to 200 B"),
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seal(len) => write!(f, "seal {len} B"),
            Self::Open(len) => write!(f, "open {len} B"),
            Self::SetUp => write!(f, "key set-up"),
            Self::SetUpAndSeal(len) => write!(f, "new key and seal {len} B"),
            Self::SealAll(packets) => write!(f, "seal {packets}"),
            Self::OpenAll(packets) => write!(f, "open {packets}"),
        }
    }
}
