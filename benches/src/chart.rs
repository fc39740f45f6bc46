//! Sealing speed against message size, as an SVG with two logarithmic axes.

use crate::report::measure;
use aead_benches::contender::Operation::Seal;
use std::fmt::Write;

const SIZES: [(usize, &str); 9] = [
    (16, "16 B"),
    (64, "64 B"),
    (256, "256 B"),
    (1 << 10, "1 KiB"),
    (4 << 10, "4 KiB"),
    (16 << 10, "16 KiB"),
    (64 << 10, "64 KiB"),
    (256 << 10, "256 KiB"),
    (1 << 20, "1 MiB"),
];
/// Name and colour. Peers have a space in their names, and are drawn dashed.
const LINES: [(&str, &str); 11] = [
    ("Aes256GcmSiv", "#0072b2"),
    ("Riv1024", "#009e73"),
    ("Opp4", "#d55e00"),
    ("Mro4", "#e69f00"),
    ("Aes128Saeb", "#cc79a7"),
    ("Lae2", "#7a4fb5"),
    ("aegis AEGIS-128L", "#000000"),
    ("ring AES-256-GCM", "#777777"),
    ("aws-lc-rs AES-256-GCM-SIV", "#0072b2"),
    ("aes-gcm-siv 256", "#56b4e9"),
    ("aws-lc-rs ChaCha20-Poly1305", "#d55e00"),
];
const LEFT: f64 = 60.0;
const RIGHT: f64 = 660.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 490.0;
const SLOWEST: f64 = 0.03;
const FASTEST: f64 = 50.0;
const LABEL_HEIGHT: f64 = 15.0;

fn x(index: usize) -> f64 {
    LEFT + (RIGHT - LEFT) * index as f64 / (SIZES.len() - 1) as f64
}

fn y(speed: f64) -> f64 {
    BOTTOM - (BOTTOM - TOP) * (speed / SLOWEST).log(FASTEST / SLOWEST)
}

pub(crate) fn svg() -> String {
    let (times, _) = measure(&LINES.map(|line| line.0), &SIZES.map(|size| Seal(size.0)));
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 530" font-family="sans-serif" font-size="13">
<rect width="900" height="530" fill="#fff"/>
<text x="{LEFT}" y="28" font-size="16">Sealing speed in GB/s on one core: ours solid, peers dashed</text>
"##
    );
    for speed in [0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0] {
        let y = y(speed);
        _ = writeln!(svg, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##);
        _ = writeln!(svg, r#"<text x="52" y="{:.1}" text-anchor="end">{speed}</text>"#, y + 4.0);
    }
    for (index, (_, label)) in SIZES.iter().enumerate() {
        _ = writeln!(svg, r#"<text x="{}" y="512" text-anchor="middle">{label}</text>"#, x(index));
    }

    let heights = |times: &Vec<f64>| {
        SIZES.iter().zip(times).map(|(size, time)| y(size.0 as f64 / time)).collect()
    };
    let mut lines: Vec<(Vec<f64>, (&str, &str))> = times.iter().map(heights).zip(LINES).collect();
    let last = SIZES.len() - 1;
    lines.sort_by(|a, b| a.0[last].total_cmp(&b.0[last]));
    let mut label_y: f64 = 0.0;
    for (heights, (name, colour)) in lines {
        let points: Vec<String> =
            heights.iter().enumerate().map(|(index, y)| format!("{},{y:.1}", x(index))).collect();
        let style = if name.contains(' ') {
            r#"stroke-width="1.5" stroke-dasharray="6 4""#
        } else {
            r#"stroke-width="2.5""#
        };
        label_y = heights[last].max(label_y + LABEL_HEIGHT);
        _ = writeln!(
            svg,
            r#"<polyline points="{}" fill="none" stroke="{colour}" {style}/>"#,
            points.join(" ")
        );
        _ = writeln!(
            svg,
            r#"<path d="M664 {:.1}L680 {label_y:.1}" stroke="{colour}"/>"#,
            heights[last]
        );
        _ = writeln!(
            svg,
            r#"<text x="684" y="{:.1}" fill="{colour}">{name}</text>"#,
            label_y + 4.0
        );
    }
    svg + "</svg>\n"
}
