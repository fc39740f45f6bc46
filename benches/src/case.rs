//! One thing to time: a contender, an operation, a back end and a build.

use bench_kit::Operation;
use mode_kit::Backend;

/// The message lengths at which AES-GCM-SIV is compared with its peers.
pub(crate) const SIZES: [usize; 8] = [16, 64, 128, 256, 512, 1500, 4096, 16384];
/// A short packet, a full one and a TLS record.
pub(crate) const MAIN_SIZES: [usize; 3] = [64, 1500, 16384];
/// The type that most figures are for.
pub(crate) const OURS: &str = "Aes256GcmSiv";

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
