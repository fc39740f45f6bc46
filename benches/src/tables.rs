//! The tables that users read. They compare with peers, and show no targets.

use crate::case::{Build, COUNTS, Case, MAIN_SIZES, MIXES, SIZES, THREADED_SIZE};
use crate::markdown::{size, table};
use crate::papers::{self, PaperTable};
use crate::times::Times;
use aead_benches::ours::{self, BATCH};
use aead_benches::peers::{self, AES_GCM_SIV, CHACHA, GCM_SIV, GCM_SIV_128, PLAIN_GCM};
use bench_kit::Operation::{self, Open, OpenAll, Seal, SealAll, SetUp, SetUpAndSeal};
use bench_kit::{BATCH_LEN, Contender, Packets};
use mode_kit::Backend;

const OURS: &str = "Aes256GcmSiv";

fn names(contenders: Vec<Contender>) -> Vec<&'static str> {
    contenders.iter().map(|contender| contender.name).collect()
}

/// A row with a figure for each length.
fn row(
    label: &str,
    lengths: &[usize],
    decimals: usize,
    figure: impl Fn(usize) -> f64,
) -> (String, Vec<String>) {
    (label.into(), lengths.iter().map(|&len| format!("{:.decimals$}", figure(len))).collect())
}

/// The table of the README.
pub(crate) fn headline(times: &Times) -> String {
    const LENGTHS: [usize; 4] = [64, 256, 1500, 16384];
    let batch: fn(usize) -> Operation = |len| SealAll(Packets::equal(len));
    let ratio = |label: &str,
                 name: &'static str,
                 operation: fn(usize) -> Operation,
                 peers: &[&'static str]| {
        row(label, &LENGTHS, 2, |len| {
            times.fastest(peers, operation(len)) / times.of(name, operation(len))
        })
    };
    let rows = [
        ratio("`Aes256GcmSiv`, against the fastest other AES-256-GCM-SIV", OURS, Seal, GCM_SIV),
        ratio("`Aes256GcmSiv`, against the fastest other plain AES-256-GCM", OURS, Seal, PLAIN_GCM),
        ratio(&format!("the same, in batches of {BATCH_LEN}"), BATCH, batch, PLAIN_GCM),
        ratio("`Aes256Gcm`, against the fastest other plain AES-256-GCM", "Aes256Gcm", Seal, PLAIN_GCM),
        ratio("`Aes256GcmSiv`, against the fastest AEGIS-128", OURS, Seal, &names(peers::aegis())),
        ratio("`Riv1024`, against AES-128-GCM-SIV of `aws-lc-rs`", "Riv1024", Seal, &[GCM_SIV_128]),
        ratio("`Opp4`, against ChaCha20-Poly1305 of `aws-lc-rs`", "Opp4", Seal, &[CHACHA]),
    ];
    table("sealing", LENGTHS.map(size), rows)
}

fn one_message(
    times: &Times,
    verb: &str,
    operation: fn(usize) -> Operation,
    lengths: &[usize],
) -> String {
    let all = [&[OURS], GCM_SIV, &["Aes256Gcm"], PLAIN_GCM, &names(peers::aegis())].concat();
    let rows = all.iter().map(|name| row(name, lengths, 0, |len| times.of(name, operation(len))));
    table(&format!("{verb}, ns"), lengths.iter().copied().map(size), rows)
}

fn batches(times: &Times) -> String {
    let equal = [16, 64, 256, 1500, 16384].map(Packets::equal);
    let rows = equal.into_iter().chain(MIXES.into_iter().skip(1)).map(|packets| {
        let cells = [SealAll(packets), OpenAll(packets)].into_iter().flat_map(|operation| {
            [&[BATCH], &[OURS], PLAIN_GCM]
                .map(|names| times.fastest(names, operation) / packets.pool().len() as f64)
        });
        (packets.to_string(), cells.map(|time| format!("{time:.0}")).collect())
    });
    let columns = ["`encrypt_batch`", "sealing one by one", "sealing, plain GCM"];
    let opening = ["`decrypt_batch`", "opening one by one", "opening, plain GCM"];
    let gains = [("sealing", SealAll as fn(Packets) -> Operation), ("opening", OpenAll)].map(|(verb, operation)| {
        let rows = MIXES.map(|mix| {
            let label = mix.to_string();
            row(label.split_once("× ").expect("a count").1, &COUNTS, 2, |count| {
                let operation = operation(Packets { count, ..mix });
                times.of(OURS, operation) / times.of(BATCH, operation)
            })
        });
        table(&format!("{verb}, as a multiple of a loop's speed"), COUNTS, rows)
    });
    [table("ns a packet", columns.into_iter().chain(opening), rows), gains.join("\n")].join("\n")
}

