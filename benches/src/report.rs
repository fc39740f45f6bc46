//! Rewrites the measured parts of `docs/performance.md`, and the chart.

use crate::{chart, row, targets};
use aead_benches::contender::Operation::{self, Seal, SetUp};
use aead_benches::timing::{clock_cycle, race};
use aead_benches::{named, ours, peers};
use std::error::Error;
use std::fmt::Write;
use std::fs;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");

/// Nanoseconds for each name and operation, and for one clock cycle, from one race.
pub(crate) fn measure(names: &[&str], operations: &[Operation]) -> (Vec<Vec<f64>>, f64) {
    let contenders = names.iter().map(|name| named(name));
    let trials = contenders
        .flat_map(|contender| operations.iter().map(move |&operation| contender.trial(operation)));
    let times = race([clock_cycle()].into_iter().chain(trials).collect());
    (times[1..].chunks(operations.len()).map(Vec::from).collect(), times[0])
}

fn heading(first: &str, columns: impl ExactSizeIterator<Item = String>) -> String {
    let rule = "--:|".repeat(columns.len());
    format!("| {first} | {} |\n|---|{rule}\n", columns.collect::<Vec<String>>().join(" | "))
}

fn every_type() -> String {
    let names: Vec<&str> =
        ours().iter().chain(&peers::all()).map(|contender| contender.name).collect();
    let (times, _) =
        measure(&names, &[SetUp, Seal(64), Seal(1500), Seal(16384), Operation::Open(16384)]);
    let columns = [
        "key set-up, ns",
        "seal 64 B, ns",
        "seal 1500 B, GB/s",
        "seal 16 KiB, GB/s",
        "open 16 KiB, GB/s",
    ];
    let mut table = heading("what", columns.into_iter().map(String::from));
    for (name, time) in names.iter().zip(times) {
        let speeds = [1500.0 / time[2], 16384.0 / time[3], 16384.0 / time[4]];
        _ = writeln!(
            table,
            "| {name} | {:.0} | {:.0} | {:.2} | {:.2} | {:.2} |",
            time[0], time[1], speeds[0], speeds[1], speeds[2]
        );
    }
    table
}

/// Cycles a byte to seal, with a paper's figures in brackets where it has them.
fn beside_paper(lengths: &[usize], rows: &[(&str, &[f64])]) -> String {
    let names: Vec<&str> = rows.iter().map(|row| row.0).collect();
    let (times, cycle) =
        measure(&names, &lengths.iter().map(|&len| Seal(len)).collect::<Vec<Operation>>());
    let mut table = heading("bytes", names.iter().map(ToString::to_string));
    for (index, &len) in lengths.iter().enumerate() {
        _ = write!(table, "| {len} |");
        for ((_, paper), times) in rows.iter().zip(&times) {
            let cycles = times[index] / cycle / len as f64;
            let theirs = paper.get(index).map(|figure| format!(" ({figure})")).unwrap_or_default();
            _ = write!(table, " {cycles:.*}{theirs} |", if cycles < 10.0 { 2 } else { 0 });
        }
        table.push('\n');
    }
    table
}

fn riv_table() -> String {
    beside_paper(
        &[128, 256, 512, 1024, 2048, 4096, 8192, 16384],
        &[
            ("Riv256", &[3.81, 2.78, 2.14, 1.81, 1.62, 1.48, 1.40, 1.37]),
            ("Riv1024", &[3.53, 2.13, 1.81, 1.49, 1.37, 1.29, 1.25, 1.22]),
            ("Riv256TwoPass", &[1.71, 1.40, 1.26, 1.14, 1.08, 1.04, 1.01, 0.99]),
            ("Riv1024TwoPass", &[2.20, 1.60, 1.17, 1.08, 1.01, 0.97, 0.94, 0.92]),
        ],
    )
}

fn lae_table() -> String {
    beside_paper(
        &[10, 16, 32, 40, 64, 100, 128, 256, 512, 576, 1000, 1024, 1300, 1500],
        &[
            ("Lae1", &[212., 192., 126., 101., 93., 79., 76., 68., 64., 64.]),
            ("Lae2", &[81., 60., 43., 39., 33., 30., 29., 27., 25., 25.]),
            ("Lae3", &[196., 159., 98., 79., 68., 55., 52., 45., 41.]),
            ("aes-gcm 0.9 128, software", &[]),
            ("aes-gcm 0.9 256, software", &[]),
            ("ring AES-128-GCM", &[]),
            ("ring AES-256-GCM", &[]),
        ],
    )
}

fn machine() -> String {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let line = cpuinfo.lines().find(|line| line.starts_with(name));
        line.and_then(|line| line.split_once(": ")).map_or("unknown", |(_, value)| value)
    };
    let compiler = std::process::Command::new("rustc").arg("--version").output();
    let compiler = compiler
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
        .unwrap_or_default();
    format!(
        "{} (CPU family {}) at {:.1} GHz, with {}.\n",
        field("model name"),
        field("cpu family"),
        1.0 / race(vec![clock_cycle()])[0],
        compiler.split(" (").next().unwrap_or_default(),
    )
}

/// Only the threads' table with `rayon`, which would change the others, and only those without.
pub(crate) fn write() -> Result<(), Box<dyn Error>> {
    let blocks = if cfg!(feature = "rayon") {
        vec![("threads", row::table(targets::all()))]
    } else {
        fs::write(format!("{DOCS}/speed.svg"), chart::svg())?;
        vec![
            ("machine", machine()),
            ("targets", row::table(targets::all())),
            ("types", every_type()),
            ("riv", riv_table()),
            ("lae", lae_table()),
        ]
    };
    let path = format!("{DOCS}/performance.md");
    let mut page = fs::read_to_string(&path)?;
    for (name, text) in blocks {
        let (begin, end) = (format!("<!-- begin {name} -->\n"), format!("<!-- end {name} -->"));
        let (start, stop) = page
            .find(&begin)
            .zip(page.find(&end))
            .ok_or(format!("{path} has no place for {name}"))?;
        let unpadded: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        page.replace_range(start + begin.len()..stop, &unpadded.join(" "));
    }
    Ok(fs::write(path, page)?)
}
