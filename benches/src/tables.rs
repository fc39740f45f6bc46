//! The tables that users read. They compare with peers, and show no targets.

use crate::case::{Build, Case, MAIN_SIZES, OURS};
use crate::papers::{self, Paper};
use crate::times::Times;
use aead_benches::ours::BATCH;
use aead_benches::peers::{self, AES_GCM_SIV, CHACHA, GCM_SIV, GCM_SIV_128, PLAIN_GCM};
use bench_kit::Operation::{self, Open, Seal, SealAll, SetUp};
use bench_kit::Packets;

/// A table in Markdown, with the figure that `cell` gives for each label and column.
fn table<C: ToString>(
    corner: &str,
    labels: &[&str],
    columns: &[C],
    cell: impl Fn(usize, usize) -> String,
) -> String {
    let line = |label: &str, cell: &dyn Fn(usize) -> String| {
        format!("| {label} | {} |\n", Vec::from_iter((0..columns.len()).map(cell)).join(" | "))
    };
    let heading = line(corner, &|column| columns[column].to_string());
    let rows =
        labels.iter().enumerate().map(|(row, label)| line(label, &|column| cell(row, column)));
    format!("{heading}|---|{}\n{}", "--:|".repeat(columns.len()), String::from_iter(rows))
}

pub(crate) fn readme(times: &Times, machine: &str) -> String {
    type Headline<'a> = (&'a str, &'static str, fn(usize) -> Operation, &'a [&'static str]);
    let aegis: Vec<&str> = peers::aegis().iter().map(|peer| peer.name).collect();
    let rows: [Headline<'_>; 7] = [
        ("`Aes256GcmSiv`, against the fastest other AES-256-GCM-SIV", OURS, Seal, GCM_SIV),
        ("`Aes256GcmSiv`, against the fastest other plain AES-256-GCM", OURS, Seal, PLAIN_GCM),
        ("the same, in batches of 32", BATCH, |len| SealAll(Packets::equal(len)), PLAIN_GCM),
        ("`Aes256Gcm`, against the fastest other plain AES-256-GCM", "Aes256Gcm", Seal, PLAIN_GCM),
        ("`Aes256GcmSiv`, against the fastest AEGIS-128", OURS, Seal, &aegis),
        ("`Riv1024`, against AES-128-GCM-SIV of `aws-lc-rs`", "Riv1024", Seal, &[GCM_SIV_128]),
        ("`Opp4`, against ChaCha20-Poly1305 of `aws-lc-rs`", "Opp4", Seal, &[CHACHA]),
    ];
    let lengths: [usize; 4] = [64, 256, 1500, 16384];
    let table = table("sealing, bytes", &rows.map(|row| row.0), &lengths, |row, column| {
        let ((_, name, operation, peers), len) = (rows[row], lengths[column]);
        format!("{:.2}", times.fastest(peers, operation(len)) / times.of(name, operation(len)))
    });
    format!("Measured by `scripts/performance` on one core of {machine}.\n\n{table}")
}

fn beside_paper(times: &Times, paper: &Paper) -> String {
    let names: Vec<&str> = paper.types.iter().map(|each| each.0).collect();
    table(&format!("{}, bytes", paper.name), &names, paper.lengths, |row, column| {
        let ((name, theirs), len) = (paper.types[row], paper.lengths[column]);
        let show = |cycles: f64| format!("{cycles:.*}", if cycles < 10.0 { 2 } else { 0 });
        let ours = show(times.of(name, Seal(len)) / times.cycle() / len as f64);
        theirs.get(column).map_or(ours.clone(), |&theirs| format!("{ours} ({})", show(theirs)))
    })
}

pub(crate) fn performance(times: &Times, machine: &str) -> String {
    let research = ["Opp4", "Opp6", "Mro4", "Mro6", "Mrs4", "Riv1024", "Aes128Saeb", "Lae2"];
    let others = ["aes-gcm AES-256", "aegis AEGIS-128L", CHACHA, "chacha20poly1305"];
    let ours = ["Aes128GcmSiv", OURS, "Aes128Gcm", "Aes256Gcm"];
    let names = [&ours[..], GCM_SIV, PLAIN_GCM, &others, &research].concat();
    let operations = [SetUp, Seal(64), Seal(1500), Seal(16384), Open(64), Open(1500), Open(16384)];
    let messages = table("ns", &names, &operations, |row, column| {
        format!("{:.0}", times.of(names[row], operations[column]))
    });
    let names = [OURS, AES_GCM_SIV, "aes-gcm AES-256", "Opp6", "Mro6", "chacha20poly1305"];
    let software = table("ns", &names, &MAIN_SIZES.map(Seal), |row, column| {
        let case = Case::new(names[row], Seal(MAIN_SIZES[column])).built(Build::Software);
        format!("{:.0}", times.of_case(case))
    });
    let papers = [papers::GCM_SIV, papers::MEM, papers::RIV, papers::LAE];
    let papers = papers.map(|paper| beside_paper(times, &paper)).join("\n");
    format!(
        "Measured by `scripts/performance` on {machine}, at {:.1} GHz.\n\n### One message\n\n\
         {messages}\n### Without AES or vector instructions\n\n{software}\n\
         ### Cycles a byte, with the paper's in brackets\n\n{papers}",
        1.0 / times.cycle()
    )
}