fn every_type(times: &Times) -> String {
    let rows = [names(ours::types()), names(peers::all())].concat().into_iter().map(|name| {
        let short = [SetUp, Seal(64)].map(|operation| format!("{:.0}", times.of(name, operation)));
        let long = [(1500.0, Seal(1500)), (16384.0, Seal(16384)), (16384.0, Open(16384))]
            .map(|(len, operation)| format!("{:.2}", len / times.of(name, operation)));
        (name.into(), [&short[..], &long].concat())
    });
    let columns = [
        "key set-up, ns",
        "seal 64 B, ns",
        "seal 1500 B, GB/s",
        "seal 16 KiB, GB/s",
        "open 16 KiB, GB/s",
    ];
    table("cipher", columns, rows)
}

fn backends(times: &Times) -> String {
    let speed = |name: &'static str, backend: Backend| {
        times.if_possible(Case::new(name, Seal(1500)).on(Some(backend))).map(|time| 1500.0 / time)
    };
    let columns: Vec<Backend> =
        Backend::ALL.iter().copied().filter(|&each| speed(OURS, each).is_some()).collect();
    let rows = [OURS, "Aes256Gcm", "Riv1024", "Opp4", "Mro4", "Mrs4", "Lae2"].map(|name| {
        let cells = columns.iter().map(|&backend| match speed(name, backend) {
            Some(speed) if times.default_backend(name) == Some(backend) => {
                format!("**{speed:.2}**")
            }
            Some(speed) => format!("{speed:.2}"),
            None => String::new(),
        });
        (name.into(), cells.collect())
    });
    table("seal 1500 B, GB/s", &columns, rows)
}

fn zeroize(times: &Times) -> String {
    let rows = [OURS, "Opp4", "Mro4"].map(|name| {
        let cells = MAIN_SIZES.map(|len| {
            let case = Case::new(name, Seal(len));
            let [with, without] =
                [case, case.built(Build::WithoutZeroize)].map(|case| times.of_case(case));
            format!("{:+.0} ns ({:+.0}%)", with - without, 100.0 * (with / without - 1.0))
        });
        (name.into(), cells.into())
    });
    table("time added to a seal", MAIN_SIZES.map(size), rows)
}

fn software(times: &Times) -> String {
    let rows = [OURS, AES_GCM_SIV, "Opp6", "Mro6", "chacha20poly1305"].map(|name| {
        row(name, &MAIN_SIZES, 1, |len| {
            1000.0 * len as f64 / times.of_case(Case::new(name, Seal(len)).built(Build::Software))
        })
    });
    table("seal, MB/s", MAIN_SIZES.map(size), rows)
}

fn threads(times: &Times) -> String {
    let rows = ["Opp4, one thread", "Opp4, two threads", "Mro4, one thread", "Mro4, two threads"]
        .map(|name| {
            let cases = [Seal, Open]
                .map(|operation| Case::new(name, operation(THREADED_SIZE)).built(Build::Threads));
            (
                name.into(),
                cases
                    .map(|case| format!("{:.1}", THREADED_SIZE as f64 / times.of_case(case)))
                    .into(),
            )
        });
    table(&format!("{}, GB/s", size(THREADED_SIZE)), ["seal", "open"], rows)
}

/// Cycles a byte to seal, with the paper's figures in brackets.
fn beside_paper(times: &Times, paper: &PaperTable, peers: &[&'static str]) -> String {
    let peers = peers.iter().map(|&name| (name, &[][..]));
    let columns: Vec<(&str, &[f64])> = paper.types.iter().copied().chain(peers).collect();
    let rows = paper.lengths.iter().enumerate().map(|(index, &len)| {
        let cells = columns.iter().map(|&(name, figures)| {
            let cycles = times.of(name, Seal(len)) / times.cycle() / len as f64;
            let theirs = figures.get(index).map_or(String::new(), |figure| format!(" ({figure})"));
            format!("{cycles:.*}{theirs}", if cycles < 10.0 { 2 } else { 0 })
        });
        (len.to_string(), cells.collect())
    });
    table("bytes", columns.iter().map(|column| column.0), rows)
}

/// The headings and tables of one CPU in `docs/performance.md`.
pub(crate) fn sections(times: &Times) -> String {
    let lae_peers =
        ["aes-gcm 0.9 AES-128, software", "aes-gcm 0.9 AES-256, software", "ring AES-256-GCM"];
    let papers =
        [beside_paper(times, &papers::RIV, &[]), beside_paper(times, &papers::LAE, &lae_peers)];
    let single =
        [one_message(times, "seal", Seal, &SIZES), one_message(times, "open", Open, &SIZES)];
    [
        ("One message", single.join("\n")),
        (
            "A new key with every message",
            one_message(times, "set up and seal", SetUpAndSeal, &MAIN_SIZES),
        ),
        ("Batches of `Aes256GcmSiv`", batches(times)),
        ("Every type", every_type(times)),
        ("Each back end", backends(times)),
        ("What `zeroize` costs", zeroize(times)),
        ("Without AES or vector instructions", software(times)),
        ("With `rayon`", threads(times)),
        ("Cycles a byte, beside the papers", papers.join("\n")),
    ]
    .map(|(heading, tables)| format!("### {heading}\n\n{tables}"))
    .join("\n")
}
