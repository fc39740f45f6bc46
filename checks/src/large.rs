//! A message of over 4 GiB: two back ends agree, time is linear, and nothing is allocated.

use std::time::Instant;
use testkit::memory::allocations;
use testkit::subject::Subject;

const FAST_TYPES: [&str; 7] =
    ["Aes128GcmSiv", "Aes256GcmSiv", "GcmSivTwoKey", "Aes256Gcm", "Opp4", "Mro4", "Riv1024"];
const LONG: u64 = (4 << 30) + (1 << 20) + 77;

/// Seals on the best back end and opens on the portable one. Gives the nanoseconds a byte to seal.
fn round_trip(subject: &Subject, buffer: &mut [u8]) -> Option<f64> {
    let [key, nonce, mut tag] = subject.spec.sizes.map(|len| vec![1; len]);
    let (best, portable) = ((subject.new)(&key), subject.ciphers(&key).remove(0));
    let (mut nanoseconds, mut outcome) = (0.0, None);
    let allocated = allocations(|| {
        let start = Instant::now();
        let sealed = best.seal(&nonce, b"context", buffer.into(), &mut tag);
        nanoseconds = start.elapsed().as_nanos() as f64;
        outcome = sealed.and_then(|()| portable.open(&nonce, b"context", buffer.into(), &tag)).ok();
        // And the best back end opens, in the same buffer.
        let sealed = best.seal(&nonce, b"", buffer.into(), &mut tag);
        outcome =
            outcome.and(sealed.and_then(|()| best.open(&nonce, b"", buffer.into(), &tag)).ok());
    });
    let intact = buffer.chunks(4096).all(|page| *page == [7; 4096][..page.len()]);
    outcome.filter(|()| intact && allocated == 0).map(|()| nanoseconds / buffer.len() as f64)
}

pub(crate) fn run(subjects: &[Subject]) -> bool {
    let Ok(len) = usize::try_from(LONG) else { return false };
    let mut buffer = vec![7; len];
    subjects.iter().filter(|subject| FAST_TYPES.contains(&subject.spec.name)).all(|subject| {
        let [Some(quarter), Some(whole)] =
            [len / 4, len].map(|len| round_trip(subject, &mut buffer[..len]))
        else {
            return false;
        };
        println!("{:14} {quarter:.3} ns a byte at 1 GiB, {whole:.3} at 4 GiB", subject.spec.name);
        whole < 1.5 * quarter
    })
}
