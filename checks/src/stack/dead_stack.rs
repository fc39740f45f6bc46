//! No call leaves key material on the stack or in the registers.

#[cfg(any(feature = "gcm-siv", feature = "saeb"))]
mod drivers;
#[cfg(feature = "envelope")]
mod envelope;
mod long_lived;
mod plants;
mod primitives;
mod search;
mod secrets;
#[cfg(feature = "stand-ins")]
mod stand_ins;
#[cfg(feature = "rayon")]
mod workers;

use aead::inout::InOutBuf;
use mode_kit::Backend;
use search::{Recording, first_key, report, search};
use testkit::subject::{Cipher, Subject};

/// Lengths of associated data and message: the short paths, each kind of remainder, the wide loops,
/// and past the first renewal of LAE3's δ.
const LENGTHS: [(usize, usize); 13] = [
    (0, 0),
    (13, 1),
    (0, 16),
    (13, 64),
    (13, 80),
    (40, 100),
    (16, 128),
    (130, 200),
    (13, 300),
    (0, 520),
    (700, 800),
    (13, 1500),
    (LONGEST / 2, LONGEST),
];
const LONGEST: usize = 4500;
/// A batch shares its message among its packets. This leaves two in a row long enough for the loop
/// that encrypts one while it hashes the next.
const LONGEST_BATCH: usize = 8000;

/// Every byte of a nonce is this.
const NONCE_BYTE: u8 = 0x3c;

/// Generic code is compiled in this crate. Unoptimised, it copies an argument into each frame that
/// passes it on, so a function that takes a cipher by value is clean only inside `scrub_after`.
const CALLER_IS_OPTIMISED: bool = !cfg!(unoptimised);

fn record_calls(subject: &Subject, cipher: &dyn Cipher, nonce: &[u8], recording: &mut Recording) {
    // These are arrays, so that they have the same addresses under every key.
    let tag = &mut [0; 512][..subject.spec.sizes[2]];
    let mut memory: [[u8; LONGEST_BATCH]; 3] = [[1; LONGEST_BATCH]; 3];
    let of_batch = subject.spec.name.ends_with("Batch").then_some((13, LONGEST_BATCH));

    for (associated_data_len, len) in LENGTHS.into_iter().chain(of_batch) {
        let [associated_data, buffer, output] = &mut memory;
        let associated_data = &associated_data[..associated_data_len];
        let (buffer, output) = (&mut buffer[..len], &mut output[..len]);
        recording.detail = format!("|A| = {associated_data_len}, |M| = {len}");

        recording.record("seal", &mut || {
            let two = InOutBuf::new(buffer, output).expect("equal lengths");
            assert!(cipher.seal(nonce, associated_data, two, tag).is_ok());
        });
        recording.record("seal", &mut || {
            assert!(cipher.seal(nonce, associated_data, buffer.into(), tag).is_ok());
        });
        recording.publish(buffer);
        recording.publish(tag);
        for (step, associated_data) in [("failed open", &b"other"[..]), ("open", associated_data)] {
            recording.record(step, &mut || {
                let two = InOutBuf::new(buffer, output).expect("equal lengths");
                assert_eq!(cipher.open(nonce, associated_data, two, tag).is_ok(), step == "open");
            });
            recording.record(step, &mut || {
                let result = cipher.open(nonce, associated_data, buffer.into(), tag);
                assert_eq!(result.is_ok(), step == "open");
            });
        }
    }
}

/// `None` stands for `new`. It chooses one of the back ends, so only its set-up is looked at.
fn is_clean(subject: &Subject, backend: Option<Backend>) -> bool {
    let [key_len, nonce_len, _] = subject.spec.sizes;
    let nonce = &crate::variants::nonce(subject, &first_key(key_len), vec![NONCE_BYTE; nonce_len]);
    let secrets = |key: &[u8]| secrets::of(subject.spec.name, key, nonce);
    let findings = search(key_len, &secrets, &|key, recording| {
        // These have no set-up of their own, and move their keys as a caller does.
        if !["Batch", "Driver"].iter().any(|kind| subject.spec.name.ends_with(kind)) {
            recording.record_set_up(&mut |address| {
                (subject.lend)(key, backend, &mut |cipher| {
                    *address = std::ptr::from_ref(cipher).addr()
                });
            });
        }
        if backend.is_some() {
            (subject.lend)(key, backend, &mut |cipher| {
                record_calls(subject, cipher, nonce, recording)
            });
        }
    });
    let how = backend.map_or("by new".into(), |backend| format!("on {backend}"));
    report(&format!("{} {how}", subject.spec.name), &findings)
}

/// Checks the types whose names start with `prefix`.
pub(crate) fn run(subjects: &[Subject], prefix: &str) -> bool {
    plants::assert_all_found();
    let mut verdicts: Vec<bool> = primitives::run(prefix);
    #[cfg(any(feature = "gcm-siv", feature = "saeb"))]
    verdicts.extend(drivers::run(prefix));
    #[cfg(feature = "envelope")]
    verdicts.extend(envelope::run(prefix));
    #[cfg(feature = "stand-ins")]
    verdicts.extend(stand_ins::run(prefix));

    let ways = crate::each_type! { enabled |A, name| (name, long_lived::ways::<A>()) };
    let chosen = subjects.iter().filter(|subject| subject.spec.name.starts_with(prefix));
    for subject in chosen.clone() {
        let backends = subject.backends().into_iter().map(Some).chain([None]);
        verdicts.extend(backends.map(|backend| is_clean(subject, backend)));
        if let Some((name, ways)) = ways.iter().find(|(name, _)| *name == subject.spec.name) {
            verdicts.push(long_lived::is_clean(name, subject.spec.sizes, ways));
        }
    }
    // These come last. A pool never frees all that it allocates, so addresses stop repeating.
    #[cfg(feature = "rayon")]
    for subject in chosen.filter(|subject| ["Opp4", "Mro4", "Mrso4"].contains(&subject.spec.name)) {
        verdicts.extend(subject.backends().into_iter().map(|on| workers::is_clean(subject, on)));
    }
    let clean = verdicts.iter().filter(|&&clean| clean).count();
    println!("the planted keys were found; {clean} of {} cases are clean", verdicts.len());
    clean > 0 && clean == verdicts.len()
}
