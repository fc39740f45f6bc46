//! The speed targets of each family.

use crate::row::{OnBackend, Row, by_default, on_backend};
use aead_benches::contender::Aligned;
use aead_benches::contender::Operation::{self, Open, Seal};
use aead_benches::timing::repeat;
use clhash::ClHash64;
use mem_masking::bulk::Engine;
use mode_kit::Backend;
use std::hint::black_box;

const BOTH: [fn(usize) -> Operation; 2] = [Seal, Open];
const CHACHA: &str = "aws-lc-rs ChaCha20-Poly1305";

/// The rows for threads if `rayon` is on, and all others if it is off.
pub(crate) fn all() -> Vec<Row> {
    let mut rows = Vec::new();
    #[cfg(feature = "rayon")]
    rayon_rows(&mut rows);
    if rows.is_empty() {
        gcm_siv_rows(&mut rows);
        mem_rows(&mut rows);
        riv_rows(&mut rows);
        rows.extend(BOTH.map(|operation| Row::cycles("Aes128Saeb", operation(1500)).floor(6.0)));
        lae_rows(&mut rows);
    }
    rows
}

fn gcm_siv_rows(rows: &mut Vec<Row>) {
    for (name, aws_lc, rust_crypto, ring) in [
        ("Aes128GcmSiv", "aws-lc-rs AES-128-GCM-SIV", "aes-gcm-siv 128", "ring AES-128-GCM"),
        ("Aes256GcmSiv", "aws-lc-rs AES-256-GCM-SIV", "aes-gcm-siv 256", "ring AES-256-GCM"),
    ] {
        for (operation, bulk_floor) in BOTH.into_iter().zip([1.8, 1.5]) {
            rows.extend([
                Row::ratio(name, operation(16384), aws_lc).floor(bulk_floor).aim(2.0),
                Row::ratio(name, operation(1500), aws_lc).floor(1.4),
                Row::ratio(name, operation(64), aws_lc).floor(1.2).aim(1.6),
                Row::ratio(name, operation(16384), ring).aim(1.0),
                Row::ratio(name, operation(16384), aws_lc).floor(0.95).on(Backend::Avx2),
                Row::ratio(name, operation(16384), rust_crypto).floor(0.95).on(Backend::Portable),
            ]);
        }
    }
}

/// The four-round permutation alone, on as many blocks as 16 KiB has.
fn bare_permutation() -> OnBackend {
    Box::new(|backend| {
        let engine = Engine::new(backend)?;
        Some(repeat(move || engine.bare_permutation(black_box(4), 128)))
    })
}

fn mem_rows(rows: &mut Vec<Row>) {
    for operation in BOTH {
        rows.extend([
            Row::ratio("Opp4", operation(16384), CHACHA).floor(2.6),
            Row::ratio("Opp4", operation(1500), CHACHA).floor(1.8),
            Row::ratio("Opp4", operation(64), CHACHA).floor(1.1),
            Row::paired("Opp4", operation(16384), "the bare permutation", bare_permutation())
                .aim(0.9),
            Row::ratio("Mro4", operation(16384), CHACHA).floor(1.45),
            Row::ratio("Mrs4", operation(16384), CHACHA).floor(0.47),
        ]);
    }
}

#[cfg(feature = "rayon")]
fn rayon_rows(rows: &mut Vec<Row>) {
    use aead_benches::timing::Trial;
    let in_pool = |threads: usize, name: &'static str, operation: Operation| -> OnBackend {
        Box::new(move |backend| {
            let mut trial: Trial = on_backend(name, operation)(backend)?;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?;
            Some(Box::new(move |count| pool.install(|| trial(count))))
        })
    };
    for name in ["Opp4", "Mro4"] {
        for (verb, operation) in
            ["seal", "open"].into_iter().zip(BOTH.map(|operation| operation(8 << 20)))
        {
            let what = format!("`{name}` {verb} 8 MiB, two threads");
            let (two, one) = (in_pool(2, name, operation), in_pool(1, name, operation));
            rows.push(Row::new(what, two, "one thread", one).same_backend().floor(1.6));
        }
    }
}

fn riv_rows(rows: &mut Vec<Row>) {
    const PEER: &str = "aws-lc-rs AES-128-GCM-SIV";
    rows.extend([
        Row::ratio("Riv1024", Seal(16384), PEER).floor(1.5).aim(1.75),
        Row::ratio("Riv1024", Seal(1500), PEER).floor(1.5),
        Row::ratio("Riv1024", Seal(64), PEER).floor(1.4),
    ]);
    for len in [16384, 1500, 64] {
        let sealing = on_backend("Riv1024", Seal(len));
        rows.push(Row::paired("Riv1024", Open(len), "its sealing", sealing).floor(0.9));
    }
    let hash: OnBackend = Box::new(|backend| {
        let key = ClHash64::with_backend(&[7; ClHash64::KEY_LEN], backend).ok()?;
        let mut input = Aligned::new(16384);
        Some(repeat(move || _ = black_box(key.hash(black_box(input.bytes())))))
    });
    rows.push(
        Row::new("`ClHash64` hash 16384 B".into(), hash, PEER, by_default(PEER, Seal(16384)))
            .floor(9.0),
    );
}

fn lae_rows(rows: &mut Vec<Row>) {
    for (name, floor, aim, spring_keys) in
        [("Lae2", 10.0, 6.0, 1.0), ("Lae3", 39.0, 20.0, 1.0), ("Lae1", 62.0, 40.0, 2.0)]
    {
        rows.extend(BOTH.map(|operation| Row::cycles(name, operation(1500)).floor(floor).aim(aim)));
        rows.push(Row::cycles(name, Operation::SetUp).floor(500.0 * spring_keys));
    }
}
