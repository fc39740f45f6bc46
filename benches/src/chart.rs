//! Sealing speed against message size, as an SVG with two logarithmic axes.

use crate::case::SIZES;
use crate::times::Times;
use aead_benches::peers::{self, AES_GCM_SIV, CHACHA, GCM_SIV, PLAIN_GCM};
use bench_kit::Operation::Seal;
use plotters::prelude::*;

const OURS: [&str; 6] = ["Aes256GcmSiv", "Aes256Gcm", "Riv1024", "Opp4", "Mro4", "Aes128Saeb"];
/// Okabe and Ito's, which readers with colour blindness can tell apart.
const COLOURS: [u32; 6] = [0x0072b2, 0x000000, 0x009e73, 0xd55e00, 0xe69f00, 0xcc79a7];

pub(crate) fn svg(times: &Times, machine: &str) -> crate::Result<String> {
    let aegis: Vec<&str> = peers::aegis().iter().map(|peer| peer.name).collect();
    let peers: [(&str, &[&str]); 5] = [
        ("the fastest other GCM-SIV", GCM_SIV),
        ("the fastest other GCM", PLAIN_GCM),
        ("the fastest AEGIS-128", &aegis),
        (CHACHA, &[CHACHA]),
        (AES_GCM_SIV, &[AES_GCM_SIV]),
    ];
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (900, 620)).into_drawing_area();
    area.fill(&WHITE)?;
    let lengths = (16.0..16384.0).log_scale().with_key_points(SIZES.map(|len| len as f64).into());
    let mut chart =
        (ChartBuilder::on(&area).margin(20).x_label_area_size(40).y_label_area_size(50))
            .caption(format!("Sealing on one core of {machine}"), ("sans-serif", 20))
            .build_cartesian_2d(lengths, (0.01..100.0).log_scale())?;
    let plain = |mark: &f64| mark.to_string();
    let mut axes = chart.configure_mesh();
    axes.x_desc("bytes").y_desc("GB/s").label_style(("sans-serif", 16)).max_light_lines(0);
    axes.x_label_formatter(&plain).y_label_formatter(&plain).draw()?;

    let ours = OURS.iter().map(|name| (*name, std::slice::from_ref(name)));
    for (number, (label, names)) in ours.chain(peers).enumerate() {
        let [_, red, green, blue] = COLOURS[number % OURS.len()].to_be_bytes();
        let style =
            RGBColor(red, green, blue).stroke_width(if number < OURS.len() { 4 } else { 1 });
        let points = SIZES.map(|len| (len as f64, len as f64 / times.fastest(names, Seal(len))));
        (chart.draw_series(LineSeries::new(points, style))?.label(label))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::LowerRight).label_font(("sans-serif", 16));
    legend.background_style(WHITE).draw()?;
    drop((chart, area));
    Ok(svg)
}
