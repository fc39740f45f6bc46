//! Putting a cipher where it stays, inside `scrub_after`.

use super::search::{Finding, report, search};
use super::secrets;
use aead::Key;
use std::any::Any;
use std::hint::black_box;
use std::sync::{Arc, OnceLock};
use testkit::subject::Mode;

/// Sets a cipher up under a key, and returns what owns it.
type Place = fn(&[u8]) -> Box<dyn Any>;

/// One way to keep a cipher, with `scrub_after` and without.
pub(super) struct Way {
    name: &'static str,
    scrubbed: Place,
    bare: Place,
}

/// Makes a [`Way`] of each expression, which gives the owner of a cipher under `$key`.
macro_rules! ways {
    ($($name:literal: |$key:ident| $place:expr,)+) => {
        vec![$(Way {
            name: $name,
            scrubbed: |$key| scrub_after::<A, _>(|| -> Box<dyn Any> { $place }),
            bare: |$key| $place,
        }),+]
    };
}

/// The `scrub_after` that the crate of `A` exports.
#[inline(always)]
fn scrub_after<A: Mode, R>(work: impl FnOnce() -> R) -> R {
    #[cfg(feature = "lae")]
    if std::any::type_name::<A>().starts_with("lae::") {
        return lae::scrub_after(work);
    }
    mode_kit::scrub_after(work)
}

fn key_of<A: Mode>(key: &[u8]) -> &Key<A> {
    key.try_into().expect("the type's key size")
}

pub(super) fn ways<A: Mode>() -> Vec<Way> {
    ways! {
        "Box::new": |key| Box::new(A::new(key_of::<A>(key))),
        "Arc::new": |key| Box::new(Arc::new(A::new(key_of::<A>(key)))),
        "OnceLock": |key| {
            let cell: Box<OnceLock<A>> = Box::default();
            cell.get_or_init(|| A::new(key_of::<A>(key)));
            cell
        },
        "new_from_slice": |key| Box::new(A::new_from_slice(key).expect("the type's key size")),
        "clone": |key| Box::new(black_box(&A::new(key_of::<A>(key))).clone()),
    }
}

/// Whether every way is clean for the type called `name`, and some way is not without the scrub.
pub(super) fn is_clean(name: &str, [key_len, nonce_len, _]: [usize; 3], ways: &[Way]) -> bool {
    let secrets = |key: &[u8]| secrets::of(name, key, &vec![super::NONCE_BYTE; nonce_len]);
    let findings_of = |step: &'static str, place: &dyn Fn(&[u8]) -> Box<dyn Any>| {
        search(key_len, &secrets, &|key, recording| {
            let mut owner: Option<Box<dyn Any>> = None;
            recording.record(step, &mut || owner = Some(place(key)));
        })
    };
    let is_on_stack = |finding: &Finding| !finding.depths.is_empty();
    let leaks_when_bare = |way: &Way| findings_of(way.name, &way.bare).iter().any(is_on_stack);
    assert!(ways.iter().rev().any(leaks_when_bare), "the moved copies of {name} were not found");

    let mut findings: Vec<Finding> = Vec::new();
    // Unoptimised, cloning LAE's tables takes up to a megabyte of stack, which no scrub covers.
    let clone_is_covered = super::CALLER_IS_OPTIMISED || !name.starts_with("Lae");
    for way in ways.iter().filter(|way| way.name != "clone" || clone_is_covered) {
        findings.extend(findings_of(way.name, &way.scrubbed));
    }
    report(&format!("{name} inside scrub_after"), &findings)
}
