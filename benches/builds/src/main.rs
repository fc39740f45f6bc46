//! Measures for `aead-benches`, which builds this program with other features or flags than its own.
//! Each argument is a contender and an operation, as in `Opp4 seal 64 B`. For each, it prints the clock
//! cycles that one message takes.

#[cfg(feature = "one-thread")]
use aes_gcm::{AesGcm, aead::consts::*, aes::Aes192, aes::Aes256};
use bench_kit::timing::{clock_cycle, race, rounds};
use bench_kit::{Contender, Operation};

/// `cipher` in a pool of so many threads.
#[cfg(feature = "threads")]
fn in_pool(name: &'static str, threads: usize, cipher: Contender) -> Contender {
    Contender::new(name, move |operation, _| {
        let mut trial = cipher.trial(operation);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?;
        Some(Box::new(move |count| pool.install(|| trial(count))))
    })
}

fn contenders() -> Vec<Contender> {
    let opp4 = || Contender::ours::<opp_mro::Opp4>("Opp4");
    let mro4 = || Contender::ours::<opp_mro::Mro4>("Mro4");
    let mut all = vec![opp4(), mro4()];
    all.push(Contender::ours::<opp_mro::Opp6>("Opp6"));
    all.push(Contender::ours::<opp_mro::Mro6>("Mro6"));
    #[cfg(feature = "one-thread")]
    all.extend([
        Contender::ours::<gcm_siv::Aes256GcmSiv>("Aes256GcmSiv"),
        Contender::aead_peer::<aes_gcm_siv::Aes256GcmSiv>("aes-gcm-siv AES-256"),
        Contender::aead_peer::<aes_gcm::Aes256Gcm>("aes-gcm AES-256"),
        Contender::aead_peer::<aes_gcm::Aes128Gcm>("aes-gcm AES-128"),
        Contender::aead_peer::<AesGcm<Aes192, U12>>("aes-gcm AES-192"),
        Contender::aead_peer::<AesGcm<Aes256, U16, U12>>("aes-gcm, other sizes"),
        Contender::aead_peer::<chacha20poly1305::ChaCha20Poly1305>("chacha20poly1305"),
    ]);
    #[cfg(feature = "threads")]
    all.extend([
        in_pool("Opp4, one thread", 1, opp4()),
        in_pool("Opp4, two threads", 2, opp4()),
        in_pool("Mro4, one thread", 1, mro4()),
        in_pool("Mro4, two threads", 2, mro4()),
    ]);
    all
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (contenders, mut trials) = (contenders(), vec![clock_cycle()]);
    for case in std::env::args().skip(1) {
        let ["B", len, verb @ ("seal" | "open"), name] =
            case.rsplitn(4, ' ').collect::<Vec<&str>>()[..]
        else {
            return Err(format!("this build cannot time {case}").into());
        };
        let (name, operation): (_, fn(_) -> _) = match name.strip_suffix(" new key and") {
            Some(name) => (name, Operation::SetUpAndSeal),
            None => (name, if verb == "seal" { Operation::Seal } else { Operation::Open }),
        };
        let contender = contenders.iter().find(|contender| contender.name == name);
        trials.push(
            contender.ok_or(format!("this build has no {name}"))?.trial(operation(len.parse()?)),
        );
    }
    let times = race(trials, rounds());
    times[1..].iter().for_each(|time| println!("{}", time / times[0]));
    Ok(())
}
