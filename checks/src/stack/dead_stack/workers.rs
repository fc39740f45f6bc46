//! The stacks of `rayon`'s threads, after they have shared a long message.
//!
//! Which thread does what differs from run to run, so only known secrets can be looked for.

use super::search::{known_secrets_in, needles};
use super::secrets;
use crate::stack::painted::remains_of;
use mode_kit::Backend;
use std::sync::mpsc::channel;
use testkit::noise;
use testkit::subject::Subject;

/// Long enough to be spread over threads, with a partial block at the end.
const LEN: usize = (1 << 20) + 700;
const THREADS: usize = 3;

/// What `work` leaves on the stacks of a pool.
fn stacks_after(work: &mut (dyn FnMut() + Send)) -> Vec<Vec<u8>> {
    let (sender, stacks) = channel();
    let builder =
        rayon::ThreadPoolBuilder::new().num_threads(THREADS).spawn_handler(move |worker| {
            let (sender, mut worker) = (sender.clone(), Some(worker));
            let mut run = move || worker.take().expect("one call").run();
            std::thread::spawn(move || sender.send(remains_of(&mut run).stack));
            Ok(())
        });
    builder.build().expect("a pool").install(work);
    stacks.iter().take(THREADS).collect()
}

pub(super) fn is_clean(subject: &Subject, backend: Backend) -> bool {
    let name = subject.spec.name;
    let [key, nonce, mut tag] = subject.spec.sizes.map(|len| noise(len as u64 + 1, len));
    let needles = needles(&[secrets::raw(&key), secrets::masks(name, &key, &nonce, LEN)].concat());
    let cipher = (subject.with_backend)(&key, backend).expect("a back end that the type has");
    let (associated_data, mut buffer) = (vec![1; LEN], vec![2; LEN]);

    let mut is_clean = true;
    for step in ["planted key", "seal", "failed open", "open"] {
        let stacks = stacks_after(&mut || {
            let buffer = (&mut buffer[..]).into();
            match step {
                // The copies reach deeper than what the thread does next.
                "planted key" => {
                    _ = std::hint::black_box([*key.first_chunk::<32>().expect("a key"); 200])
                }
                "seal" => assert!(cipher.seal(&nonce, &associated_data, buffer, &mut tag).is_ok()),
                "failed open" => assert!(cipher.open(&nonce, b"other", buffer, &tag).is_err()),
                _ => assert!(cipher.open(&nonce, &associated_data, buffer, &tag).is_ok()),
            }
        });
        let found: Vec<(usize, &str)> =
            stacks.iter().flat_map(|stack| known_secrets_in(stack, &needles)).collect();
        if step == "planted key" {
            assert!(!found.is_empty(), "the planted key was not found");
        } else if let (Some(first), Some(last)) = (found.iter().min(), found.iter().max()) {
            println!(
                "{name} on {backend} with rayon, {step}: {} words, at depths {first:?} to {last:?}",
                found.len()
            );
            is_clean = false;
        }
    }
    is_clean
}
