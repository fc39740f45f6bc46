//! Sealing speed against message size, as an SVG with two logarithmic axes.

use crate::case::SIZES;
use crate::markdown::size;
use crate::times::Times;
use aead_benches::ours::BATCH;
use aead_benches::peers::{self, AES_GCM_SIV, CHACHA, PLAIN_GCM};
use bench_kit::Operation::{Seal, SealAll};
use bench_kit::{BATCH_LEN, Packets};
use std::fmt::Write;

const LEFT: f64 = 60.0;
const RIGHT: f64 = 660.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 550.0;
const LABEL_HEIGHT: f64 = 15.0;
const OUR_STROKE: &str = r#"stroke-width="2.5""#;
const PEER_STROKE: &str = r#"stroke-width="1.5" stroke-dasharray="6 4""#;

struct Line {
    label: &'static str,
    colour: &'static str,
    stroke: &'static str,
    /// In GB/s, at each of the sizes.
    speeds: [f64; SIZES.len()],
}

fn lines(times: &Times) -> Vec<Line> {
    let line = |label: &'static str,
                colour: &'static str,
                stroke: &'static str,
                time: &dyn Fn(usize) -> f64| {
        Line { label, colour, stroke, speeds: SIZES.map(|len| len as f64 / time(len)) }
    };
    let widest_aegis = peers::aegis().last().expect("AEGIS-128L at least").name;
    let single = [
        ("Aes256GcmSiv", "#0072b2", OUR_STROKE),
        ("Riv1024", "#009e73", OUR_STROKE),
        ("Opp4", "#d55e00", OUR_STROKE),
        ("Mro4", "#e69f00", OUR_STROKE),
        ("Aes128Saeb", "#cc79a7", OUR_STROKE),
        ("Lae2", "#7a4fb5", OUR_STROKE),
        (widest_aegis, "#000000", PEER_STROKE),
        ("aws-lc-rs AES-256-GCM-SIV", "#0072b2", PEER_STROKE),
        ("rscrypto AES-256-GCM-SIV", "#009e73", PEER_STROKE),
        (AES_GCM_SIV, "#56b4e9", PEER_STROKE),
        (CHACHA, "#d55e00", PEER_STROKE),
    ];
    let single = single
        .map(|(name, colour, stroke)| line(name, colour, stroke, &|len| times.of(name, Seal(len))));
    let in_batch = |len: usize| times.of(BATCH, SealAll(Packets::equal(len))) / BATCH_LEN as f64;
    let plain_gcm = |len: usize| times.fastest(PLAIN_GCM, Seal(len));
    let mut lines = vec![
        line(BATCH, "#002b5c", OUR_STROKE, &in_batch),
        line("the fastest plain AES-256-GCM", "#777777", PEER_STROKE, &plain_gcm),
    ];
    lines.extend(single);
    lines
}

/// The nearest numbers of the series 0.1, 0.3, 1, 3, … around `speeds`, and those between them.
fn grid(speeds: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let slowest = speeds.clone().fold(f64::INFINITY, f64::min);
    let fastest = speeds.fold(0.0, f64::max);
    // From 10^-5 to 10^10, which also holds the dummy times of the pass that only collects cases.
    let series: Vec<f64> =
        (0..16).flat_map(|power| [1.0, 3.0].map(|digit| digit * 10f64.powi(power) / 1e5)).collect();
    let first = series.partition_point(|&mark| mark <= slowest) - 1;
    series[first..=series.partition_point(|&mark| mark <= fastest)].to_vec()
}

/// Where `value` lies from `start` to `end`, on a logarithmic axis that runs from `low` to `high`.
fn place(value: f64, [low, high]: [f64; 2], [start, end]: [f64; 2]) -> f64 {
    start + (end - start) * (value / low).log(high / low)
}

pub(crate) fn svg(times: &Times, cpu: &str) -> String {
    let mut lines = lines(times);
    let grid = grid(lines.iter().flat_map(|line| line.speeds));
    let last = SIZES.len() - 1;
    let x = |len: usize| place(len as f64, [SIZES[0] as f64, SIZES[last] as f64], [LEFT, RIGHT]);
    let y = |speed: f64| place(speed, [grid[0], grid[grid.len() - 1]], [BOTTOM, TOP]);

    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 910 590" font-family="sans-serif" font-size="13">
<rect width="910" height="590" fill="#fff"/>
<text x="{LEFT}" y="28" font-size="16">Sealing speed in GB/s on one core of {cpu}: ours solid, peers dashed</text>
"##
    );
    for &speed in &grid {
        let y = y(speed);
        _ = writeln!(svg, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##);
        _ = writeln!(svg, r#"<text x="52" y="{:.1}" text-anchor="end">{speed}</text>"#, y + 4.0);
    }
    for len in SIZES {
        let (x, label) = (x(len), size(len));
        _ = writeln!(svg, r#"<text x="{x:.1}" y="572" text-anchor="middle">{label}</text>"#);
    }

    lines.sort_by(|a, b| b.speeds[last].total_cmp(&a.speeds[last]));
    let mut label_y: f64 = 0.0;
    for Line { label, colour, stroke, speeds } in lines {
        let points =
            (0..=last).map(|index| format!("{:.1},{:.1}", x(SIZES[index]), y(speeds[index])));
        let (points, end_y) = (points.collect::<Vec<String>>().join(" "), y(speeds[last]));
        label_y = end_y.max(label_y + LABEL_HEIGHT);
        let baseline = label_y + 4.0;
        _ = writeln!(
            svg,
            r#"<polyline points="{points}" fill="none" stroke="{colour}" {stroke}/>"#
        );
        _ = writeln!(svg, r#"<path d="M664 {end_y:.1}L680 {label_y:.1}" stroke="{colour}"/>"#);
        _ = writeln!(svg, r#"<text x="684" y="{baseline:.1}" fill="{colour}">{label}</text>"#);
    }
    svg + "</svg>\n"
}

#[test]
fn the_grid_holds_every_point() {
    assert_eq!(grid([0.5, 0.011, 2.0].into_iter()), [0.01, 0.03, 0.1, 0.3, 1.0, 3.0]);
}
