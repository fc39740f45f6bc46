//! Values, with a cipher of their own and with a ring of keys.

use super::{Constant, cipher_secrets};
use crate::stack::dead_stack::search::{Recording, frame_end, report, search};
use crate::stack::dead_stack::{CALLER_IS_OPTIMISED, LONGEST, NONCE_BYTE, secrets};
use aead::{Key, KeyInit, Payload};
use aead_envelope::stream::Suite;
use aead_envelope::{Cipher, Error, Keyring, open, scrub_after, seal_with_rng};
use std::hint::black_box;

type Call<'a> = &'a dyn Fn(Payload<'_, '_>) -> Result<Vec<u8>, Error>;

fn record_calls(recording: &mut Recording, owner: &str, seal: Call<'_>, open: Call<'_>) {
    for len in [0, 50, 700, LONGEST] {
        recording.detail = format!("{len} bytes under {owner}");
        let mut sealed: Vec<u8> = Vec::new();
        recording.record("seal", &mut || {
            sealed = seal(Payload { msg: &[1; LONGEST][..len], aad: b"row" }).expect("in limits");
        });
        recording.publish(&sealed);
        for (step, aad) in [("failed open", b"col"), ("open", b"row")] {
            recording.record(step, &mut || {
                assert_eq!(open(Payload { msg: &sealed, aad }).is_ok(), step == "open");
            });
        }
    }
}

/// A cipher that is passed by value stays in its caller's frame, but in none of the ring's.
fn record_bare_moves<A: Cipher>(new: &dyn Fn() -> A, recording: &mut Recording) {
    type Add<A> = fn(&mut Keyring<A>, u32, A) -> Result<(), Error>;
    let mut ring: Option<Keyring<A>> = None;
    recording.record_below_caller("Keyring::new", &mut |address| {
        ring = Some(black_box(Keyring::new as fn(u32, A) -> Keyring<A>)(1, scrub_after(new)));
        *address = frame_end();
    });
    let ring = ring.as_mut().expect("the ring above");
    let additions: [(&str, Add<A>, u32); 3] = [
        ("Keyring::add", Keyring::add, 2),
        ("Keyring::add_unprefixed", Keyring::add_unprefixed, 3),
        ("failed Keyring::add", Keyring::add, 1),
    ];
    for (step, add, id) in additions {
        recording.record_below_caller(step, &mut |address| {
            assert_eq!(black_box(add)(ring, id, scrub_after(new)).is_ok(), id != 1);
            *address = frame_end();
        });
    }
}

fn record_all<A: Cipher + KeyInit + Clone>(key: &[u8], recording: &mut Recording) {
    let key: &Key<A> = key.try_into().expect("the cipher's key size");
    if CALLER_IS_OPTIMISED {
        record_bare_moves(&|| A::new(key), recording);
    }
    let mut ring: Option<Keyring<A>> = None;
    recording.record("Keyring::new in scrub_after", &mut || {
        ring = Some(scrub_after(|| Keyring::new(1, A::new(key))));
    });
    let mut ring = ring.expect("the ring above");
    recording.record("Keyring::add in scrub_after", &mut || {
        assert!(scrub_after(|| ring.add(2, A::new(key))).is_ok());
        assert!(scrub_after(|| ring.add_unprefixed(3, A::new(key))).is_ok());
    });
    recording.record("Keyring::clone", &mut || _ = black_box(ring.clone()));
    recording.record("Keyring::remove", &mut || assert!(ring.remove(2).is_ok()));
    let seal: Call<'_> = &|message| ring.seal_with_rng(message, &mut Constant);
    record_calls(recording, "a ring", seal, &|value| ring.open(value));

    let cipher = A::new(key);
    let seal: Call<'_> = &|message| seal_with_rng(&cipher, message, &mut Constant);
    record_calls(recording, "a cipher", seal, &|value| open(&cipher, value));
}

/// Checks values under the cipher of `S`.
pub(super) fn is_clean<S: Suite<Cipher: Clone>>(name: &str) -> bool {
    let secrets =
        |key: &[u8]| [secrets::raw(key), cipher_secrets::<S>(key, &[NONCE_BYTE; 12])].concat();
    report(name, &search(size_of::<Key<S::Cipher>>(), &secrets, &record_all::<S::Cipher>))
}
