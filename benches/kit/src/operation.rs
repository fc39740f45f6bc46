//! What can be timed.

use std::fmt;

/// The number of packets in a batch, unless it says otherwise.
pub const BATCH_LEN: usize = 32;
/// The most packets in a batch.
pub const LONGEST_BATCH: usize = 64;
/// Packets of mixed lengths are timed this many at a time, so that every sample has the same bytes.
const POOL_LEN: usize = 192;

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

/// The lengths of packets. Mixed ones come in a new random order each time.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Lengths {
    /// All have this one.
    Equal(usize),
    /// They are spread evenly from the first to the second.
    Between(usize, usize),
    /// The internet mix: 40, 576 and 1400 bytes, as 7 : 4 : 1.
    Imix,
}

/// Messages that are at hand together.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Packets {
    /// How many are in a batch.
    pub count: usize,
    /// Their lengths.
    pub lengths: Lengths,
    /// The number of keys that they take in turn.
    pub keys: usize,
    /// If not, they are flushed from every cache before the clock starts.
    pub in_cache: bool,
}

impl Packets {
    /// [`BATCH_LEN`] packets under one key.
    pub const fn of(lengths: Lengths) -> Self {
        Self { count: BATCH_LEN, lengths, keys: 1, in_cache: true }
    }

    /// [`BATCH_LEN`] packets of this length.
    pub const fn equal(len: usize) -> Self {
        Self::of(Lengths::Equal(len))
    }

    /// A single packet of this length.
    pub const fn one(len: usize) -> Self {
        Self { count: 1, ..Self::equal(len) }
    }

    /// The length of each packet of one operation, which is a whole number of batches.
    pub fn pool(self) -> Vec<usize> {
        let total = match self.lengths {
            Lengths::Equal(_) if self.in_cache => self.count,
            _ => POOL_LEN.next_multiple_of(self.count),
        };
        let length = |index: usize| match (self.lengths, index % 12) {
            (Lengths::Equal(len), _) => len,
            (Lengths::Between(low, high), _) => low + (high - low) * index / (total - 1),
            (Lengths::Imix, 0..7) => 40,
            (Lengths::Imix, 7..11) => 576,
            (Lengths::Imix, _) => 1400,
        };
        (0..total).map(length).collect()
    }
}

impl fmt::Display for Packets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × ", self.count)?;
        match self.lengths {
            Lengths::Equal(len) => write!(f, "{len} B")?,
            Lengths::Between(low, high) => write!(f, "{low} to {high} B")?,
            Lengths::Imix => write!(f, "IMIX")?,
        }
        if self.keys > 1 {
            write!(f, ", {} keys", self.keys)?;
        }
        write!(f, "{}", if self.in_cache { "" } else { ", not in cache" })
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
