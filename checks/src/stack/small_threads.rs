//! Every type works on a small thread. This is meant for builds without optimisation.

use crate::stack::frames::Frames;
use crate::stack::painted::peak_stack;
use aead::inout::InOutBuf;
use aead::{Key, Nonce};
use mode_kit::Backend;
use testkit::subject::Mode;

/// Key set-up, sealing, a failed open and opening, with the cipher on the stack as a user has it.
/// Gives `false` if the type lacks the back end. Each call is direct or through a static, so `frames`
/// can follow it.
pub(crate) type Workload = fn(Option<Backend>) -> bool;

fn key<A: Mode>() -> Key<A> {
    Key::<A>::from_fn(|_| 7)
}

fn calls<A: Mode>(cipher: &A) {
    let nonce = Nonce::<A>::default();
    for len in [0, 50, 520, 1500, 4500] {
        let (associated_data, mut buffer, mut output) = (vec![1; len], vec![2; len], vec![0; len]);
        let tag = cipher.encrypt_inout_detached(&nonce, &associated_data, (&mut buffer[..]).into());
        let tag = tag.expect("lengths within the limits");
        assert!(
            cipher
                .decrypt_inout_detached(&nonce, b"other", (&mut buffer[..]).into(), &tag)
                .is_err()
        );
        let two = InOutBuf::new(&buffer, &mut output).expect("equal lengths");
        assert!(cipher.decrypt_inout_detached(&nonce, &associated_data, two, &tag).is_ok());
        assert!(output == vec![2; len]);
    }
}

/// The [`Workload`] of `A`, with `new` where no back end is named.
pub(crate) fn workload<A: Mode>(backend: Option<Backend>) -> bool {
    // Unoptimised, two ciphers in one frame would take the room of two.
    fn by_new<A: Mode>() -> bool {
        calls(&A::new(&key::<A>()));
        true
    }
    fn on<A: Mode>(backend: Backend) -> bool {
        A::with_backend(&key::<A>(), backend).as_ref().map(calls).is_some()
    }
    backend.map_or_else(by_new::<A>, on::<A>)
}

/// Gives the peak, or `None` for a missing back end. Overflow would end the process, so the real
/// thread is tried only when the peak fits.
fn peak_on_thread(workload: Workload, backend: Option<Backend>, limit: usize) -> Option<usize> {
    let mut has_backend = false;
    let peak = peak_stack(&mut || has_backend = workload(backend));
    if has_backend && peak < limit {
        let thread = std::thread::Builder::new().stack_size(limit).spawn(move || workload(backend));
        assert!(thread.expect("a new thread").join().expect("no panic"));
    }
    has_backend.then_some(peak)
}

/// `kib` is the size of the thread. LAE gets twice that, because its keys are large.
pub(crate) fn run(workloads: &[(&str, Workload)], kib: usize) -> bool {
    let frames = Frames::of_this_program();
    let mut passed = true;
    for &(name, workload) in workloads {
        let limit = if name.starts_with("Lae") { 2 * kib } else { kib } << 10;
        print!("{name:22}");
        let mut show = |label: &str, peak: usize| {
            print!(
                "  {label} {} KiB{}",
                peak.div_ceil(1024),
                if peak < limit { "" } else { " (TOO MUCH)" }
            );
            passed &= peak < limit;
        };
        let (mut narrow_peak, mut wide_peak) = (0, None);
        for &backend in Backend::ALL {
            let Some(peak) = peak_on_thread(workload, Some(backend), limit) else { continue };
            show(&backend.to_string(), peak);
            match backend {
                Backend::Avx512 => wide_peak = Some(peak),
                _ => narrow_peak = narrow_peak.max(peak),
            }
        }
        show("new", peak_on_thread(workload, None, limit).expect("`new` always works"));

        if let Some(frames) = &frames {
            let estimate = narrow_peak + frames.extra_for_512_bits(workload as usize);
            match wide_peak {
                None => show("with any 512-bit frames", estimate),
                // This host can tell whether the estimate is good enough for those that cannot.
                Some(peak) if 10 * estimate < 9 * peak => {
                    print!("  (ESTIMATED AS ONLY {} KiB)", estimate.div_ceil(1024));
                    passed = false;
                }
                Some(_) => print!("  (estimated as {} KiB)", estimate.div_ceil(1024)),
            }
        }
        println!();
    }
    passed
}

/// Long messages from a parallel iterator. A worker that waits for half of one message starts on
/// another, on top of the first one's frames. An overflow ends the process.
#[cfg(feature = "rayon")]
pub(crate) fn nested_in_rayon() -> bool {
    use rayon::prelude::*;
    fn seal_all<A: Mode>() -> bool {
        let (cipher, nonce) = (A::new(&key::<A>()), Nonce::<A>::default());
        let mut messages: Vec<Vec<u8>> = vec![vec![1; 1_100_000]; 12];
        let seal = |message: &mut Vec<u8>| cipher.encrypt_in_place(&nonce, b"", message).is_ok();
        messages.par_iter_mut().all(seal) && messages.iter().all(|sealed| *sealed == messages[0])
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().expect("four threads");
    pool.install(|| seal_all::<opp_mro::Opp6>() && seal_all::<opp_mro::Mro4>())
}
