//! The peak stack of key set-up, sealing, opening and a failed open, against each family's budget.

use crate::stack::painted::peak_stack;
use mode_kit::Backend;
use testkit::subject::{Cipher, Subject};

/// The budgets are for a call's own frames. The scrub then goes 128 bytes further, for the likes of
/// `memcpy`, and its aligned stores may pass that mark by up to 160 more.
const SCRUB_OVERSHOOT: usize = 128 + 160;

fn budget(name: &str, backend: Backend) -> Option<usize> {
    let is_mem = ["Opp", "Mro", "Mrs"].iter().any(|prefix| name.starts_with(prefix));
    match backend {
        // A batch works on several messages' keys at once, and this counts its packets too.
        _ if name.ends_with("Batch") => Some(16 << 10),
        Backend::Portable => is_mem.then_some(1536),
        _ => (is_mem || name.contains("Gcm")).then_some(4096),
    }
}

fn peak(cipher: &dyn Cipher, subject: &Subject) -> usize {
    let [_, nonce, mut tag] = subject.spec.sizes.map(|len| vec![1; len]);
    let (associated_data, mut buffer) = (vec![2; 3500], vec![3; 3500]);
    let mut peak = 0;
    // Twice, because the first call of a C library function may go through the dynamic linker.
    for counts in [false, true] {
        for len in [0, 50, 700, 3500] {
            let (associated_data, buffer) = (&associated_data[..len], &mut buffer[..len]);
            let mut results = [Ok(()); 3];
            let peaks = [
                peak_stack(&mut || {
                    results[0] = cipher.seal(&nonce, associated_data, buffer.into(), &mut tag)
                }),
                peak_stack(&mut || results[1] = cipher.open(&nonce, b"other", buffer.into(), &tag)),
                peak_stack(&mut || {
                    results[2] = cipher.open(&nonce, associated_data, buffer.into(), &tag)
                }),
            ];
            assert_eq!(results.map(|result| result.is_ok()), [true, false, true]);
            peak = peaks.into_iter().filter(|_| counts).fold(peak, usize::max);
        }
    }
    peak
}

/// LAE's ciphers are so large that key set-up has room for the one that it returns, and for no copy.
fn set_up_fits(subject: &Subject) -> bool {
    let key = vec![4; subject.spec.sizes[0]];
    let peak_of = |backend| peak_stack(&mut || (subject.lend)(&key, backend, &mut |_| {}));
    let backends = subject.backends().into_iter().map(Some);
    let bytes = backends.map(peak_of).fold(peak_of(None), usize::max);
    let over = subject.spec.name.starts_with("Lae") && bytes >= 2 * subject.size;
    let verdict = if over { " (OVER BUDGET)" } else { "" };
    println!("  key set-up {bytes} with a cipher of {}{verdict}", subject.size);
    !over
}

pub(crate) fn run(subjects: &[Subject]) -> bool {
    let mut passed = true;
    for subject in subjects {
        print!("{:22}", subject.spec.name);
        for cipher in subject.ciphers(&vec![4; subject.spec.sizes[0]]) {
            let bytes = peak(&*cipher, subject);
            let over = budget(subject.spec.name, cipher.backend())
                .is_some_and(|budget| bytes >= budget + SCRUB_OVERSHOOT);
            print!("  {} {bytes}{}", cipher.backend(), if over { " (OVER BUDGET)" } else { "" });
            passed &= !over;
        }
        passed &= set_up_fits(subject);
    }
    passed
}
