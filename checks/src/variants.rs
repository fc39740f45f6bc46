//! The ways to use a mode that have code of their own, but no type in the catalog.
#![allow(unused_imports, reason = "each family needs only some")]

use aead::consts::{U12, U16};
use testkit::driver::Driven;
use testkit::reference::gcm_siv::wrapping_nonce;
use testkit::spec::Spec;
use testkit::subject::{Mode, Subject};

#[cfg(feature = "gcm-siv")]
testkit::driver_mode!(
    GcmSivDriver: gcm_siv::Aes128GcmSiv, gcm_siv::aes::Aes128Enc, gcm_siv::driver::seal, gcm_siv::driver::open
);
#[cfg(feature = "saeb")]
testkit::driver_mode!(
    SaebDriver: saeb::Aes128Saeb,
    saeb::aes::Aes128Enc,
    saeb::driver::seal::<saeb::Recommended, _>,
    saeb::driver::open::<saeb::Recommended, _>
);

/// `A` as `name`, with the spec of the type called `like`.
#[cfg(any(feature = "gcm-siv", feature = "saeb"))]
fn like<A: Mode>(like: &str, name: &'static str) -> Subject {
    Subject::with_spec::<A>(Spec { name, ..Spec::named(like) })
}

pub(crate) fn subjects() -> Vec<Subject> {
    #[cfg(feature = "plain-gcm")]
    use plain_gcm::{AesGcm, aes};
    #[cfg(feature = "saeb")]
    use saeb::{Recommended, Saeb, small};
    vec![
        #[cfg(feature = "gcm-siv")]
        like::<Driven<GcmSivDriver>>("Aes128GcmSiv", "Aes128GcmSivDriver"),
        #[cfg(feature = "plain-gcm")]
        Subject::with_spec::<AesGcm<aes::Aes128, U16, U12>>(Spec::of_gcm::<12>(
            "Aes128GcmHashed",
            16,
            16,
        )),
        #[cfg(feature = "plain-gcm")]
        Subject::with_spec::<AesGcm<aes::Aes192, U16>>(Spec::of_gcm::<16>(
            "Aes192GcmHashed",
            24,
            16,
        )),
        #[cfg(feature = "plain-gcm")]
        Subject::with_spec::<AesGcm<aes::Aes256, U16>>(Spec::of_gcm::<16>(
            "Aes256GcmHashed",
            32,
            16,
        )),
        #[cfg(feature = "saeb")]
        like::<Driven<SaebDriver>>("Aes128Saeb", "Aes128SaebDriver"),
        #[cfg(feature = "saeb")]
        like::<Saeb<small::Aes128, Recommended>>("Aes128Saeb", "Aes128SaebSmall"),
        #[cfg(feature = "saeb")]
        like::<Saeb<small::Speck128, Recommended>>("Speck128Saeb", "Speck128SaebSmall"),
    ]
}

/// The nonce for a check. If GCM hashes it, its counter wraps within a message under `key`, and
/// otherwise it is `usual`.
pub(crate) fn nonce(subject: &Subject, key: &[u8], usual: Vec<u8>) -> Vec<u8> {
    if subject.spec.name.ends_with("Hashed") { wrapping_nonce(key, 3) } else { usual }
}
