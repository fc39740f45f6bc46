//! One thing to time: a contender, an operation, a back end and a build.

use bench_kit::{Lengths, Operation, Packets};
use mode_kit::Backend;

/// The message lengths at which AES-GCM-SIV is compared with its peers.
pub(crate) const SIZES: [usize; 8] = [16, 64, 128, 256, 512, 1500, 4096, 16384];
/// A short packet, a full one and a TLS record.
pub(crate) const MAIN_SIZES: [usize; 3] = [64, 1500, 16384];
/// A length that the feature `rayon` spreads over threads.
pub(crate) const THREADED_SIZE: usize = 8 << 20;

/// Traffic for batches, under eight keys.
pub(crate) const MIXES: [Packets; 5] = [
    mix(Lengths::Equal(64)),
    mix(Lengths::Between(20, 200)),
    mix(Lengths::Imix),
    mix(Lengths::Between(0, 1400)),
    Packets { in_cache: false, ..mix(Lengths::Between(0, 1400)) },
];
/// The numbers of packets at which each mix is timed.
pub(crate) const COUNTS: [usize; 8] = [2, 3, 4, 6, 8, 16, 32, 64];

const fn mix(lengths: Lengths) -> Packets {
    Packets { keys: 8, ..Packets::of(lengths) }
}

/// How the crates are compiled.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Build {
    Default,
    WithoutZeroize,
    /// Held to the code that a CPU without AES or vector instructions gets.
    Software,
    Threads,
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) operation: Operation,
    /// `None` is the one that the contender takes by itself.
    pub(crate) backend: Option<Backend>,
    pub(crate) build: Build,
}

impl Case {
    pub(crate) fn new(name: &'static str, operation: Operation) -> Self {
        Self { name, operation, backend: None, build: Build::Default }
    }

    pub(crate) fn on(self, backend: Option<Backend>) -> Self {
        Self { backend, ..self }
    }

    pub(crate) fn built(self, build: Build) -> Self {
        Self { build, ..self }
    }
}
