//! The keyed public types that are not AEADs. What they return is the caller's to keep secret.

use super::search::{Recording, report, search};
use super::secrets;
use mode_kit::Backend;

/// Makes a type's calls under a key. Returns `None` if it lacks the back end.
type Scenario = fn(&[u8], Backend, &mut Recording) -> Option<()>;

/// Each type's name, key length and calls.
const PRIMITIVES: &[(&str, usize, Scenario)] = &[
    #[cfg(feature = "riv")]
    ("ClHash64", clhash::ClHash64::KEY_LEN, hash::<128, 1>),
    #[cfg(feature = "riv")]
    ("ClHash128Small", clhash::ClHash128Small::KEY_LEN, hash::<32, 2>),
    #[cfg(feature = "lae")]
    ("Spring", 32, spring),
    #[cfg(feature = "opp-mro")]
    ("Mem", 32, mem),
    #[cfg(feature = "peer")]
    ("aes-gcm-siv", 32, peer),
];

/// Records `build` as key set-up, and builds the value again for the caller.
#[allow(dead_code, reason = "some families have no primitive")]
fn set_up<T>(recording: &mut Recording, build: &dyn Fn() -> T) -> T {
    recording.record_set_up_of("key set-up", build);
    build()
}

#[cfg(feature = "riv")]
fn hash<const M: usize, const T: usize>(
    key: &[u8],
    backend: Backend,
    recording: &mut Recording,
) -> Option<()> {
    let key = set_up(recording, &|| clhash::ClHash::<M, T>::with_backend(key, backend)).ok()?;
    let (input, mut output): ([u8; 2500], [u64; T]) = ([1; 2500], [0; T]);
    for len in [0, 20, 300, input.len()] {
        recording.detail = format!("{len} bytes");
        recording.record("hash", &mut || output = key.hash(&input[..len]));
        let mut hasher = key.hasher();
        recording.record("update", &mut || hasher.update(&input[..len]));
        recording.record("finalize", &mut || output = hasher.finalize());
        recording.publish(output.map(u64::to_le_bytes).as_flattened());
    }
    Some(())
}

#[cfg(feature = "lae")]
fn spring(key: &[u8], backend: Backend, recording: &mut Recording) -> Option<()> {
    use spring_prf::{Spring, SpringCtr, WithBackend, cipher::StreamCipher};
    let key = key.try_into().expect("32 bytes");
    let spring = set_up(recording, &|| Spring::with_backend(key, backend))?;
    let mut blocks: [[u8; 16]; 60] = [[7; 16]; 60];
    recording.record("evaluate", &mut || blocks[0] = spring.evaluate(&[7; 16]));
    recording.publish(&blocks[0]);
    for count in [1, 5, blocks.len()] {
        recording.detail = format!("{count} blocks");
        blocks.fill([7; 16]);
        recording.record("evaluate_batch", &mut || spring.evaluate_batch(&mut blocks[..count]));
        recording.publish(blocks.as_flattened());
        let mut stream = SpringCtr::with_key(&spring, &[2; 12]);
        let text = blocks[..count].as_flattened_mut();
        recording.record("apply_keystream", &mut || stream.apply_keystream(text));
        recording.publish(text);
    }
    Some(())
}

#[cfg(feature = "opp-mro")]
fn mem(key: &[u8], backend: Backend, recording: &mut Recording) -> Option<()> {
    use mem_masking::{Blake2b, Mem, Tweak, lfsr::Lfsr1024w64};
    (backend == Backend::Portable).then_some(())?;
    let (mut nonce_and_key, mut block): ([u64; 16], [u64; 16]) = ([0; 16], [7; 16]);
    nonce_and_key[12..].copy_from_slice(&testkit::reference::words(key));
    let cipher = set_up(recording, &|| Mem::<Blake2b<4>, Lfsr1024w64>::new(&nonce_and_key));
    // The padding of a tweak on the stack holds whatever lay there, which can differ between keys.
    static TWEAKS: [Tweak; 3] =
        [Tweak { i: 0, j: 1, k: 1 }, Tweak { i: 5, j: 1, k: 1 }, Tweak { i: 1 << 40, j: 1, k: 1 }];
    for tweak in &TWEAKS {
        recording.detail = format!("i = {}", tweak.i);
        recording.record("encrypt", &mut || assert!(cipher.encrypt(*tweak, &mut block).is_ok()));
        recording.publish(block.map(u64::to_le_bytes).as_flattened());
        recording.record("decrypt", &mut || assert!(cipher.decrypt(*tweak, &mut block).is_ok()));
    }
    Some(())
}

#[cfg(feature = "peer")]
fn peer(key: &[u8], backend: Backend, recording: &mut Recording) -> Option<()> {
    use aead::{AeadInOut, KeyInit};
    (backend == Backend::Portable).then_some(())?;
    let key = key.try_into().expect("32 bytes");
    let cipher = set_up(recording, &|| aes_gcm_siv::Aes256GcmSiv::new(key));
    let (nonce, mut text) = ([super::NONCE_BYTE; 12].into(), [1; 1500]);
    let mut tag = aes_gcm_siv::Tag::default();
    recording.record("seal", &mut || {
        tag =
            cipher.encrypt_inout_detached(&nonce, b"", (&mut text[..]).into()).expect("in limits");
    });
    recording.publish(&[&text[..], &tag].concat());
    recording.record("open", &mut || {
        assert!(cipher.decrypt_inout_detached(&nonce, b"", (&mut text[..]).into(), &tag).is_ok());
    });
    Some(())
}

/// Whether each type whose name starts with `prefix` is clean, on each of its back ends.
pub(super) fn run(prefix: &str) -> Vec<bool> {
    let mut verdicts = Vec::new();
    for &(name, key_len, scenario) in PRIMITIVES.iter().filter(|entry| entry.0.starts_with(prefix))
    {
        let secrets = |key: &[u8]| match name {
            "aes-gcm-siv" => secrets::of("Aes256GcmSiv", key, &[super::NONCE_BYTE; 12]),
            _ => secrets::raw(key),
        };
        for &backend in Backend::ALL {
            if scenario(&vec![1; key_len], backend, &mut Recording::default()).is_some() {
                let findings = search(key_len, &secrets, &|key, recording| {
                    scenario(key, backend, recording).expect("the back end that just ran");
                });
                verdicts.push(report(&format!("{name} on {backend}"), &findings));
            }
        }
    }
    verdicts
}
